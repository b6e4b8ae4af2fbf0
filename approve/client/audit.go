package client

import (
	"context"
	"io"
	"net/http"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/audit"
)

// exportTimeout matches the verifier's bound on the download of a bundle.
const exportTimeout = 15 * time.Minute

// Known returns what this machine has learned of the ledger. It does not call the verifier.
func (c *Client) Known() (*approve.Authority, approve.Head, error) {
	authority, err := c.memory.trusted()
	if err != nil {
		return nil, approve.Head{}, err
	}
	known, err := c.memory.storedHead()
	return authority, known.Head, err
}

// Countersign asks an owner to sign the ledger and the activity log as they are now.
func (c *Client) Countersign(ctx context.Context, in api.Asking) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/audit/countersign", in, &request)
	return request, err
}

// Export copies the audit bundle to w, and checks it on the way. After an error,
// what w holds is incomplete or does not verify.
func (c *Client) Export(ctx context.Context, w io.Writer) (api.AuditReport, error) {
	if err := c.Sync(ctx); err != nil {
		return api.AuditReport{}, err
	}
	authority, known, err := c.Known()
	if err != nil {
		return api.AuditReport{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, exportTimeout)
	defer cancel()
	conn, token := c.credentials()
	body, err := conn.Download(ctx, "/v1/audit/bundle", token)
	if err != nil {
		return api.AuditReport{}, err
	}
	defer body.Close()
	kept := &firstError{w: w}
	report, err := audit.Verify(io.TeeReader(body, kept), authority.Trust())
	switch {
	case kept.err != nil:
		return api.AuditReport{}, kept.err
	case err != nil:
		return api.AuditReport{}, approve.Unverifiable.Refuse("Run `assent audit verify` where the verifier runs.", "the verifier's records do not verify: %v", err)
	case report.Head.Epoch < known.Epoch || report.Head.Epoch == known.Epoch && report.Head.Size < known.Size:
		return api.AuditReport{}, report.Head.Extends(known, nil)
	}
	return report, nil
}

// firstError keeps a failure to write from passing for a fault of the records.
type firstError struct {
	w   io.Writer
	err error
}

func (f *firstError) Write(p []byte) (n int, err error) {
	if f.err == nil {
		n, f.err = f.w.Write(p)
	}
	return n, f.err
}
