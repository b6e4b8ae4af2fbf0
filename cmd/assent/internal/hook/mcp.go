package hook

import (
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

func (c Call) usesMCP() bool {
	return slices.ContainsFunc(c.Actions, func(a grants.Action) bool { return a.Kind == grants.KindTool && strings.HasPrefix(a.Target, "mcp__") })
}

// secretsGiven is a read of each file of secrets on this machine that an MCP tool's arguments name.
func (c Call) secretsGiven() (reads []grants.Action) {
	if !c.usesMCP() {
		return nil
	}
	arguments := fields{"input": c.input.unquoted()}.object("input")
	home, _ := os.UserHomeDir()
	for _, key := range slices.Sorted(maps.Keys(arguments)) {
		for _, text := range arguments.texts(key) {
			name := strings.TrimPrefix(text, "file://")
			if rest, ok := strings.CutPrefix(name, "~/"); ok {
				name = within(home, rest)
			}
			if !secrets.IsSecretFile(name) {
				continue
			}
			if info, err := os.Stat(within(c.Dir, name)); err == nil && info.Mode().IsRegular() {
				reads = append(reads, grants.Action{Kind: grants.KindRead, Target: name})
			}
		}
	}
	return reads
}
