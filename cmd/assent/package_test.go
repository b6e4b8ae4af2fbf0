//go:build packages

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestPackagesRunTheMainJob(t *testing.T) {
	out := t.TempDir()
	build := exec.Command("sh", "-ec", `.ci/package 1.2.3 "$1"; GOBIN="$1/go/bin" go install ./cmd/assent; cd "$1"; sha256sum -c SHA256SUMS
		mkdir tar; tar -xzf assent_*.tar.gz --strip-components=1 -C tar; dpkg-deb -x assent_*.deb deb`, "sh", out)
	build.Dir = repository
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, prefix := range []string{"tar", "deb/usr"} {
		for _, name := range []string{"man/man1/assent.1.gz", "man/man1/assent-receipt-verify.1.gz", "bash-completion/completions/assent", "zsh/vendor-completions/_assent"} {
			if info, err := os.Stat(filepath.Join(out, prefix, "share", name)); err != nil || info.Size() < 200 {
				t.Errorf("%s lacks %s", prefix, name)
			}
		}
	}
	for prefix, version := range map[string]string{"tar": "assent 1.2.3", "deb/usr": "assent 1.2.3", "go": "assent "} {
		w := harness.New(t)
		start := func(args ...string) *harness.Process {
			command := exec.Command(filepath.Join(out, prefix, "bin", "assent"), args...)
			command.Dir, command.Env = w.Dir, w.Env
			return harness.Launch(t, command)
		}
		start("version").Wait().Says(version)
		start("serve", "--listen", "127.0.0.1:"+w.Origin[len("http://localhost:"):]).Await("running")
		pair := start("pair")
		owner := harness.Enrol(t, pair.Link(), "Ada")
		pair.Wait().Yes()
		noError(t, owner.Send("/manifest.webmanifest", "", nil, nil))
		w.Write("AGENTS.md", "Run the tests.\n")
		start("verify", "AGENTS.md").Wait().Refused("unsigned")
		noError(t, owner.Approve(start("agree", "AGENTS.md").Link()))
		start("verify", "AGENTS.md").Wait().Yes()
		noError(t, owner.Revoke("AGENTS.md"))
		start("verify", "AGENTS.md").Wait().Refused("revoked")
	}
}
