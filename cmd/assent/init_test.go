package main

import (
	"crypto/tls"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/nametest"
	"example.com/assent/cmd/assent/internal/ptytest"
	"example.com/assent/ui/qrtest"
)

const (
	tailnetHost      = "box.tail1.ts.net"
	standInTailscale = `case "$*" in
"status --json") echo '{"BackendState":"Running","Peer":{"k":{"OS":"iOS"}},"Self":{"DNSName":"` + tailnetHost + `."}}';;
"serve status --json") if [ -f "$HOME/served" ]; then read -r to <"$HOME/served"
	echo '{"Web":{"` + tailnetHost + `:443":{"Handlers":{"/":{"Proxy":"'"$to"'"}}}}}'; else echo '{}'; fi;;
*) echo "$4" >"$HOME/served"; echo "tailscale was told: $*";;
esac`
)

func phoneAt(t *testing.T, name nametest.Name) *harness.Phone {
	phone := harness.NewPhone(t, name.Origin)
	phone.HTTP = name.Client
	return phone
}

func scanNextCode(t *testing.T, term *ptytest.Terminal) string {
	t.Helper()
	link, err := qrtest.DecodeLight(term.Expect(`(?s)Scan the code.*?Waiting for a signature`))
	noError(t, err)
	return link
}

func TestInitWithoutTerminal(t *testing.T) {
	t.Parallel()
	w := withOnlyPrograms(t, worldWithService(t), nil)
	pairing := w.Run("init", "new", "--listen", loopbackPort(w.Port), "--no-wait", "--json").Exits(4).Says("Created the folder new", "cannot read a request or revoke")
	if strings.Count(pairing.Stdout, "\n") != 1 || pairing.JSON()["status"] != "pending" {
		t.Fatal(pairing)
	}
	w.Owner = harness.Enrol(t, pairing.Link(), "Ada")

	w.Signed("init", "new").Says("Paired with Ada", "Wrote", "Make a paper key", "After a reboot")
	w.Run("verify", "new/assent.yaml").Yes()
	entries := len(w.Owner.Overview().History)
	w.Run("init", "new").Yes()
	w.Run("service", "stop").Yes()
	w.Run("init", "new").Yes().Says(w.Origin)
	if w.Owner.SignOut(); len(w.Owner.Overview().History) != entries {
		t.Error("repeating init added to the ledger")
	}
}

func TestInitAsksBeforeItMakesAFolder(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	term := ptytest.Start(t, w.Command("init", "shpo"))
	term.Answer(`shpo does not exist. Create it`, "n\n")
	term.Exits(exitUsage)
	if _, err := os.Stat(filepath.Join(w.Dir, "shpo")); err == nil {
		t.Error("the folder was made")
	}
}

func TestInitOnTerminalWithTailscale(t *testing.T) {
	t.Parallel()
	needLinux(t, "SSL_CERT_FILE")
	w := withOnlyPrograms(t, worldWithService(t), map[string]string{"tailscale": standInTailscale, "systemctl": standInSystemctl, "loginctl": "", "gh": `echo '{"login":"ada"}'`})
	name := nametest.InFrontOf(t, tailnetHost, loopbackPort(w.Port))
	term := ptytest.Start(t, w.With(name.Env...).Command("init", "--listen", loopbackPort(w.Port)))
	term.Answer(`(?s)phone, or on this computer only.*Choose`, "\n")
	term.Answer(`on your tailnet, as `+tailnetHost, "y\n")
	term.Expect(`tailscale was told: serve --bg --https=443 http://` + loopbackPort(w.Port))

	phone, link := phoneAt(t, name), scanNextCode(t, term)
	noError(t, phone.Enrol(link, "Ada"))
	term.Expect(`Paired. Fingerprint ` + strings.ToUpper(phone.Overview().Ledger.Short()[:4]))
	noError(t, phone.Approve(regexp.MustCompile(harness.LinkPattern).FindString(term.Expect(`(?s)Or open this link.*?Waiting`))))
	term.Answer(`Start the verifier at boot`, "\n")
	term.Expect(`now starts at boot. Its page is ` + name.Origin)
	term.Answer(`(?s)paper key.*Enter to skip`, "\n")
	term.Answer(`(?s)under More.*notifications.*Enter to skip`, "\n")
	term.Expect(`assent notify add`)
	term.Exits(0)
	w.Run("verify").Yes()
}

func TestInitGuidesSomeoneWithNoName(t *testing.T) {
	t.Parallel()
	needLinux(t, "a machine with no Tailscale app")
	w := withOnlyPrograms(t, worldWithService(t), nil)
	nowhere := nametest.New(t, t.TempDir(), "assent.example.org", loopbackPort(harness.FreePort(t)))
	term := ptytest.Start(t, w.With(nowhere.Env...).Command("init", "--listen", loopbackPort(w.Port)))
	term.Answer(`Choose`, "phone\n")
	term.Answer(`(?s)tailscale.com/download.*The https URL`, "192.168.1.20\n")
	term.Answer(`(?s)IP address.*Choose`, "1\n")
	term.Answer(`The https URL`, "assent.example.org\n")
	term.Answer(`(?s)does not answer.*passed on to http://`+loopbackPort(w.Port)+`.*Choose`, "7\n")
	term.Answer(`(?s)Type a number from 1 to 2.*Choose`, "2\n")
	screen := term.Expect(`(?s)cannot read a request or revoke.*` + harness.LinkPattern)
	link := regexp.MustCompile(harness.LinkPattern).FindString(screen)
	if !strings.HasPrefix(link, w.Origin) {
		t.Errorf("the link is %s", link)
	}
	term.Answer(`Waiting for a signature`, "\x03")
	term.Exits(3)
	if view, err := harness.NewPhone(t, w.Origin).Read(link); err != nil || view.State != "withdrawn" {
		t.Errorf("after Ctrl-C the pairing is %q, %v", view.State, err)
	}
}

func TestInitRefusesNameOfAnotherVerifier(t *testing.T) {
	t.Parallel()
	needLinux(t, "SSL_CERT_FILE")
	other, w := harness.New(t), worldWithService(t)
	other.Serve()
	name := nametest.InFrontOf(t, "assent.example.org", loopbackPort(other.Port))
	w = w.With(name.Env...)
	w.Run("init", "--listen", loopbackPort(w.Port), "--url", name.Origin).Refused("unreachable").Says("leads to another verifier")
	w.Run("service", "start").Yes().Says(w.Origin)

	// A name that was only remembered is checked too.
	w.Run("service", "start", "--url", name.Origin).Yes()
	w.Run("init").Refused("unreachable").Says("leads to another verifier")
}

func TestInitMovesFromLocalhostToTLS(t *testing.T) {
	t.Parallel()
	needLinux(t, "SSL_CERT_FILE")
	w, secure := withOnlyPrograms(t, worldWithService(t), nil), loopbackPort(harness.FreePort(t))
	w.Run("service", "start", "--listen", loopbackPort(w.Port)).Yes()
	w.Pair()
	w.Signed("init")

	name := nametest.New(t, t.TempDir(), "assent.example.org", secure)
	moving := w.With(name.Env...).Start("init", "--url", name.Origin, "--listen", secure, "--tls-cert", name.CertPath, "--tls-key", name.KeyPath)
	phone := phoneAt(t, name)
	noError(t, phone.Enrol(moving.Link(), ""))
	approval := moving.Await(regexp.QuoteMeta(w.Origin) + `/r/\S{35}`)
	if moving.Ended() {
		t.Fatalf("the new passkey admitted itself:\n%s", moving.Output())
	}
	noError(t, w.Owner.Approve(approval))
	moving.Wait().Yes()

	w.Run("service", "stop").Yes()
	w.Run("service", "start").Yes().Says(name.Origin)
	w.Run("verify").Yes()
	noError(t, phone.StopEverything())
	w.Run("verify").Refused("stopped")
}

func TestInitWaitsForAFirstCertificate(t *testing.T) {
	t.Parallel()
	needLinux(t, "SSL_CERT_FILE")
	w := withOnlyPrograms(t, worldWithService(t), nil)
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: loopbackPort(w.Port)}))
	name := nametest.New(t, t.TempDir(), "assent.example.org", front.Listener.Addr().String())
	issue := sync.OnceValues(func() (tls.Certificate, error) {
		time.Sleep(12 * time.Second) // longer than Go waits for a handshake
		return tls.LoadX509KeyPair(name.CertPath, name.KeyPath)
	})
	front.TLS = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		pair, err := issue()
		return &pair, err
	}}
	front.StartTLS()
	t.Cleanup(front.Close)
	w.With(name.Env...).Run("init", "--no-wait", "--listen", loopbackPort(w.Port), "--url", name.Origin).Exits(4).Says(name.Origin + "/r/")
}

func TestInitInstallsWhatGoRunBuilt(t *testing.T) {
	t.Parallel()
	w := withOnlyPrograms(t, worldWithService(t), nil)
	program, err := os.ReadFile(harness.Binary())
	noError(t, err)
	command := w.Command("init", "--no-wait", "--listen", loopbackPort(w.Port))
	command.Path = w.In(w.Root).Write("go-build1/b001/exe/assent", string(program))
	noError(t, os.Chmod(command.Path, 0o755))

	lasting := filepath.Join(w.Root, "home/.local/bin/assent")
	harness.Launch(t, command).Wait().Exits(4).Says("Installed "+lasting, "not on your PATH")
	noError(t, os.Remove(command.Path))
	command = w.Command("service", "start")
	command.Path = lasting
	harness.Launch(t, command).Wait().Yes().Says("already running")
}
