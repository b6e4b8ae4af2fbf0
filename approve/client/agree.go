package client

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// Agree asks for one signature over these files. If they are in force already,
// the request comes back signed.
func (c *Client) Agree(ctx context.Context, in api.Agree) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/agreements", in, &request)
	return request, err
}

// Verify succeeds only if these exact files are agreed and in force on this
// machine. It returns each file's agreement, whose signatures it has checked.
func (c *Client) Verify(ctx context.Context, files []api.File) ([]approve.Recorded, error) {
	files = slices.Clone(files)
	for i := range files {
		files[i].Text = nil
	}
	var answer api.Verified
	if err := c.call(ctx, http.MethodPost, "/v1/verify", api.Verify{Files: files}, &answer); err != nil {
		return nil, err
	}
	if len(files) == 0 || len(answer.Receipts) != len(files) {
		return nil, unverifiedAnswer("it gave no receipt for every file")
	}
	agreements := make([]approve.Recorded, len(files))
	for i, file := range files {
		var err error
		// Files that were agreed together share a receipt, which is checked once.
		if i > 0 && slices.Equal(answer.Receipts[i].Statement, answer.Receipts[i-1].Statement) {
			agreements[i] = agreements[i-1]
		} else if agreements[i], err = c.checkSigned(ctx, answer.Receipts[i], approve.KindFile); err != nil {
			return nil, err
		}
		agreed, err := agreements[i].Statement.Files()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(agreed, func(f approve.File) bool { return f.Path == file.Path && f.SHA256 == file.SHA256 }) {
			return nil, unverifiedAnswer("its receipt is not for these bytes at " + file.Path)
		}
	}
	return agreements, nil
}

// checkSigned checks that people signed a statement of this kind, about this machine.
func (c *Client) checkSigned(ctx context.Context, receipt approve.Receipt, kind string) (approve.Recorded, error) {
	authority, err := c.trustedAuthority(ctx)
	if err != nil {
		return approve.Recorded{}, err
	}
	recorded, err := authority.VerifySigned(receipt)
	if err != nil {
		return approve.Recorded{}, unverifiedAnswer(err.Error())
	}
	recorded.Time = c.realTime(recorded.Time)
	return recorded, c.checkAbout(recorded.Statement, kind)
}

// checkAbout checks a statement's kind, and that it is about this machine alone.
func (c *Client) checkAbout(statement approve.Statement, kind string) error {
	machine, err := c.machine()
	if err != nil {
		return err
	}
	if statement.Kind != kind || slices.ContainsFunc(statement.Subjects, func(s approve.Subject) bool { return s.Machine != machine }) {
		return unverifiedAnswer("its receipt is for another kind of grant, or another machine")
	}
	return nil
}

func unverifiedAnswer(why string) error {
	return approve.Unverifiable.Refuse("Do not rely on this verifier. `assent audit verify` checks its records.", "the verifier said yes without a valid proof: %s", why)
}

// Revoke takes a grant back, for good. It needs no signature.
func (c *Client) Revoke(ctx context.Context, target api.Target) (api.TakenBack, error) {
	return c.takeBack(ctx, "/v1/revoke", target)
}

// Receipt returns the receipt of a grant, whether or not that is still in force.
func (c *Client) Receipt(ctx context.Context, target api.Target) (approve.Receipt, error) {
	var receipt approve.Receipt
	query := url.Values{"path": {target.Path}, "id": {target.ID}}
	err := c.call(ctx, http.MethodGet, "/v1/receipt?"+query.Encode(), nil, &receipt)
	return receipt, err
}
