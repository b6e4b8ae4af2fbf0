package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
)

// recoverByAPI makes a paper key, and starts a recovery with it on a new phone.
func recoverByAPI(t *testing.T, w *harness.World) {
	public, paper, err := ed25519.GenerateKey(nil)
	noError(t, err)
	var setting api.Request
	noError(t, w.Owner.Call("/v1/authority", api.Alter{Kind: approve.KindPaperSet, PaperKey: approve.Bytes(public)}, &setting))
	noError(t, w.Owner.Approve(setting.URL))

	phone := harness.NewPhone(t, w.Origin)
	var challenge struct{ Nonce approve.Bytes }
	noError(t, phone.Send("/v1/sessions/challenge", "", struct{}{}, &challenge))
	proof := approve.SignProof(approve.ProofPaper, paper, sha256.Sum256(append([]byte("assent-sign-in-v1\n"), challenge.Nonce...)))
	var started struct{ Request api.Request }
	noError(t, phone.Send("/v1/recoveries", "", object{"nonce": challenge.Nonce, "proof": proof, "start": true}, &started))
	link := started.Request.URL
	noError(t, phone.Enrol(link, "Ada"))
	view, err := phone.Read(link)
	noError(t, err)
	noError(t, phone.Submit(link, 0, approve.SignProof(approve.ProofPaper, paper, approve.StatementID(view.Options[0].Statement))))
}

func TestARecoveryInABackupWaitsAnotherDay(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	clock := serveWithClock(t, w, -25*time.Hour)
	w.Pair()
	recoverByAPI(t, w)
	backup := filepath.Join(w.Root, "backup")
	w.Run("backup", backup).Yes()
	clock.stop()

	link := w.Run("restore", backup).Link()
	clock = serveWithClock(t, w, 0)
	w.Owner.HTTP.CloseIdleConnections()
	w.Owner.SignOut()
	if read := w.Owner.Text(link); !strings.Contains(read, "cancel it again") {
		t.Errorf("the owner reads:\n%s", read)
	}
	pending := func() bool {
		var devices api.Devices
		noError(t, w.Owner.Call("/v1/devices", nil, &devices))
		if len(devices.Recoveries) > 0 && devices.Recoveries[0].Due.Before(time.Now()) {
			t.Fatalf("the recovery is shown as due at %s", devices.Recoveries[0].Due)
		}
		return len(devices.Recoveries) > 0
	}
	time.Sleep(2 * time.Second) // due recoveries are looked for each second
	if !pending() {
		t.Fatal("the recovery was finished at once")
	}
	clock.pass(24 * time.Hour)
	harness.Eventually(t, "the recovery is finished", func() bool { return !pending() })
}
