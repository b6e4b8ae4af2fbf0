package contain

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func access(p plan, path string) string {
	switch m := p.covering(path); {
	case m.mirrorsWritable():
		return "write"
	case m.mirrors():
		return "read"
	}
	return "none"
}

func TestPlan(t *testing.T) {
	p := newPlan([]wish{
		{roleFrame, mount{emptyFolder, "", "/tmp"}},
		{roleFrame, mount{emptyFolder, "", "/tmp/home"}},
		mirror(roleWrite, "/tmp/home/shop"),
		mirror(roleTool, "/tmp"),
		mirror(roleTool, "/tmp/home/shop/node_modules/.bin"),
		mirror(roleTool, "/tmp/home/.ssh/bin"),
		mirror(roleProtect, "/tmp/home/shop/docs/deep/RULES.md"),
		mirror(roleProtect, "/tmp/home/elsewhere"),
		mask(roleHidden, "/tmp/home/shop/private", true),
		mirror(roleWrite, "/tmp/home/shop/private/signed"),
		mirror(roleRead, "/tmp/home/.config"),
		mask(roleSecret, "/tmp/home/.config/gh", true),
		mask(roleSecret, "/tmp/home/.ssh", true),
		mask(roleSecret, "/tmp/home/.aws", true),
		mirror(roleRead, "/tmp/home/.aws"),
	})
	for path, want := range map[string]string{
		"/tmp/other":                         "none",
		"/tmp/home/shop/main.go":             "write",
		"/tmp/home/shopping":                 "none",
		"/tmp/home/shop/node_modules/.bin/x": "write",
		"/tmp/home/shop/docs/deep/RULES.md":  "read",
		"/tmp/home/shop/docs/deep/other.md":  "write",
		"/tmp/home/elsewhere":                "none",
		"/tmp/home/shop/private/signed/file": "none",
		"/tmp/home/.config/editor":           "read",
		"/tmp/home/.config/gh/hosts.yml":     "none",
		"/tmp/home/.ssh/bin/x":               "none",
		"/tmp/home/.aws/config":              "read",
	} {
		if got := access(p, path); got != want {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
}

func TestPlanKeepsItsPromises(t *testing.T) {
	paths := rapid.Custom(func(t *rapid.T) string {
		return "/" + filepath.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 1, 4).Draw(t, "parts")...)
	})
	wishes := rapid.Custom(func(t *rapid.T) wish {
		r := rapid.SampledFrom([]role{roleWrite, roleRead, roleTool, roleProtect, roleSecret, roleHidden}).Draw(t, "role")
		if r >= roleSecret {
			return mask(r, paths.Draw(t, "path"), true)
		}
		return mirror(r, paths.Draw(t, "path"))
	})
	// The same cases every time, unless -rapid.seed asks for others.
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(wishes, 1, 12).Draw(t, "wishes")
		p, probe := newPlan(all), paths.Draw(t, "probe")
		under := func(r role) bool {
			return slices.ContainsFunc(all, func(w wish) bool { return w.role == r && Within(w.path, probe) })
		}
		if got := access(p, probe); got != "none" && under(roleHidden) || got == "write" && !under(roleWrite) {
			t.Fatalf("%s: %s", probe, got)
		}
		for _, w := range all {
			if w.role == roleProtect && access(p, w.path) == "write" {
				t.Fatalf("%s is protected and writable", w.path)
			}
		}
		for _, path := range p.protected {
			for dir := filepath.Dir(path); access(p, dir) == "write"; dir = filepath.Dir(dir) {
				if p.covering(dir).path != dir {
					t.Fatalf("%s, above %s, can be renamed", dir, path)
				}
			}
		}
	})
}

func TestEnvironment(t *testing.T) {
	owner := []string{"TERM=xterm", "GH_TOKEN=x", "APP_A=1", "APPLE=2", "KEY=3", "KEY2=4", "HOME=/a", "ASSENT_HOME=/s"}
	got := environment(owner, []string{"APP_*", "KEY", "HOME", "ASSENT_*"}, []string{"HOME=/b"})
	if want := []string{"TERM=xterm", "APP_A=1", "KEY=3", "HOME=/b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
