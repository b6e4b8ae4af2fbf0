package settings

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"

	"example.com/assent/cmd/assent/internal/hook"
)

// Installed is the hook that gates tool calls, as one file has it.
type Installed struct {
	File
	Command
	handler  handler
	weakness string
	position string
	// companion says that the file is another's companion.
	companion bool
}

// Problem is something that keeps a hook from doing its job, and the step that ends it.
type Problem struct {
	What string `json:"message"`
	Next string `json:"next"`
	// Elsewhere says that the hook works here and now, but other sessions can lack it.
	Elsewhere bool `json:"-"`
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
	files := Files(program, dir)
	for i, f := range slices.Concat(files, companions(program, dir)) {
		installed, err := f.installed()
		if err != nil {
			problems = append(problems, Problem{What: fmt.Sprintf("%s gives no hook: %v", f.Path, err), Next: "Mend that file."})
		}
		for _, h := range installed {
			h.companion = i >= len(files)
			hooks = append(hooks, h)
		}
	}
	if len(hooks) == 0 {
		return nil, problems
	}
	problems = slices.Concat(problems, repeats(hooks), gaps(program, dir, hooks))
	// A companion stands for its file only where that is not loaded.
	var distinct []Installed
	for _, h := range hooks {
		if !h.companion || !slices.ContainsFunc(distinct, func(other Installed) bool { return other.Scope == h.Scope }) {
			distinct = append(distinct, h)
		}
	}
	for _, h := range distinct {
		for _, p := range slices.Concat(h.problems(), h.switchedOff(dir)) {
			// A managed hook does the job of those that its own file shuts out.
			if served := hooks[0].Scope == Managed && p == h.managedOnly(hooks[0].Path); !served && !slices.Contains(problems, p) {
				problems = append(problems, p)
			}
		}
	}
	return distinct, append(problems, distinct[0].openSkillShell(dir)...)
}

// setting returns the value at a path of keys, or nil, also if the file cannot be read.
func (f File) setting(path ...string) *hujson.Value {
	text, _ := f.read()
	d, err := f.parse(text)
	if err != nil {
		return nil
	}
	return member(d.root, path...)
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
		problems = append(problems, Problem{What: fmt.Sprintf("the hook in %s is weakened: %s", h.Path, h.weakness), Next: reinstall})
	}
	if _, err := exec.LookPath(h.Binary); err != nil {
		problems = append(problems, Problem{What: fmt.Sprintf("the hook in %s starts %s, which cannot be run", h.Path, h.Binary), Next: reinstall})
	}
	if h.Scope == Managed {
		for _, path := range []string{h.Path, filepath.Dir(h.Path)} {
			if !onlyRootWrites(path) {
				// Gemini CLI skips such a file altogether.
				problems = append(problems, Problem{What: "an account other than root can change " + path, Next: "Have root own it, with no write access for others."})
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
		files = append(append(files, companions(h.Program, dir)...), serverFile())
		parts, _ := filepath.Glob(filepath.Join(filepath.Dir(files[0].Path), "managed-settings.d", "*.json")) // the pattern is sound
		for _, part := range parts {
			files = append(files, File{h.Program, Managed, part})
		}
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
	return Problem{What: fmt.Sprintf("%s switches the hook off", path), Next: fmt.Sprintf("Remove %s from that file.", setting)}
}

func (h Installed) managedOnly(path string) Problem {
	if path == serverFile().Path {
		return Problem{What: "your organisation's settings, in " + path + ", allow managed hooks only", Next: "Ask its administrator to add Assent's hook to them."}
	}
	return Problem{What: path + " allows managed hooks only", Next: "Run: sudo assent hook install " + string(h.Program) + " --managed"}
}
