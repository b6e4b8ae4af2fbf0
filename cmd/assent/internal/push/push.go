// Package push works out where a git push would go and what it would send. It contacts no remote.
package push

import (
	"context"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

const maxPushes = 10 // described

// Describe returns a text for the owner and a destination for the gate, for each push.
func Describe(ctx context.Context, pushes []grants.Push) (texts []string, destinations []grants.Destination) {
	destinations = make([]grants.Destination, len(pushes))
	for i, push := range pushes[:min(maxPushes, len(pushes))] {
		var text string
		text, destinations[i] = describe(ctx, push)
		texts = append(texts, strings.ToValidUTF8(text, "\uFFFD"))
	}
	if len(pushes) > maxPushes {
		texts = append(texts, "There are further pushes, which are not described.")
	}
	return texts, destinations
}

func describe(ctx context.Context, push grants.Push) (string, grants.Destination) {
	if push.Dir == "" {
		return "What it sends could not be listed: its folder, settings or arguments cannot be known without running it\n", grants.Destination{}
	}
	p := &plan{Push: push, git: gitcmd.Git{Dir: push.Dir}}
	if !p.workOut(ctx) {
		return "What it sends could not be listed: git finds no repository that it can read in " + push.Dir + "\n", grants.Destination{}
	}
	text := "Remote: " + secrets.Redact(p.remote)
	if !slices.Equal(p.urls, []string{p.remote}) && len(p.urls) > 0 {
		text = "Remote: " + secrets.Redact(WithoutLogin(p.remote)+" ("+strings.Join(p.urls, ", ")+")")
	}
	text += "\nBranch: " + strings.Join(p.shown, ", ") + "\n"
	if p.Unsure || p.usesUnsureBranch {
		text += "Another command in this line could change the remote or the branch first, so the push may go elsewhere.\n"
	}
	for _, source := range p.missing {
		text += "What it sends could not be listed: there is no branch, tag or commit " + source + " yet\n"
	}
	text += p.describeUpdates(ctx)
	if p.unfit != "" {
		return text, grants.Destination{Unfit: p.unfit}
	}
	return text, grants.Destination{URLs: p.urls, Branches: p.branches, Default: p.defaultBranch(ctx), DryRun: p.has("-n --dry-run")}
}

// defaultBranch is the one that the remote had when it was cloned, or else one with a usual name.
func (p *plan) defaultBranch(ctx context.Context) string {
	tracked := "refs/remotes/" + p.remote + "/"
	// Such a name stands for the reference that it leads to.
	if branch, ok := strings.CutPrefix(p.fullName(ctx, tracked+"HEAD"), tracked); ok && branch != "HEAD" {
		return branch
	}
	for _, usual := range []string{"main", "master"} {
		if p.fullName(ctx, tracked+usual) != "" || p.fullName(ctx, "refs/heads/"+usual) != "" {
			return usual
		}
	}
	return ""
}

func among(name, list string) bool { return slices.Contains(strings.Fields(list), name) }
