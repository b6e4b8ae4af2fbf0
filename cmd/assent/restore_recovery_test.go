package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
)

// recoverByAPI makes a paper key, and starts a recovery with it on a new phone.
func recoverByAPI(t *testing.T, w *harness.World) {
	paper, phone := newPaper(t, w.Owner), harness.NewPhone(t, w.Origin)
	link, err := openRecovery(phone, paper)
	noError(t, err)
	noError(t, phone.Enrol(link, "Ada"))
	signWithPaper(t, phone, paper, link)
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
	if !pending() {
		t.Fatal("the recovery was finished at once")
	}
	clock.pass(24 * time.Hour)
	harness.Eventually(t, "the recovery is finished", func() bool { return !pending() })
}
