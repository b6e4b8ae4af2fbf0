package records

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/exit"
)

// ExportTo leaves an earlier file of that name alone unless the export succeeds.
func ExportTo(name string, export func(io.Writer) (api.AuditReport, error)) (report api.AuditReport, err error) {
	const next = "Name a file in a folder that you can write to."
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return report, exit.Usagef(next, "%s is not a regular file", name)
	} else if err == nil && info.Size() > 0 && !isBundle(name) {
		return report, exit.Usagef("Choose another name.", "%s exists, and an export replaces only an earlier bundle", name)
	}
	draft, err := renameio.TempFile(filepath.Dir(name), name)
	if err != nil {
		return report, exit.Usagef(next, "%s cannot be written: %v", name, errors.Unwrap(err))
	}
	defer draft.Cleanup()
	if report, err = export(draft); err != nil {
		return report, err
	}
	return report, draft.CloseAtomicallyReplace()
}

// isBundle looks at the start of a regular file, and so never drains a pipe.
func isBundle(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64))
	return strings.Contains(string(start), `{"format":"assent-audit"`)
}
