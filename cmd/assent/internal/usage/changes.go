package usage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/gitcmd"
)

// changes returns what was committed or edited in a checkout between two times, by
// anyone. Outside a repository there is nothing to say.
func changes(ctx context.Context, checkout string, from, until time.Time) (commits []reported.Commit, files []reported.ChangedFile) {
	git := gitcmd.Git{Dir: checkout}
	top, err := git.Output(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, nil
	}
	add := func(path string, at time.Time) {
		if len(files) < reported.MaxFiles {
			files = append(files, reported.ChangedFile{Path: strings.ToValidUTF8(path, "\uFFFD"), Time: at.UTC()})
		}
	}
	within := func(t time.Time) bool { return !t.Before(from.Truncate(time.Second)) && !t.After(until) }
	var edited []string
	if unfiltered, err := git.Unfiltered(ctx); err == nil {
		edited, _ = unfiltered.Status(ctx, "--untracked-files=all", "--", ".")
	}
	for _, line := range edited {
		path := line[min(len(line), len("XY ")):]
		if at := lastChange(filepath.Join(top, path)); within(at) {
			add(path, at)
		}
	}
	commits = commitsMade(ctx, git, within)
	for _, commit := range commits {
		paths, _ := git.List(ctx, "diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit.ID)
		for _, path := range paths {
			add(path, commit.Time)
		}
	}
	return commits, files
}

// lastChange takes a deleted file's time from the nearest folder that is left.
func lastChange(name string) time.Time {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if info, err := os.Lstat(name); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// commitsMade goes by the reflog, which tells a commit made here from one that was pulled. The newest is first.
func commitsMade(ctx context.Context, git gitcmd.Git, within func(time.Time) bool) (commits []reported.Commit) {
	const looked = 5 * reported.MaxCommits
	entries, _ := git.List(ctx, "log", "--walk-reflogs", "-z", fmt.Sprint("--max-count=", looked), "--no-show-signature", "--date=unix", "--format=%H%n%gd%n%gs%n%s", "HEAD", "--")
	amended := false
	for _, entry := range entries {
		fields := strings.SplitN(entry, "\n", 4)
		if len(fields) < 4 {
			continue
		}
		seconds, _ := strconv.ParseInt(strings.Trim(fields[1], "HEAD@{}"), 10, 64)
		at, how := time.Unix(seconds, 0).UTC(), fields[2]
		made := slices.ContainsFunc([]string{"commit", "revert", "cherry-pick"}, func(verb string) bool { return strings.HasPrefix(how, verb) })
		if made && !amended && within(at) && len(commits) < reported.MaxCommits {
			commits = append(commits, reported.Commit{ID: fields[0], Time: at, Subject: cut(fields[3])})
		}
		amended = strings.HasPrefix(how, "commit (amend)") && within(at)
	}
	return commits
}
