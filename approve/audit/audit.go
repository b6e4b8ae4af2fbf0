// Package audit checks a bundle that `assent audit export` wrote. It needs no
// verifier, no network and no cgo.
package audit

import (
	"io"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/bundle"
)

// Verify checks every signature in the bundle's ledger, the activity chain, and
// that neither was cut short. A bundle that does not hold gives an
// [*approve.Refusal] that names the first bad record.
//
// Success means that the verifier held these records when it exported them. It
// says nothing of what happened since.
func Verify(r io.Reader, trust approve.Trust) (api.AuditReport, error) {
	trusted, err := trust.Verify()
	if err != nil {
		return api.AuditReport{}, err
	}
	report, err := bundle.Read(r, trusted)
	if err != nil {
		return api.AuditReport{}, approve.Unverifiable.Refuse("Do not rely on this bundle. Check the trust file, and ask for a new export.", "%v", err)
	}
	return api.AuditReport{
		Ledger: report.Ledger, Head: report.Head, Exported: report.Exported, Activity: report.Activity, Pruned: report.Pruned,
		Countersignature: (*api.Countersignature)(report.Countersignature), Warnings: report.Warnings,
	}, nil
}
