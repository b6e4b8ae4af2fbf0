package verifier

import (
	"fmt"
	"path"

	"example.com/assent/approve/api"
	"example.com/assent/grants"
)

func checkScripts(scripts []api.Script) error {
	size, names := 0, 0
	for _, script := range scripts {
		size, names = size+len(script.Text), max(names, len(script.Title), len(script.Withheld), len(script.File), len(script.Real))
	}
	if len(scripts) > api.MaxScripts || size > api.MaxScriptsText || names > maxPath {
		return api.Invalid("Send the digest of a script whose text is left out.",
			"a call has at most %d scripts, with %d KiB of text together and names of %d bytes", api.MaxScripts, api.MaxScriptsText>>10, maxPath)
	}
	return nil
}

// readableScripts judges a read of each script's file, since the asker can read its own request.
func (c *check) readableScripts() map[string]bool {
	readable, seen := map[string]bool{}, c.Seen
	for _, script := range c.Scripts {
		if path.IsAbs(script.File) {
			seen.Actions = []grants.Action{{Kind: grants.KindRead, Target: script.File, Dir: seen.Place.Root}}
			seen.Paths = map[string]string{script.File: script.Real}
			readable[script.File] = c.rejudge(seen).Outcome == grants.Allow
		}
	}
	return readable
}

// grounds are the facts that a one-time yes rests on.
func (c *check) grounds() []any {
	grounds := []any{c.Pushes, c.judged.Remember}
	for _, script := range c.Scripts {
		grounds = append(grounds, fmt.Sprintf("%#v", script))
	}
	return grounds
}
