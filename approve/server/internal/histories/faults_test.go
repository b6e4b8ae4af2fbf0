package histories

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// These are histories that a random one would not come upon.

func (v *verifier) alterNow(in api.Alter, by ...*phone) {
	v.t.Helper()
	v.approve(must[api.Request](v, v.machine, "/v1/authority", in), by...)
}

func (v *verifier) addPhone(by *phone) *phone {
	p, r := newPhone(by.person), must[api.Admission](v, v.machine, "/v1/pairings", api.Pair{}).Request
	v.ok(v.enrol(r, p))
	v.approve(r, by)
	return p
}

// reconnect gives the machine a new token.
func (v *verifier) reconnect(by *phone) {
	admission := must[api.Admission](v, "", "/v1/machines", api.Connect{Machine: v.machineID})
	v.approve(admission.Request, by)
	v.machine = "Bearer " + admission.Token
}

func TestATokenThatEndsWhileItsCallIsOnTheWayDoesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		ended, spend := v.machine, api.Spend{Nonce: nonce()}
		body, rest := io.Pipe()
		status := make(chan int)
		go func() { status <- v.serve(http.MethodPost, ended, "/v1/commands/spend", body).Code }()
		synctest.Wait()

		v.reconnect(ada)
		v.approve(must[api.Request](v, v.machine, "/v1/commands", api.Exec{Nonce: spend.Nonce, Command: theCommand}), ada)
		rest.CloseWithError(json.NewEncoder(rest).Encode(spend))
		if got := <-status; got != http.StatusUnauthorized {
			t.Errorf("the ended token was answered with %d", got)
		}
		must[api.Spent](v, v.machine, "/v1/commands/spend", spend)
	})
}

func TestARequestThatClosesJustAfterASignatureIsNotCalledDamaged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, _ := paired(t)
		for range 40 {
			p, r := newPhone("Ada"), must[api.Admission](v, v.machine, "/v1/pairings", api.Pair{}).Request
			v.ok(v.enrol(r, p))
			page := v.read(r)
			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() {
					if _, err := v.signRead(r, page, 0, p); err != nil && !strings.Contains(err.Error(), "declined") {
						t.Error(err)
					}
				})
			}
			_, err := call[api.Request](v, v.machine, "/v1/requests/"+r.ID+"/outcome?after=2", nil)
			v.ok(err)
			_, err = v.onPage(r, "/decline", struct{}{})
			calls.Wait()
			v.ok(err)
		}
	})
}

func TestAReportOfTheftNamesWhatWorksAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		spare, oldPaper, oldToken := v.addPhone(ada), v.makePaper(ada), v.machine
		time.Sleep(time.Minute)
		since := time.Now()
		v.makePaper(ada)
		v.reconnect(ada)
		time.Sleep(time.Minute)

		report := must[api.Request](v, v.machine, "/v1/authority", api.Alter{Kind: approve.KindKeyStolen, Target: ada.id(), Since: since})
		read, _ := json.Marshal(report.Shown)
		for _, want := range []string{"earlier paper key of Ada works again", "earlier token of the machine this computer works again"} {
			if !strings.Contains(string(read), want) {
				t.Errorf("%q is missing from %s", want, read)
			}
		}
		v.approve(report, spare)
		v.stop()
		time.Sleep(8 * 24 * time.Hour) // a replaced paper key lapses after seven
		v.start()
		must[api.Devices](v, oldToken, "/v1/devices", nil)
		must[struct{}](v, "", "/v1/recoveries", v.answerChallenge(oldPaper))
	})
}

func TestARestoreGivesADueRecoveryAnotherDay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, 1, map[string]int{})
		g.recover(g.phones[0], time.Time{})
		backup := g.backUp()
		g.stop()
		time.Sleep(25 * time.Hour)
		g.restore(backup)
		for _, wait := range []struct {
			down     time.Duration
			finished int
		}{{0, 0}, {23 * time.Hour, 0}, {time.Hour, 1}} {
			g.stop()
			time.Sleep(wait.down)
			g.start()
			time.Sleep(time.Second)
			if synctest.Wait(); len(g.finished) != wait.finished {
				t.Errorf("after %s more, %d recoveries have finished", wait.down, len(g.finished))
			}
		}
	})
}

func TestARestoreSaysWhatItCouldNotPutBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		spare := v.addPhone(ada)
		backup := v.backUp()
		// The key in the middle is in neither the backup nor the folder.
		for range 2 {
			time.Sleep(time.Second)
			v.alterNow(api.Alter{Kind: approve.KindVerifierReplace}, ada)
			v.reconnect(ada)
		}
		v.alterNow(api.Alter{Kind: approve.KindKeyRetire, Target: spare.id()}, ada)
		time.Sleep(time.Second)
		if missing := v.restore(backup).Unread; missing == nil || !strings.Contains(missing.Error(), "5 ") {
			t.Errorf("the restore says %v", missing)
		}

		other, _ := paired(t)
		if missing := other.restore(backup).Unread; missing != nil {
			t.Errorf("over another verifier's records, the restore says %v", missing)
		}
	})
}

func TestAOneTimeGrantDoesNotSurviveARestore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		spend := api.Spend{Nonce: nonce()}
		v.approve(must[api.Request](v, v.machine, "/v1/commands", api.Exec{Nonce: spend.Nonce, Command: theCommand}), ada)
		v.approve(must[api.Request](v, v.machine, "/v1/agreements", api.Agree{Files: []api.File{theFile}}), ada)
		backup := v.backUp()
		must[api.Spent](v, v.machine, "/v1/commands/spend", spend)
		time.Sleep(time.Second)
		v.approve(v.restore(backup).Request, ada)
		if !v.fileHolds() {
			t.Error("the lasting grant did not come back")
		}
		if _, err := call[api.Spent](v, v.machine, "/v1/commands/spend", spend); err == nil || !strings.Contains(err.Error(), "restored backup") {
			t.Errorf("using it a second time gave %v", err)
		}
	})
}

func TestAPermitDoesNotOutliveItsRevokedTeam(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		agree := func() {
			v.approve(must[api.TeamAsked](v, v.machine, "/v1/team", api.AgreeTeam{Project: "/shop", File: []byte(teamFile)}).Request, ada)
		}
		agree()
		const untilRevoked = 2
		_, err := v.sign(*v.check("reboot").Request, untilRevoked, ada)
		v.ok(err)
		if got := v.check("reboot").Status; got != api.Allowed {
			t.Fatalf("with the permit, the verdict is %s", got)
		}
		must[api.TakenBack](v, v.machine, "/v1/revoke", api.Target{Path: team})
		agree()
		if v.check("reboot").Request == nil {
			t.Error("the new team is not asked again")
		}
	})
}
