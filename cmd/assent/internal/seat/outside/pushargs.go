package outside

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/push"
)

// pushArgs is a `git push` command line.
type pushArgs struct {
	remote                     string
	refspecs                   []string
	passed                     []string // options that change nothing about what leaves
	force, lease, delete, tags bool
}

// admitPush refuses a line that cannot be bound.
func admitPush(line push.Line) (p pushArgs, err error) {
	p.remote, p.refspecs = line.Remote, line.Refspecs
	unbound := func(arg string) error {
		return fmt.Errorf("%q cannot be bound to a remote and commits; use `git push [--force] [--delete] [--tags] REMOTE BRANCH...`", arg)
	}
	for _, arg := range line.Options {
		switch arg {
		case "-u", "--set-upstream", "--no-verify": // git's settings are read-only, and no hook runs
		case "-q", "--quiet", "-v", "--verbose", "-n", "--dry-run", "--atomic", "--porcelain":
			p.passed = append(p.passed, arg)
		case "-f", "--force":
			p.force = true
		case "--force-with-lease":
			p.lease = true
		case "-d", "--delete":
			p.delete = true
		case "--tags":
			p.tags = true
		default:
			return p, unbound(arg)
		}
	}
	for _, arg := range append([]string{p.remote}, p.refspecs...) {
		if arg == "" || strings.HasPrefix(strings.TrimPrefix(arg, "+"), "-") || strings.Contains(arg, "*") {
			return p, unbound(arg)
		}
	}
	return p, nil
}

// An update sets one reference on the remote.
type update struct {
	ref    string
	object string // empty deletes the reference
	force  bool
	short  string // the target as written, if ref is only a guess at what it names
}

// refAmong reads a short target as git does: it names what the remote has by that name, if anything.
func (u update) refAmong(onRemote map[string]string) (string, error) {
	if u.short == "" {
		return u.ref, nil
	}
	found := slices.DeleteFunc([]string{"refs/heads/" + u.short, "refs/tags/" + u.short, "refs/" + u.short}, func(ref string) bool { return onRemote[ref] == "" })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) == 0 && u.object != "":
		return u.ref, nil
	case len(found) == 0 && onRemote != nil:
		return "", fmt.Errorf("the remote has no branch or tag %q to delete", u.short)
	}
	return "", fmt.Errorf("%[1]q could be a branch or a tag there; write refs/heads/%[1]s or refs/tags/%[1]s", u.short)
}

// complete fills in the references that a bare `git push`, or --tags, means.
func (p *pushArgs) complete(ctx context.Context, repo gitcmd.Git) error {
	switch {
	case p.delete && (len(p.refspecs) == 0 || p.tags):
		return errors.New("--delete needs the names of the branches to delete")
	case p.tags:
		tags, err := repo.Output(ctx, "for-each-ref", "--format=%(refname)", "refs/tags")
		p.refspecs = append(p.refspecs, strings.Fields(tags)...)
		return err
	case len(p.refspecs) == 0:
		p.refspecs = []string{"HEAD"}
	}
	return nil
}

// resolve turns a refspec into an object and a full reference, which cannot come to mean anything else.
func (p *pushArgs) resolve(ctx context.Context, repo gitcmd.Git, refspec string) (u update, err error) {
	r := push.ParseRefspec(refspec)
	if u.force = r.Forced || p.force; p.delete {
		r = push.ParseRefspec(":" + strings.TrimPrefix(refspec, "+"))
	}
	source, target, hasTarget := r.Source, r.Target, r.HasTarget
	var sourceRef string
	if source != "" {
		if u.object, err = repo.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", source); err != nil {
			return u, fmt.Errorf("%q is not a branch, tag or commit here", source)
		}
		sourceRef, _ = repo.Output(ctx, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", source) // none for a commit
	}
	switch {
	case !hasTarget:
		u.ref = sourceRef
	case strings.HasPrefix(target, "refs/"):
		u.ref = target
	case strings.HasPrefix(sourceRef, "refs/tags/"):
		u.ref, u.short = "refs/tags/"+target, target
	default:
		u.ref, u.short = "refs/heads/"+target, target
	}
	if _, err := repo.Output(ctx, "check-ref-format", u.ref); err != nil || !strings.HasPrefix(u.ref, "refs/") {
		return u, fmt.Errorf("%q does not say which branch to push to; write COMMIT:BRANCH", refspec)
	}
	return u, nil
}
