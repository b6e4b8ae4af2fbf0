package contain

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// A program is an agent program that keeps state in the owner's home.
type program struct {
	lab      string
	names    []string // words that start it
	folder   string   // in the home, and in a project
	variable string   // moves that folder, or for Gemini CLI the home that holds it
	settings []string // can hold hooks, so they are read-only even when the owner has none
	shared   string   // further files of the owner's that the seat reads
	login    string   // the owner's sign-in, which the program renews in place
}

func programs() []program {
	return []program{
		{"anthropic", []string{"claude", "claude-code"}, ".claude", "CLAUDE_CONFIG_DIR", []string{"settings.json", "settings.local.json"},
			"CLAUDE.md agents commands hooks plugins rules skills keybindings.json", ".credentials.json"},
		{"openai", []string{"codex", "codex.js"}, ".codex", "CODEX_HOME", []string{"config.toml", "hooks.json"},
			"AGENTS.md hooks prompts rules", "auth.json"},
		{"google", []string{"gemini", "gemini-cli", "gemini.js"}, ".gemini", "GEMINI_CLI_HOME", []string{"settings.json", ".env"},
			"GEMINI.md commands extensions hooks policies skills trustedFolders.json", "oauth_creds.json google_accounts.json"},
		{"cursor", []string{"cursor", "cursor-agent"}, ".cursor", "", []string{"hooks.json"}, "hooks rules", ""},
	}
}

func (p program) startedBy(launch []string) bool {
	return slices.ContainsFunc(strings.Fields(strings.Join(launch, " ")), func(word string) bool {
		name, _, _ := strings.Cut(filepath.Base(word), "@")
		return slices.Contains(p.names, name)
	})
}

// ProgramIn returns the short name of the first agent program that a launch command names.
func ProgramIn(launch []string) (string, bool) {
	for _, word := range strings.Fields(strings.Join(launch, " ")) {
		for _, p := range programs() {
			if p.startedBy([]string{word}) {
				return p.names[0], true
			}
		}
	}
	return "", false
}

// ownersFolder is where the program keeps the owner's settings, and so where the hook was installed.
func (st *site) ownersFolder(p program) string {
	moved := st.getenv(p.variable)
	if p.variable == "" || moved == "" {
		return filepath.Join(st.home, p.folder)
	}
	if p.folder == ".gemini" {
		moved = filepath.Join(moved, p.folder)
	}
	moved, _ = filepath.Abs(moved) // it fails only without a current folder
	return moved
}

// addPrograms gives the seat's program a state folder of its own, with the owner's
// settings in it. The owner's folder would not do: it holds transcripts from other
// projects, and would carry one seat's token to the next in shell snapshots.
func (s *survey) addPrograms(context.Context) error {
	for _, p := range programs() {
		owners := s.ownersFolder(p)
		for _, name := range p.settings {
			s.protect(filepath.Join(owners, name))
		}
		if p.folder == ".gemini" {
			s.protect(filepath.Join(owners, "extensions")) // one holds the hook
		}
		if p.lab != s.Lab && !p.startedBy(s.Launch) {
			continue
		}
		if err := s.addProgram(p, owners); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) addProgram(p program, owners string) error {
	own, inside := filepath.Join(s.SeatFolder, p.folder), filepath.Join(s.home, p.folder)
	if err := os.MkdirAll(own, 0o700); err != nil {
		return err
	}
	s.need(pathrules.Substitute, pathrules.Writable, own, inside)
	if p.folder == ".gemini" {
		s.variables = append(s.variables, p.variable+"="+s.home)
	} else if p.variable != "" {
		s.variables = append(s.variables, p.variable+"="+inside)
	}
	logins := strings.Fields(p.login)
	for _, name := range slices.Concat(p.settings, strings.Fields(p.shared), logins) {
		access, source := pathrules.Readable, resolve(filepath.Join(owners, name))
		if slices.Contains(logins, name) {
			if access = pathrules.Writable; !p.startedBy(s.Launch) {
				continue
			}
		}
		if !exists(source) {
			if !slices.Contains(p.settings, name) {
				continue
			}
			source = filepath.Join(s.RunFolder, p.folder+"-"+name)
			if err := os.WriteFile(source, blankSettings(name), 0o600); err != nil {
				return err
			}
		}
		if name == "config.toml" {
			var err error
			if source, err = s.carryTrust(source, owners, inside); err != nil {
				return err
			}
			if source, err = s.overrideCodex(source); err != nil {
				return err
			}
		}
		if err := clearMountPoint(filepath.Join(own, name), source); err != nil {
			return err
		}
		s.need(pathrules.Substitute, access, source, filepath.Join(inside, name))
	}
	if p.folder == ".claude" && p.startedBy(s.Launch) {
		return s.seedClaude(filepath.Join(own, ".claude.json"))
	}
	return nil
}

// carryTrust returns Codex's settings as the seat needs them. Codex remembers a trusted hook
// by its file's path, and skips it without a word under the path that it has in the sandbox.
func (st *site) carryTrust(config, owners, inside string) (string, error) {
	if st.getenv("CODEX_HOME") == "" {
		return config, nil
	}
	text, err := os.ReadFile(config)
	if err != nil {
		return "", err
	}
	// Swapped, since a key may not occur twice.
	there, here := `"`+resolve(owners)+"/hooks.json:", `"`+inside+"/hooks.json:"
	carried := filepath.Join(st.RunFolder, "codex-config.toml")
	return carried, os.WriteFile(carried, []byte(strings.NewReplacer(there, here, here, there).Replace(string(text))), 0o600)
}

func blankSettings(name string) []byte {
	if filepath.Ext(name) == ".json" {
		return []byte("{}\n")
	}
	return nil
}

// clearMountPoint removes what an earlier run left in the way of a mount, such as a link.
func clearMountPoint(path, source string) error {
	want, err := os.Stat(source)
	if err != nil {
		return err
	}
	if have, err := os.Lstat(path); err == nil && have.Mode().Type() != want.Mode().Type() {
		return os.RemoveAll(path)
	}
	return nil
}

// seedClaude spares a new seat Claude Code's first-run questions. It leaves out the
// owner's other projects, and MCP servers, whose entries often hold credentials.
func (st *site) seedClaude(path string) error {
	var state map[string]any
	data, err := os.ReadFile(filepath.Join(st.inHome("CLAUDE_CONFIG_DIR", ""), ".claude.json"))
	if readable := err == nil && json.Unmarshal(data, &state) == nil; !readable {
		return nil
	}
	seed := map[string]any{}
	for key := range strings.FieldsSeq(`hasCompletedOnboarding lastOnboardingVersion theme oauthAccount primaryApiKey
		customApiKeyResponses bypassPermissionsModeAccepted`) {
		if value, ok := state[key]; ok {
			seed[key] = value
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(seed), file.Close())
}
