package doctor

import (
	"crypto/x509"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
)

func TestProtections(t *testing.T) {
	gap := Gap{"why", "next"}
	for _, c := range []struct {
		gaps Gaps
		want []string // those that hold against an attempt
	}{
		{Gaps{}, []string{"signature", "revocation", "seat", "files", "network"}},
		{Gaps{Network: gap}, []string{"signature", "revocation", "seat", "files"}},
		{Gaps{Ledger: gap}, []string{"seat", "files", "network"}},
		{Gaps{Root: gap}, []string{"revocation", "seat", "files", "network"}},
		{Gaps{Trust: gap, Containment: gap}, []string{"revocation"}},
		{Gaps{Checker: gap, Containment: gap}, []string{"revocation"}},
		{Gaps{Passkey: gap, Containment: gap}, []string{"revocation"}},
	} {
		var got []string
		for _, p := range Protections(c.gaps) {
			if p.Against == Attempt {
				got = append(got, p.Name)
			} else if p.Next == "" {
				t.Errorf("%s has no step", p.Name)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.gaps, got, c.want)
		}
	}
}

func TestSeatsAreContainedOnlyIfNothingSaysOtherwise(t *testing.T) {
	if gap := (Seats{Known: true, Agreed: 1}).Gap(); gap != (Gap{}) {
		t.Error(gap)
	}
	for _, s := range []Seats{
		{Agreed: 1}, {Known: true}, {Known: true, Agreed: 1, Sandbox: Gap{Why: "no bwrap"}},
		{Known: true, Agreed: 1, Uncontained: []string{"shop/a"}}, {Known: true, Agreed: 1, Loose: []string{"claude"}},
	} {
		if s.Gap() == (Gap{}) {
			t.Errorf("%+v passes for contained", s)
		}
	}
}

func TestChecks(t *testing.T) {
	now := time.Now()
	days := func(n int) time.Time { return now.AddDate(0, 0, n) }
	synced, _ := Passkeys([]approve.Key{{Name: "key"}, {Name: "phone", Synced: true}})
	selfSigned := httptest.NewTLSServer(nil)
	defer selfSigned.Close()
	for i, c := range []struct {
		got  Check
		want string
	}{
		{Clock(now, now.Add(-time.Hour), now.Add(time.Hour)), OK},
		{Clock(now.Add(time.Minute), now, now), Problem},
		{Clock(now.Add(-time.Minute), now, now), Problem},
		{lifeLeft(&x509.Certificate{NotBefore: days(-80), NotAfter: days(10)}, now), Warning},
		{lifeLeft(&x509.Certificate{NotBefore: days(-2), NotAfter: days(4)}, now), OK},
		{Certificate(t.Context(), selfSigned.URL)[0], Problem},
		{synced, Warning},
	} {
		if c.got.Result != c.want {
			t.Errorf("case %d: got %+v, want %s", i, c.got, c.want)
		}
	}
}

func TestLooseAgents(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	standIn := exec.Command("sh", "-c", "echo ready; read line")
	standIn.Args[0] = filepath.Join(os.TempDir(), "codex")
	input, _ := standIn.StdinPipe()
	output, _ := standIn.StdoutPipe()
	if err := standIn.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = output.Read(make([]byte, 1))
	found := strings.Join(LooseAgents(), ", ")
	input.Close()
	_ = standIn.Wait()
	if !strings.Contains(found, fmt.Sprintf("codex (process %d)", standIn.Process.Pid)) {
		t.Errorf("found %q", found)
	}
}
