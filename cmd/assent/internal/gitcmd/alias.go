package gitcmd

import (
	"context"
	"slices"
	"strings"
)

// Alias returns what a subcommand stands for, or "" if it is no alias. Git prefers a real subcommand of that name.
func (g Git) Alias(ctx context.Context, name string) string {
	value, err := g.Output(ctx, "config", "--get", "alias."+name)
	if err != nil {
		return ""
	}
	if commands, _ := g.Output(ctx, "--list-cmds=main,others"); slices.Contains(strings.Fields(commands), name) {
		return ""
	}
	return strings.ToValidUTF8(value, "\ufffd")
}
