package stakes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/grants"
)

// gitHere returns git for the look's folder, that folder without links, and its checkout.
func (f *search) gitHere(ctx context.Context) (git gitcmd.Git, top string, err error) {
	dir, err := filepath.EvalSymlinks(f.Dir)
	if top = topOf(dir); err != nil || top == "" {
		return git, "", errors.New("its folder is not in a repository yet")
	}
	f.inGit = true
	git, err = gitcmd.Git{Dir: dir}.Unfiltered(ctx)
	return git, top, err
}

// edits adds the uncommitted edits that git would write over.
func (f *search) edits(ctx context.Context) error {
	specs := f.Args
	if slices.Contains(f.Only, "perhaps") {
		// Switching branches is everyday work, and starts no git here.
		specs = slices.DeleteFunc(slices.Clone(specs), func(spec string) bool {
			if strings.ContainsAny(spec, ":*?[") || filepath.IsAbs(spec) {
				return false
			}
			_, err := os.Lstat(filepath.Join(f.Dir, spec))
			return err != nil
		})
		if len(specs) == 0 {
			return nil
		}
	}
	git, top, err := f.gitHere(ctx)
	if err != nil {
		return err
	}
	lines, err := git.Status(ctx, append([]string{"--untracked-files=no", "--"}, specs...)...)
	for _, line := range lines {
		unmerged := strings.Contains(line[:2], "U") || line[:2] == "AA"
		if line[1] == ' ' && !slices.Contains(f.Only, "staged") || unmerged && slices.Contains(f.Only, "conflicts") {
			continue
		}
		err = errors.Join(err, f.add(filepath.Join(top, line[3:]), grants.StakeEdited, false))
	}
	return err
}

// cleaned has git clean say what it would remove.
func (f *search) cleaned(ctx context.Context) error {
	git, top, err := f.gitHere(ctx)
	if err != nil {
		return err
	}
	args := []string{"clean", "-n", "-f", "-f"}
	for _, option := range f.Only {
		if pattern, excludes := strings.CutPrefix(option, "e"); excludes {
			args = append(args, "--exclude="+pattern)
		} else if slices.Contains([]string{"d", "x", "X"}, option) {
			args = append(args, "-"+option)
		}
	}
	out, err := git.Output(ctx, slices.Concat(args, []string{"--"}, f.Args)...)
	for line := range strings.Lines(out) {
		name, removes := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = plain
		}
		if removes && err == nil && !f.staysCheckedOut(top, git.Dir, filepath.Join(git.Dir, name)) {
			err = absent(f.path(ctx, filepath.Join(git.Dir, name), false))
		}
	}
	return err
}

// staysCheckedOut reports whether the look is about a sparse checkout, made from dir, which spares name.
func (f *search) staysCheckedOut(top, dir, name string) bool {
	return slices.Contains(f.Only, "sparse") && (filepath.Dir(name) == top || slices.ContainsFunc(f.Only, func(option string) bool {
		kept, ok := strings.CutPrefix(option, "k")
		return ok && pathrules.Within(filepath.Join(dir, kept), name)
	}))
}
