package pathrules

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func access(p Plan, path string) string {
	switch m := p.At(path); {
	case m.WritesReal():
		return "write"
	case m.ShowsReal():
		return "read"
	}
	return "none"
}

func TestPlan(t *testing.T) {
	p := Resolve([]Need{
		{Base, Rule{Access: Scratch, Path: "/tmp"}},
		{Base, Rule{Access: Scratch, Path: "/tmp/home"}},
		Show(Write, "/tmp/home/shop"),
		Show(Tool, "/tmp"),
		Show(Tool, "/tmp/home/shop/node_modules/.bin"),
		Show(Tool, "/tmp/home/.ssh/bin"),
		Show(Protect, "/tmp/home/shop/docs/deep/RULES.md"),
		Show(Protect, "/tmp/home/elsewhere"),
		Conceal(Hide, "/tmp/home/shop/private", true),
		Show(Write, "/tmp/home/shop/private/signed"),
		Show(Read, "/tmp/home/.config"),
		Conceal(Secret, "/tmp/home/.config/gh", true),
		Conceal(Secret, "/tmp/home/.ssh", true),
		Conceal(Secret, "/tmp/home/.aws", true),
		Show(Read, "/tmp/home/.aws"),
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
	needs := rapid.Custom(func(t *rapid.T) Need {
		r := rapid.SampledFrom([]Purpose{Write, Read, Tool, Protect, Secret, Hide}).Draw(t, "purpose")
		if r >= Secret {
			return Conceal(r, paths.Draw(t, "path"), true)
		}
		return Show(r, paths.Draw(t, "path"))
	})
	// The same cases every time, unless -rapid.seed asks for others.
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(needs, 1, 12).Draw(t, "needs")
		p, probe := Resolve(all), paths.Draw(t, "probe")
		under := func(r Purpose) bool {
			return slices.ContainsFunc(all, func(need Need) bool { return need.Purpose == r && Within(need.Path, probe) })
		}
		if got := access(p, probe); got != "none" && under(Hide) || got == "write" && !under(Write) {
			t.Fatalf("%s: %s", probe, got)
		}
		for _, need := range all {
			if need.Purpose == Protect && access(p, need.Path) == "write" {
				t.Fatalf("%s is protected and writable", need.Path)
			}
		}
		for i, rule := range p.Rules {
			if slices.ContainsFunc(p.Rules[:i], func(earlier Rule) bool { return Within(rule.Path, earlier.Path) }) {
				t.Fatalf("%s comes after a rule at or below it", rule.Path)
			}
		}
		for _, path := range p.Protected {
			for dir := filepath.Dir(path); access(p, dir) == "write"; dir = filepath.Dir(dir) {
				if p.At(dir).Path != dir {
					t.Fatalf("%s, above %s, can be renamed", dir, path)
				}
			}
		}
	})
}

func TestASubstituteGivesWayToWhatIsSigned(t *testing.T) {
	own := Need{Substitute, Rule{Access: Writable, Source: "/state/cache", Path: "/home/.cache"}}
	if p := Resolve([]Need{own}); p.At("/home/.cache/x") != own.Rule || p.At("/home/.cache/x").ShowsReal() {
		t.Errorf("alone: %+v", p)
	}
	if p := Resolve([]Need{own, Show(Read, "/home/.cache")}); access(p, "/home/.cache/x") != "read" {
		t.Errorf("beside the signed folder: %+v", p)
	}
}

func TestNothingIsPlacedBehindALink(t *testing.T) {
	link := Need{Tool, Rule{Access: Link, Source: "/usr/bin", Path: "/bin"}}
	if p := Resolve([]Need{Show(Write, "/bin/x"), link}); !slices.Equal(p.Rules, []Rule{link.Rule}) {
		t.Errorf("%+v", p)
	}
}
