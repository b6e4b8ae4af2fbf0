package main

import (
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
)

const pageTeam = `version: 1
team: shop
seats:
  builder:
    lab: anthropic
    launch: [sh]
    allow: {shell: ["go test *"]}
    ask: {shell: ["git push *"]}
`

func TestPageSignsTheChosenRule(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", pageTeam)
	agree := w.Start("agree")
	phone.Open(agree.Link())
	phone.WaitFor("go test *")
	phone.Screenshot("team")
	phone.Click("Approve")
	agree.Wait().Yes()

	action := []string{"--seat", "builder", "shell", "git push origin main"}
	check := w.Start(append([]string{"check"}, action...)...)
	phone.Open(check.Link())
	phone.WaitUntil(`document.querySelector("label:has(:checked)")?.textContent === "Once"`)
	phone.Screenshot("once")
	for _, choice := range []string{"Until revoked", "One hour"} {
		phone.Click(choice)
		phone.WaitUntil(`document.querySelector(".facts").textContent.includes("` + choice + `")`)
	}
	phone.Screenshot("one-hour")
	read := browsertest.Eval[string](phone, `document.querySelector(".source .mono").textContent`)
	phone.Click("More below")
	phone.WaitUntil("scrollY > 0")
	phone.Click("Approve")
	check.Wait().Yes()
	w.Run("receipt", "show", read).Yes()
	w.Run(append([]string{"explain"}, action...)...).Yes()

	phone.SignIn(w.Origin)
	phone.Screenshot("in-force")
	phone.ClickBeside("Revoke", "min left")
	phone.WaitFor("Revoked.")
	w.Run(append([]string{"explain"}, action...)...).Exits(4)
}

func TestPageOpensEverySection(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	phone.SignIn(w.Origin)
	const broken = `Boolean(document.querySelector(".failed")) || document.documentElement.scrollWidth > 360`
	if browsertest.Eval[bool](phone, broken) {
		t.Errorf("the start page is broken or too wide: %s", phone.Text())
	}
	titles := browsertest.Eval[[]string](phone, `import("/sections.js").then((m) => m.sections.filter((s) => !s.onStart).map((s) => s.title))`)
	if len(titles) == 0 {
		t.Fatal("the menu is empty")
	}
	for _, title := range titles {
		phone.Click("More")
		phone.WaitFor("Tamper check")
		phone.Click(title)
		expectScreen(phone, title)
		if browsertest.Eval[bool](phone, broken) {
			t.Errorf("%s is broken or too wide: %s", title, phone.Text())
		}
	}
}
