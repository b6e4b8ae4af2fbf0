package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	_ = Remember(home, folder) // keeps the number in an earlier marker, if there is one
	if err := writeMarker(path, folder); err != nil {
		return err
	}
	return errors.Join(Remember(home, folder), removeMarker(path+askedSuffix))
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
	marks, err := readMarkers(home)
	for _, name := range marks {
		if strings.HasPrefix(name, markerName(folder)) {
			err = errors.Join(err, removeMarker(filepath.Join(markerDir(home), name)))
		}
	}
	return err
}

// List returns the folders of the agreed projects, sorted.
func List(home string) ([]string, error) {
	marks, err := readMarkers(home)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, name := range marks {
		if strings.Contains(name, ".") {
			continue
		}
		r, err := readRecord(filepath.Join(markerDir(home), name))
		if err != nil {
			return nil, err
		}
		if markerName(r.folder) == name {
			folders = append(folders, r.folder)
		}
	}
	slices.Sort(folders)
	return folders, nil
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
