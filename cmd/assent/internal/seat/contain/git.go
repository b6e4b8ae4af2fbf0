package contain

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// addGit lets the seat commit, and keeps from it the settings and hooks that the owner's git would obey.
func (s *survey) addGit(ctx context.Context) error {
	repo, err := gitcmd.Find(ctx, s.Folder)
	if err != nil {
		return err
	}
	git := gitcmd.Git{Dir: s.Folder}
	if repo != nil && !pathrules.Within(repo.Top, s.home) { // a repository of the whole home is not the project's
		s.box.Repository, git = repo, repo.Git()
		if err := s.addRepository(repo); err != nil {
			return err
		}
	}
	settings, err := git.With(s.gitLocations()...).List(ctx, "config", "--list", "--show-origin", "-z")
	if err != nil {
		return err
	}
	return s.addGitSettings(git.Dir, settings)
}

func (s *survey) gitLocations() []string {
	return []string{"HOME=" + s.home, "XDG_CONFIG_HOME=" + s.inHome("XDG_CONFIG_HOME", ".config")}
}

func (s *survey) addRepository(repo *gitcmd.Repository) error {
	common := func(name string) string { return filepath.Join(repo.Common, name) }
	s.expose(pathrules.Read, repo.Top)
	// The common folder itself, since git takes a lock there to delete any reference, as a cherry-pick or a stash does.
	s.expose(s.workPurpose(), repo.Common, repo.GitDir)
	if repo.Linked() {
		s.shifting = []string{common("HEAD"), common("index")} // the main checkout's
	}
	// A commondir file would move git's settings and hooks to a place of the seat's choosing.
	for path, content := range map[string]string{
		common("commondir"): ".\n", common("config.worktree"): "", filepath.Join(repo.GitDir, "config.worktree"): "",
	} {
		if err := s.hold(path, []byte(content)); err != nil {
			return err
		}
		s.protect(path)
	}
	for _, name := range []string{"hooks", "modules", "worktrees"} {
		if err := s.protectFolder(common(name)); err != nil {
			return err
		}
	}
	s.protect(common("config"), filepath.Join(repo.GitDir, "commondir"), filepath.Join(repo.GitDir, "gitdir"))
	// A worktree's submodules. No placeholder: one left behind would keep git from removing the worktree.
	s.protect(filepath.Join(repo.GitDir, "modules"))
	if dotGit := filepath.Join(repo.Top, ".git"); dotGit != repo.GitDir {
		s.protect(dotGit)
	}
	return nil
}

// addGitSettings takes git's list of origins and settings. It protects every file and
// hook folder named there, and hands the seat the owner's identity and habits.
func (s *survey) addGitSettings(dir string, list []string) error {
	var carried strings.Builder
	ignore := filepath.Join(s.inHome("XDG_CONFIG_HOME", ".config"), "git/ignore")
	for ; len(list) >= 2; list = list[2:] {
		key, value, hasValue := strings.Cut(list[1], "\n")
		if !hasValue {
			value = "true"
		}
		origin := s.gitPath(dir, strings.TrimPrefix(list[0], "file:"))
		s.protect(origin)
		switch {
		case key == "core.hookspath" && value != "":
			if err := s.protectFolder(s.gitPath(dir, value)); err != nil {
				return err
			}
		case key == "core.excludesfile" && !s.seatWrites(origin):
			ignore = s.gitPath(dir, value)
		case isHabit(key):
			carried.WriteString(gitSetting(key, value))
		case s.box.Repository != nil && pathrules.Within(s.box.Repository.Common, origin) && holdsPassword(key, value):
			s.warn("%s holds a credential, and the seat can read it; move it to a credential helper", origin)
		}
	}
	for variable, key := range map[string]string{"GIT_AUTHOR_NAME": "user.name", "GIT_AUTHOR_EMAIL": "user.email"} {
		if value := s.getenv(variable); value != "" {
			carried.WriteString(gitSetting(key, value))
		}
	}
	file := filepath.Join(s.RunFolder, "gitconfig")
	s.need(pathrules.Substitute, pathrules.Readable, file, filepath.Join(s.home, ".gitconfig"))
	if info, err := os.Stat(ignore); err == nil && info.Mode().IsRegular() {
		s.need(pathrules.Substitute, pathrules.Readable, resolve(ignore), insideFolder+"/gitignore")
		carried.WriteString(gitSetting("core.excludesfile", insideFolder+"/gitignore"))
	}
	// The seat has no signing key, and must not prune while others work in the same repository.
	s.variables = append(s.variables, "GIT_CONFIG_PARAMETERS='commit.gpgsign=false' 'tag.gpgsign=false' 'gc.auto=0' 'maintenance.auto=false'")
	return os.WriteFile(file, []byte(carried.String()), 0o600)
}

func (s *survey) gitPath(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(s.home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func isHabit(key string) bool {
	switch key {
	case "user.name", "user.email", "init.defaultbranch", "core.autocrlf", "core.eol", "pull.rebase", "pull.ff", "merge.conflictstyle",
		"filter.lfs.clean", "filter.lfs.smudge", "filter.lfs.process", "filter.lfs.required":
		return true
	}
	return false
}

func gitSetting(key, value string) string {
	dot := strings.LastIndex(key, ".")
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value)
	return fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", key[:dot], key[dot+1:], quoted)
}

func holdsPassword(key, value string) bool {
	address, err := url.Parse(value)
	return strings.HasSuffix(key, ".extraheader") || err == nil && strings.HasPrefix(address.Scheme, "http") && strings.Contains(address.User.String(), ":")
}
