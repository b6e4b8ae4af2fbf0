package contain

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// RemoteCommand is the argument on which Assent must act as git's remote helper.
const RemoteCommand = "seat-remote"

// An exposure records that a seat could write a folder, and so make a repository there or change
// the settings of one. Guarded is the one repository whose settings it could not change.
type exposure struct{ Folder, Guarded string }

func (st *site) exposuresFolder() string { return filepath.Join(st.StateFolder, "exposed") }

func (st *site) writeRoots() (roots []string) {
	if !st.ReadOnly {
		roots = append(roots, st.Folder)
	}
	for _, path := range st.Write {
		roots = append(roots, resolve(path))
	}
	return roots
}

func (s *survey) recordExposures() error {
	if err := os.MkdirAll(s.exposuresFolder(), 0o700); err != nil {
		return err
	}
	for _, folder := range s.writeRoots() {
		e := exposure{Folder: folder}
		if s.box.Repository != nil {
			e.Guarded = s.box.Repository.Common
		}
		text, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if path := filepath.Join(s.exposuresFolder(), fmt.Sprintf("%x.json", sha256.Sum256(text))); !exists(path) {
			if err := atomicfile.Write(path, text, 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

// wasExposed reports whether a seat could ever have written a file of settings, or those in a repository's folder. In doubt it could.
func (st *site) wasExposed(path string) bool {
	records, err := os.ReadDir(st.exposuresFolder())
	// Each seat keeps files of its own in the state folder.
	return err != nil || pathrules.Within(st.StateFolder, path) || slices.ContainsFunc(records, func(record os.DirEntry) bool {
		if filepath.Ext(record.Name()) != ".json" {
			return false
		}
		var e exposure
		text, err := os.ReadFile(filepath.Join(st.exposuresFolder(), record.Name()))
		return err != nil || json.Unmarshal(text, &e) != nil || pathrules.Within(e.Folder, path) && e.Guarded != path
	})
}

// addRemotes settles, once for the run, the remotes that the supervisor fetches from.
// It returns the settings that lead the seat's git there.
func (s *survey) addRemotes(settings []gitEntry) (string, error) {
	repo := s.box.Repository
	if !s.Fetches {
		return "", nil
	}
	exposed := s.wasExposed(repo.Common)
	owners := func(e gitEntry) bool {
		// Settings that a seat could have written can include any file, so no such file counts.
		trusted := e.scope == "global" || e.scope == "system" || e.scope == "local" && !exposed
		return trusted && !s.seatWrites(e.origin) && !pathrules.Within(repo.Common, e.origin) && !s.wasExposed(e.origin)
	}
	vouched := func(address string) bool {
		return slices.ContainsFunc(settings, func(e gitEntry) bool { return e.key == "assent.remote" && e.value == address && owners(e) })
	}
	s.box.Remotes = map[string]string{}
	var leads strings.Builder
	for _, e := range settings {
		rest, isRemote := strings.CutPrefix(e.key, "remote.")
		name, isAddress := strings.CutSuffix(rest, ".url")
		path, isLocal := repo.LocalPath(e.value)
		switch {
		case !isRemote || !isAddress || s.box.Remotes[name] != "":
		case isLocal && s.seatWrites(path): // the seat's own git reads it
		case owners(e) || vouched(e.value) || !exposed && e.origin == filepath.Join(repo.Common, "config"):
			s.box.Remotes[name] = e.value
			leads.WriteString(gitSetting("remote."+name+".vcs", "assent"))
		default:
			s.warn("A seat could have set the address of the remote %q, so it is not fetched with your credentials. "+
				"If `git remote -v` shows the right one, run: git config --global --add assent.remote ADDRESS", name)
		}
	}
	return leads.String(), s.addScript("git-remote-assent", "exec "+Executable+" "+RemoteCommand+` "$1"`)
}
