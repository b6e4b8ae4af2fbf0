package histories

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/server/internal/answer"
)

var (
	histories = flag.Int("histories", usualHistories, "how many histories to play")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history")
)

const (
	usualHistories  = 10
	movesPerHistory = 90
)

// A game is one history in the making.
type game struct {
	*verifier
	random  *rand.Rand
	history []*event
	waiting []*request
	phones  []*phone // all there ever were
	papers  map[string]paper
	backups []backup
	// granted and receipts outlast a restore, as they do in people's hands.
	granted  []*request
	receipts []receipt
	commands int
	// opening is the length of the history before the first random move. No theft reaches back into it.
	opening int
	// lead is how far the entries' times were ahead when an owner last signed for its clock.
	lead   time.Duration
	leadAt time.Time
	played []string
	seen   map[string]int
}

type backup struct {
	file    string
	history []*event
}

// A request waits for signatures.
type request struct {
	api.Request
	page   answer.View
	event  *event
	option int
	// over says why it must never be recorded any more.
	over string
}

func TestRandomHistoriesAgreeWithTheReference(t *testing.T) {
	seen, played := map[string]int{}, 0
	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint("seed ", *firstSeed+seed), func(t *testing.T) {
			played++
			synctest.Test(t, func(t *testing.T) { play(t, *firstSeed+seed, seen) })
		})
	}
	t.Log(seen)
	// A history in which nothing is ever granted would pass every check.
	for _, kind := range strings.Fields("grant spend revoke stop resume pair invite retire stolen rule unrule recover cancel finish restore accept together void clock") {
		if seen[kind] == 0 && played >= usualHistories {
			t.Errorf("no history had a %q", kind)
		}
	}
}

func play(t *testing.T, seed uint64, seen map[string]int) {
	g := newGame(t, seed, seen)
	defer func() {
		if t.Failed() {
			t.Logf("the history:\n%s", strings.Join(g.played, "\n"))
		}
	}()
	moves := []func(){
		g.askFile, g.askTeam, g.askTeam, g.askCommand, g.askCommit, g.act, g.act, g.act, g.runCommand, g.release,
		g.revoke, g.takeBackOnPhone, g.stopTeams, g.resume, g.resume, g.decline, g.signWaiting, g.signWaiting, g.signWaiting,
		g.pair, g.changeRule, g.removePhone, g.recoverOrCancel, g.restart, g.backUpOrRestore, g.misleadClock,
	}
	for range movesPerHistory {
		pick(g, moves)()
		g.pass(time.Second)
		if g.compare(); g.state().unaccepted {
			return // those who must accept the restore cannot sign
		}
	}
}

func newGame(t *testing.T, seed uint64, seen map[string]int) *game {
	v, ada := paired(t)
	g := &game{verifier: v, random: rand.New(rand.NewPCG(seed, 0)), phones: []*phone{ada}, seen: seen}
	g.record(&event{kind: "first", phone: ada})
	for _, name := range []string{"Bo", approver} {
		g.signWith(g.askToAdmit(name), ada)
	}
	g.papers = map[string]paper{"Ada": v.makePaper(ada), "Bo": v.makePaper(g.phones[1])}
	g.signWith(g.askToAdmit("Bo"), g.phones[1])
	g.signWith(g.askToAdmit("Ada"), ada)
	g.opening = len(g.history)
	g.pass(time.Second)
	return g
}

func pick[T any](g *game, among []T) T { return among[g.random.IntN(len(among))] }

func (g *game) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func (g *game) state() *state { return stateAfter(g.history) }

func (g *game) note(format string, args ...any) {
	g.played = append(g.played, g.now().Format("Jan 2 15:04:05 ")+fmt.Sprintf(format, args...))
}

func (g *game) name(p *phone) string {
	if p == nil {
		return ""
	}
	return fmt.Sprint(p.person, slices.Index(g.phones, p))
}

func (g *game) describe(e *event) string {
	words := []string{e.kind, e.subject, g.name(e.phone)}
	if e.lost != nil {
		words = append(words, "for", g.name(e.lost))
	}
	if !e.since.IsZero() {
		words = append(words, "since", e.since.Format("Jan 2 15:04:05.0"))
	}
	if e.kind == "rule" {
		words = append(words, fmt.Sprintf("%+v", e.rule))
	}
	for _, p := range e.signers {
		words = append(words, "signed by", g.name(p))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (g *game) record(e *event) {
	before := len(g.state().grants)
	e.at, e.stamp, g.history = g.now(), g.stamp(), append(g.history, e)
	g.note("recorded: %s", g.describe(e))
	g.seen[e.kind]++
	if e.kind == "stolen" && len(g.state().grants) < before {
		g.seen["void"]++
	}
}

// pass lets time go by, in which the verifier may finish recoveries.
func (g *game) pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
	for _, id := range g.finished {
		s := g.state()
		i := slices.IndexFunc(g.history, func(e *event) bool { return e.id == id })
		if start := g.history[i]; !s.recoveries[start] || min(g.stamp().Sub(start.stamp), g.now().Sub(s.restored)) < 24*time.Hour {
			g.t.Fatalf("finished early, or after it was cancelled: %s", g.describe(start))
		}
		g.record(&event{kind: "finish", via: g.history[i]})
	}
	g.finished = nil
}

// opened notes a request, unless the verifier refused it or had it already.
func (g *game) opened(r api.Request, err error, e *event) *request {
	if err != nil || r.State != api.Pending || r.Joined {
		return nil
	}
	e.asker = "Ada"
	g.note("asked: %s", g.describe(e))
	g.waiting = append(g.waiting, &request{Request: r, page: g.read(r), event: e})
	return g.waiting[len(g.waiting)-1]
}

// gather mostly has everyone sign at once. Other requests wait, while the history goes on.
func (g *game) gather(r *request) {
	if r == nil || g.oneIn(4) {
		return
	}
	if g.oneIn(5) {
		pick(g, []func(){g.revoke, g.revoke, g.takeBackOnPhone, g.stopTeams})() // while the page is open
	}
	live := g.state().phones
	for _, i := range g.random.Perm(len(g.phones)) {
		if live[g.phones[i]] && !g.oneIn(10) || g.oneIn(5) {
			g.signWith(r, g.phones[i])
		}
	}
}

func (g *game) signWaiting() {
	if len(g.waiting) > 0 {
		g.gather(pick(g, g.waiting[max(0, len(g.waiting)-4):]))
	}
}

var closed = regexp.MustCompile(`"reason":"(stale|expired|declined)"`)

// signWith holds what the verifier records against the signatures that it was given.
func (g *game) signWith(r *request, p *phone) {
	if !slices.Contains(g.waiting, r) {
		return
	}
	view, err := g.signRead(r.Request, r.page, r.option, p)
	e, s := r.event, g.state()
	if err == nil {
		e.signers = append(e.signers, p)
	}
	if view.State == api.Signed || err != nil && closed.MatchString(err.Error()) {
		g.waiting = slices.DeleteFunc(g.waiting, func(other *request) bool { return other == r })
	}
	if err != nil || view.State != api.Signed {
		return
	}
	e.at, e.stamp, e.signers = g.now(), g.stamp(), slices.DeleteFunc(e.signers, func(p *phone) bool { return g.mustNotCount(s, e, p) })
	if e.kind == "stolen" {
		s = stateAfter(append(slices.Clone(g.history), e)) // a rule that the thief set cannot block the report
	}
	switch {
	case r.over != "":
		g.t.Fatalf("recorded although %s: %s", r.over, g.describe(e))
	case g.now().After(r.Deadline):
		g.t.Fatalf("recorded after its deadline: %s", g.describe(e))
	case !s.signed(e):
		g.t.Fatalf("recorded with too few people: %s", g.describe(e))
	case len(view.SignedBy) > 1:
		g.seen["together"]++
	}
	if g.record(e); e.kind == "grant" {
		r.Statement = approve.StatementID(r.page.Options[r.option].Statement)
		g.granted = append(g.granted, r)
	}
	if e.subject == commit {
		g.receipts = append(g.receipts, receipt{must[approve.Receipt](g.verifier, g.machine, "/v1/receipt?id="+r.ID, nil), e})
	}
}

// mustNotCount reports whether a phone is named as lost, or is ended by the theft that is being told of.
func (g *game) mustNotCount(s *state, e *event, p *phone) bool {
	endedBy := func(theft *event) bool { return !stateAfter(append(slices.Clone(g.history), theft)).phones[p] }
	for start := range s.recoveries {
		if endedBy(&event{kind: "stolen", phone: start.lost, since: start.since}) {
			return true
		}
	}
	return e.kind == "stolen" && endedBy(e)
}

// end says that some of the waiting requests must never be recorded.
func (g *game) end(why string, which func(*event) bool) {
	for _, r := range g.waiting {
		if which(r.event) {
			r.over = why
		}
	}
}

func (g *game) decline() {
	if len(g.waiting) == 0 {
		return
	}
	r := pick(g, g.waiting)
	if _, err := g.onPage(r.Request, "/decline", struct{}{}); err == nil {
		r.over = "it was declined"
	}
}

// restart may leave the verifier off for long enough that grants run out, or recoveries fall due.
func (g *game) restart() {
	g.stop()
	down := pick(g, []time.Duration{0, 0, 40 * time.Minute, 23 * time.Hour, 25 * time.Hour})
	time.Sleep(down)
	g.note("restarted after %s", down)
	g.start()
}

func (g *game) backUpOrRestore() {
	if len(g.backups) == 0 || g.oneIn(2) {
		g.note("backup %d", len(g.backups))
		g.backups = append(g.backups, backup{g.backUp(), slices.Clone(g.history)})
		return
	}
	i := g.random.IntN(len(g.backups))
	restored := g.restore(g.backups[i].file)
	if restored.Unread != nil {
		g.t.Fatal(restored.Unread)
	}
	g.note("restored backup %d", i)
	g.seen["restore"]++
	g.history = afterRestore(g.backups[i].history, g.history, g.now())
	g.end("a restore came between", func(*event) bool { return true })
	g.pass(time.Second)
	g.compare()
	if accept := g.opened(restored.Request, nil, &event{kind: "accept", scope: "keys"}); accept != nil {
		accept.event.asker = ""
		for _, p := range g.phones {
			g.signWith(accept, p)
		}
	}
}

// compare asks for all that can be asked for without changing anything.
func (g *game) compare() {
	s := g.state()
	for subject, yes := range map[string]bool{file: g.fileHolds(), team: g.check("uname").Status == api.Allowed} {
		g.expect(yes, s.holds(subject, g.now()), subject)
	}
	devices, err := call[api.Devices](g.verifier, g.machine, "/v1/devices", nil)
	if g.expect(err == nil, !s.unaccepted, "the machine's token"); err != nil {
		return
	}
	live := map[*phone]bool{}
	for _, person := range devices.People {
		for _, key := range person.Keys {
			live[g.phones[slices.IndexFunc(g.phones, func(p *phone) bool { return p.id() == key.ID })]] = true
		}
	}
	if !maps.Equal(live, s.phones) {
		for _, p := range g.phones {
			g.expect(live[p], s.phones[p], "the phone "+g.name(p))
		}
	}
}

func (g *game) expect(got, want bool, what string) {
	g.t.Helper()
	if got != want {
		g.t.Fatalf("does %s hold? The verifier says %t, and the reference %t", what, got, want)
	}
}
