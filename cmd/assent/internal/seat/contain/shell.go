package contain

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// scriptsFolder comes first on the seat's PATH.
const scriptsFolder = insideFolder + "/scripts"

// addFile shows the seat a file that is made for this run, read-only.
func (s *survey) addFile(path, content string) error {
	source := s.sourceOf(path)
	if pathrules.Within(insideFolder, path) { // which is read-only, so a link will do, and each mount slows the start
		s.need(pathrules.Substitute, pathrules.Link, filepath.Join(SupervisorFolder, filepath.Base(source)), path)
	} else {
		s.need(pathrules.Substitute, pathrules.Readable, source, path)
	}
	return os.WriteFile(source, []byte(content), 0o700)
}

// sourceOf is where addFile keeps a file.
func (st *site) sourceOf(path string) string {
	return filepath.Join(st.RunFolder, strings.ReplaceAll(strings.TrimPrefix(path, st.home), "/", "_"))
}

func (s *survey) addScript(name, body string) error {
	return s.addFile(filepath.Join(scriptsFolder, name), "#!/bin/sh\n"+body+"\n")
}

// addPath sets the seat's PATH, also for login shells, in which the system's profile replaces it.
func (s *survey) addPath(context.Context) error {
	path := strings.Join([]string{scriptsFolder, s.getenv("PATH"), filepath.Dir(Executable)}, ":")
	s.variables = append(s.variables, "PATH="+path)
	for _, profile := range []string{".profile", ".zprofile"} {
		if err := s.addFile(filepath.Join(s.home, profile), "export PATH="+shellQuoted(path)+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
