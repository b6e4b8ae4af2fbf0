// Package records checks and exports the verifier's records, and picks the trust file to hold them against.
package records

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/audit"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/input"
)

// VerifyBundle checks an exported bundle, with no verifier.
func VerifyBundle(name, trustName string) (api.AuditReport, error) {
	if isBundle(trustName) {
		return api.AuditReport{}, exit.Usagef("The bundle comes first: assent audit verify BUNDLE --trust TRUST", "%s is a bundle, not a trust file", trustName)
	}
	trust, err := bundleTrust(trustName)
	if err != nil {
		return api.AuditReport{}, err
	}
	file, err := input.Open(name)
	if err != nil {
		return api.AuditReport{}, err
	}
	defer file.Close()
	return audit.Verify(file, trust)
}

// Verify reads the records itself where the verifier keeps them here, and elsewhere checks an export.
func Verify(ctx context.Context) (api.AuditReport, error) {
	c, err := caller.Client()
	if err != nil {
		return api.AuditReport{}, err
	}
	dir, err := home.Dir()
	if err != nil || !caller.IsLocal(c, dir) {
		return c.Export(ctx, io.Discard)
	}
	trusted, head, err := c.Known()
	if err != nil {
		return api.AuditReport{}, err
	}
	report, err := server.Audit(filepath.Join(dir, "verifier"), trusted, head)
	switch _, refused := errors.AsType[*approve.Refusal](err); {
	case errors.Is(err, fs.ErrNotExist) && trusted.Len() == 0:
		return report, approve.Unsigned.Refuse("Run `assent init`.", "there are no records yet")
	case err != nil && !refused:
		return report, approve.Unverifiable.Refuse("Put back an undamaged database, or restore a backup with `assent restore`.", "the records cannot be read: %v", err)
	case trusted.Len() == 0:
		report.Warnings = append(report.Warnings, "This machine has no trust file, so nothing shows that this is your signed record.")
	}
	return report, err
}
