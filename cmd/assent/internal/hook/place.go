package hook

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
)

// Limits of the search for a project in a command line from outside.
const (
	maxSearchedLine = 16 << 10
	maxFolders      = 32
)

// locate fills in what the program says through the hook's environment.
func (c *Call) locate(program Program) error {
	var err error
	switch program {
	case Claude:
		c.Workspace = os.Getenv("CLAUDE_PROJECT_DIR")
	case Gemini:
		c.Workspace = os.Getenv("GEMINI_PROJECT_DIR")
	case Codex:
		// The model chooses a call's cwd, but Codex starts hooks in the session's folder.
		c.Workspace, _ = project.Here()
	}
	if !filepath.IsAbs(c.Dir) {
		var here string
		here, err = project.Here()
		c.Dir = within(cmp.Or(c.Workspace, here), c.Dir)
	}
	if c.Invalid == nil {
		c.Actions = slices.DeleteFunc(c.Actions, func(a grants.Action) bool { return c.isSessionFile(program, a) })
	}
	for i := range c.Actions {
		c.Actions[i].Dir = c.Dir
	}
	return err
}

// isSessionFile reports whether an action only touches what the program keeps
// for the session outside the project: plans, and tool output too long to show.
func (c *Call) isSessionFile(program Program, a grants.Action) bool {
	if a.Kind != grants.KindRead && a.Kind != grants.KindWrite {
		return false
	}
	switch program {
	case Claude:
		// The transcript is CONFIG/projects/NAME/SESSION.jsonl.
		session, ok := strings.CutSuffix(c.Transcript, ".jsonl")
		plans := filepath.Join(session, "..", "..", "..", "plans")
		return ok && (isPlanIn(plans, a.Target) || a.Kind == grants.KindRead && isFileIn(filepath.Join(session, "tool-results"), a.Target))
	case Gemini:
		return isPlanIn(os.Getenv("GEMINI_PLANS_DIR"), a.Target)
	}
	return false
}

func isPlanIn(dir, path string) bool { return filepath.Ext(path) == ".md" && isFileIn(dir, path) }

// isFileIn is false if the file or the folder is a link, which could lead anywhere.
func isFileIn(dir, path string) bool {
	isLink := func(path string) bool { _, err := os.Readlink(path); return err == nil }
	return filepath.IsAbs(dir) && path == filepath.Join(dir, filepath.Base(path)) && !isLink(path) && !isLink(dir)
}

// Project returns the project whose team judges the call, or project.ErrNone.
// A session that was opened in a project stays in it wherever it goes. Any other
// session is judged when it works in a project's folder or on its files.
func (c Call) Project(find func(dir string) (project.Project, error)) (project.Project, error) {
	// Between the repositories of a shared team, a project that the call works on comes first.
	var between []project.Project
	p, err := c.firstProject(func(dir string) (project.Project, error) {
		p, err := find(dir)
		if err == nil && p.Shared && p.Repository == "" {
			between = append(between, p)
			return project.Project{}, project.ErrNone
		}
		return p, err
	})
	if errors.Is(err, project.ErrNone) && len(between) > 0 {
		return between[0], nil
	}
	return p, err
}

func (c Call) firstProject(find func(dir string) (project.Project, error)) (project.Project, error) {
	here, err := find(c.Dir)
	if err != nil && !errors.Is(err, project.ErrNone) {
		return here, err
	}
	if c.Workspace != "" && c.Workspace != c.Dir {
		// Within one project the call's own worktree counts.
		if opened, err := find(c.Workspace); !errors.Is(err, project.ErrNone) && (err != nil || opened.Main() != here.Main()) {
			return opened, err
		}
	}
	if !errors.Is(err, project.ErrNone) || c.Invalid != nil {
		return here, err
	}
	var places []string
	for _, a := range c.Actions {
		places = append(places, placesOf(a)...)
	}
	for _, place := range append(places, c.otherRoots...) {
		if here, err = find(within(c.Dir, place)); !errors.Is(err, project.ErrNone) {
			return here, err
		}
	}
	return here, err
}

// placesOf lists the paths that an action is seen to work on.
func placesOf(a grants.Action) []string {
	switch a.Kind {
	case grants.KindRead, grants.KindWrite:
		return []string{fromHome(a.Target)}
	case grants.KindShell:
		return foldersEntered(a.Target)
	}
	return nil
}

// foldersEntered finds the folders that a command line plainly names after cd, pushd or -C.
// A line that the shell would not take names none.
func foldersEntered(line string) (folders []string) {
	if len(line) > maxSearchedLine || !strings.Contains(line, "cd") && !strings.Contains(line, "pushd") && !strings.Contains(line, "-C") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var reached string // where the cd commands so far lead, if each was taken
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		for i, verb := 0, ""; ok && i < len(call.Args) && len(folders) < maxFolders-1; i++ {
			switch word := call.Args[i].Lit(); {
			case word == "cd" || word == "pushd" || word == "-C":
				verb = word
			case verb != "" && !slices.Contains([]string{"--", "-P", "-L"}, word):
				folder := plainPath(call.Args[i].Parts)
				if folders = append(folders, folder); reached != "" {
					folders = append(folders, within(reached, folder))
				}
				if verb != "-C" {
					reached = within(reached, folder)
				}
				verb = ""
			}
		}
	}
	return folders
}

// plainPath removes quotes and fills in variables from the hook's own environment. It runs nothing.
func plainPath(parts []syntax.WordPart) string {
	var path string
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			path += strings.ReplaceAll(part.Value, `\`, "")
		case *syntax.SglQuoted:
			path += part.Value
		case *syntax.DblQuoted:
			path += plainPath(part.Parts)
		case *syntax.ParamExp:
			if part.Param != nil {
				path += os.Getenv(part.Param.Value)
			}
		}
	}
	return fromHome(path)
}

func fromHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return os.Getenv("HOME") + path[1:]
	}
	return path
}
