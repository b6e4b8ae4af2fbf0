// Package aside has a seat's git pass over the tracked files that the seat cannot write or read.
//
// Git would take a masked file for changed, and stop half way through a checkout at a read-only one.
// So those files get git's skip-worktree mark, and a checkout is made a sparse one that leaves them
// out. The index is the owner's too, so the marks last only as long as a command does.
package aside

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// Files in the repository's data.
const (
	// marksFile says that there may be marks to take off. It lists the files that have one of the owner's.
	marksFile = "assent-marks"
	// beforeFile has the files' entries from before a run's first checkout.
	beforeFile = "assent-before"
	sparseFile = "info/sparse-checkout"
)

const sparseHeader = "# Assent removes this file when its seat's git command has ended.\n"

// Files are the files and folders of a checkout that git is to pass over.
type Files struct {
	Repository gitcmd.Repository
	Names      []string // relative to the checkout's root
}

// Look runs a git command that compares the work folder with the index.
func (f Files) Look(ctx context.Context, run func() error) error {
	return f.marked(ctx, func(e entry) bool { return e.differs }, func(index) error { return nil }, run)
}

// CheckOut runs a git command that writes the work folder, with options to put first. It
// returns the files that the command changed in the index alone.
func (f Files) CheckOut(ctx context.Context, run func(options []string) error) (left []string, err error) {
	var before index
	var options []string
	prepare := func(now index) error {
		before = now
		sparse, err := f.writeSparse(ctx)
		if sparse {
			options = strings.Fields("-c core.sparseCheckout=true -c core.sparseCheckoutCone=false -c index.sparse=false -c sparse.expectFilesOutsideOfPatterns=true")
		}
		if _, absent := os.Lstat(f.path(beforeFile)); err == nil && absent != nil {
			err = f.write(beforeFile, before.contents())
		}
		return err
	}
	err = f.marked(ctx, func(entry) bool { return true }, prepare, func() error { return run(options) })
	after, unread := f.read(ctx)
	if before == nil || unread != nil {
		return nil, err
	}
	return slices.DeleteFunc(changed(before.contents(), after.contents()), func(name string) bool { return after.hasTheFileOf(name, f.Repository.Top) }), err
}

// Finish is called outside the sandbox when a run has ended, and only reads the index. It returns the files
// that checkouts have left as they were, and those that keep a mark because git was ended early.
func (f Files) Finish(ctx context.Context) (left, marked []string) {
	var before map[string]string
	var owners []string
	checkedOut, cutShort := f.load(beforeFile, &before), f.load(marksFile, &owners) && f.isIdle()
	if !checkedOut && !cutShort {
		return nil, nil
	}
	_ = os.Remove(f.path(beforeFile)) // or the next run tells of these too
	now, err := f.readNames(ctx)
	if checkedOut && err == nil {
		left = changed(before, now.contents())
	}
	if cutShort {
		marked = now.markedBeside(owners)
	}
	return left, marked
}

// marked runs a command while the chosen files are marked. Commands may overlap, and the last takes the marks off.
func (f Files) marked(ctx context.Context, chosen func(entry) bool, prepare func(index) error, run func() error) error {
	inUse, err := lock(f.Repository.GitDir, syscall.LOCK_SH)
	if err != nil {
		return err
	}
	defer inUse.Close()
	if err = f.alone(func() error { return f.mark(ctx, chosen, prepare) }); err == nil {
		err = run()
	}
	return errors.Join(err, f.alone(func() error {
		defer inUse.Close()
		if syscall.Flock(int(inUse.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
			return nil //nolint:nilerr // another command still needs the marks
		}
		return f.unmark(ctx)
	}))
}

// alone keeps two commands from changing the marks at once.
func (f Files) alone(work func() error) error {
	turn, err := lock(filepath.Join(f.Repository.Common, "objects"), syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer turn.Close()
	return work()
}

func (f Files) isIdle() bool {
	idle, err := lock(f.Repository.GitDir, syscall.LOCK_EX|syscall.LOCK_NB)
	return err == nil && idle.Close() == nil
}

func lock(folder string, how int) (*os.File, error) {
	file, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), how); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (f Files) mark(ctx context.Context, chosen func(entry) bool, prepare func(index) error) error {
	now, err := f.read(ctx)
	if err != nil {
		return err
	}
	names := now.where(func(_ string, e entry) bool { return !e.marked && !e.unmerged && chosen(e) })
	// A checkout also marks the files that it adds.
	if _, absent := os.Lstat(f.path(marksFile)); absent != nil && (len(names) > 0 || chosen(entry{})) {
		if err := f.write(marksFile, now.markedBeside(nil)); err != nil {
			return err
		}
	}
	return errors.Join(f.update(ctx, "--skip-worktree", names), prepare(now))
}

func (f Files) unmark(ctx context.Context) error {
	var owners []string
	if !f.load(marksFile, &owners) {
		return nil
	}
	if patterns, _ := os.ReadFile(f.path(sparseFile)); strings.HasPrefix(string(patterns), sparseHeader) {
		_ = os.Remove(f.path(sparseFile)) // it does nothing without the options
	}
	now, err := f.readNames(ctx)
	if err == nil {
		err = f.update(ctx, "--no-skip-worktree", now.markedBeside(owners))
	}
	if err != nil {
		return err
	}
	return os.Remove(f.path(marksFile))
}

// update tries for a second, since an editor's git may hold the index for a moment.
func (f Files) update(ctx context.Context, option string, names []string) (err error) {
	for try := 0; len(names) > 0 && try < 20; try++ {
		if _, err = f.Repository.Git().Feed(ctx, strings.Join(names, "\x00")+"\x00", "update-index", option, "-z", "--stdin"); err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

// writeSparse reports false where the owner has patterns of their own.
func (f Files) writeSparse(ctx context.Context) (bool, error) {
	if patterns, err := os.ReadFile(f.path(sparseFile)); !errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(string(patterns), sparseHeader) {
		return false, nil
	}
	// A sparse checkout would take the owner's mark from any file that is not left out.
	all, err := f.list(ctx)
	if err != nil {
		return false, err
	}
	quote := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?").Replace
	patterns := []byte(sparseHeader + "/*\n")
	for _, name := range slices.Concat(f.Names, all.where(func(name string, e entry) bool { return e.marked && !f.Covers(name) })) {
		patterns = append(patterns, "!/"+quote(name)+"\n"...)
	}
	if err := os.MkdirAll(filepath.Dir(f.path(sparseFile)), 0o777); err != nil {
		return false, err
	}
	return true, os.WriteFile(f.path(sparseFile), patterns, 0o666) //nolint:gosec // as git's own files
}

// Covers reports whether a name is one of the files, or lies in one of the folders.
func (f Files) Covers(name string) bool {
	return slices.ContainsFunc(f.Names, func(own string) bool { return strings.HasPrefix(name+"/", own+"/") })
}

func (f Files) path(name string) string { return filepath.Join(f.Repository.GitDir, name) }

func (f Files) write(name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(f.path(name), text, 0o600)
}

// load takes care, since the seat may have put anything there.
func (f Files) load(name string, into any) bool {
	file, err := os.OpenFile(f.path(name), os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	const most = 16 << 20
	text := io.LimitReader(file, most)
	_ = file.SetReadDeadline(time.Now().Add(time.Second)) // for a named pipe; a file has no deadline
	_ = json.NewDecoder(text).Decode(into)                // a damaged file lists nothing
	return true
}

func changed(before, after map[string]string) []string {
	both := maps.Clone(after)
	maps.Copy(both, before)
	maps.DeleteFunc(both, func(name, _ string) bool { return before[name] == after[name] })
	return slices.Sorted(maps.Keys(both))
}
