package contain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// A survey looks at the machine and collects what the sandbox should hold.
type survey struct {
	site
	demands
	box        *Sandbox
	executable string

	shifting  []string // protected paths that others replace all the time
	variables []string // set for the seat, whatever the owner's are

	yielding   []string // signed files that git may replace
	unreadable []string // files that rules keep from the seat
	ignore     string   // the owner's own list of what git ignores
}

func (s *survey) run(ctx context.Context) error {
	s.addBase()
	s.addToolchains()
	steps := []func(context.Context) error{
		s.addPath, s.addWork, s.addGit, s.addProtected, s.addHidden, s.addCaches, s.addRegistries, s.addOtherRegistries, s.addPrograms,
		s.addUnreadable, s.addCheckouts, s.addKept, // which look at all that is planned before them
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) addBase() {
	s.need(pathrules.Base, pathrules.Processes, "", "/proc")
	s.need(pathrules.Base, pathrules.Devices, "", "/dev")
	for _, path := range []string{"/tmp", "/var/tmp", s.home} {
		s.need(pathrules.Base, pathrules.Scratch, "", path)
	}
	s.need(pathrules.Base, pathrules.Readable, s.executable, Executable)
	s.need(pathrules.Base, pathrules.Readable, s.RunFolder, SupervisorFolder)
	if s.SocketFolder != "" {
		// The folder, since the socket is made anew at each start of the verifier.
		s.need(pathrules.Base, pathrules.Readable, s.SocketFolder, VerifierFolder)
	}
	// Hook settings name Assent by its real path.
	s.needs = append(s.needs, pathrules.Show(pathrules.Substitute, s.executable), pathrules.Show(pathrules.Protect, s.executable))
	s.variables = append(s.variables, "HOME="+s.home, "TMPDIR=/tmp")
}

func (s *survey) addWork(context.Context) error {
	for _, path := range slices.Concat([]string{s.Folder}, s.Read, s.Write) {
		if pathrules.Within(resolve(path), s.home) {
			return fmt.Errorf("%s holds your whole home folder, with its credentials; name the folders that the seat needs", path)
		}
		if _, err := os.Stat(path); err != nil {
			s.warn("%s does not exist, so the seat does not get it", path)
		}
	}
	for _, hidden := range append([]string{s.StateFolder}, s.Hidden...) {
		if pathrules.Within(resolve(hidden), s.Folder) {
			return fmt.Errorf("the work folder %s lies in %s, which is hidden from this seat", s.Folder, hidden)
		}
	}
	s.expose(s.workPurpose(), s.Folder)
	if !pathrules.Within(s.Checkout, s.home) {
		s.expose(pathrules.Read, s.Checkout)
	}
	s.expose(pathrules.Read, s.Read...)
	s.expose(pathrules.Write, s.Write...)
	return nil
}

func (st *site) workPurpose() pathrules.Purpose {
	if st.ReadOnly {
		return pathrules.Read
	}
	return pathrules.Write
}

func (s *survey) addProtected(context.Context) error {
	for _, folder := range slices.Compact([]string{s.Checkout, s.Folder}) {
		// Several programs read skills from .agents.
		for _, p := range append(programs(), program{folder: ".agents"}) {
			// The whole folder, so that no settings file can be added to it either.
			if err := s.protectFolder(filepath.Join(folder, p.folder)); err != nil {
				return err
			}
			for _, name := range append(p.settings, "skills", "commands", "agents") { // which may be links out of it
				s.protect(filepath.Join(folder, p.folder, name))
			}
		}
		s.protect(filepath.Join(folder, ".mcp.json"))
	}
	s.protect(s.Protect...)
	return s.addClaudesWorktrees()
}

// addClaudesWorktrees opens the folder in which Claude Code makes its worktrees, though it lies among its settings.
func (s *survey) addClaudesWorktrees() error {
	if program, _ := ProgramIn(s.Launch); program != "claude" || !s.opensWorktrees() || s.Folder != s.box.Repository.Top {
		return nil
	}
	folder := filepath.Join(s.Folder, ".claude/worktrees")
	if resolveParents(folder) != folder || !isDir(filepath.Dir(folder)) {
		return nil
	}
	if err := s.hold(folder, nil); err != nil || resolve(folder) != folder {
		return err
	}
	s.expose(pathrules.Write, folder)
	return nil
}

func (s *survey) addHidden(context.Context) error {
	for _, path := range s.Hidden {
		if err := s.hold(path, nil); err != nil {
			return err
		}
	}
	s.conceal(pathrules.Hide, s.StateFolder)
	s.conceal(pathrules.Hide, s.Hidden...)
	s.conceal(pathrules.Secret, s.secrets()...)
	return nil
}

// secrets lists what stays out of sight even inside a folder that the seat gets.
func (st *site) secrets() []string {
	paths := []string{"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private", "/etc/ssh", "/run/docker.sock"}
	for name := range strings.FieldsSeq(`.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .git-credentials
		.password-store .vault-token .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml
		.gradle/gradle.properties .config/gh .config/gcloud .config/git/credentials .local/share/keyrings`) {
		paths = append(paths, filepath.Join(st.home, name))
	}
	tmux, _, _ := strings.Cut(st.getenv("TMUX"), ",")
	bus, _, _ := strings.Cut(strings.TrimPrefix(st.getenv("DBUS_SESSION_BUS_ADDRESS"), "unix:path="), ",")
	sockets := []string{tmux, bus, st.getenv("SSH_AUTH_SOCK"), strings.TrimPrefix(st.getenv("DOCKER_HOST"), "unix://"), st.getenv("XDG_RUNTIME_DIR")}
	return append(paths, slices.DeleteFunc(sockets, func(path string) bool {
		return !filepath.IsAbs(path) || pathrules.Within(path, st.Folder)
	})...)
}

func (s *survey) protectFolder(path string) error {
	err := s.hold(path, nil)
	s.protect(path)
	return err
}

func (s *survey) warn(format string, args ...any) {
	s.box.Warnings = append(s.box.Warnings, fmt.Sprintf(format, args...))
}

func (st *site) getenv(name string) string { return st.Getenv(name) }

// inHome returns the folder that the variable names, else its default in the owner's home.
func (st *site) inHome(variable, fallback string) string {
	if path := st.getenv(variable); variable != "" && filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(st.home, fallback)
}

// resolveParents follows the links in as much of path as exists.
func resolveParents(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(resolveParents(filepath.Dir(path)), filepath.Base(path))
}

// resolve follows the links in path, if it exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
