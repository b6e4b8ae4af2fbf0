package shell

import (
	"slices"
	"strings"
)

// gitLooks are the subcommands that change nothing.
const gitLooks = "status diff log show rev-parse rev-list ls-files ls-remote grep blame describe shortlog merge-base cat-file check-ignore"

// maxPushes bounds the pushes of one line that are worked out.
const maxPushes = 10

// Push is a git push found in a command line.
type Push struct {
	// Dir is the folder that git runs in, or empty if that is not certain.
	Dir string
	// Args follow the word "push"; nil if one of them is unknown.
	Args []string
	// Settings are given to git with -c.
	Settings []string
	// Branch is what the line has checked out by then, if anything. If it made that
	// branch, From is where it starts.
	Branch, From string
	// BranchUnsure is set if the line may have checked out something else, and
	// Unsure if git may by then have other settings or branches.
	BranchUnsure, Unsure bool
}

// A FoundPush is a push with the commands that it lies in, outermost first and itself last.
type FoundPush struct {
	Push
	Within []*Command
}

// Bare reports whether the push is all that its outermost command does.
func (p FoundPush) Bare() bool {
	return !slices.ContainsFunc(p.Within, func(c *Command) bool {
		return len(c.Words) > 0 && (!c.installed() || !among(c.Program(), "git command time timeout nice nohup env"))
	})
}

// Pushes lists the pushes in the line top.
func Pushes(top *Command) (pushes []FoundPush) {
	all := steps(top, nil)
	for at, s := range all {
		if gitVerb(s.Command) != "push" {
			continue
		}
		found := FoundPush{Within: append(slices.Clip(s.parents), s.Command)}
		if dir := gitDir(s.Command); dir != "" && len(pushes) < maxPushes && !s.within(setsUpGit) {
			verb := gitSubcommand(s.Words)
			found.Push = Push{Dir: dir, Args: texts(s.Words[verb+1:]), Settings: texts(optionValues(s.Words[1:verb], "-c"))}
			found.Unsure = s.within(func(c *Command) bool {
				return c.exported || c.Guess && !s.spellsOutAlias(c) || c != s.Command && !c.transparent() && c.aliasFor == nil
			})
			for _, earlier := range before(all, at) {
				found.follow(earlier, slices.Contains(s.after, earlier) && !top.unordered)
			}
		}
		pushes = append(pushes, found)
	}
	return pushes
}

// setsUpGit reports whether c may give a git that it is, or runs, another repository, user or environment.
func setsUpGit(c *Command) bool {
	return len(c.Env) > 0 || c.steered || runsElsewhere(c) || among(c.Program(), "sudo doas su") ||
		c.Program() == "env" && len(c.Words) > 1 && isOption(c.Words[1]) ||
		c.Program() == "git" && gitVerb(c) != "push" && c.aliasFor == nil
}

// spellsOutAlias reports whether c is, word for word, what a git alias around s stands for.
func (s step) spellsOutAlias(c *Command) bool {
	return len(c.Words) > 0 && slices.ContainsFunc(s.parents, func(parent *Command) bool { return parent.aliasFor == c })
}

func gitVerb(c *Command) string {
	if c.Program() != "git" {
		return ""
	}
	if at := gitSubcommand(c.Words); at < len(c.Words) {
		return c.Words[at].Text
	}
	return ""
}

// gitDir is the folder that a git command works in, or empty if that or one of its words is not certain.
func gitDir(c *Command) string {
	dir, options := c.Dir, c.Words[1:gitSubcommand(c.Words)]
	for i := 0; i < len(options); i++ {
		switch option := options[i].Text; {
		case among(option, "--no-pager -P --no-optional-locks"):
		case !among(option, "-C -c") || i+1 == len(options):
			return ""
		default:
			if i++; option == "-C" && strings.HasPrefix(options[i].Text, "/") {
				dir = options[i].Text
			} else if option == "-C" && dir != "" {
				dir += "/" + options[i].Text
			}
		}
	}
	if !allKnown(c.Words) {
		return ""
	}
	return dir
}

func texts(words []Word) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = word.Text
	}
	return all
}

// follow takes in a command that may run before the push. succeeded is set if the push runs only after it has.
func (p *Push) follow(c *Command, succeeded bool) {
	p.Unsure = p.Unsure || slices.ContainsFunc(c.Files, func(f File) bool {
		name := strings.ToLower(f.Real + "/ " + f.Name + "/")
		return f.Use == Write && (f.Real == "" || f.Tree && c.Program() != "rm" && c.Program() != "git" ||
			strings.Contains(name, "/.git/") || strings.Contains(name, "gitconfig") || strings.Contains(name, ".config/git/"))
	})
	verb := gitVerb(c)
	if verb == "" || !c.installed() || len(c.Doubts) > 0 {
		p.Unsure = p.Unsure || !c.transparent() && !checksCode(c) || c.Program() == "ln"
		return
	}
	args := c.Words[gitSubcommand(c.Words)+1:]
	names := operands(args, "")
	switch {
	case among(verb, gitLooks+" add commit rm mv restore reset merge cherry-pick revert tag apply clean"):
	case among(verb, "push fetch pull") && !hasOption(args, "u", "") && !slices.ContainsFunc(args, func(arg Word) bool { return strings.HasPrefix(arg.Text, "--set") || arg.Unknown }):
	case verb == "stash" && allKnown(names) && !slices.Contains(names, Word{Text: "branch"}):
	case among(verb, "branch remote") && len(names) == 0 && !hasOption(args, "u", "--set-upstream-to --unset-upstream"):
	case verb == "rebase":
		p.BranchUnsure = p.BranchUnsure || len(names) > 1 || !allKnown(args) || hasOption(args, "", "--root --continue --abort --skip")
	case verb == "checkout" && len(args) > 1 && args[0].Text == "--":
	case among(verb, "checkout switch"):
		p.checkOut(args, succeeded && gitDir(c) == p.Dir && len(c.Env) == 0)
	default:
		p.Unsure = true
	}
}

func (p *Push) checkOut(args []Word, sure bool) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return among(arg.Text, "-q --quiet") })
	makes := len(args) > 0 && among(args[0].Text, "-b -B -c -C --create")
	if makes {
		args = args[1:]
	}
	if !sure || len(args) == 0 || len(args) > 2 || len(args) == 2 && !makes || slices.ContainsFunc(args, func(arg Word) bool { return strings.HasPrefix(arg.Text, "-") }) {
		p.BranchUnsure = true
		return
	}
	from := ""
	switch {
	case len(args) == 2:
		from = args[1].Text
	case makes && p.From != "":
		from = p.From
	case makes && p.Branch != "":
		from = p.Branch
	case makes:
		from = "HEAD"
	}
	p.Branch, p.From = args[0].Text, from
}

// checksCode reports whether c builds, tests or formats, which is taken to leave git alone.
func checksCode(c *Command) bool {
	return len(c.Words) > 0 && len(c.Doubts) == 0 && c.installed() && (among(c.Program(), "pytest mypy ruff black gofmt golangci-lint tsc eslint prettier jest vitest sed") ||
		among(c.Program(), "go cargo") && len(c.Words) > 1 && among(c.Words[1].Text, "test build vet fmt check clippy"))
}
