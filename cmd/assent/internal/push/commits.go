package push

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const maxCommits = 100 // listed one by one, for all of a push

// An update is one thing that a push sets. A one-time yes rests on its description, so that names where it ends up.
type update struct {
	branch, commit string
	forced         bool
	// every is set in place of these for all the references that match it.
	every string
}

// describeUpdates goes by what the remote had at the last fetch.
func (p *plan) describeUpdates(ctx context.Context) (text string) {
	for _, u := range p.updates {
		most, title, known := max(1, maxCommits/len(p.updates)), "Commits", "--remotes="+p.remote
		if len(p.updates) > 1 {
			title += " for " + cmp.Or(u.branch, u.every)
		}
		if u.every != "" {
			refs, _ := p.git.Output(ctx, "for-each-ref", "--sort=-creatordate", "--count="+strconv.Itoa(most), "--format=%(objectname:short=12) %(refname:short)", "--", strings.TrimSuffix(u.every, "/*"))
			text += title + ": " + cmp.Or(p.commits(ctx, most, "--glob="+u.every, "--not", known), "none that the remote lacked at the last fetch\n")
			text += fmt.Sprintf("Sent by name, the newest %d at most:\n%s\n", most, cmp.Or(refs, "none"))
			continue
		}
		// A commit that the remote has on another branch is new to this one all the same.
		tracking := p.fullName(ctx, "refs/remotes/"+p.remote+"/"+u.branch)
		gained := p.commits(ctx, most, u.commit, "--not", cmp.Or(tracking, known))
		text += title + ": " + cmp.Or(gained, fmt.Sprintf("none that the remote lacked at the last fetch. It is set to %.12s\n", u.commit))
		if !u.forced || tracking == "" {
			continue
		}
		if lost := p.commits(ctx, most, tracking, "--not", u.commit); lost != "" {
			text += "Commits that " + u.branch + " would lose, going by the last fetch: " + lost
		}
	}
	return text
}

// commits counts and lists a span. It is empty if there are none.
func (p *plan) commits(ctx context.Context, most int, span ...string) string {
	span = append(span, "--")
	total, countErr := p.git.Output(ctx, slices.Concat([]string{"rev-list", "--count"}, span)...)
	listed, listErr := p.git.Output(ctx, slices.Concat([]string{"rev-list", "--oneline", "--abbrev=12", "-n", strconv.Itoa(most)}, span)...)
	count, err := strconv.Atoi(total)
	switch {
	case cmp.Or(countErr, listErr, err) != nil:
		return "they could not be listed, since git cannot read them\n"
	case count == 0:
		return ""
	case count > most:
		listed += fmt.Sprintf("\nand %d older", count-most)
	}
	return fmt.Sprintf("%d\n%s\n", count, listed)
}
