package main

import (
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

func TestPageStoryInFirefox(t *testing.T) {
	t.Parallel()
	phone := browsertest.NewFirefox(t)
	w := harness.New(t)
	w.Serve()
	pair := w.Start("pair", "--json")
	phone.Open(pair.Link())
	phone.Click("Create passkey")
	phone.Click("Sign and pair")
	phone.WaitFor("Paired")
	pair.Wait().Yes()

	for _, step := range [][2]string{{pageRules, "Never push to main."}, {pageEdit, "Push to main once the tests pass."}} {
		w.Write("AGENTS.md", step[0])
		agree := w.Start("agree", "AGENTS.md")
		phone.Open(agree.Link())
		phone.WaitFor("You sign an agreement to 1 file.", step[1])
		phone.Click("Approve")
		phone.WaitFor("Your signature is on record")
		agree.Wait().Yes()
		w.Run("verify", "AGENTS.md").Yes()
	}

	phone.Click("Start page")
	phone.Click("Sign in")
	phone.Click("Revoke")
	phone.WaitFor("Revoked.")
	w.Run("verify", "AGENTS.md").Refused("revoked")
}
