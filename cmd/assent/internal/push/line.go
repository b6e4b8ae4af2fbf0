package push

import (
	"cmp"
	"context"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/lazy"
)

// A Line is the words after "git push", taken apart.
type Line struct {
	Remote   string
	Refspecs []string
	// Options are spelt one by one, with any value after "=".
	Options []string
}

// Read takes the words apart. If they name no remote, it is the one that git would choose.
func Read(ctx context.Context, git gitcmd.Git, args []string) (Line, error) {
	line := parse(args)
	if line.Remote != "" {
		return line, nil
	}
	s, err := readSettings(ctx, git, nil)
	line.Remote = s.remoteOf(currentBranch(ctx, git))
	return line, err
}

// currentBranch is empty if none is checked out.
func currentBranch(ctx context.Context, git gitcmd.Git) string {
	head, _ := git.Output(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(head, "refs/heads/")
}

var cluster = lazy.Regexp(`^-[uqvnfd46]{2,}$`)

func parse(args []string) (line Line) {
	var operands []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case cluster().MatchString(arg):
			for _, letter := range arg[1:] {
				line.Options = append(line.Options, "-"+string(letter))
			}
		default:
			if among(arg, "-o --push-option --receive-pack --exec --repo --recurse-submodules") && i+1 < len(args) {
				i++
				arg += "=" + args[i]
			}
			if remote, named := strings.CutPrefix(arg, "--repo="); named {
				line.Remote = remote
			} else {
				line.Options = append(line.Options, arg)
			}
		}
	}
	if len(operands) > 0 {
		line.Remote, line.Refspecs = cmp.Or(operands[0], line.Remote), operands[1:]
	}
	return line
}

// A Refspec is [+]SOURCE[:TARGET].
type Refspec struct {
	Source, Target    string
	Forced, HasTarget bool
}

// ParseRefspec takes a refspec apart.
func ParseRefspec(text string) (r Refspec) {
	text, r.Forced = strings.CutPrefix(text, "+")
	r.Source, r.Target, r.HasTarget = strings.Cut(text, ":")
	return r
}
