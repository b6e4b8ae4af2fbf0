// Package push works out where a git push would go and what it would send. It contacts no remote.
package push

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

const (
	maxPushes  = 10  // described
	maxCommits = 100 // listed one by one
)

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
		text = "Remote: " + secrets.Redact(withoutLogin(p.remote)+" ("+strings.Join(p.urls, ", ")+")")
	}
	text += "\nBranch: " + strings.Join(p.shown, ", ") + "\n"
	if p.Unsure || p.usesUnsureBranch {
		text += "Another command in this line could change the remote or the branch first, so the push may go elsewhere.\n"
	}
	for _, source := range p.missing {
		text += "What it sends could not be listed: there is no branch, tag or commit " + source + " yet\n"
	}
	if len(p.revisions) > 0 {
		text += p.newCommits(ctx)
	}
	if p.unfit != "" {
		return text, grants.Destination{Unfit: p.unfit}
	}
	return text, grants.Destination{URLs: p.urls, Branches: p.branches, DryRun: p.has("-n --dry-run")}
}

// newCommits takes a commit for new if the remote lacked it at the last fetch.
func (p *plan) newCommits(ctx context.Context) string {
	span := slices.Concat(p.revisions, []string{"--not", "--remotes=" + p.remote, "--"})
	total, countErr := p.git.Output(ctx, slices.Concat([]string{"rev-list", "--count"}, span)...)
	listed, listErr := p.git.Output(ctx, slices.Concat([]string{"rev-list", "--oneline", "--abbrev=12", "-n", strconv.Itoa(maxCommits)}, span)...)
	count, err := strconv.Atoi(total)
	switch {
	case cmp.Or(countErr, listErr, err) != nil:
		return "What it sends could not be listed: git cannot read the commits\n"
	case count == 0:
		return "Commits: none that the remote lacked at the last fetch\n"
	case count > maxCommits:
		listed += fmt.Sprintf("\nand %d older", count-maxCommits)
	}
	return fmt.Sprintf("Commits: %d\n%s\n", count, listed)
}

func among(name, list string) bool { return slices.Contains(strings.Fields(list), name) }
