// Package input reads what a command's arguments name.
package input

import (
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
)

// Open opens a file, or for "-" standard input.
func Open(name string) (*os.File, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, exit.Usagef("Check the file's name.", "%v", err)
	}
	return file, nil
}

func Document[T any](name string, parse func([]byte) (T, error)) (document T, err error) {
	data, err := files.Document(name)
	if err != nil {
		return document, err
	}
	if document, err = parse(data); err != nil {
		return document, exit.Usagef("Export it again, and copy it unchanged.", "%s: %v", name, err)
	}
	return document, nil
}

// Target reads FILE|ID. Hex digits are an id, unless a file has that name.
func Target(arg string) (api.Target, error) {
	_, missing := os.Lstat(arg)
	if missing != nil && len(arg) >= 8 && strings.Trim(strings.ToLower(arg), "0123456789abcdef") == "" {
		return api.Target{ID: arg}, nil
	}
	path, err := files.Path(arg)
	if err == nil && filepath.Base(path) == project.TeamFile {
		// A worktree's team file stands for its project's.
		if p, err := project.At(filepath.Dir(path)); err == nil {
			path = filepath.Join(p.Folder, project.TeamFile)
		}
	}
	return api.Target{Path: path}, err
}
