package settings

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/grants/starter"
)

func (h Installed) switchedOffInCodex(dir string) []Problem {
	userDir, _ := UserDir(hook.Codex)
	managedPath, userPath := ManagedFile(hook.Codex).Path, filepath.Join(userDir, "config.toml")
	managed, user := readCodexConfig(managedPath), readCodexConfig(userPath)
	var problems []Problem
	for _, path := range []string{managedPath, userPath, filepath.Join(dir, ".codex", "config.toml")} {
		if readCodexConfig(path).Features["hooks"] == false && managed.Features["hooks"] != true {
			problems = append(problems, offBy(path, "features.hooks"))
			break
		}
	}
	if h.Scope == Managed {
		return problems
	}
	if managed.ManagedOnly {
		return append(problems, h.managedOnly(managedPath))
	}
	if !h.trustedIn(user) {
		problems = append(problems, untrustedByCodex())
	}
	return problems
}

func untrustedByCodex() Problem {
	return Problem{What: "Codex does not trust the hook as it is now, and skips it without a word", Next: "Start codex, type /hooks, and trust Assent's hooks."}
}

// CodexAsksAboutTools reports whether Codex's settings in dir may hold a rule on when to ask about an MCP tool.
// Its prompts do not say where they come from, so any such rule counts for every tool.
func CodexAsksAboutTools(dir string) bool {
	for _, file := range Files(hook.Codex, dir) {
		entries, _ := os.ReadDir(filepath.Dir(file.Path)) // a folder that cannot be read gives Codex no rule either
		for _, entry := range entries {
			if config := (File{Path: filepath.Join(filepath.Dir(file.Path), entry.Name())}); config.isTOML() {
				if text, err := config.read(); err != nil || bytes.Contains(text, []byte("approval_mode")) {
					return true
				}
			}
		}
	}
	return false
}

// CodexAsksAboutCommand reports whether one of Codex's rules in dir may be why it asks about a command line.
func CodexAsksAboutCommand(dir, line string) bool {
	for _, file := range Files(hook.Codex, dir) {
		folder := filepath.Join(filepath.Dir(file.Path), "rules")
		entries, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return true // Codex may have read it when the session began
		}
		for _, entry := range entries {
			if rules := (File{Path: filepath.Join(folder, entry.Name())}); filepath.Ext(rules.Path) == ".rules" {
				if text, err := rules.read(); err != nil || (starter.Settings{Name: rules.Path, Text: text}).MayAskAbout(line) {
					return true
				}
			}
		}
	}
	// An administrator's rules have a form of their own, which is not read.
	managed, err := ManagedFile(hook.Codex).read()
	return err != nil || bytes.Contains(managed, []byte("prefix_rules"))
}

// checkoutAround returns the top of the git checkout around dir, or else dir. Codex loads
// the settings of each folder from there down.
func checkoutAround(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
	}
	return dir
}

// trustedIn reports whether Codex has a record of trust for this hook, at its place in its file.
func (h Installed) trustedIn(config codexConfig) bool {
	own, _ := os.Stat(h.Path)
	for key, state := range config.Hooks.State {
		path, ok := strings.CutSuffix(key, ":pre_tool_use:"+h.position)
		if other, err := os.Stat(path); ok && err == nil && os.SameFile(own, other) {
			return state.TrustedHash == trustHash(h.handler) && (state.Enabled == nil || *state.Enabled)
		}
	}
	return false
}

// readCodexConfig gives the defaults for a file that is missing or broken. Codex
// itself refuses to start on a broken one.
func readCodexConfig(path string) codexConfig {
	text, _ := File{Path: path}.read()
	config, _ := parseTOML(string(text))
	return config
}

// trustHash is how Codex remembers a definition that the user has reviewed. We
// only ever compare it: giving trust is the user's act. Should Codex change the
// form, the hook is reported as untrusted, which is the safe error.
func trustHash(h handler) string {
	fields := map[string]any{"type": h.Type, "command": h.Command, "timeout": h.Timeout, "async": false}
	if h.OnFailure != "" {
		fields["onFailure"] = h.OnFailure
	}
	if h.Status != "" {
		fields["statusMessage"] = h.Status
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"event_name": "pre_tool_use", "hooks": []any{fields}}) // plain values always encode
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}
