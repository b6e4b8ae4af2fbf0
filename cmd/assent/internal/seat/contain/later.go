package contain

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const (
	// laterList is the file in the run's folder from which the Guard learns what else to mask.
	laterList = "later-masks"
	// laterPause is the least time between two looks, and laterShare how many times as long as a look it is otherwise.
	laterPause = 50 * time.Millisecond
	laterShare = 30
)

// laterFiles finds the files that a deny rule covers and that appear while the seat runs. It looks from
// outside at the times of folders, which needs no watch on each, and so has no limit that a large project could pass.
type laterFiles struct {
	*search
	since   time.Time
	folders map[string]string // each with the root that it lies in
	spared  map[string]string // files that had nothing to hide, with their stamps
	masked  map[string]bool
}

// MaskLaterFiles has the Guard mask new files that the seat may not read, until stop is called.
func (b *Sandbox) MaskLaterFiles(ctx context.Context) (stop func()) {
	if b.later == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var looking sync.WaitGroup
	looking.Go(func() {
		for pause := laterPause; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
				pause = max(laterPause, laterShare*b.later.look(ctx))
			}
		}
	})
	return func() { cancel(); looking.Wait() }
}

// look returns how long it took to go through the folders' times.
func (l *laterFiles) look(ctx context.Context) time.Duration {
	start := time.Now()
	var changed []string
	for folder := range l.folders {
		var stat unix.Stat_t
		if unix.Lstat(folder, &stat) != nil {
			delete(l.folders, folder)
		} else if time.Unix(stat.Ctim.Unix()).After(l.since.Add(-time.Second)) { // some disks note whole seconds
			changed = append(changed, folder)
		}
	}
	took, before := time.Since(start), maps.Clone(l.masked)
	maps.DeleteFunc(l.masked, func(file string, _ bool) bool { return !exists(file) })
	for _, folder := range changed {
		l.read(ctx, folder)
	}
	for file := range l.spared {
		l.weigh(ctx, file)
	}
	if l.since = start; !maps.Equal(before, l.masked) && l.tell(before) != nil {
		l.since, l.masked = time.Time{}, before // so that the next look tries again
	}
	return took
}

func (l *laterFiles) read(ctx context.Context, folder string) {
	for _, entry := range entriesOf(l.folders[folder], folder) {
		path := filepath.Join(folder, entry.Name())
		switch _, known := l.folders[path]; {
		case known, l.masked[path], len(l.masked) > maxUnreadable, l.isMasked(path):
		case entry.IsDir() && !holdsPackages(entry.Name()) && l.plan.At(path).ShowsReal():
			l.folders[path] = l.folders[folder]
			l.read(ctx, path)
		case entry.Type().IsRegular() && l.Unreadable.IsDenied(path) && l.plan.At(path).ShowsReal():
			l.weigh(ctx, path)
		}
	}
}

// isMasked reports whether path has had a mask from the start.
func (l *laterFiles) isMasked(path string) bool {
	_, masked := l.denied[path]
	return masked
}

// entriesOf follows no link of the seat's out of root, since the seat learns the names that are found.
func entriesOf(root, folder string) []fs.DirEntry {
	inside, err := os.OpenRoot(root)
	if err != nil {
		return nil
	}
	defer inside.Close()
	file, err := inside.OpenFile("."+strings.TrimPrefix(folder, root), os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(0) // what cannot be listed here, the seat cannot list either
	return entries
}

// weigh spares a file for as long as it is empty or git has its content. A mask on what a checkout has brought would only get in git's way.
func (l *laterFiles) weigh(ctx context.Context, file string) {
	stamp := stamps([]string{file})[0]
	if l.spared[file] == stamp {
		return
	}
	delete(l.spared, file)
	switch info, err := os.Lstat(file); {
	case err != nil || !info.Mode().IsRegular() || resolve(file) != file:
	case info.Size() == 0 || l.gitHas(ctx, file):
		l.spared[file] = stamp
	default:
		l.masked[file] = true
	}
}

func (l *laterFiles) gitHas(ctx context.Context, file string) bool {
	if l.box.Repository == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	git := l.box.Repository.Git()
	object, err := git.Output(ctx, "hash-object", "--no-filters", "--", file)
	if err == nil {
		_, err = git.Output(ctx, "cat-file", "-e", object)
	}
	return err == nil
}

// tell first has the seat's git ignore the new masks, which it could not add.
func (l *laterFiles) tell(before map[string]bool) error {
	files := slices.Sorted(maps.Keys(l.masked))
	if repo := l.box.Repository; repo != nil {
		ignored, err := os.OpenFile(l.sourceOf(ignoreFile), os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		defer ignored.Close()
		for _, file := range files {
			if !before[file] && pathrules.Within(repo.Top, file) && !strings.Contains(file, "\n") {
				_, _ = ignored.WriteString("\n" + globQuoted(strings.TrimPrefix(file, repo.Top))) // the mask matters more
			}
		}
	}
	return atomicfile.Write(filepath.Join(l.RunFolder, laterList), []byte(strings.Join(files, "\x00")), 0o600)
}
