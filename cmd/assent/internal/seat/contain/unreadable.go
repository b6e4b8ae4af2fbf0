package contain

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// maxUnreadable bounds the masks, each of which is a mount.
const maxUnreadable = 500

// A search finds the files and folders that the seat may not read.
type search struct {
	*survey
	plan  pathrules.Plan
	roots []string
	// denied and secret say of each path whether it is a folder.
	denied, secret map[string]bool
}

// addUnreadable masks what a deny rule covers, and the presets' secrets.
func (s *survey) addUnreadable(ctx context.Context) error {
	if !s.Unreadable.HasRules() && !s.Unreadable.HasSecrets() {
		return nil
	}
	f := search{survey: s, plan: pathrules.Resolve(s.needs), denied: map[string]bool{}, secret: map[string]bool{}}
	for _, root := range slices.Concat([]string{s.Folder, s.Checkout}, s.Read, s.Write) {
		f.roots = append(f.roots, resolve(root))
	}
	if repo := s.box.Repository; repo != nil {
		f.roots = append(f.roots, repo.Top)
	}
	f.roots = slices.DeleteFunc(f.roots, func(root string) bool { return !f.plan.At(root).ShowsReal() })
	if s.Unreadable.HasRules() {
		s.box.later = &laterFiles{search: &f, since: time.Now(), folders: map[string]string{}, spared: map[string]string{}, masked: map[string]bool{}}
	}
	for _, root := range outermost(f.roots) {
		f.walk(root, s.Unreadable.HasSecrets())
	}
	for _, place := range s.Denied {
		f.walkPlace(place)
	}
	if count := len(f.denied) + len(f.secret); count > maxUnreadable {
		return fmt.Errorf("%d files are to be kept from the seat, and at most %d can be; name their folder under deny.read", count, maxUnreadable)
	}
	if err := f.weighTracked(ctx); err != nil {
		return err
	}
	maps.Copy(f.denied, f.secret)
	for path, isFolder := range f.denied {
		if pathrules.Within(path, s.Folder) {
			return fmt.Errorf("the work folder lies in %s, which a deny rule keeps the seat from reading", path)
		}
		s.needs = append(s.needs, pathrules.Conceal(pathrules.Hide, path, isFolder))
		if !isFolder {
			s.unreadable = append(s.unreadable, path)
		}
	}
	return nil
}

func outermost(folders []string) (outer []string) {
	for _, folder := range slices.Sorted(slices.Values(folders)) {
		if !pathrules.WithinAny(outer, folder) {
			outer = append(outer, folder)
		}
	}
	return outer
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// walkPlace looks where a rule starts, beyond the work folders: in the system, or among the toolchains.
func (f *search) walkPlace(place string) {
	for _, rule := range f.plan.Rules {
		switch {
		case !rule.ShowsReal() || pathrules.WithinAny(f.roots, place) || pathrules.WithinAny(f.roots, rule.Path):
		case pathrules.Within(rule.Path, place):
			f.walk(place, false)
		case pathrules.Within(place, rule.Path):
			f.walk(rule.Path, false)
		}
	}
}

func (f *search) walk(root string, secrets bool) {
	// What cannot be listed here, the seat cannot list either.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // see above
		case f.Unreadable.IsDenied(path):
			f.note(f.denied, path, entry)
		case entry.IsDir() && secrets && holdsPackages(entry.Name()):
			if f.Unreadable.HasRules() && entry.Name() != ".git" {
				f.walk(path, false)
			}
		case secrets && !entry.IsDir() && f.Unreadable.IsSecret(path) && !slices.Contains(f.Read, path) && !slices.Contains(f.Write, path):
			f.note(f.secret, path, entry)
		case entry.Name() != ".git":
			f.watch(root, path, entry)
			return nil
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// watch has a folder looked at again while the seat runs, unless it is among packages.
func (f *search) watch(root, path string, entry fs.DirEntry) {
	later := f.box.later
	if later == nil || !entry.IsDir() || holdsPackages(entry.Name()) {
		return
	}
	if _, below := later.folders[filepath.Dir(path)]; below || path == root {
		later.folders[path] = root
	}
}

// holdsPackages is true of a folder in which a key is some package's test data, and not the owner's.
func holdsPackages(name string) bool {
	return name == "node_modules" || name == "site-packages" || name == ".git"
}

// note follows a link. A seat may have made it, so it must not lead to the settings or programs that keep watch.
func (f *search) note(found map[string]bool, path string, entry fs.DirEntry) {
	isFolder := entry.IsDir()
	if entry.Type()&fs.ModeSymlink != 0 {
		target, err := filepath.EvalSymlinks(path)
		if err != nil || f.seatWrites(path) && (!pathrules.WithinAny(f.roots, target) || f.touchesProtected(target)) {
			return
		}
		path, isFolder = target, isDir(target)
	}
	if f.plan.At(path).ShowsReal() {
		found[path] = isFolder
	}
}

func (f *search) touchesProtected(path string) bool {
	return slices.ContainsFunc(f.needs, func(n pathrules.Need) bool {
		return n.Purpose == pathrules.Protect && (pathrules.Within(n.Path, path) || pathrules.Within(path, n.Path))
	})
}

// weighTracked looks at what git has too. A mask on a committed file keeps nothing from the seat, and gets in git's way.
func (f *search) weighTracked(ctx context.Context) error {
	repo := f.box.Repository
	if repo == nil {
		return nil
	}
	paths := slices.DeleteFunc(slices.Concat(slices.Collect(maps.Keys(f.denied)), slices.Collect(maps.Keys(f.secret))), func(path string) bool {
		return !pathrules.Within(repo.Top, path)
	})
	if len(paths) == 0 {
		return nil
	}
	git := repo.Git().With("GIT_LITERAL_PATHSPECS=1")
	entries, err := git.List(ctx, append([]string{"ls-files", "-z", "--stage", "--"}, paths...)...)
	if err != nil {
		return err
	}
	var tracked []string
	for _, entry := range entries {
		staged, name, _ := strings.Cut(entry, "\t")
		path := filepath.Join(repo.Top, name)
		if _, isSecret := f.secret[path]; isSecret {
			if now, err := git.Output(ctx, "hash-object", "--no-filters", "--", path); err == nil && strings.Contains(staged, " "+now+" ") {
				delete(f.secret, path)
				continue
			}
		}
		tracked = append(tracked, name)
	}
	if tracked != nil {
		f.warn("Git tracks %q, which the seat may not read (%d in all). The seat can still read what is committed", tracked[0], len(tracked))
	}
	return nil
}
