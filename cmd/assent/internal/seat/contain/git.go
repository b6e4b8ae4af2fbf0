package contain

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const ignoreFile = insideFolder + "/ignored"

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
	settings, err := git.With(s.gitLocations()...).List(ctx, "config", "--list", "--show-scope", "--show-origin", "-z")
	if err != nil {
		return err
	}
	if err := s.recordExposures(); err != nil {
		return err
	}
	return s.addGitSettings(git.Dir, s.gitEntries(git.Dir, settings))
}

// A gitEntry is one of git's settings, with the file that it is in. An included file has the scope of the one that includes it.
type gitEntry struct{ scope, origin, key, value string }

func (st *site) gitEntries(dir string, list []string) (entries []gitEntry) {
	for ; len(list) >= 3; list = list[3:] {
		key, value, hasValue := strings.Cut(list[2], "\n")
		if !hasValue {
			value = "true"
		}
		entries = append(entries, gitEntry{list[0], st.gitPath(dir, strings.TrimPrefix(list[1], "file:")), key, value})
	}
	return entries
}

func (st *site) gitLocations() []string {
	return []string{"HOME=" + st.home, "XDG_CONFIG_HOME=" + st.inHome("XDG_CONFIG_HOME", ".config")}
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
	// Without the slash, libgit2 would take the dot for the current folder.
	for path, content := range map[string]string{
		common("commondir"): "./\n", common("config.worktree"): "", filepath.Join(repo.GitDir, "config.worktree"): "",
	} {
		if err := s.hold(path, []byte(content)); err != nil {
			return err
		}
		s.protect(path)
	}
	if err := errors.Join(s.protectFolder(common("hooks")), s.protectFolder(common("modules")), s.addWorktrees(common("worktrees"))); err != nil {
		return err
	}
	s.protect(common("config"), filepath.Join(repo.GitDir, "commondir"), filepath.Join(repo.GitDir, "gitdir"))
	// A worktree's submodules. No placeholder: one left behind would keep git from removing the worktree.
	s.protect(filepath.Join(repo.GitDir, "modules"))
	if dotGit := filepath.Join(repo.Top, ".git"); dotGit != repo.GitDir {
		s.protect(dotGit)
	}
	return nil
}

// opensWorktrees reports whether the seat can add worktrees, while the Guard protects those of others.
func (s *survey) opensWorktrees() bool { return s.box.Repository != nil && !s.ReadOnly && !s.Unguarded }

func (s *survey) addWorktrees(folder string) error {
	if !s.opensWorktrees() {
		return s.protectFolder(folder)
	}
	if err := s.hold(folder, nil); err != nil {
		return err
	}
	if resolve(folder) != folder {
		return fmt.Errorf("%s is a link", folder)
	}
	s.expose(pathrules.Write, folder) // by itself, so that the seat cannot move it away
	return nil
}

// addGitSettings protects every file and hook folder that git's settings name,
// and hands the seat the owner's identity and habits.
func (s *survey) addGitSettings(dir string, settings []gitEntry) error {
	var carried strings.Builder
	s.ignore = filepath.Join(s.inHome("XDG_CONFIG_HOME", ".config"), "git/ignore")
	for _, entry := range settings {
		origin, key, value := entry.origin, entry.key, entry.value
		s.protect(origin)
		switch {
		case key == "core.hookspath" && value != "":
			if err := s.protectFolder(s.gitPath(dir, value)); err != nil {
				return err
			}
		case key == "core.excludesfile" && !s.seatWrites(origin):
			s.ignore = s.gitPath(dir, value)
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
	included, err := s.addRepositorySettings(settings)
	if err != nil {
		return err
	}
	carried.WriteString(included)
	carried.WriteString(gitSetting("core.excludesfile", ignoreFile))
	// The seat has no signing key, and must not prune while others work in the same repository.
	s.variables = append(s.variables, "GIT_CONFIG_PARAMETERS='commit.gpgsign=false' 'tag.gpgsign=false' 'gc.auto=0' 'maintenance.auto=false'")
	return s.addFile(filepath.Join(s.home, ".gitconfig"), carried.String())
}

// addRepositorySettings returns the lines that give settings to the project's repository and its worktrees, and to no other.
func (s *survey) addRepositorySettings(settings []gitEntry) (string, error) {
	if s.box.Repository == nil {
		return "", nil
	}
	remotes, err := s.addRemotes(settings)
	if err != nil {
		return "", err
	}
	const file = insideFolder + "/gitconfig"
	common := "includeIf.gitdir:" + globQuoted(s.box.Repository.Common)
	// To note an upstream git would write its settings, and a checkout of a remote's branch would fail half way.
	return gitSetting(common+".path", file) + gitSetting(common+"/worktrees/*.path", file),
		s.addFile(file, remotes+gitSetting("branch.autoSetupMerge", "false"))
}

// addIgnored has the seat's git ignore what the owner's does, and the names in the checkout that it passes over.
func (s *survey) addIgnored(names []string) error {
	var lines []byte
	if info, err := os.Stat(s.ignore); err == nil && info.Mode().IsRegular() {
		lines, _ = os.ReadFile(s.ignore) // git too goes on without one that it cannot read
	}
	for _, name := range names {
		if !strings.Contains(name, "\n") {
			lines = append(lines, "\n/"+globQuoted(name)...)
		}
	}
	return s.addFile(ignoreFile, string(lines))
}

func globQuoted(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

func (st *site) gitPath(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(st.home, rest)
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
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	section, subsection, hasSubsection := strings.Cut(key[:dot], ".")
	if hasSubsection {
		section += ` "` + quote(subsection) + `"`
	}
	return fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, key[dot+1:], quote(value))
}

func holdsPassword(key, value string) bool {
	address, err := url.Parse(value)
	return strings.HasSuffix(key, ".extraheader") || err == nil && strings.HasPrefix(address.Scheme, "http") && strings.Contains(address.User.String(), ":")
}
