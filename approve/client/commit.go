package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

// AgreeCommit asks for a signature over one commit for one audience.
func (c *Client) AgreeCommit(ctx context.Context, in api.AgreeCommit) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/commits", in, &request)
	return request, err
}

// SignedCommits returns the commits with which a report for this audience may compare.
func (c *Client) SignedCommits(ctx context.Context, audience string) (api.SignedCommits, error) {
	var signed api.SignedCommits
	err := c.call(ctx, http.MethodGet, "/v1/commits?audience="+url.QueryEscape(audience), nil, &signed)
	return signed, err
}

// NewPipeline asks for a token that can only ask for commits.
func (c *Client) NewPipeline(ctx context.Context, in api.NewPipeline) (api.Admission, error) {
	var admission api.Admission
	err := c.call(ctx, http.MethodPost, "/v1/pipelines", in, &admission)
	return admission, err
}

// Redeem asks a verifier whether a receipt is still in force, and spends a
// commit's receipt, so that it passes once. It needs no token. Check the receipt
// offline first: Redeem does not ask what the receipt is for.
func Redeem(ctx context.Context, verifier string, trust approve.Trust, receipt approve.Receipt) error {
	conn, err := dial(verifier)
	if err != nil {
		return err
	}
	authority, err := trust.Verify()
	if err != nil {
		return err
	}
	in := api.Redeem{Statement: receipt.Statement, Proofs: receipt.Proofs, Nonce: make([]byte, 32)}
	rand.Read(in.Nonce)
	var answer approve.Receipt
	if _, err := conn.send(ctx, http.MethodPost, "/v1/receipt/redeem", "", in, &answer); err != nil {
		return err
	}
	if authority, err = authority.Merge(answer.Authority); err != nil {
		return err
	}
	signed, err := authority.VerifySigned(receipt)
	if err != nil {
		return err
	}
	if _, err := authority.OpenHead(answer.Head); err != nil {
		return unverifiedAnswer(err.Error())
	}
	answered, err := authority.VerifyRecorded(answer)
	switch {
	case err != nil:
		return unverifiedAnswer(err.Error())
	case signed.Statement.Kind != approve.KindCommit && answered.ID == signed.ID:
		return nil
	case answered.Statement.Kind == fold.KindSpend && answered.Signers.Told &&
		answered.Statement.Subjects[0].Base == signed.ID && bytes.Equal(answered.Statement.Nonce, in.Nonce):
		return nil
	}
	return unverifiedAnswer("it did not record that this receipt was spent just now")
}
