package doctor

import (
	"context"
	"crypto/x509"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/grants"
)

// The results of a check. A warning is a limit that the owner may have chosen; a
// problem is something broken.
const (
	OK      = "ok"
	Warning = "warning"
	Problem = "problem"
)

const (
	maxSkew           = 30 * time.Second
	certificateNotice = 14 * 24 * time.Hour
)

// Check is one finding about the set-up.
type Check struct {
	Name    string `json:"check"`
	Result  string `json:"result"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// Origin checks that the page's address leads to this verifier, and that a passkey works there.
func Origin(ctx context.Context, own api.Health, keyOrigins []string) Check {
	address, err := url.Parse(own.Origin)
	switch {
	case err != nil || !slices.Contains(keyOrigins, own.Origin):
		return Check{"origin", Problem, "No passkey works at " + own.Origin + ".", "Run `assent pair` to make one."}
	case address.Scheme != "https":
		return Check{"origin", Warning, "The page is at " + own.Origin + ", so a phone can sign but cannot read a request or revoke.",
			"Put the page on a static host with `assent page publish`, or give the verifier an HTTPS name: assent init --url https://NAME"}
	}
	const next = "Check the name, the proxy and the certificate."
	outside, err := client.New(client.Config{Verifier: own.Origin})
	if err != nil {
		return Check{"origin", Problem, sentence(err), next}
	}
	switch seen, err := outside.Health(ctx); {
	case err != nil:
		return Check{"origin", Problem, sentence(err), next}
	case seen.Instance != own.Instance:
		return Check{"origin", Problem, own.Origin + " leads to another verifier.", next}
	}
	return Check{"origin", OK, own.Origin + " leads to this verifier.", ""}
}

// Certificate checks what an HTTPS origin presents. Other origins have none.
func Certificate(ctx context.Context, origin string) []Check {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/healthz", nil)
	if err != nil || request.URL.Scheme != "https" {
		return nil
	}
	// The transport itself, which uses the machine's proxy and follows no redirect.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return []Check{{"certificate", Problem, "No valid certificate came from " + origin + ": " + err.Error() + ".", "Browsers offer no passkeys without one. Mend the name or the certificate."}}
	}
	defer response.Body.Close()
	return []Check{lifeLeft(response.TLS.PeerCertificates[0], time.Now())}
}

// lifeLeft allows for certificates that last only days and are renewed as often.
func lifeLeft(leaf *x509.Certificate, now time.Time) Check {
	until := leaf.NotAfter.UTC().Format(time.DateOnly)
	if leaf.NotAfter.Sub(now) < min(certificateNotice, leaf.NotAfter.Sub(leaf.NotBefore)/4) {
		return Check{"certificate", Warning, "The certificate runs out on " + until + ".", "Renew it."}
	}
	return Check{"certificate", OK, "The certificate is valid until " + until + ".", ""}
}

// Clock compares the verifier's time with this machine's, read before and after the call.
func Clock(verifier, before, after time.Time) Check {
	const next = "Switch on time synchronisation, as with `sudo timedatectl set-ntp true`."
	switch {
	case verifier.Sub(after) > maxSkew:
		return Check{"clock", Problem, fmt.Sprintf("The verifier's time is %s ahead of this machine's. It never runs backwards, so a clock may have been set back.",
			grants.DurationInWords(verifier.Sub(after))), next}
	case before.Sub(verifier) > maxSkew:
		return Check{"clock", Problem, fmt.Sprintf("The verifier's time is %s behind this machine's.", grants.DurationInWords(before.Sub(verifier))), next}
	}
	return Check{"clock", OK, "The verifier's time agrees with this machine's.", ""}
}

func catchingUp(ahead time.Duration) Check {
	return Check{"clock", Warning, "The verifier's clock was once ahead, and the time inside new receipts is still " + grants.DurationInWords(ahead) + " ahead. A deploy gate that limits a receipt's age refuses them at first, and later takes them for newer than they are.",
		"This ends by itself, in a little more than that time."}
}

// Passkeys says which passkeys have copies elsewhere.
func Passkeys(keys []approve.Key) (Check, Gap) {
	var synced []string
	for _, key := range keys {
		if key.Synced {
			synced = append(synced, key.Name)
		}
	}
	if len(synced) == 0 {
		return Check{"passkeys", OK, "No passkey said that it syncs.", ""}, Gap{}
	}
	gap := Gap{"These passkeys sync, so a copy may be on this computer: " + strings.Join(synced, ", ") + ".",
		"Sign this computer out of the account that syncs them, or replace them with a security key."}
	return Check{"passkeys", Warning, gap.Why, gap.Next}, gap
}

// Recovery warns if the loss of one passkey would leave no owner.
func Recovery(authority *approve.Authority) Check {
	ways := 0
	for _, key := range authority.Keys() {
		if person, _ := authority.Person(key.Person); person.Role == approve.Owner {
			if ways++; authority.HasPaperKey(person.ID) {
				ways++
			}
		}
	}
	if ways < 2 {
		return Check{"recovery", Warning, "If you lose your one passkey, nothing can be signed again.", "Make a paper key on the page, under More, or add a passkey with `assent pair`."}
	}
	return Check{"recovery", OK, "The signed record outlasts the loss of one passkey.", ""}
}

// FileModes checks that other accounts can neither read the secrets in the state
// folder nor change anything that the checks rest on.
func FileModes(home string) []Check {
	const secret, fixed fs.FileMode = 0o077, 0o022
	var checks []Check
	for _, want := range []struct {
		name   string
		barred fs.FileMode
	}{
		{".", fixed}, {"token", secret}, {"verifier", secret}, {"snapshots", secret},
		{"trust.json", fixed}, {"config.json", fixed}, {"head", fixed}, {"projects", fixed}, {"socket", fixed},
	} {
		path := filepath.Join(home, want.name)
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&want.barred != 0 {
			checks = append(checks, Check{"file modes", Problem, fmt.Sprintf("%s is open to other accounts (mode %04o).", path, info.Mode().Perm()),
				fmt.Sprintf("Run: chmod %o %s", info.Mode().Perm()&^want.barred, path)})
		}
	}
	if len(checks) == 0 {
		return []Check{{"file modes", OK, "Other accounts cannot read the secrets in " + home + " or change its files.", ""}}
	}
	return checks
}

func sentence(text any) string {
	s := strings.TrimSuffix(fmt.Sprint(text), ".")
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:] + "."
}
