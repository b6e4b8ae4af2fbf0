package shell

import (
	"slices"
	"strings"
)

// A step is a command with its place in the line.
type step struct {
	*Command
	// parents run it, outermost first.
	parents []*Command
}

// steps lists c and all that it runs, in the order of the line.
func steps(c *Command, parents []*Command) []step {
	all := []step{{c, parents}}
	parents = append(slices.Clip(parents), c)
	for _, inner := range c.Runs {
		all = append(all, steps(inner, parents)...)
	}
	return all
}

func (s step) within(test func(*Command) bool) bool {
	return test(s.Command) || slices.ContainsFunc(s.parents, test)
}

// before lists what may have run by the time that all[at] does, other than its own wrappers.
// A guess is left out, since the command that it is made about counts as unknown.
func before(all []step, at int) (earlier []*Command) {
	for i, s := range all {
		if !s.within(func(c *Command) bool { return c == all[at].Command || c.Guess }) && !slices.Contains(all[at].parents, s.Command) &&
			(i < at || all[0].unordered || s.Fed) {
			earlier = append(earlier, s.Command)
		}
	}
	return earlier
}

// fileTools do the same in every folder, and change no file but those in their Files.
const fileTools = "echo printf cat tac head tail less more wc nl sort uniq cut tr paste join comm column fold rev diff cmp " +
	"grep egrep fgrep rg ag ack bat jq ls tree stat file du df basename dirname realpath readlink pwd cd pushd popd " +
	"test [ true false : sleep seq date which type whereis whoami id uname hostname man help printenv ps pgrep lsof " +
	"xxd od hexdump strings base64 md5sum shasum sha1sum sha256sum mkdir touch tee cp mv ln mktemp read set exit return " +
	"unset wait kill rm rmdir chmod export"

// installed reports whether c names a program of the system's, and not a file that merely has its name.
func (c *Command) installed() bool {
	name := c.Words[0].Text
	return !strings.Contains(name, "/") || among(strings.TrimSuffix(name, "/"+c.Program()), "/bin /usr/bin /usr/local/bin /opt/homebrew/bin")
}

// transparent reports whether all that c changes is in its Files and Runs.
func (c *Command) transparent() bool {
	if len(c.Words) == 0 || len(c.Doubts) > 0 {
		return len(c.Doubts) == 0
	}
	_, wraps := knownWrapper(c.Program())
	inline := among(c.Program(), shells) && len(c.Runs) > 0 && !c.Runs[0].Guess
	return c.installed() && (wraps || inline || among(c.Program(), fileTools))
}

// A Run is a command that may run a script.
type Run struct {
	// Dir is empty if it is not certain. In Args, "$" stands for a word that is unknown,
	// and "<" for a program that runs the file named next.
	Dir  string
	Args []string
	// Written lists the files and folders that the line may write first.
	Written []string
	// Unsure is set if the line may first change files that it does not name.
	Unsure bool
}

// Runs lists the commands of the line top that lie within one of the chosen, and may run a script on this machine.
func Runs(top *Command, chosen []*Command) (runs []Run) {
	const most, mostWords, mostWritten = 50, 100, 100
	all := steps(top, nil)
	for at, s := range all {
		if len(s.Words) == 0 || s.transparent() || !s.within(func(c *Command) bool { return slices.Contains(chosen, c) }) ||
			slices.ContainsFunc(s.parents, runsElsewhere) || s.within(func(c *Command) bool { return c.Guess }) && !seemsToRunScript(s.Command) {
			continue
		}
		if len(runs) >= most {
			return append(runs, Run{})
		}
		run := Run{Dir: s.Dir}
		for _, word := range s.Words[:min(len(s.Words), mostWords)] {
			if word.Unknown {
				word.Text = "$"
			}
			run.Args = append(run.Args, word.Text)
		}
		for _, c := range before(all, at) {
			run.Unsure = run.Unsure || !c.transparent() && !among(gitVerb(c), gitLooks+" add commit push fetch tag")
			for _, file := range c.Files {
				if file.Use != Write || c.Program() == "chmod" || c.Program() == "mkdir" {
					continue
				}
				if file.Real == "" || len(run.Written) == mostWritten {
					run.Unsure = true
				} else {
					run.Written = append(run.Written, file.Real, file.Name)
				}
			}
		}
		runs = append(runs, run)
		if run.Args = s.fedScript(); run.Args != nil {
			runs = append(runs, run)
		}
	}
	return runs
}

func runsElsewhere(c *Command) bool {
	return among(c.Program(), apiClients+" docker podman kubectl docker-compose")
}

func seemsToRunScript(c *Command) bool {
	return len(c.Words) > 1 && (isInterpreter(c.Program()) || among(c.Program(), taskRunners)) || strings.HasSuffix(c.Program(), ".sh")
}

const taskRunners = "npm pnpm yarn bun make gmake just task"

// DependsOnFolder reports whether the same words may run other code, or work on another project, in another folder.
func (c *Command) DependsOnFolder() bool {
	return !c.installed() || !among(c.Program(), fileTools+" sed find tar pkill gzip gunzip zip unzip yq")
}

// LeavesFolder reports whether a word after the first few has c take its tasks from another folder or file.
func (c *Command) LeavesFolder(first int) bool {
	letters, long := "", "--prefix --cwd --dir --directory --chdir -chdir --project --project-dir --project-directory --manifest-path"
	for _, word := range c.Words[:min(first, len(c.Words))] {
		switch program := programName(word); {
		case among(program, "make gmake"):
			// make takes any start of a long option that is not ambiguous.
			letters, long = "CfI", long+" --di --dire --direc --direct --directo --director --fi --fil --file --m --ma --mak --make --makef --makefi --makefil --makefile --include-dir"
		case among(program, "just task rake"):
			letters, long = "fdtgC", long+" --justfile --working-directory --taskfile --rakefile --global --global-justfile"
		case among(program, "npm pnpm yarn bun turbo"):
			letters, long = "CwFr", long+" --prefi --pref --workspace --workspaces --filter --recursive --workspace-root"
		case among(program, "mvn mvnw gradle gradlew"):
			long += " -f --file -p -pl -b --build-file"
		case program == "go":
			long += " -C"
		}
	}
	rest := c.Words[min(first, len(c.Words)):]
	if end := slices.Index(rest, Word{Text: "--"}); end >= 0 {
		rest = rest[:end]
	}
	return hasOption(rest, letters, long) || letters != "" && slices.ContainsFunc(rest, func(word Word) bool {
		return word.Unknown && (word.Splits || word.Prefix == "" || word.Prefix[0] == '-')
	})
}

// Each calls visit for c and all that it runs.
func (c *Command) Each(visit func(*Command)) {
	visit(c)
	for _, inner := range c.Runs {
		inner.Each(visit)
	}
}
