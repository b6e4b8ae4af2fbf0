package histories

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

func (g *game) now() time.Time { return g.systemTime() }

// stamp is the time that an entry gets, which moves at a tenth of the pace while it is ahead.
func (g *game) stamp() time.Time {
	return g.now().Add(max(0, g.lead-g.now().Sub(g.leadAt)*9/10))
}

// misleadClock puts the system clock ahead for a few moves, sets it right, and has one owner sign for that.
func (g *game) misleadClock() {
	g.setClock(pick(g, []time.Duration{30 * time.Minute, 25 * time.Hour}))
	g.note("the clock is ahead")
	g.pass(2 * time.Second)
	for range g.random.IntN(3) {
		pick(g, []func(){g.askFile, g.askTeam, g.askCommand, g.act, g.revoke, g.pair, g.changeRule, g.restart})()
		g.pass(time.Second)
	}
	seen, s := g.stamp(), g.state()
	g.setClock(0)
	g.expect(g.fileHolds(), false, "a file, with the clock set back,")
	r := must[api.Request](g.verifier, g.machine, "/v1/clock", api.Asking{})
	g.lead, g.leadAt = time.Until(seen), time.Now()
	g.approve(r, g.phones[slices.IndexFunc(g.phones, func(p *phone) bool { return s.phones[p] && s.people[p.person] })])
	g.record(&event{kind: "clock"})
	g.end("the clock went back meanwhile", func(*event) bool { return true })
}

func (v *verifier) systemTime() time.Time { return time.Now().Add(time.Duration(v.wrongBy.Load())) }

func (v *verifier) setClock(wrongBy time.Duration) { v.wrongBy.Store(int64(wrongBy)) }

func (v *verifier) allowForAnHour(line string, by *phone) {
	v.t.Helper()
	_, err := v.sign(*v.check(line).Request, 1, by)
	v.ok(err)
	v.wantVerdict(line, api.Allowed)
}

func (v *verifier) wantVerdict(line, want string) {
	v.t.Helper()
	if got := v.check(line); got.Status != want {
		v.t.Fatalf("%s is %s, want %s: %s", line, got.Status, want, got.Message)
	}
}

func TestASignatureEndsTheWaitForAClockThatWasAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		v.approve(must[api.TeamAsked](v, v.machine, "/v1/team", api.AgreeTeam{Project: "/shop", File: []byte(teamFile)}).Request, ada)
		v.allowForAnHour("reboot before", ada)
		backup := v.backUp()
		if _, err := call[api.Request](v, v.machine, "/v1/clock", api.Asking{}); err == nil {
			t.Error("a clock that is right was asked about")
		}

		v.setClock(24 * time.Hour)
		spare := v.addPhone(ada)
		v.allowForAnHour("reboot meanwhile", ada)
		v.setClock(0)
		if got := v.check("uname"); got.Status != api.Refused || !strings.Contains(got.Next, "assent clock") {
			t.Fatalf("with the clock set right, a check gives %+v", got)
		}
		asked := must[api.Request](v, v.machine, "/v1/clock", api.Asking{})
		v.wantVerdict("uname", api.Refused)
		time.Sleep(time.Minute)
		v.approve(asked, spare)

		v.stop()
		v.start()
		v.wantVerdict("uname", api.Allowed)
		v.wantVerdict("reboot before", api.Ask)
		v.wantVerdict("reboot meanwhile", api.Ask)
		v.allowForAnHour("reboot after", ada)
		if got := must[api.Status](v, v.machine, "/v1/status", nil); !got.Now.Equal(time.Now()) || !got.InForce[0].Time.Equal(time.Now()) || !got.InForce[0].Expires.Equal(time.Now().Add(time.Hour)) {
			t.Errorf("at %s, the status is of %s, with %+v", time.Now(), got.Now, got.InForce[0])
		}
		v.stop()
		time.Sleep(time.Hour - time.Second)
		v.start()
		v.wantVerdict("reboot after", api.Allowed)
		time.Sleep(2 * time.Second)
		v.wantVerdict("reboot after", api.Ask)
		lines := must[api.LogPage](v, v.machine, "/v1/log?result=asked&limit=1", nil).Lines
		if off := time.Since(lines[0].Time).Abs(); off > time.Second {
			t.Errorf("the log's time is off by %s", off)
		}

		v.alterNow(api.Alter{Kind: approve.KindKeyRetire, Target: spare.id()}, ada)
		v.approve(v.restore(backup).Request, ada)
		v.wantVerdict("uname", api.Allowed)
		v.wantVerdict("reboot before", api.Ask)
	})
}

func TestAQuestionAboutTheClockLapsesWhenThatIsSetAgain(t *testing.T) {
	for _, wrongBy := range []time.Duration{0, -2 * time.Hour, -48 * time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			v, ada := paired(t)
			v.setClock(-24 * time.Hour)
			asked := must[api.Request](v, v.machine, "/v1/clock", api.Asking{})
			page := v.read(asked)
			v.setClock(wrongBy)
			if _, err := v.signRead(asked, page, 0, ada); err == nil || !strings.Contains(err.Error(), "has moved on") {
				t.Errorf("with the clock wrong by %s, signing gave %v", wrongBy, err)
			}
		})
	}
}

// signForClock has the clock be ahead for a moment, and returns what the owner read before going on.
func (v *verifier) signForClock(ahead time.Duration, by *phone) string {
	v.t.Helper()
	v.setClock(ahead)
	must[api.Status](v, v.machine, "/v1/status", nil)
	v.setClock(0)
	asked := must[api.Request](v, v.machine, "/v1/clock", api.Asking{})
	read := v.texts(asked)
	v.approve(asked, by)
	return read
}

func (v *verifier) texts(r api.Request) (all string) {
	for _, a := range v.read(r).Attachments {
		all += string(a.Data)
	}
	return all
}

func TestAClockThatWasAheadLeavesARecoveryItsWholeDay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, 1, map[string]int{})
		ada, due := g.addPhone(g.phones[0]), time.Now().Add(24*time.Hour)
		g.recover(g.phones[0], time.Time{})
		recovered := g.phones[len(g.phones)-1]
		time.Sleep(time.Hour)
		g.signForClock(22*time.Hour, ada)
		g.signForClock(time.Hour, ada)
		if got := must[api.Devices](g.verifier, g.machine, "/v1/devices", nil).Recoveries[0].Due; got.Sub(due).Abs() > time.Second {
			t.Errorf("it is due at %s, want %s", got, due)
		}
		if _, err := call[struct{}](g.verifier, "", "/v1/sessions", g.answerChallenge(recovered)); err == nil || !strings.Contains(err.Error(), due.UTC().Format(minute)) {
			t.Errorf("its passkey is told %v, want %s", err, due)
		}
		for finished, down := range []time.Duration{23*time.Hour - time.Minute, 2 * time.Minute} {
			g.stop()
			time.Sleep(down)
			g.start()
			time.Sleep(time.Second)
			if synctest.Wait(); len(g.finished) != finished {
				t.Errorf("%s before it is due, %d recoveries have finished", time.Until(due), len(g.finished))
			}
		}
	})
}

const minute = "2006-01-02 15:04"

func TestWhatIsShownAfterAClockThatWasAheadIsTrue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		time.Sleep(time.Minute)
		v.signForClock(9*time.Hour, ada)
		// The stamps are still nine hours ahead, so they take ten to be caught up with.
		if read, want := v.signForClock(time.Hour, ada), time.Now().Add(10*time.Hour+6*time.Minute).UTC().Format(minute); !strings.Contains(read, want) {
			t.Errorf("the second question does not name %s: %s", want, read)
		}

		time.Sleep(time.Hour)
		spare, added := v.addPhone(ada), time.Now().UTC().Format(minute)
		time.Sleep(time.Hour)
		theft := api.Alter{Kind: approve.KindKeyStolen, Target: spare.id()}
		if read := v.texts(must[api.Request](v, v.machine, "/v1/authority", theft)); !strings.Contains(read, "since "+added) {
			t.Errorf("a passkey that was added at %s is reported so: %s", added, read)
		}
		theft.Since = time.Now()
		if read := v.texts(must[api.Request](v, v.machine, "/v1/authority", theft)); !strings.Contains(read, "what it signed earlier") {
			t.Errorf("a theft that reaches further back is reported so: %s", read)
		}
	})
}

func TestATokenThatOnlyAWrongClockEndedIsNotSaidToHaveRunOutInTheFuture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		asked := must[api.Admission](v, v.machine, "/v1/pipelines", api.NewPipeline{Name: "deploy", Audiences: []string{"production"}, Days: 1})
		v.approve(asked.Request, ada)
		v.signForClock(48*time.Hour, ada)
		if _, err := call[struct{}](v, "Bearer "+asked.Token, "/v1/commits?audience=production", nil); err == nil || !strings.Contains(err.Error(), "clock") {
			t.Errorf("the token gives %v", err)
		}
	})
}
