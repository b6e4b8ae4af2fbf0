package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
)

// A fleet is what docs/guides/standby.md sets up. Its proxy's configuration and its
// commands are the guide's, with loopback addresses and without TLS.
type fleet struct {
	t         *testing.T
	database  *harness.Postgres
	verifiers [2]*harness.World
	// machine calls through the proxy.
	machine *harness.World
	origin  string
	serve   [2][]string
}

func newFleet(t *testing.T) *fleet {
	needProgram(t, "haproxy")
	f := &fleet{t: t, database: harness.NewPostgres(t), machine: harness.New(t)}
	f.verifiers = [2]*harness.World{harness.New(t), harness.New(t)}
	f.origin = f.machine.Origin
	page, err := os.ReadFile(filepath.Join(repository, "docs", "guides", "standby.md"))
	noError(t, err)
	loopback := func(w *harness.World) string { return fmt.Sprint("127.0.0.1:", w.Port) }
	guide := strings.NewReplacer("https://assent.example.org", f.origin, ":443 ssl crt /etc/haproxy/assent.pem", loopback(f.machine),
		"10.0.0.1:4747", loopback(f.verifiers[0]), "10.0.0.2:4747", loopback(f.verifiers[1]), "10.0.0.9", "127.0.0.1").Replace(string(page))
	configuration := regexp.MustCompile("(?s)```haproxy\n(.*?)```").FindStringSubmatch(guide)[1]
	proxy := harness.Launch(t, exec.Command("haproxy", "-db", "-f", f.machine.Write("../haproxy.cfg", configuration)))
	proxy.Await("no server available") // until its first checks, it takes both for leaders
	commands := regexp.MustCompile("```sh\nassent (.*)\n```").FindAllStringSubmatch(guide, -1)
	for i, w := range f.verifiers {
		w.Env, f.serve[i] = append(w.Env, "ASSENT_DATABASE="+f.database.URL), strings.Fields(commands[i][1])
	}

	f.start(0)
	f.awaitLeader()
	f.verifiers[0].Pair()
	f.machine.Owner = f.verifiers[0].Owner
	copyKeys(t, f.verifiers[0], f.verifiers[1])
	f.start(1)
	f.machine.Signed(strings.Fields(commands[2][1])...)
	return f
}

func copyKeys(tb testing.TB, from, to *harness.World) {
	folder := filepath.Join(to.Home, "verifier")
	keys, err := os.ReadFile(filepath.Join(from.Home, "verifier", "keys.json"))
	if err := errors.Join(err, os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "keys.json"), keys, 0o600)); err != nil {
		tb.Fatal(err)
	}
}

func (f *fleet) start(i int) {
	w := f.verifiers[i]
	w.Verifier = w.Start(f.serve[i]...)
	w.Verifier.Await("The verifier is running")
}

// healthAt is zero where nothing answers.
func healthAt(url string) (health api.Health, code int) {
	response, err := (&http.Client{Timeout: time.Second, Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
	if err != nil {
		return health, 0
	}
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(&health) // a proxy's own answer has no status
	return health, response.StatusCode
}

func (f *fleet) leads(i int) bool {
	_, code := healthAt(f.verifiers[i].Origin + "/healthz?leader")
	return code == http.StatusOK
}

// awaitLeader returns which verifier leads, once the proxy has found it.
func (f *fleet) awaitLeader() (leader int) {
	f.t.Helper()
	harness.Eventually(f.t, "the proxy finds a leader", func() bool {
		// The proxy takes turns among those that it believes to lead, and may still believe in the last one.
		for range 2 * len(f.verifiers) {
			if _, code := healthAt(f.origin + "/healthz?leader"); code != http.StatusOK {
				return false
			}
		}
		if leader = 0; !f.leads(0) {
			leader = 1
		}
		return f.leads(leader)
	})
	return leader
}

func (f *fleet) awaitStatus(i int, want string) {
	f.t.Helper()
	harness.Eventually(f.t, fmt.Sprintf("verifier %d says %s", i, want), func() bool {
		health, code := healthAt(f.verifiers[i].Origin + "/healthz")
		return health.Status == want && (code == http.StatusOK) == (want == "ok")
	})
}
