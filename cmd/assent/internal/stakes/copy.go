package stakes

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
)

// Limits on the copy that is kept for one call.
const (
	maxCopyFiles = 5000
	maxCopyBytes = 256 << 20
)

// reserve adds the search's files to those that Keep saves, or says why it cannot.
func (f *search) reserve() (noCopy string) {
	all := maps.Clone(f.toCopy)
	for name, file := range f.files {
		switch all[name] = file.info.Size(); {
		case file.info.Size() > snapshot.MaxFileSize:
			return fmt.Sprintf("a file is larger than %d MiB", snapshot.MaxFileSize>>20)
		case strings.Contains(strings.ToLower(name)+"/", "/.git/"):
			return "git's own files are not copied"
		case unix.Access(name, unix.R_OK) != nil:
			return "a file cannot be read"
		}
	}
	size := f.tipBytes + f.bytes
	for _, bytes := range all {
		size += bytes
	}
	switch {
	case len(f.commits) > 0 && len(f.tips) == 0:
		return "a whole repository is not copied"
	case len(all) > maxCopyFiles || size > maxCopyBytes:
		return fmt.Sprintf("a copy holds at most %d files and %d MiB", maxCopyFiles, maxCopyBytes>>20)
	case !filepath.IsAbs(f.place.State) || unix.Access(f.place.State, unix.W_OK) != nil:
		return "Assent's own folder cannot be written from there"
	}
	f.toCopy, f.tipsToCopy, f.tipBytes = all, append(f.tipsToCopy, f.tips...), f.tipBytes+f.bytes
	return ""
}

// Keep saves the files at stake, so that `assent undo` can put them back. inRun is set for a seat that `assent run` started.
func (s *Survey) Keep(ctx context.Context, label string, inRun bool) error {
	state, err := filepath.EvalSymlinks(s.place.State)
	if err != nil {
		return err
	}
	byFolder := map[string][]string{}
	tips := map[string][]snapshot.Tip{}
	if len(s.tipsToCopy) > 0 {
		byFolder[s.place.Root], tips[s.place.Root] = nil, s.tipsToCopy
	}
	for name := range s.toCopy {
		folder := s.folderOf(name)
		rel, _ := filepath.Rel(folder, name)
		byFolder[folder] = append(byFolder[folder], rel)
	}
	for folder, names := range byFolder {
		store, err := snapshot.Open(ctx, state, folder)
		if err != nil {
			return err
		}
		id := make([]byte, 6)
		rand.Read(id)
		err = store.Copy(ctx, hex.EncodeToString(id), label, snapshot.Part{Names: names, Tips: tips[folder], For: s.place.Root, InRun: inRun})
		if store.Close(); err != nil {
			return err
		}
	}
	return nil
}

// folderOf picks the folder whose store takes a file. It has to outlast the command, so for
// a file outside this checkout it is the one that holds both.
func (s *Survey) folderOf(name string) string {
	folder := s.place.Root
	for !pathrules.Within(folder, name) {
		folder = filepath.Dir(folder)
	}
	if folder == "/" {
		parts := slices.Collect(strings.SplitSeq(filepath.Dir(name), "/"))
		return "/" + parts[1]
	}
	return folder
}
