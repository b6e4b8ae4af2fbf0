// Package stakes finds what a command would destroy that git could not bring back, and keeps a copy of it.
// It changes nothing in a repository, and lets git run none of its hooks, filters or monitors.
package stakes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/grants"
)

// Limits of one look.
const (
	maxListed = 100    // files or commits that a finding names
	maxFiles  = 50_000 // files that are counted
	lookLimit = 20 * time.Second
)

var errTooMany = fmt.Errorf("more than %d files are concerned", maxFiles)

// A Survey takes the looks of one check, and remembers the files at stake.
type Survey struct {
	place        grants.Place
	repositories map[string]*repository
	toCopy       map[string]int64 // sizes, by path
	tipsToCopy   []snapshot.Tip
	tipBytes     int64
}

// New starts a survey.
func New(place grants.Place) *Survey {
	return &Survey{place: place, repositories: map[string]*repository{}, toCopy: map[string]int64{}}
}

// A search is one look under way.
type search struct {
	*Survey
	grants.Look
	files   map[string]stake
	commits []string
	// tips hold the commits, which take bytes on disk. There are none for a whole repository.
	tips  []snapshot.Tip
	bytes int64
	inGit bool
}

type stake struct {
	grants.Stake
	info os.FileInfo
}

// Find takes a look.
func (s *Survey) Find(ctx context.Context, look grants.Look) grants.Finding {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	f := search{Survey: s, Look: look, files: map[string]stake{}}
	var err error
	switch look.Kind {
	case grants.LookSearch:
		return matchingSecrets(look)
	case grants.LookRemove, grants.LookReplace, grants.LookRewrite, grants.LookWrite, grants.LookEdit:
		err = f.paths(ctx)
	case grants.LookSplit:
		err = f.pieces(ctx)
	case grants.LookRevert:
		err = f.edits(ctx)
	case grants.LookClean:
		err = f.cleaned(ctx)
	case grants.LookStash, grants.LookBranch, grants.LookRewind:
		err = f.history(ctx)
	default:
		err = errors.New("this version of Assent cannot look at that")
	}
	if ctx.Err() != nil {
		err = errors.New("looking took too long")
	}
	if err != nil {
		why, _, _ := strings.Cut(err.Error(), "\n")
		return grants.Finding{Unknown: strings.ToValidUTF8(why, "?")}
	}
	return f.finding()
}

func (f *search) finding() grants.Finding {
	found := grants.Finding{Count: len(f.files), Commits: f.commits[:min(len(f.commits), maxListed)], InGit: f.inGit}
	if more := len(f.commits) - maxListed; more > 0 {
		found.Commits = append(slices.Clip(found.Commits), fmt.Sprintf("and %d more", more))
	}
	stamp := sha256.New()
	_, _ = fmt.Fprintf(stamp, "%q", f.commits)
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		file := f.files[name]
		if len(found.Files) < maxListed {
			file.Path = strings.ToValidUTF8(name, "?")
			found.Files = append(found.Files, file.Stake)
		}
		// Running programs write ignored data all the time, so a yes binds only its names.
		if _, _ = fmt.Fprintf(stamp, "%q %s", name, file.State); file.State != grants.StakeIgnored {
			_, _ = fmt.Fprint(stamp, file.info.Size(), file.info.ModTime().UnixNano())
		}
	}
	if found.Count+len(f.commits) > 0 {
		found.Stamp, found.NoCopy = fmt.Sprintf("%x", stamp.Sum(nil)), f.reserve()
	}
	return found
}

// add notes a file, unless it holds nothing.
func (f *search) add(name, state string, named bool) error {
	if f.Kind == grants.LookEdit && state != grants.StakeIgnored {
		return nil
	}
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 && state != grants.StakeEdited {
		return absent(err)
	}
	if len(f.files) == maxFiles {
		return errTooMany
	}
	f.files[name] = stake{grants.Stake{Path: name, State: state, Named: named}, info}
	return nil
}
