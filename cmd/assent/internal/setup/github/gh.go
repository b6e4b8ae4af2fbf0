// Package github puts files on GitHub Pages by running the gh program, which holds the login.
package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const callTimeout = time.Minute

// ErrNotInstalled means that there is no gh program.
var ErrNotInstalled = errors.New("this computer has no gh; get it from https://cli.github.com, and run `gh auth login`")

var errNotFound = errors.New("GitHub has no such thing, or this login may not see it")

// Login returns the account to which gh is logged in, or an error that says what to do first.
func Login(ctx context.Context) (string, error) {
	if _, err := exec.LookPath("gh"); err != nil {
		return "", ErrNotInstalled
	}
	var user struct{ Login string }
	if err := call(ctx, "GET", "user", nil, &user); err != nil {
		return "", fmt.Errorf("%w; check `gh auth status`, or run `gh auth login`", err)
	}
	return user.Login, nil
}

type object = map[string]any

// call makes one call to GitHub's REST API. Both in and out may be nil.
func call(ctx context.Context, method, path string, in object, out any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", "api", "--hostname", "github.com", "--method", method, path)
	if in != nil {
		body, err := json.Marshal(in)
		if err != nil {
			return err
		}
		cmd.Args, cmd.Stdin = append(cmd.Args, "--input", "-"), bytes.NewReader(body)
	}
	var complaint strings.Builder
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	answer, err := cmd.Output()
	switch {
	case err != nil && strings.Contains(complaint.String(), "HTTP 404"):
		err = errNotFound
	case err != nil && complaint.Len() > 0:
		err = errors.New(strings.TrimSpace(complaint.String()))
	case err == nil && out != nil:
		err = json.Unmarshal(answer, out)
	}
	if err != nil {
		return fmt.Errorf("gh failed at %s %s: %w", method, path, err)
	}
	return nil
}
