package stakes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/grants"
)

// history adds the stashes, or the commits that no other branch, tag or remote holds.
func (f *search) history(ctx context.Context) error {
	git, top, err := f.gitHere(ctx)
	if err != nil {
		return err
	}
	if git.Dir = top; slices.ContainsFunc(f.Args, func(name string) bool { return name == "" || name[0] == '-' }) {
		return errors.New("it names no branch or commit plainly")
	}
	switch f.Kind {
	case grants.LookStash:
		return f.stashes(ctx, git)
	case grants.LookBranch:
		return f.branches(ctx, git)
	}
	head, err := git.Output(ctx, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return err
	}
	branch, _ := git.Output(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // none if it is detached
	return f.addTip(ctx, git, snapshot.Tip{Commit: head, Name: fmt.Sprintf("before-reset-%.7s", head)}, append(slices.Clone(f.Args), "--exclude="+branch))
}

func (f *search) branches(ctx context.Context, git gitcmd.Git) error {
	if slices.Contains(f.Only, "unless-current") {
		if current, _ := git.Output(ctx, "symbolic-ref", "--quiet", "--short", "HEAD"); slices.Contains(f.Args, current) { // none if it is detached
			return nil
		}
	}
	var going []string
	for _, branch := range f.Args {
		going = append(going, "--exclude="+branch)
	}
	for _, branch := range f.Args {
		commit, err := git.Output(ctx, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
		if err != nil && strings.Contains(branch, "@") {
			return errors.New("it names no branch plainly")
		}
		if err != nil {
			continue // there is no such branch
		}
		if err := f.addTip(ctx, git, snapshot.Tip{Commit: commit, Name: branch}, going); err != nil {
			return err
		}
	}
	return nil
}

func (f *search) stashes(ctx context.Context, git gitcmd.Git) error {
	all, err := git.List(ctx, "stash", "list", "-z", "--no-show-signature", "--format=%H %gs")
	if len(f.Args) > 0 {
		number, failed := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(f.Args[0], "stash@{"), "}"), 10, 16)
		if failed != nil {
			return fmt.Errorf("%s is not the number of a stash", f.Args[0])
		}
		all = all[min(int(number), len(all)):min(int(number)+1, len(all))]
	}
	for _, stash := range all {
		commit, message, _ := strings.Cut(stash, " ")
		err = errors.Join(err, f.addTip(ctx, git, snapshot.Tip{Commit: commit, Name: message, Stash: true}, nil))
	}
	return err
}

// addTip adds the commits that only the tip holds. others has further commits that stay, and excludes the branches that go.
func (f *search) addTip(ctx context.Context, git gitcmd.Git, tip snapshot.Tip, others []string) error {
	only := slices.Concat([]string{tip.Commit, "--not"}, others, []string{"--branches", "--tags", "--remotes", "--"})
	commits, err := git.List(ctx, append([]string{"log", "-z", "--no-show-signature", "--format=commit %h %s"}, only...)...)
	if err != nil || len(commits) == 0 {
		return err
	}
	if tip.Stash {
		commits = []string{fmt.Sprintf("stash %.7s %s", tip.Commit, tip.Name)}
	}
	usage, err := git.Output(ctx, append([]string{"rev-list", "--objects", "--disk-usage"}, only...)...)
	if err != nil {
		return err
	}
	bytes, err := strconv.ParseInt(usage, 10, 64)
	if err == nil {
		tip.Objects, err = git.Output(ctx, append([]string{"rev-list", "--objects", "--no-object-names"}, only...)...)
	}
	for _, commit := range commits {
		f.commits = append(f.commits, strings.ToValidUTF8(commit, "?"))
	}
	tip.Checkout = git.Dir
	f.tips, f.bytes = append(f.tips, tip), f.bytes+bytes
	return err
}
