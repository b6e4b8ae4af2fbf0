package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Found transcript is the main record of a session.
type Found struct {
	Program, Session, File string
	// Dir is the folder that the session was started in.
	Dir     string
	Written time.Time
}

// Find returns the user's transcripts that were written since a time, oldest first.
func Find(since time.Time) (all []Found) {
	home, _ := os.UserHomeDir()
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	gemini := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	for _, place := range [...]struct{ program, folder, pattern string }{
		{"claude", claude, "projects/*/*.jsonl"},
		{"codex", codex, "sessions/*/*/*/*.jsonl"},
		{"codex", codex, "archived_sessions/*.jsonl"},
		{"gemini", gemini, "tmp/*/chats/*.json*"},
	} {
		names, _ := fs.Glob(os.DirFS(place.folder), place.pattern) // the patterns are sound
		for _, name := range names {
			f := Found{Program: place.program, File: filepath.Join(place.folder, name)}
			if info, err := os.Stat(f.File); err == nil && !info.ModTime().Before(since) && f.identify() {
				f.Written = info.ModTime()
				all = append(all, f)
			}
		}
	}
	slices.SortFunc(all, func(a, b Found) int { return a.Written.Compare(b.Written) })
	return all
}

// identify reads as far as it takes to know the session and its folder.
func (f *Found) identify() bool {
	switch f.Program {
	case "claude":
		f.Session = strings.TrimSuffix(filepath.Base(f.File), ".jsonl")
	case "gemini":
		root, _ := os.ReadFile(filepath.Join(f.File, "..", "..", ".project_root"))
		f.Dir = strings.TrimSpace(string(root))
	}
	var c Cursor
	unknown := func() bool {
		f.Session, f.Dir = cmp.Or(f.Session, c.Session), cmp.Or(f.Dir, c.Dir)
		return f.Session == "" || f.Dir == ""
	}
	return c.Read(f.Program, f.File, unknown, func(string, Turn) {}) == nil && !unknown()
}

// Files returns a session's main record, and those of its subagents.
func Files(program, session, main string) []string {
	folder := strings.TrimSuffix(main, ".jsonl")
	if program == "gemini" {
		folder = filepath.Join(filepath.Dir(main), filepath.Base(session))
	}
	files := []string{main}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(name) == ".jsonl" {
			files = append(files, filepath.Join(folder, name))
		}
		return nil // most sessions have no such folder
	})
	return files
}
