package main

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/nametest"
)

func TestDoctorSeesAVerifierOutOfReach(t *testing.T) {
	t.Parallel()
	needLinux(t, "SSL_CERT_FILE")
	if os.Geteuid() != 0 {
		t.Skip("needs root, to use two other accounts")
	}
	// Accounts that no other test uses, since doctor looks at all that an account runs.
	verifier, agent := account{harness.New(t), t, 61001}, account{harness.New(t), t, 61002}
	address := loopbackPort(verifier.Port)
	name := nametest.New(t, verifier.Dir, "assent.example.org", address)
	agent.World = agent.With(name.Env...)
	agent.Write("assent.yaml", "version: 1\nteam: shop\nseats: {builder: {lab: anthropic, launch: [sh], contain: false}}\n")
	for _, a := range []account{verifier, agent} {
		noError(t, os.Chmod(a.Root, 0o755))
		noError(t, exec.Command("chown", "-R", fmt.Sprint(a.id), a.Root).Run())
	}
	verifier.assent("serve", "--listen", address, "--url", name.Origin, "--tls-cert", name.CertPath, "--tls-key", name.KeyPath).Await("is running")
	phone, pairing := phoneAt(t, name), verifier.assent("pair")
	noError(t, phone.Enrol(pairing.Link(), "Ada"))
	pairing.Wait().Yes()
	for _, args := range [][]string{{"connect", name.Origin}, {"agree"}} {
		asking := agent.assent(args...)
		noError(t, phone.Approve(asking.Link()))
		asking.Wait().Yes()
	}

	agent.assent("doctor").Wait().Says("attempt  A revocation stays", "mistake  A yes cannot be forged", "can change the trust file",
		"mistake  Which seat spoke", "✓ origin", "✓ certificate")
	verifier.assent("doctor").Wait().Says("mistake  A revocation stays")
}
