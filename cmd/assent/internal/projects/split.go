package projects

import (
	"path/filepath"
	"slices"

	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
)

// Split sorts FILE arguments into projects and plain files.
func Split(names []string) (teams []project.Project, others []string, err error) {
	if len(names) == 0 {
		p, err := Nearest()
		return []project.Project{p}, nil, err
	}
	for _, name := range names {
		if filepath.Base(name) != project.TeamFile {
			others = append(others, name)
			continue
		}
		path, err := files.Path(name)
		if err != nil {
			return nil, nil, err
		}
		p, err := project.At(filepath.Dir(path))
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(teams, p) {
			teams = append(teams, p)
		}
	}
	return teams, others, nil
}

// NotAmong drops the names of files that a team's agreement covers anyway.
func NotAmong(names, covered []string) []string {
	resolved := func(name string) string {
		path, _ := files.Path(name)
		return path
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(covered, func(path string) bool { return resolved(name) != "" && resolved(name) == resolved(path) })
	})
}
