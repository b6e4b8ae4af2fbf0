package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seattest"
)

// ranAsUser starts a parallel test that must not run as root. If it returns true, the test is done.
func ranAsUser(t *testing.T) bool {
	t.Parallel()
	return seattest.RanAsUser(t, "ASSENT_TEST_BINARY="+harness.Binary())
}

// A workshop is a git project whose seats run the script in their variable SCRIPT.
type workshop struct {
	*harness.World
	t *testing.T
}

const workshopTeam = `version: 1
team: shop
hidden: {anthropic: [private]}
seats:
  builder: &seat
    lab: anthropic
    launch: [sh, -c, 'eval "$SCRIPT"']
    from: [docs/AGENTS.md]
    env: [SCRIPT]
    outside: ["git push *", "cat *"]
    deny: {shell: ["git push --force *"]}
  tester: *seat
  reader: {<<: *seat, mode: read-only}
  open: {lab: anthropic, launch: [sh, -c, 'eval "$SCRIPT"'], contain: false}
`

func newWorkshop(t *testing.T) workshop {
	w := workshop{harness.Paired(t), t}
	w.Write("assent.yaml", workshopTeam)
	w.Write("docs/AGENTS.md", "Be careful.\n")
	w.Write("../home/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n")
	w.shell("git init -q; git add -A; git commit -qm first")
	w.Signed("agree")
	return w
}

// shell runs a script as the owner.
func (w workshop) shell(script string) string {
	w.t.Helper()
	return seattest.Run(w.t, w.Dir, append(append([]string{"env", "-i"}, w.Env...), "sh", "-ec", script)...)
}

func (w workshop) start(seat, script string, flags ...string) *harness.Process {
	return w.With("SCRIPT=" + script).Start(append([]string{"run", seat}, flags...)...)
}

func (w workshop) in(dir string) workshop { return workshop{w.In(filepath.Join(w.Root, dir)), w.t} }

// idle starts a seat that does nothing, and returns it with its token.
func (w workshop) idle(seat string, flags ...string) (*harness.Process, string) {
	p := w.start(seat, `echo "token=$ASSENT_SEAT_TOKEN"; exec sleep 1000`, flags...)
	return p, strings.TrimSpace(strings.TrimPrefix(p.Await(`token=\S+\n`), "token="))
}

func (w workshop) seatsInStatus() string {
	seats, err := json.Marshal(w.Run("status", "--json").Yes().JSON()["seats"])
	seattest.Must(w.t, err)
	return string(seats)
}

func TestRunStartsOnlyWhatIsAgreed(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.start("OPEN", "echo in $PWD; exit 7").Wait().Exits(7).Says("not contained", "in "+w.Dir)
	w.Run("run", "open", "--", "sh").Exits(2)
	w.Run("run", "open", "--patience", "1h").Exits(2)
	w.Run("run", "nobody").Refused("unknown_seat").Says("builder")
	for _, name := range []string{"assent.yaml", "docs/AGENTS.md"} {
		w.shell("echo '# more' >>" + name)
		w.start("open", "touch ran").Wait().Refused("changed")
		w.shell("git checkout -q " + name)
	}
	w.With("PATH="+filepath.Dir(harness.Binary())).Run("run", "builder").Refused("denied").Says("contain: false")
	w.Run("revoke", "assent.yaml").Yes()
	w.start("open", "touch ran").Wait().Refused("revoked")
	w.Stop()
	w.start("open", "touch ran").Wait().Refused("unreachable")
	if seattest.Exists(w.Dir, "ran") {
		t.Error("a seat ran")
	}
}

func TestSeatTokenLastsAsLongAsItsRun(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	seat, token := w.idle("open")
	asSeat := w.With("ASSENT_SEAT_TOKEN=" + token)
	asSeat.Run("verify").Yes()
	asSeat.With("SCRIPT=true").Run("run", "open").Refused("not_listed")
	if err := w.Owner.Send("/v1/runs", "Bearer "+token, struct{}{}, nil); !strings.Contains(fmt.Sprint(err), "cannot be used for that") {
		t.Errorf("a seat asked for a token: %v", err)
	}
	w.Run("status").Says("open in shop: running, not contained")

	w.Kill()
	w.Serve()
	asSeat.Run("verify").Yes()
	if seats := w.seatsInStatus(); seat.Ended() || !strings.Contains(seats, `"state":"running"`) {
		t.Fatalf("the run did not outlast a restart: %s", seats)
	}
	seat.Signal(syscall.SIGTERM)
	seat.Wait().Exits(128 + int(syscall.SIGTERM))
	asSeat.Run("verify").Refused("expired")
	asSeat.Run("status").Refused("expired")
	if seats := w.seatsInStatus(); seats != "[]" {
		t.Errorf("still listed: %s", seats)
	}
}

func TestWhatEndsARun(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	seat, token := w.idle("open")
	w.Write("assent.yaml", workshopTeam+"envelope: {seats: 4}\n")
	w.Signed("agree")
	w.With("ASSENT_SEAT_TOKEN=" + token).Run("verify").Yes()
	for range 3 {
		w.Seat("open")
	}
	w.start("open", "true").Wait().Refused("envelope")

	seattest.Must(t, w.Owner.StopEverything())
	w.Signed("agree")
	seat.Wait().Refused("stopped").Says("open was ended")
	w.With("ASSENT_SEAT_TOKEN=" + token).Run("verify").Refused("stopped")

	seat, _ = w.idle("open")
	seattest.Must(t, w.Owner.Revoke("shop"))
	seat.Wait().Refused("revoked")
	w.Signed("agree")

	seat, _ = w.idle("open")
	w.Write("assent.yaml", strings.Replace(workshopTeam, ", contain: false", "", 1))
	w.Signed("agree")
	seat.Wait().Refused("changed")
}

func TestLosingTheVerifierEndsARun(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			seat, _ := w.idle("open", "--patience", "6s")
			w.Verifier.Signal(signal)
			seat.Wait().Refused("unreachable").Says("has not answered for 6 seconds")
		})
	}
}

func TestUndo(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.Run("undo").Exits(2).Says("no snapshot")
	w.Write("notes.txt", "not committed")
	seat := w.start("open", "rm notes.txt assent.yaml; echo new >new.txt; git add -A; git commit -qm second; assent undo --yes; echo undo=$?; exec sleep 1000")
	seat.Await("undo=3")
	w.Run("undo", "--yes").Refused("denied").Says("still working")
	seat.Signal(syscall.SIGTERM)
	seat.Wait()
	w.Stop()

	w.Run("undo", "--dry-run").Yes().Says("restore notes.txt", "remove  new.txt", "git reset ")
	w.Run("undo").Exits(2).Says("restore assent.yaml", "--yes")
	window := seattest.OpenTerminal(t, w.Command("undo"))
	window.Expect("[y/N]")
	late, err := launch.NewFolder(w.Home, "late", w.Dir)
	seattest.Must(t, err)
	window.Type("y\n")
	window.Expect("the run late is still working")
	late.Close()
	window = seattest.OpenTerminal(t, w.Command("undo"))
	window.Expect("[y/N]")
	window.Type("y\n")
	window.Expect("assent undo ")
	redo := strings.TrimSpace(window.Expect("\n"))
	if got := w.shell("cat notes.txt; echo; ls"); got != "not committed\nassent.yaml\ndocs\nnotes.txt" {
		t.Errorf("after undo: %q", got)
	}
	w.Run("undo", "--list").Yes().Says(redo, "before the run of open")
	w.Run("undo", redo[:6], "--yes", "--json").Yes()
	if got := w.shell("ls"); got != "docs\nnew.txt" {
		t.Errorf("after undoing the undo: %q", got)
	}
}

func TestUndoSparesAnUnreadableFolderAndAnotherBranch(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newWorkshop(t)
	w.shell("mkdir locked; touch locked/old; chmod 0 locked")
	w.start("open", "chmod 700 locked; git switch -qc other; git commit -q --allow-empty -m more").Wait().Yes().Says("locked/ is not in the snapshot")
	if preview := w.Run("undo", "--dry-run").Yes().Says("no file differs", "taken on main", "now on other"); strings.Contains(preview.String(), "git reset") {
		t.Error(preview)
	}
}
