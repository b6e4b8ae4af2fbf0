package main

import (
	"regexp"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

const newcomersTeam = `version: 1
team: shop
seats:
  builder:
    lab: anthropic
    launch: [claude]
    use: [everyday, node]
    prompts: phone
    outside: ["git push *"]
    mode: allow
    network: []
`

func TestAFirstAgreementNeedsNoGlossary(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", newcomersTeam)
	text := w.Owner.Text(w.Run("agree", "--no-wait").Exits(4).Link())
	summary, _, _ := strings.Cut(text, "version: 1")
	if word := regexp.MustCompile(`\b(labs?|seats?|contain(ed|ment)|phone)\b`).FindString(summary); word != "" {
		t.Errorf("the summary says %q:\n%s", word, summary)
	}
	if !strings.Contains(summary, "sandboxed (started with “assent run”)") {
		t.Errorf("the summary does not explain the sandbox:\n%s", summary)
	}
}

func TestRevokingByIDNamesTheGrant(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("plan.md", "text")
	w.Signed("agree", "plan.md")
	id := w.Run("status", "--json").JSON()["in_force"].([]any)[0].(map[string]any)["id"].(string)
	w.Run("revoke", strings.ToUpper(id[:12])).Yes().Says("Revoked: plan.md (" + w.Dir)
	w.Run("verify", "plan.md").Refused("revoked")
}

func TestDoctorRatesNothingWithTheVerifierDown(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Stop()
	if said := w.Run("doctor").Exits(1).Says("unknown  A revocation stays").Stdout; strings.Contains(said, "  mistake  ") {
		t.Errorf("doctor says:\n%s", said)
	}
	w.Run("doctor", "--json").Exits(1).Says(`"against":"mistake"`)
}

func TestStatusDoesNotWarnOfLocalhost(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	if said := w.Run("status").Yes().Stdout; strings.Contains(said, "phone") {
		t.Errorf("status says:\n%s", said)
	}
	w.Run("status", "--json").Says(`"advice":"The page is on localhost`)
}

func TestPageNamesAProjectsFolderOnce(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", newcomersTeam)
	agree := w.Start("agree")
	phone.Approve(agree.Link())
	agree.Wait().Yes()
	w.Write("notes/plan.md", pageRules)
	agreeInBrowser(w, phone, "notes/plan.md")
	phone.SignIn(w.Origin)
	phone.WaitFor("2 in force")
	text := browsertest.Eval[string](phone, `document.querySelector(".grants").textContent`)
	if strings.Count(text, w.Dir+" on ") != 1 || !strings.Contains(text, w.Dir+"/notes") {
		t.Errorf("want the project's folder once, and the folder below it: %s", text)
	}
}
