package settings

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"example.com/assent/cmd/assent/internal/hook"
)

// Installed is the hook that gates tool calls, as one file has it.
type Installed struct {
	File
	Command
	handler  handler
	weakness string
	position string
}

// Problem is something that keeps a hook from doing its job, and the step that ends it.
type Problem struct {
	What string `json:"message"`
	Next string `json:"next"`
}

// Flag is the flag of `assent hook install` that selects the file, with a space before it.
func (f File) Flag() string {
	if f.Scope == User {
		return ""
	}
	return " --" + string(f.Scope)
}

// Inspect finds the hooks that the program has when it is started in dir, and
// what keeps them from working.
func Inspect(program hook.Program, dir string) ([]Installed, []Problem) {
	var hooks []Installed
	var problems []Problem
	for _, f := range Files(program, dir) {
		installed, err := f.installed()
		if err != nil {
			problems = append(problems, Problem{fmt.Sprintf("%s gives no hook: %v", f.Path, err), "Mend that file."})
		}
		hooks = append(hooks, installed...)
	}
	for _, h := range hooks {
		problems = append(append(problems, h.problems()...), h.switchedOff(dir)...)
	}
	if len(hooks) > 1 {
		last := hooks[len(hooks)-1]
		problems = append(problems, Problem{
			fmt.Sprintf("the hook is in both %s and %s, so a call can be counted and asked twice", hooks[0].Path, last.Path),
			"Run: assent hook uninstall " + string(program) + last.Flag(),
		})
	}
	return hooks, problems
}

func (f File) installed() ([]Installed, error) {
	text, err := f.read()
	if err != nil {
		return nil, err
	}
	if f.isTOML() {
		return f.installedInTOML(text)
	}
	d, err := f.parse(text)
	if err != nil {
		return nil, err
	}
	if f.Program == hook.Codex && bytes.HasPrefix(text, []byte(byteOrderMark)) {
		return nil, fmt.Errorf("it starts with a byte order mark, which Codex does not read")
	}
	var hooks []Installed
	for _, ours := range f.find(d) {
		var h handler
		if ours.event == gateEvent(f.Program) && decode(ours.path[0], &h) == nil {
			hooks = append(hooks, f.describe(h, ours.narrowed, ours.position))
		}
	}
	if err := f.checkDialect(d); err != nil {
		return nil, err
	}
	return hooks, nil
}

func (f File) installedInTOML(text []byte) ([]Installed, error) {
	config, err := parseTOML(string(text))
	var hooks []Installed
	for _, group := range config.Hooks.PreToolUse {
		for _, h := range group.Hooks {
			if _, ours := parseCommand(f.Program, h.Command); ours {
				hooks = append(hooks, f.describe(h, group.Matcher != "" && group.Matcher != "*", ""))
			}
		}
	}
	return hooks, err
}

func (f File) describe(h handler, narrowed bool, position string) Installed {
	command, _ := parseCommand(f.Program, h.Command)
	installed := Installed{File: f, Command: command, handler: h, position: position}
	closed := h.OnFailure == "block" || h.FailClosed
	if f.Program == hook.Gemini {
		closed = strings.HasSuffix(h.Command, failClosed) && h.Timeout >= installedTimeout.Milliseconds()
	}
	switch {
	case narrowed:
		installed.weakness = "a matcher keeps some tools from it"
	case !closed:
		installed.weakness = "tools run when it fails or is late"
	}
	return installed
}

func (h Installed) problems() []Problem {
	reinstall := "Run: assent hook install " + string(h.Program) + h.Flag()
	var problems []Problem
	if h.weakness != "" {
		problems = append(problems, Problem{fmt.Sprintf("the hook in %s is weakened: %s", h.Path, h.weakness), reinstall})
	}
	if _, err := exec.LookPath(h.Binary); err != nil {
		problems = append(problems, Problem{fmt.Sprintf("the hook in %s starts %s, which cannot be run", h.Path, h.Binary), reinstall})
	}
	if h.Scope == Managed {
		for _, path := range []string{h.Path, filepath.Dir(h.Path)} {
			if !onlyRootWrites(path) {
				// Gemini CLI skips such a file altogether.
				problems = append(problems, Problem{"an account other than root can change " + path, "Have root own it, with no write access for others."})
			}
		}
	}
	return problems
}

func onlyRootWrites(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	return ok && owner.Uid == 0 && info.Mode().Perm()&0o022 == 0
}

// switchedOff finds the settings that make the program skip this hook.
func (h Installed) switchedOff(dir string) []Problem {
	if h.Program == hook.Codex {
		return h.switchedOffInCodex(dir)
	}
	files := Files(h.Program, dir)
	if h.Program == hook.Claude {
		files = append(files, File{h.Program, Project, filepath.Join(dir, ".claude", "settings.local.json")})
	}
	var problems []Problem
	for _, f := range files {
		text, _ := f.read()
		d, err := f.parse(text)
		if err != nil {
			continue // Inspect reports it
		}
		reaches := h.Scope != Managed || f.Scope == Managed
		if literalOf(member(d.root, "disableAllHooks")) == "true" && reaches {
			problems = append(problems, offBy(f.Path, `"disableAllHooks"`))
		}
		if literalOf(member(d.root, "allowManagedHooksOnly")) == "true" && f.Scope == Managed && h.Scope != Managed {
			problems = append(problems, h.managedOnly(f.Path))
		}
		if literalOf(member(d.root, "hooksConfig", "enabled")) == "false" && reaches {
			problems = append(problems, offBy(f.Path, `"hooksConfig.enabled"`))
		}
		for _, disabled := range children(member(d.root, "hooksConfig", "disabled")) {
			if literalOf(disabled.value) == h.handler.Command {
				problems = append(problems, offBy(f.Path, `its line in "hooksConfig.disabled"`))
			}
		}
	}
	return problems
}

func offBy(path, setting string) Problem {
	return Problem{fmt.Sprintf("%s switches the hook off", path), fmt.Sprintf("Remove %s from that file.", setting)}
}

func (h Installed) managedOnly(path string) Problem {
	return Problem{path + " allows managed hooks only", "Run: sudo assent hook install " + string(h.Program) + " --managed"}
}
