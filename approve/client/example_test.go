package client_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
)

func textFile(path, text string) api.File {
	return api.File{Path: path, Size: int64(len(text)), SHA256: sha256.Sum256([]byte(text)), Text: &text}
}

func reasonOf(err error) approve.Reason {
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return refusal.Reason
	}
	return "no refusal"
}

// Ask for a file, wait for the owner, check the signature, and take it back.
func Example() {
	home, owner, stop := pairedVerifier()
	defer stop()
	ctx := context.Background()
	c, err := client.New(client.Config{Home: home})
	check(err)
	files := []api.File{textFile("/srv/shop/AGENTS.md", "Run the tests.\n")}

	_, err = c.Verify(ctx, files)
	fmt.Println("before:", reasonOf(err))

	request, err := c.Agree(ctx, api.Agree{Files: files})
	check(err)
	owner.approve(request.URL) // a program would show this link as a QR code
	_, err = c.Wait(ctx, request, nil)
	check(err)
	agreements, err := c.Verify(ctx, files)
	check(err)
	fmt.Println("signed by:", agreements[0].People[0].Name)

	_, err = c.Revoke(ctx, api.Target{Path: files[0].Path})
	check(err)
	_, err = c.Verify(ctx, files)
	fmt.Println("after:", reasonOf(err))
	// Output:
	// before: unsigned
	// signed by: Ada
	// after: revoked
}

// Get a commit's receipt, and check it as a gate elsewhere would.
func ExampleClient_AgreeCommit() {
	home, owner, stop := pairedVerifier()
	defer stop()
	ctx := context.Background()
	c, err := client.New(client.Config{Home: home})
	check(err)
	const commit = "0123456789abcdef0123456789abcdef01234567"

	request, err := c.AgreeCommit(ctx, api.AgreeCommit{Commit: commit, Audience: "staging"})
	check(err)
	owner.approve(request.URL)
	request, err = c.Wait(ctx, request, nil)
	check(err)
	receipt, err := c.Receipt(ctx, api.Target{ID: request.Statement.String()})
	check(err)
	authority, err := c.Authority(ctx)
	check(err)

	for _, audience := range []string{"staging", "production"} {
		_, err := receipt.VerifyCommit(authority.Trust(), commit, audience)
		fmt.Println(audience+":", reasonOf(err))
	}
	// Output:
	// staging: no refusal
	// production: unsigned
}
