package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A marker is a file in $ASSENT_HOME/projects, named by the digest of the
// project's folder and holding its inode number and path. Only the name is needed
// to find a project, so a half-written marker still switches the hook on.
const askedSuffix = ".asked"

// MarkAsked notes that a team is about to be asked for. Call it before the
// request opens: the signature may land when no command is waiting for it.
func MarkAsked(home, folder string) error {
	return writeMarker(markerPath(home, folder)+askedSuffix, folder)
}

// MarkSigned switches the hook on for the project.
func MarkSigned(home, folder string) error {
	path := markerPath(home, folder)
	if err := writeMarker(path, folder); err != nil {
		return err
	}
	return removeMarker(path + askedSuffix)
}

// ForgetAsked drops the note of a request that ended unsigned. A fresh note
// stays, since its request may be about to open.
func ForgetAsked(home, folder string) {
	path := markerPath(home, folder) + askedSuffix
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Hour {
		_ = os.Remove(path) // one that stays only costs a question to the verifier
	}
}

// Release switches the hook off for the project. Call it only once an owner
// has signed the release.
func Release(home, folder string) error {
	path := markerPath(home, folder)
	return errors.Join(removeMarker(path+askedSuffix), removeMarker(path))
}

// List returns the folders of the agreed projects, sorted.
func List(home string) ([]string, error) {
	marks, err := readMarkers(home)
	if err != nil {
		return nil, err
	}
	inodes, err := marks.inodes(home)
	return slices.Sorted(maps.Keys(inodes)), err
}

// Moved returns the name under which the project around dir was agreed, if its
// folder now goes by another. Only a folder with a team file is looked at.
func Moved(home, dir string) (was string, moved bool) {
	marks, _ := readMarkers(home) // Agreed reports what cannot be read
	if len(marks) == 0 {
		return "", false
	}
	p, err := Nearest(dir)
	if err != nil {
		return "", false
	}
	inodes, _ := marks.inodes(home)
	here := inodeOf(p.Folder)
	for folder, inode := range inodes {
		// Numbers repeat across file systems, so the old name must be gone or lead here.
		if inode == here && here != "" && folder != p.Folder && isGoneOrSame(folder, p.Folder) {
			return folder, true
		}
	}
	return "", false
}

func isGoneOrSame(old, folder string) bool {
	was, gone := os.Stat(old)
	is, err := os.Stat(folder)
	return gone != nil || err == nil && os.SameFile(was, is)
}

func inodeOf(folder string) string {
	var stat syscall.Stat_t
	if syscall.Stat(folder, &stat) != nil {
		return ""
	}
	return strconv.FormatUint(stat.Ino, 10)
}

// inodes maps each agreed folder to the inode number that it had.
func (m markers) inodes(home string) (map[string]string, error) {
	inodes := map[string]string{}
	for _, name := range m {
		if strings.HasSuffix(name, askedSuffix) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(markerDir(home), name))
		if err != nil {
			return inodes, err
		}
		if inode, folder, _ := strings.Cut(strings.TrimSuffix(string(data), "\n"), " "); markerName(folder) == name {
			inodes[folder] = inode
		}
	}
	return inodes, nil
}

// markers holds the names of all markers.
type markers []string

func readMarkers(home string) (markers, error) {
	dir, err := os.Open(markerDir(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the list of agreed projects: %w", err)
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

func (m markers) agreed(home, folder string, confirm Confirm) (bool, error) {
	name := markerName(folder)
	if slices.Contains(m, name) {
		return true, nil
	}
	if confirm == nil || !slices.Contains(m, name+askedSuffix) {
		return false, nil
	}
	signed, err := confirm(folder)
	if err != nil || !signed {
		return false, err
	}
	return true, MarkSigned(home, folder)
}

func markerDir(home string) string { return filepath.Join(home, "projects") }

func markerPath(home, folder string) string {
	return filepath.Join(markerDir(home), markerName(folder))
}

func markerName(folder string) string {
	sum := sha256.Sum256([]byte(folder))
	return hex.EncodeToString(sum[:])
}

func writeMarker(path, folder string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(inodeOf(folder)+" "+folder+"\n"), 0o600); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

func removeMarker(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
