package answer

import (
	"path/filepath"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/grants"
)

// openSignedFiles has the sandbox let through a write to the team's own files, once the owner has signed for it.
func openSignedFiles(call hook.Call) error {
	var files []string
	for _, a := range call.Actions {
		file := a.Target
		if !filepath.IsAbs(file) {
			file = filepath.Join(a.Dir, file)
		}
		if a.Kind == grants.KindShell {
			files = append(files, contain.YieldingIn(a.Target)...)
		} else if a.Kind == grants.KindWrite && contain.Yields(file) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return contain.OpenForEdit(files)
}
