package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/harness"
)

// BenchmarkSeatStart times a seat that does nothing, with a closed network and a snapshot, in turn with the other
// sandboxes that are installed. Each of those has no network by default.
func BenchmarkSeatStart(b *testing.B) {
	w := harness.Paired(b)
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [\"true\"], network: []}\n")
	for i := range 400 {
		w.Write(fmt.Sprintf("package%d/file%d.go", i/20, i), fmt.Sprintln("package", i))
	}
	inWorld := func(program string, args ...string) *exec.Cmd {
		command := exec.Command(program, args...)
		command.Dir, command.Env = w.Dir, w.Env
		return command
	}
	benchCheck(b, inWorld("sh", "-ec", "git init -q; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm one").Run())
	w.Signed("agree")
	commands := map[string]func() *exec.Cmd{"assent": func() *exec.Cmd { return w.Command("run", "builder") }}
	b.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Join(os.Getenv("ASSENT_TEST_AGENTS"), "node_modules", ".bin"))
	for name, args := range map[string][]string{"srt": {"true"}, "fence": {"--", "true"}, "codex": {"sandbox", "true"}} {
		if program, err := exec.LookPath(name); err == nil {
			commands[name] = func() *exec.Cmd { return inWorld(program, args...) }
		} else {
			b.Logf("%s is not installed", name)
		}
	}
	time.Sleep(2 * time.Second) // a snapshot reads younger files every time
	times := map[string]samples{}
	for range 21 {
		for name, command := range commands {
			start := time.Now()
			if said, err := command().CombinedOutput(); err != nil {
				b.Fatalf("%s: %v: %s", name, err, said)
			}
			times[name] = append(times[name], time.Since(start))
		}
	}
	for name, taken := range times {
		if b.ReportMetric(taken.median(), name+"-ms"); name != "assent" {
			b.ReportMetric(taken.median()/times["assent"].median(), name+"/assent")
		}
	}
}
