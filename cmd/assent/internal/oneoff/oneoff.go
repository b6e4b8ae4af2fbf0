// Package oneoff works out what a yes to one command covers, and starts no more than that.
package oneoff

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/cmd/assent/internal/tasks"
	"example.com/assent/grants/secrets"
	"example.com/assent/ui"
)

// The room for the texts of tasks, which leaves a request enough for its other facts.
const (
	maxTasks     = 14
	maxTaskTexts = 128 << 10
)

// A Plan is a command as it would run now, in the current folder.
type Plan struct {
	// Command is what the owner reads and signs.
	Command api.Command
	// Hidden holds the values that Command leaves out as secrets. It must not leave this process.
	Hidden []string

	start start
}

// Make reads the command, the scripts that it would run, and its variables.
func Make(args, env []string) (Plan, error) {
	command, err := files.Command(args)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{Command: command, start: start{program: command.Program.Path, args: args, env: env}}
	launcher := isLauncher(command)
	if launcher {
		p.Command.Program.Text = nil
	}
	scripts := tasks.Find(command.Folder, args)
	if p.Command.Program.Text != nil && len(scripts) == 0 {
		// A script that was found on PATH starts others too.
		scripts = tasks.Find(command.Folder, slices.Concat([]string{command.Program.Path}, args[1:]))
	}
	if err := p.addScripts(scripts); err != nil {
		return Plan{}, err
	}
	p.addVariables(env)
	shown, hidden, err := HideArguments(args)
	if err != nil {
		return Plan{}, err
	}
	p.Command.Args, p.Hidden = shown, append(p.Hidden, hidden...)
	held := ""
	if !launcher {
		held = cmp.Or(p.start.holdMakefile(p.Command), p.start.hold(p.Command))
	}
	p.bind("the files as they are just before the start", whatCanChange(held))
	return p, nil
}

// Start replaces this process with the command, so streams, signals and the exit code are its own.
func (p Plan) Start() error {
	if p.start.makefile != "" {
		path, err := nameless(p.start.makefile)
		if err != nil {
			return fmt.Errorf("the signed Makefile could not be copied, so nothing was run: %w", err)
		}
		p.start.args = slices.Concat(p.start.args[:1], []string{"-f", path}, p.start.args[1:])
	}
	return fmt.Errorf("%s could not be started: %w", p.start.program, syscall.Exec(p.start.program, p.start.args, p.start.env))
}

func (p *Plan) bind(label string, lines ...string) {
	if len(lines) > 0 {
		p.Command.Binds = append(p.Command.Binds, api.Fact{Label: label, Value: strings.Join(lines, "\n")})
	}
}

func whatCanChange(held string) string {
	const rest = "is read from disk while the command runs, and could be changed by then."
	if held == "" {
		return "Every file " + rest + " What a program goes on to read or run is not signed."
	}
	return ui.Line(held) + " runs from a copy of the signed text. Any other file " + rest + " What it goes on to read or run is not signed."
}

var packageManager = lazy.Regexp(`/(node_modules|nodejs|share)/(npm|pnpm|yarn|corepack)/`)

// isLauncher tells the first lines of an installed package manager, which say nothing of what will happen.
func isLauncher(c api.Command) bool {
	real, _ := filepath.EvalSymlinks(c.Program.Path)
	return c.Program.Text != nil && strings.HasPrefix(*c.Program.Text, "#!/usr/bin/env node") &&
		packageManager().MatchString(real) && !strings.HasPrefix(real, c.Folder+"/")
}

// addScripts binds each script's whole file, and shows the part that would run.
func (p *Plan) addScripts(scripts []tasks.Script) error {
	var unshown []string
	var hider secrets.Hider
	room := maxTaskTexts
	for _, script := range scripts {
		if secrets.IsSecretFile(script.File) || secrets.IsSecretFile(script.Real) {
			script.Task, script.Withheld = true, "such a file holds secrets" // bound like a file of tasks, without its text
		}
		file, err := p.addFile(script)
		if err != nil {
			return err
		}
		switch {
		case file.Text != nil:
		case script.Task && script.Withheld == "" && len(script.Text) <= room && len(p.Command.Binds) < maxTasks:
			room -= len(script.Text)
			p.bind(script.Title+" ("+filepath.Dir(file.Path)+")", hider.Text(script.Text))
		default:
			unshown = append(unshown, ui.Line(script.Title+": "+cmp.Or(script.Withheld, "there is too much to show")))
		}
	}
	p.bind("scripts that it may run, which are not shown", unshown...)
	return nil
}

func (p *Plan) addFile(script tasks.Script) (api.File, error) {
	if script.Digest == "" {
		return api.File{}, nil
	}
	file, err := files.Read(script.File)
	if err != nil || script.Task {
		if file, err = files.Digest(script.File); err != nil {
			return file, err
		}
	}
	c := &p.Command
	switch i := slices.IndexFunc(c.Files, func(f api.File) bool { return f.Path == file.Path }); {
	case file.Path == c.Program.Path:
		c.Program = file
	case i >= 0:
		c.Files[i] = file
	default:
		c.Files = append(c.Files, file)
	}
	return file, nil
}
