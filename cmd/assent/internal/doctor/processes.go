package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type process struct {
	pid  string
	args []string
	// own is true for this account's processes.
	own bool
	// apart is true in a process namespace other than ours, as in a contained seat.
	apart bool
}

// processes reads /proc. Where there is none, it finds nothing.
func processes() []process {
	ours, _ := os.Readlink("/proc/self/ns/pid")
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	var all []process
	for _, dir := range dirs {
		line, err := os.ReadFile(dir + "/cmdline")
		if err != nil || len(line) == 0 {
			continue
		}
		namespace, err := os.Readlink(dir + "/ns/pid")
		all = append(all, process{filepath.Base(dir), strings.Split(string(line), "\x00"), owns(dir), err == nil && namespace != ours})
	}
	return all
}

// program is the name of the executable, or of the script that Node runs.
func (p process) program() string {
	name := filepath.Base(p.args[0])
	if i := slices.IndexFunc(p.args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") }); name == "node" && i >= 0 {
		name = filepath.Base(p.args[1+i])
	}
	return strings.TrimSuffix(name, ".js")
}

func (p process) isVerifier() bool {
	return strings.HasPrefix(p.program(), "assent") && slices.Contains(p.args[1:], "serve")
}

// LooseAgents lists the known agent programs that this account runs outside containment.
func LooseAgents() []string {
	var loose []string
	for _, p := range processes() {
		if p.own && !p.apart && slices.Contains([]string{"claude", "codex", "gemini", "cursor", "cursor-agent"}, p.program()) {
			loose = append(loose, fmt.Sprintf("%s (process %s)", p.program(), p.pid))
		}
	}
	return loose
}

// runningVerifier describes a verifier that this account runs, if there is one.
func runningVerifier() string {
	for _, p := range processes() {
		if p.own && p.isVerifier() {
			return "process " + p.pid
		}
	}
	return ""
}

// runningAnywhere reports whether any account on this machine runs a verifier.
func runningAnywhere() bool { return slices.ContainsFunc(processes(), process.isVerifier) }
