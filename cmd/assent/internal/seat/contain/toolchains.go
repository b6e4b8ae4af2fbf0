package contain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const (
	systemPaths = `/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /etc/resolv.conf /opt /snap /nix/store
		/sys/devices/system/cpu /sys/fs/cgroup /var/lib/ca-certificates`
	// homeToolchains are version managers' folders, whose programs need more than their own bin folder.
	homeToolchains = `.nvm .volta .fnm .pyenv .rbenv .asdf .sdkman sdk .local/share/fnm .local/share/mise
		.local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/cursor-agent`
)

// addToolchains shows, read-only, the system and the programs on the owner's PATH.
func (s *survey) addToolchains() {
	paths := strings.Fields(systemPaths)
	for name := range strings.FieldsSeq(homeToolchains) {
		paths = append(paths, filepath.Join(s.home, name))
	}
	if rustup := s.inHome("RUSTUP_HOME", ".rustup"); exists(rustup) {
		paths = append(paths, rustup)
		s.variables = append(s.variables, "RUSTUP_HOME="+rustup)
	}
	for _, bin := range s.searchPath() {
		paths = append(paths, s.installation(bin)...)
	}
	for _, name := range []string{s.Launch[0], "go", "node", "python3", "assent"} {
		paths = append(paths, s.programFiles(name)...)
	}
	s.expose(pathrules.Tool, slices.DeleteFunc(paths, func(path string) bool { return pathrules.Within(resolve(path), s.home) })...)
}

// searchPath is the owner's PATH without the folders in which a seat could have left a link.
func (st *site) searchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(st.getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || st.seatWrites(filepath.Clean(dir))
	})
}

func (st *site) seatWrites(path string) bool {
	return slices.ContainsFunc(slices.Concat([]string{st.Folder, st.Checkout}, st.Write, st.Written), func(folder string) bool {
		return pathrules.Within(folder, path) && !pathrules.Within(folder, st.home)
	})
}

// installation lists a folder of programs with the folders beside it that they load from.
func (st *site) installation(bin string) []string {
	prefix := filepath.Dir(bin)
	if filepath.Base(bin) != "bin" || prefix == st.home {
		return []string{bin}
	}
	for _, mark := range []string{"pkg/tool", "conda-meta", "pyvenv.cfg", "Cellar", "jmods"} {
		if exists(filepath.Join(prefix, mark)) {
			return []string{prefix}
		}
	}
	paths := []string{bin}
	for _, name := range []string{"lib", "lib64", "libexec", "include"} {
		paths = append(paths, filepath.Join(prefix, name))
	}
	return paths
}

// programFiles lists what a program needs where it is really installed.
func (st *site) programFiles(name string) []string {
	candidates := []string{name}
	if !strings.Contains(name, "/") {
		candidates = nil
		for _, dir := range st.searchPath() {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	for _, path := range candidates {
		if !filepath.IsAbs(path) || st.seatWrites(path) || !exists(path) {
			continue
		}
		target := resolve(path)
		if before, _, ok := strings.Cut(target, "/node_modules/"); ok {
			return []string{path, before + "/node_modules"}
		}
		if dir := filepath.Dir(target); filepath.Base(dir) == "bin" {
			return append(st.installation(dir), path)
		}
		return []string{path}
	}
	return nil
}

// addCaches gives the seat build caches of its own. The owner's are never
// written, since the owner's next build would run what the seat put there.
func (s *survey) addCaches(ctx context.Context) error {
	cargo := s.inHome("CARGO_HOME", ".cargo")
	goPath, _, _ := strings.Cut(s.inHome("GOPATH", "go"), ":")
	goModules := filepath.Join(goPath, "pkg/mod")
	if s.getenv("GOMODCACHE") != "" {
		goModules = s.getenv("GOMODCACHE")
	}
	caches := []struct{ name, downloads string }{
		{".cache", ""}, {".gradle", ""},
		{"go/pkg/mod", goModules},
		{".npm/_cacache", filepath.Join(s.home, ".npm/_cacache")},
		{".cargo/registry", filepath.Join(cargo, "registry")},
		{".m2/repository", filepath.Join(s.home, ".m2/repository")},
	}
	for _, cache := range caches {
		access, source := pathrules.CopyOnWrite, resolve(cache.downloads)
		if cache.downloads == "" || !s.canOverlay(ctx, source) {
			access, source = pathrules.Writable, filepath.Join(s.SeatFolder, "cache", strings.ReplaceAll(cache.name, "/", "-"))
			if err := os.MkdirAll(source, 0o700); err != nil {
				return err
			}
		}
		s.need(pathrules.Substitute, access, source, filepath.Join(s.home, cache.name))
	}
	return nil
}

// canOverlay reports whether the seat can be shown a folder with its own changes on top.
func (s *survey) canOverlay(ctx context.Context, folder string) bool {
	overlaps := func(hidden string) bool {
		return pathrules.Within(resolve(hidden), folder) || pathrules.Within(folder, resolve(hidden))
	}
	if !exists(folder) || slices.ContainsFunc(s.Hidden, overlaps) || overlaps(s.StateFolder) {
		return false
	}
	return s.box.backEnd.CanCopyOnWrite(ctx, folder)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
