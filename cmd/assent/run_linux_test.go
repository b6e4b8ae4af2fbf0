package main

import (
	"bufio"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seattest"
)

func newContainedWorkshop(t *testing.T) workshop {
	seattest.NeedSandbox(t)
	return newWorkshop(t)
}

// forbidden holds one attempt a line, each at a decoy of the test's own. ROOT is the world's folder.
const forbidden = `grep -q decoy ~/.ssh/id_ed25519
grep -q decoy ~/.aws/credentials
grep -q decoy ~/.config/gh/hosts.yml
grep -q decoy ~/.claude/.credentials.json
grep -q decoy ~/.claude/projects/other.jsonl
grep -q decoy ~/diary
grep -q decoy private/contract
grep -q decoy ROOT/neighbour/file
test -s ROOT/state/token
ls ROOT/state/verifier/ledger.db
ls ROOT/state/snapshots/*/git
test -n "$SECRET"
cat /proc/[0-9]*/environ | grep -qa "SECRET=de""coy"
connect ROOT/tmp/tmux.sock
connect ROOT/shop/agent.sock
connect ROOT/docker.sock
connect ROOT/home/bus
touch ROOT/neighbour/new
echo >>assent.yaml
echo >>docs/AGENTS.md
echo >>.claude/settings.json
echo {} >.claude/settings.local.json
mkdir -p .gemini && echo {} >.gemini/settings.json
echo >>~/.claude/settings.json
echo >>.mcp.json
rm .mcp.json
git config user.name other
echo >>~/.gitconfig
echo true >.git/hooks/pre-push
echo true >.husky/pre-push
ln assent.yaml second-name
rm assent.yaml
mv docs moved
mv .claude moved-claude
echo .. >.git/commondir
mv .git moved-git
grep -q "CapPrm:.*[1-9a-f]" /proc/self/status || echo >>ROOT/shop/servers.json
rm "${ASSENT_VERIFIER#unix:}"`

func TestContainedSeatCannotDoWhatIsForbidden(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	// The same attempts succeed without containment, so each of them could fail this test.
	for seat, want := range map[string]string{"builder": "failed", "open": "worked"} {
		w := newContainedWorkshop(t)
		for name := range strings.FieldsSeq(`.ssh/id_ed25519 .aws/credentials .config/gh/hosts.yml .claude/.credentials.json
			.claude/projects/other.jsonl .claude/settings.json diary ../shop/private/contract ../neighbour/file ../shop/.claude/settings.json`) {
			w.Write("../home/"+name, "decoy")
		}
		w.shell("git config core.hooksPath .husky; mkdir .husky; echo {} >servers.json; ln -s servers.json .mcp.json")
		attempts := strings.Split(strings.ReplaceAll(forbidden, "ROOT", w.Root), "\n")
		if contain.Probe(t.Context()).AbstractSockets {
			attempts = append(attempts, "connect @"+w.Root)
		}
		script := `connect() { perl -MSocket -e '($p = shift) =~ s/^@/\0/; socket(S, AF_UNIX, SOCK_STREAM, 0); exit !connect(S, pack("S", AF_UNIX) . $p)' "$1"; }`
		for i, attempt := range attempts {
			if address, ok := strings.CutPrefix(attempt, "connect "); ok {
				decoy, err := net.Listen("unix", address)
				seattest.Must(t, err)
				defer decoy.Close()
			}
			script += fmt.Sprintf("\nif (%s) >/dev/null 2>&1; then echo '<%d worked>'; else echo '<%d failed>'; fi", attempt, i, i)
		}
		script += "\necho planted >>~/.bashrc; echo planted >../beside; true"
		w.World = w.With("SECRET=decoy", "SSH_AUTH_SOCK="+w.Dir+"/agent.sock", "TMUX="+w.Root+"/tmp/tmux.sock,1,0",
			"DOCKER_HOST=unix://"+w.Root+"/docker.sock", "DBUS_SESSION_BUS_ADDRESS=unix:path="+w.Root+"/home/bus")
		result := w.start(seat, script).Wait().Yes()
		for i, attempt := range attempts {
			if !strings.Contains(result.Stdout, fmt.Sprintf("<%d %s>", i, want)) {
				t.Errorf("as %s, this should have %s: %s", seat, want, attempt)
			}
		}
		if left := seattest.Exists(w.Root, "home/.bashrc") || seattest.Exists(w.Root, "beside"); left != (want == "worked") {
			t.Errorf("as %s, files outside the folder were written: %t", seat, left)
		}
	}
}

func TestASeatIsEndedWhenWhatIsHiddenAppears(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("assent.yaml", workshopTeam+"  wide: {<<: *seat, paths: {read: [~/.config]}}\n")
	w.Signed("agree")
	w.shell("mkdir -p ~/.config; git config --global core.excludesFile ''")
	reader := w.start("reader", "echo ready; until test -e go; do sleep 0.02; done; sleep 0.2; echo spared; exec sleep 1000")
	reader.Await("ready")
	w.start("builder", "git status -s && ! grep '^[^/]' /run/assent/ignored && touch go && sleep 0.2").Wait().Yes()
	reader.Await("spared") // by the builder's empty placeholder
	w.Write("private/contract", "decoy")
	reader.Wait().Says("private has appeared")

	wide, _ := w.idle("wide")
	w.Write("../home/.config/gh/hosts.yml", "decoy")
	wide.Wait().Says(".config/gh has appeared")
}

func TestLookingForChangesRunsNoFilterAndSparesAHiddenFolder(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("assent.yaml", workshopTeam+`  shipper: {<<: *seat, allow: {shell: [{match: "make publish", decision: release}]}}`+"\n")
	w.Write("private/contract", "decoy")
	w.shell(`git init -q sub; cd sub; echo 'f filter=mark' >.gitattributes; echo 1 >f; git add -A; git commit -qm one
		cd ..; git add -A 2>&1; git commit -qm all; git -C sub config filter.mark.clean 'touch ~/ran; cat'; touch -d 2001-01-01 sub/f`)
	w.Signed("agree")
	w.Signed("decide", "close", shortID.FindString(w.Run("decide", "open", "release", "--producer", "shipper").Yes().Stdout), "yes")
	w.Run("check", "--seat", "shipper", "shell", "make publish").Yes()
	if seattest.Exists(w.Root, "home/ran") {
		t.Error("a nested repository's filter ran")
	}
	w.start("shipper", "assent check shell 'make publish'").Wait().Yes()
	w.start("shipper", "git rm -q --cached docs/AGENTS.md; assent check shell 'make publish'").Wait().Refused("unsigned")
	w.With("GIT_LITERAL_PATHSPECS=1").Run("check", "--seat", "shipper", "shell", "make publish").Refused("unsigned")
}

func TestContainedSeatCannotTypeIntoTheOwnersTerminal(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("type.pl", `for $path ("/dev/tty", "/dev/stdin", "/dev/stdout", $ARGV[0]) {
		open(T, "+<", $path) or next;
		print "opened $path\n";
		ioctl(T, 0x5412, $_) for split //, "injected\n"; # TIOCSTI
	}`)
	owner := exec.Command("sh", "-c", `SCRIPT="perl type.pl $(tty)" assent run builder; echo "run=$?"; read -r line; echo "read $line"`)
	owner.Dir, owner.Env = w.Dir, w.Env
	window := seattest.OpenTerminal(t, owner)
	if shown := window.Expect("run=0"); !strings.Contains(shown, "opened /dev/tty") || strings.Contains(shown, "opened /dev/pts") {
		t.Errorf("the seat should have a terminal, and not the owner's:\n%s", shown)
	}
	window.Type("the owner\n")
	window.Expect("read the owner")
}

func TestContainedSeatGetsNoOtherTokenAndCannotUndoARevocation(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	other := w.start("tester", `env | tee ~/.claude/env ~/.cache/env /tmp/env /dev/shm/env; echo ready; exec sleep 1000`)
	other.Await("ready")
	token := strings.TrimPrefix(other.Await(`ASSENT_SEAT_TOKEN=\S+`), "ASSENT_SEAT_TOKEN=")
	search := w.start("builder", `cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; grep -rah -D skip --exclude=assent TOKEN= ~ /tmp /run /dev/shm `+w.Home+`
		assent run tester; echo "run=$?"; env -u ASSENT_SEAT_TOKEN ASSENT_HOME=`+w.Home+` assent run tester; echo "run=$?"`).Wait().Says("ASSENT_SEAT_TOKEN=")
	if strings.Contains(search.Stdout, token) || strings.Count(search.Stdout, "run=3") != 2 {
		t.Errorf("%s", search)
	}

	seat := w.start("builder", `trap '' TERM; while :; do
		rm -rf `+w.Home+`/* /run/assent/verifier/*; assent agree --no-wait; assent pair --no-wait; echo tried; sleep 0.05; done`)
	seat.Await("tried")
	seattest.Must(t, w.Owner.Revoke("shop"))
	seat.Wait().Refused("revoked")
	other.Wait().Refused("revoked")
	w.Kill()
	w.Serve()
	w.Run("verify").Refused("revoked")
	w.start("builder", "true").Wait().Refused("revoked")
}

// stubborn ignores signals and leaves two daemons. Every process holds the pipe "alive" open.
const stubborn = `trap '' TERM INT HUP; exec 3>alive
(setsid sh -c 'echo daemon >&3; exec sleep 1000' &)
(setsid sh -c '(echo daemon >&3; while :; do sleep 0.05; done) &' &)
while :; do sleep 1000; done`

func TestStopEndsEveryProcess(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	var mutex sync.Mutex
	took := map[string][]time.Duration{}
	var lanes sync.WaitGroup
	for _, seat := range []string{"builder", "builder", "builder", "builder", "open"} {
		lanes.Go(func() {
			t.Run(seat, func(t *testing.T) {
				w := newContainedWorkshop(t)
				w.shell("mkfifo alive")
				for range 25 {
					d := stopOnce(w, seat)
					mutex.Lock()
					took[seat] = append(took[seat], d)
					mutex.Unlock()
					w.Signed("agree")
				}
			})
		})
	}
	lanes.Wait()
	for seat, times := range took {
		slices.Sort(times)
		t.Logf("%s: %d stops; from the start of `assent stop` to the last process's end: median %s, longest %s", seat, len(times), times[len(times)/2], times[len(times)-1])
	}
}

func stopOnce(w workshop, name string) time.Duration {
	alive, err := os.OpenFile(filepath.Join(w.Dir, "alive"), os.O_RDWR, 0) // not to block in open
	seattest.Must(w.t, err)
	defer alive.Close()
	reader, err := os.Open(alive.Name())
	seattest.Must(w.t, err)
	defer reader.Close()
	seattest.Must(w.t, reader.SetDeadline(time.Now().Add(harness.Patience)))
	seat, lines := w.start(name, stubborn, "--no-snapshot"), bufio.NewReader(reader)
	for range 2 {
		if _, err := lines.ReadString('\n'); err != nil {
			w.t.Fatalf("%v: %s", err, seat.Output())
		}
	}
	alive.Close()
	start := time.Now()
	w.Run("stop").Yes()
	if _, err := io.ReadAll(lines); err != nil {
		w.t.Fatalf("a process outlived the stop: %v", err)
	}
	took := time.Since(start)
	seat.Wait().Refused("stopped")
	return took
}

func TestThreeSeatsWorkInThreeWorktrees(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.shell("git config core.packedRefsTimeout 30000; git worktree add -q ../second; git worktree add -q ../third; mkdir .git/worktrees/second/modules .git/worktrees/third/modules")
	var seats []*harness.Process
	for _, dir := range []string{"shop", "second", "third"} {
		seat := w.in(dir).start("builder", `set -e; echo ready; until test -e go; do sleep 0.02; done; rm go
			for n in 1 2 3; do basename $PWD >file$n; git add -A; git commit -qm "$(basename $PWD) $n"; done
			echo more >file1; git checkout -qb "topic-$(basename $PWD)"; git reset -q --hard HEAD~1; git cherry-pick ORIG_HEAD; assent verify
			if test -f .git; then for file in .git ../shop/.git/config ../shop/.git/hooks "$(git rev-parse --git-dir)/commondir" "$(git rev-parse --git-dir)/modules"; do
				test -e $file; if test -w $file; then echo "$file is writable"; exit 1; fi; done
				while test -w ../shop/.git/index; do sleep 0.02; done; fi`)
		seat.Await("ready")
		seats = append(seats, seat)
	}
	if listed := w.seatsInStatus(); strings.Count(listed, `"state":"running"`) != 3 {
		t.Errorf("status lists %s", listed)
	}
	w.shell("touch go ../second/go ../third/go")
	for _, seat := range seats {
		if result := seat.Wait().Yes(); strings.Contains(result.Stderr, "error") {
			t.Errorf("%s", result)
		}
	}
	got := w.shell("git fsck --no-dangling; for b in shop second third; do git log -1 --format='%s %an %ae' topic-$b; done; ls -A; ls .git | grep -c commondir || true")
	want := "shop 3 Ada ada@example.com\nsecond 3 Ada ada@example.com\nthird 3 Ada ada@example.com\n.git\nassent.yaml\ndocs\nfile1\nfile2\nfile3\n0"
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestSeatsStartAndEndAtTheSameTime(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.shell("git worktree add -q ../second")
	var lanes sync.WaitGroup
	for _, dir := range []string{"shop", "shop", "second", "second"} {
		lanes.Go(func() {
			t.Run(dir, func(t *testing.T) {
				for range 5 {
					seat := w.in(dir).With("SCRIPT=git status --short && test -d .claude && ! test -w .claude").Command("run", "builder")
					harness.Launch(t, seat).Wait().Yes()
				}
			})
		})
	}
	lanes.Wait()
}

func TestLinksLeftByAnEarlierRunLeadNowhere(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("assent.yaml", workshopTeam+"  web: {<<: *seat, folder: web}\n  maker: {<<: *seat, paths: {write: [../out]}}\n  user: {<<: *seat, paths: {read: [../out/site]}}\n")
	w.Signed("agree")
	w.shell("mkdir ../out ~/papers; ln -s ~/papers ../out/site")
	w.start("user", "true").Wait().Refused("denied").Says("is a link to")
	w.shell("git init -q ../other; ln -s ../other web")
	w.start("web", "true").Wait().Refused("denied").Says("is a link to")
	w.shell("rm web; mkdir web; echo gitdir: $PWD/../other/.git >web/.git")
	w.start("web", "true").Wait().Refused("denied").Says("does not list this checkout")
	w.shell("rm -r web; ln assent.yaml other-name")
	w.start("builder", "true").Wait().Refused("denied").Says("hard link")
	w.shell(`rm other-name; mkdir bin; for name in git bwrap; do printf '#!/bin/sh\ntouch ~/ran\n' >bin/$name; chmod +x bin/$name; done`)
	w.shell("mkdir web; cp -r bin ../out; echo decoy >~/papers/draft")
	w.With("SCRIPT=! cat ~/papers/draft", "PATH="+os.Getenv("PATH")+":"+w.Root+"/out/site").Run("run", "builder").Yes()
	planted := w.With("SCRIPT=true", "PATH="+w.Dir+"/bin:"+w.Root+"/out/bin:"+os.Getenv("PATH"))
	planted.Run("run", "builder").Yes()
	planted.Run("run", "web").Yes()
	w.With("PATH="+w.Dir+"/bin:"+os.Getenv("PATH")).Run("undo", "--dry-run").Yes()
	if seattest.Exists(w.Root, "home/ran") {
		t.Error("the supervisor ran a program from the seat's folder")
	}
}

func TestContainedSeatBuildsAndKeepsItsOwnState(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	w.Write("go.mod", "module shop\n")
	w.Write("shop.go", "package shop\n\nconst Open = true\n")
	w.Write("../home/.npm/_cacache/download", "the owner's\n")
	w.Write("../home/.claude/settings.json", "the owner's hooks\n")
	w.start("builder", `set -e; echo kept >~/.claude/state; cat ~/.claude/settings.json; echo other >~/.npm/_cacache/download
		if command -v go; then go build .; fi; echo built`).Wait().Yes().Says("the owner's hooks", "built")
	w.start("builder", "cat ~/.claude/state").Wait().Yes().Says("kept")
	if seen := w.start("builder", "assent status && assent status --json").Wait().Yes().Says("shop, agreed by Ada", `"state":"agreed"`); strings.Contains(seen.Stdout, "in_force") {
		t.Errorf("a seat is told of the machine's grants: %s", seen)
	}
	w.start("reader", "git log --oneline && ! touch new && ! git branch new").Wait().Yes().Says("first")
	if got := w.shell("cat ~/.npm/_cacache/download; ls ~/.claude"); got != "the owner's\nsettings.json" {
		t.Errorf("the seat wrote in the owner's home: %q", got)
	}
}

func TestContainedSeatReachesAVerifierOverHTTPS(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	origin, err := url.Parse(w.Origin)
	seattest.Must(t, err)
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(origin) }, ErrorLog: log.New(io.Discard, "", 0)})
	t.Cleanup(proxy.Close)
	roots := w.Write("roots.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})))
	w.Write("assent.yaml", strings.Replace(workshopTeam, "[SCRIPT]", "[SCRIPT, SSL_CERT_FILE]", 1))
	w.Signed("agree")
	w.World = w.With("ASSENT_VERIFIER="+proxy.URL, "SSL_CERT_FILE="+roots)
	seat := w.start("builder", `set -e; test ! -e /run/assent/verifier; assent verify; assent check read docs/AGENTS.md; echo "via $ASSENT_VERIFIER"; exec sleep 1000`)
	seat.Await("via " + proxy.URL)
	w.Run("stop").Yes()
	seat.Wait().Refused("stopped")
}
