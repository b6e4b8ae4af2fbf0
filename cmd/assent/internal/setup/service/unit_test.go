package service

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const awkwardHome = `/srv/my "state" 100%/$x & <y>`

// fakeSystemctl puts a systemctl on PATH that runs script, and returns its record of calls.
func fakeSystemctl(t *testing.T, script string) (calls string) {
	dir := t.TempDir()
	calls = filepath.Join(dir, "calls")
	text := "#!/bin/sh\necho \"$*\" >>'" + calls + "'\n" + script
	if err := os.WriteFile(filepath.Join(dir, "systemctl"), []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return calls
}

func TestInstallAndStart(t *testing.T) {
	calls, config := fakeSystemctl(t, ""), t.TempDir()
	unit := systemdUserUnit(config, "/bin/assent", "/state")
	if unit.Installed() {
		t.Error("installed before Install")
	}
	if err := unit.Install(t.Context()); err != nil || !unit.Installed() {
		t.Fatalf("Install: %v", err)
	}
	if err := unit.Start(t.Context(), func() bool { return true }); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(calls)
	if want := "--user show --property=Version\n--user daemon-reload\n--user enable assent.service\n--user restart assent.service\n"; string(got) != want {
		t.Errorf("systemctl was called with\n%s", got)
	}
	err := systemdUserUnit(config, "/bin/assent", "/stat").Install(t.Context())
	if err == nil || !strings.Contains(err.Error(), "another ASSENT_HOME") || !unit.Installed() {
		t.Errorf("another home's unit was not kept: %v", err)
	}
}

func TestFailedInstallLeavesNoUnit(t *testing.T) {
	fakeSystemctl(t, `[ "$2" != enable ] || { echo Unit is masked >&2; exit 1; }`)
	unit := systemdUserUnit(t.TempDir(), "/bin/assent", "/state")
	if err := unit.Install(t.Context()); err == nil || !strings.Contains(err.Error(), "is masked") || unit.Installed() {
		t.Errorf("got %v; installed: %v", err, unit.Installed())
	}
}

func TestSystemdQuoting(t *testing.T) {
	text := systemdUserUnit("", "/bin/assent", awkwardHome+"\nUser=root").Text + SystemUnit([]string{"--tls-key=/a $b"}).Text
	for _, want := range []string{`Environment="ASSENT_HOME=/srv/my \"state\" 100%%/$x & <y>\nUser=root"`, `serve "--tls-key=/a $$b"`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	system := strings.ReplaceAll(SystemUnit([]string{"--domain=box.example.org"}).Text, SystemProgram, "/bin/sh")
	for _, text := range []string{system, systemdUserUnit("", "/bin/sh", awkwardHome).Text} {
		path := filepath.Join(t.TempDir(), unitName)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command("systemd-analyze", "verify", path).CombinedOutput()
		if err != nil || strings.Contains(string(output), unitName) {
			t.Errorf("%v: %s", err, output)
		}
	}
}

func TestUnitsCarryWhatTheVerifierNeedsToDialOut(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://ada:p%40ss@proxy:3128")
	t.Setenv("ASSENT_PUSH_CONTACT", "ada@example.org")
	t.Setenv("GH_TOKEN", "unrelated")
	user, system, agent := systemdUserUnit(t.TempDir(), "/bin/assent", "/state"), SystemUnit(nil), launchAgent("/Users/me", 501, "/bin/assent", "/state")
	for text, want := range map[string]string{
		user.Text:   `Environment="HTTPS_PROXY=http://ada:p%%40ss@proxy:3128"`,
		agent.Text:  `<key>HTTPS_PROXY</key><string>http://ada:p%40ss@proxy:3128</string>`,
		system.Text: `Environment="ASSENT_PUSH_CONTACT=ada@example.org"`,
	} {
		if !strings.Contains(text, want) || strings.Contains(text, "unrelated") {
			t.Errorf("want %s, and no token, in\n%s", want, text)
		}
	}
	fakeSystemctl(t, "")
	if err := user.Install(t.Context()); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(user.Path); info.Mode().Perm() != 0o600 || strings.Contains(system.Text, "@proxy") {
		t.Errorf("other accounts can read the proxy's password: mode %v, and\n%s", info.Mode(), system.Text)
	}
}

func TestLaunchdIsAskedAgainWhileItUnloads(t *testing.T) {
	calls := fakeSystemctl(t, `[ "$1" != bootstrap ] || [ -f "$0.once" ] || { : >"$0.once"; echo Bootstrap failed: 5 >&2; exit 5; }`)
	if err := os.Rename(filepath.Join(filepath.Dir(calls), "systemctl"), filepath.Join(filepath.Dir(calls), "launchctl")); err != nil {
		t.Fatal(err)
	}
	err := launchAgent("/Users/me", 501, "/bin/assent", "/state").Start(t.Context(), func() bool { return true })
	if got, _ := os.ReadFile(calls); err != nil || strings.Count(string(got), "bootstrap") != 2 {
		t.Errorf("got %v after\n%s", err, got)
	}
}

func TestLaunchAgentIsWellFormed(t *testing.T) {
	for _, name := range carriedNames {
		t.Setenv(name, "")
	}
	var plist struct {
		Arguments   []string `xml:"dict>array>string"`
		Environment []string `xml:"dict>dict>string"`
	}
	if err := xml.Unmarshal([]byte(launchAgent("/Users/me", 501, "/a&b/assent", awkwardHome).Text), &plist); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(plist.Arguments, []string{"/a&b/assent", "serve"}) || !slices.Equal(plist.Environment, []string{awkwardHome}) {
		t.Errorf("read back %+v", plist)
	}
}
