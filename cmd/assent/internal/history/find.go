package history

import (
	"context"
	"strings"
	"unicode/utf8"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// FindCommit resolves a name in the repository around the current folder. Outside
// one, the name must be the full id, and the owner sees nothing more.
func FindCommit(ctx context.Context, name string) (id, object string) {
	const maxObject = 256 << 10
	git := gitcmd.Git{Dir: "."}
	id, err := git.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return strings.ToLower(name), ""
	}
	raw, err := git.Command(ctx, "cat-file", "commit", id).Output()
	if err != nil || len(raw) > maxObject || !utf8.Valid(raw) {
		return id, ""
	}
	return id, string(raw)
}
