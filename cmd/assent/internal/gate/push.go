package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// maxCommits bounds the commits that are listed one by one.
const maxCommits = 100

// describePush returns the remote, branches and commits of a push, as lines of text.
// It contacts no remote, so a commit is new if the remote lacked it at the last fetch.
func describePush(ctx context.Context, push grants.Push) string {
	text, err := pushFacts(ctx, push)
	if err != nil {
		text += "What it sends could not be listed: " + err.Error() + "\n"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func pushFacts(ctx context.Context, push grants.Push) (string, error) {
	if push.Dir == "" {
		return "", errors.New("its folder or arguments cannot be known without running it")
	}
	git := gitcmd.Git{Dir: push.Dir}
	options, operands := split(push.Args)
	branch, _ := git.Output(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	setting := func(name string) string {
		value, _ := git.Output(ctx, "config", "--get", name)
		return value
	}
	if len(operands) == 0 {
		operands = []string{cmp.Or(setting("branch."+branch+".pushRemote"), setting("remote.pushDefault"), setting("branch."+branch+".remote"), "origin")}
	}
	remote, refspecs := operands[0], operands[1:]
	text := "Remote: " + secrets.Redact(remote)
	if urls, err := git.Output(ctx, "remote", "get-url", "--push", "--all", "--", remote); err == nil {
		text += " (" + secrets.Redact(strings.ReplaceAll(urls, "\n", ", ")) + ")"
	}
	if len(refspecs) == 0 {
		refspecs = []string{cmp.Or(branch, "HEAD")}
		if configured := setting("remote." + remote + ".push"); configured != "" {
			refspecs = []string{configured}
		} else if mode := setting("push.default"); branch != "" && (mode == "upstream" || mode == "tracking") {
			refspecs[0] += ":" + setting("branch."+branch+".merge")
		} else if mode == "matching" {
			options = append(options, "--all")
		}
	}
	branches, revisions := targets(options, refspecs, branch)
	text += "\nBranch: " + strings.Join(branches, ", ") + "\n"
	if len(revisions) == 0 {
		return text, nil
	}
	commits, err := newCommits(ctx, git, revisions, remote)
	return text + commits, err
}

func split(args []string) (options, operands []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-o" || arg == "--push-option" || arg == "--receive-pack" || arg == "--exec":
			i++
		case strings.HasPrefix(arg, "--repo="):
			operands = append(operands, strings.TrimPrefix(arg, "--repo="))
		case strings.HasPrefix(arg, "-"):
			options = append(options, arg)
		default:
			operands = append(operands, arg)
		}
	}
	return options, operands
}

// targets names what changes on the remote, and the local revisions that go there.
func targets(options, refspecs []string, current string) (branches, revisions []string) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(names, option) })
	}
	if has("--all", "--branches", "--mirror") {
		branches, revisions, refspecs = []string{"every branch"}, []string{"--branches"}, nil
	}
	for _, refspec := range refspecs {
		source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if target = cmp.Or(target, source); target == "HEAD" {
			target = cmp.Or(current, target)
		}
		target = strings.TrimPrefix(target, "refs/heads/")
		switch {
		case source == "" || has("-d", "--delete"):
			branches = append(branches, target+" (deleted)")
		case strings.HasPrefix(source, "-"):
			branches = append(branches, target)
		default:
			branches, revisions = append(branches, target), append(revisions, source)
		}
	}
	if has("--tags", "--mirror") {
		branches, revisions = append(branches, "every tag"), append(revisions, "--tags")
	}
	return branches, revisions
}

func newCommits(ctx context.Context, git gitcmd.Git, revisions []string, remote string) (string, error) {
	span := slices.Concat(revisions, []string{"--not", "--remotes=" + remote, "--"})
	total, err := git.Output(ctx, slices.Concat([]string{"rev-list", "--count"}, span)...)
	if err != nil {
		return "", err
	}
	count, err := strconv.Atoi(total)
	if err != nil || count == 0 {
		return "Commits: none that the remote lacked at the last fetch\n", err
	}
	listed, err := git.Output(ctx, slices.Concat([]string{"rev-list", "--oneline", "--abbrev=12", "-n", strconv.Itoa(maxCommits)}, span)...)
	text := fmt.Sprintf("Commits: %d\n%s\n", count, listed)
	if count > maxCommits {
		text += fmt.Sprintf("and %d older\n", count-maxCommits)
	}
	return text, err
}
