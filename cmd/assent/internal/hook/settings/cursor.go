package settings

import (
	"slices"

	"example.com/assent/cmd/assent/internal/hook"
)

// GatesCursor reports whether Cursor's own settings, in a workspace, send every tool
// call to a sound hook that uses this state folder. Any doubt is a no.
func GatesCursor(workspace, state string) bool {
	return slices.ContainsFunc(Files(hook.Cursor, workspace), func(f File) bool {
		return (workspace != "" || f.Scope != Project) && f.gatesCursor(state)
	})
}

func (f File) gatesCursor(state string) bool {
	text, err := f.read()
	if err != nil {
		return false
	}
	d, err := f.parse(text)
	if err != nil || f.checkDialect(d) != nil || member(d.root, "version") == nil {
		return false
	}
	missing := map[string]bool{"preToolUse": true, "beforeShellExecution": true, "beforeMCPExecution": true}
	for _, ours := range f.find(d) {
		var h handler
		if decode(ours.path[0], &h) != nil {
			continue
		}
		// A hook that fails closed lets nothing pass, even if its binary is gone.
		if installed := f.describe(h, ours.narrowed, ""); installed.weakness == "" && (installed.Home == "" || installed.Home == state) {
			delete(missing, ours.event)
		}
	}
	return len(missing) == 0
}
