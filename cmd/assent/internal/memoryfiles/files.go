// Package memoryfiles keeps accepted memory entries as plain text in a project.
//
// The files are for people to read and commit. A seat is told the accepted
// words from the verifier, never what a file says.
package memoryfiles

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"example.com/assent/grants/memory"
)

// Folder is where the files lie in a checkout.
const Folder = ".assent/memory"

const (
	indexName = "index.txt"
	maxFile   = 1 << 20
)

// Edited lists the entries whose files no longer say what was accepted. A
// missing file is no edit: another checkout may not have it yet.
func Edited(checkout string, views []memory.View) ([]string, error) {
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var edited []string
	for _, view := range views {
		if !view.InProject() {
			continue
		}
		text, err := read(root, view.FileName())
		if isMissing(err) || err == nil && view.Matches(text) {
			continue
		}
		edited = append(edited, view.ID)
	}
	return edited, nil
}

// Update writes missing files and the index, and deletes the files of entries
// that no longer count. An edited file is kept, as evidence, unless restore is set.
func Update(checkout string, views []memory.View, restore bool) error {
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return err
	}
	defer root.Close()
	var problems []error
	for _, view := range views {
		text, err := read(root, view.FileName())
		switch unedited := err == nil && view.Matches(text); {
		case view.InProject() && (isMissing(err) || unedited || restore):
			problems = append(problems, write(root, view.FileName(), view.File()))
		case !view.InProject() && unedited:
			problems = append(problems, root.Remove(path.Join(Folder, view.FileName())))
		}
	}
	if _, err := read(root, indexName); !isMissing(err) || memory.Index(views) != "" {
		problems = append(problems, write(root, indexName, memory.Index(views)))
	}
	return errors.Join(problems...)
}

// Behind reports whether the index lists other entries than those that count.
func Behind(checkout string, views []memory.View) bool {
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return false
	}
	defer root.Close()
	index, _ := read(root, indexName)
	return !slices.Equal(strings.Fields(strings.TrimPrefix(string(index), "\ufeff")), strings.Fields(memory.Index(views)))
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// read does not wait on a pipe that was put in a file's place.
func read(root *os.Root, name string) ([]byte, error) {
	file, err := root.OpenFile(path.Join(Folder, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return io.ReadAll(io.LimitReader(file, maxFile))
}

// write replaces the file whole, and never writes through a link in its place.
func write(root *os.Root, name, text string) error {
	if old, err := read(root, name); err == nil && bytes.Equal(old, []byte(text)) {
		return nil
	}
	if err := root.MkdirAll(Folder, 0o777); err != nil {
		return err
	}
	folder, err := root.OpenRoot(Folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	return renameio.WriteFile(name, []byte(text), 0o666, renameio.WithRoot(folder))
}
