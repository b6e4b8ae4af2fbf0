package callers_test

import (
	"encoding/base64"
	"errors"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
)

type fixture struct {
	*ledgertest.World
	*callers.Tokens
	*callers.SignIns
}

func start(t *testing.T) *fixture {
	f := &fixture{World: ledgertest.New(t)}
	f.restart()
	return f
}

func (f *fixture) restart() {
	f.Tokens = callers.NewTokens(f.Reopen(), func(_ *ledger.View, machine, run string) (callers.Caller, error) {
		return callers.Caller{Role: callers.Seat, Machine: machine, Run: run}, nil
	})
	f.SignIns = callers.NewSignIns(f.Tokens, f.Parts().KeyUses)
	f.Ledger.Load()
}

// admit returns a machine's token, which has been used once.
func (f *fixture) admit(id string) string {
	token, err := f.Issue(callers.Machine, id, f.Connect(id).Token, time.Time{})
	f.Must(errors.Join(err, f.use(token)))
	return token
}

func (f *fixture) use(token string) error {
	_, err := f.Identify(token)
	return err
}

func (f *fixture) nonce() approve.Bytes { return ledgertest.Look(f.World, f.Challenge) }

func (f *fixture) signIn(nonce approve.Bytes, phone ledgertest.Signer) (string, error) {
	return ledger.Read(f.Ledger, func(v *ledger.View) (string, error) {
		token, _, err := f.ByPasskey(v, nonce, phone.Prove(callers.ChallengeOf(nonce)))
		return token, err
	})
}

func TestAMachinesTokenEndsWithWhatItRestsOn(t *testing.T) {
	f := start(t)
	first := f.admit("desk")
	if caller, _ := f.Identify(first); caller.Role != callers.Machine || caller.Asker() != (approve.Asker{Machine: "desk", Person: ledgertest.Owner}) {
		t.Errorf("the caller is %+v", caller)
	}
	second := f.admit("desk")
	f.Refused(f.use(first), approve.Revoked)
	f.Step(approve.KindMachineRevoke, approve.Change{Target: "desk"}, f.Phone)
	f.Refused(f.use(second), approve.Revoked)

	third := f.admit("tower")
	successor, err := ledger.Write(f.Ledger, (*ledger.Update).PrepareSuccessor)
	f.Must(errors.Join(err, f.use(third)))
	f.Step(approve.KindVerifierReplace, approve.Change{VerifierKey: successor}, f.Phone)
	f.Refused(f.use(third), approve.Unverifiable)
}

func TestATokenThatThisVerifierDidNotMakeIsRefused(t *testing.T) {
	f := start(t)
	own := strings.Split(f.admit("desk"), ".")
	seat, err := f.Issue(callers.Seat, "desk", "run", time.Time{})
	f.Must(err)
	for _, token := range []string{
		"", "...", start(t).admit("desk"),
		base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + own[1] + ".",
		own[0] + "." + own[1] + "." + strings.Split(seat, ".")[2],
	} {
		f.Refused(f.use(token), approve.Unverifiable)
	}
}

func TestNoTokenHoldsOnADamagedLedgerAndAMachinesIsVoidAfterARestore(t *testing.T) {
	f := start(t)
	token := f.admit("desk")
	f.Ledger.Update(func(u *ledger.Update) { f.Must(u.EnterEpoch(u.Now())) })
	if caller, err := f.Identify(token); err != nil || !caller.Void {
		t.Errorf("after a restore the caller is %+v, %v", caller, err)
	}
	f.Store.Edit(func(r *ledgertest.Rows) { delete(r.Entries, 2) })
	f.Ledger.Watch()
	f.Refused(f.use(token), approve.Unverifiable)
}

func TestAPipelinesTokenEndsWithItsGrant(t *testing.T) {
	f := start(t)
	issue := func(id string) string {
		pipeline := fold.Pipeline{Name: "deploy", Token: id, Audiences: []string{"production"}, Until: f.Clock.Now().Add(time.Hour)}
		f.Sign(ledger.Draft{Kind: fold.KindPipeline, Subjects: []approve.Subject{f.Subject(fold.SubjectPipeline, id)}, Content: pipeline})
		token, err := f.Issue(callers.Pipeline, ledgertest.Machine, id, time.Time{})
		f.Must(errors.Join(err, f.use(token)))
		return token
	}
	revoked, lapsing := issue("a"), issue("b")
	f.Sign(ledgertest.Revoke(f.Subject(fold.SubjectPipeline, "a")))
	f.Refused(f.use(revoked), approve.Revoked)
	f.Clock.Advance(time.Hour)
	f.Refused(f.use(lapsing), approve.Expired)
}

func TestASessionEndsAfterAWeekOrWithItsPasskey(t *testing.T) {
	f := start(t)
	bo := f.Invite("Bo", approve.Approver)
	adas, errAda := f.signIn(f.nonce(), f.Phone)
	bos, errBo := f.signIn(f.nonce(), bo)
	f.Must(errors.Join(errAda, errBo, f.use(bos)))
	f.Step(approve.KindKeyRetire, approve.Change{Target: bo.ID()}, f.Phone)
	f.Refused(f.use(bos), approve.Revoked)
	_, err := f.signIn(f.nonce(), bo)
	f.Refused(err, approve.Unverifiable)

	f.Clock.Advance(7*24*time.Hour - time.Minute)
	f.Must(f.use(adas))
	f.Clock.Advance(time.Minute)
	f.Refused(f.use(adas), approve.Expired)
}

func TestAChallengeIsAnsweredOnceAndInTime(t *testing.T) {
	f := start(t)
	late := f.nonce()
	f.Clock.Advance(31 * time.Minute)
	used := f.nonce()
	_, err := f.signIn(used, ledgertest.NewPhone("Mal"))
	f.Refused(err, approve.Unverifiable)
	_, err = f.signIn(used, f.Phone)
	f.Must(err)
	for range 2 {
		for _, nonce := range []approve.Bytes{used, late, start(t).nonce(), nil} {
			_, err := f.signIn(nonce, f.Phone)
			f.Refused(err, approve.Expired)
		}
		f.restart()
	}
}

func TestASignInIsNeverAYes(t *testing.T) {
	f := start(t)
	statement := f.Sign(f.Exec()).Raw.Statement
	if _, err := f.Ledger.Verify(statement, []approve.Proof{f.Phone.Prove(callers.ChallengeOf(statement))}); err == nil {
		t.Error("a statement that was passed off as a challenge is signed")
	}
}
