package main

import (
	"fmt"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
)

func TestPageStopsAndResumes(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", pageTeam)
	w.Write("AGENTS.md", pageRules)
	w.Write("old.md", pageRules)
	for _, file := range []string{"assent.yaml", "AGENTS.md", "old.md"} {
		agreeInBrowser(w, phone, file)
	}
	push := []string{"check", "--seat", "builder", "shell", "git push origin main"}
	check := w.Start(push...)
	phone.Open(check.Link())
	phone.Click("Until revoked")
	phone.Click("Approve")
	check.Wait().Yes()

	phone.SignIn(w.Origin)
	phone.WaitFor("4 in force", "Checked, not contained")
	phone.Screenshot("before-stop")
	phone.Click("Stop everything")
	phone.WaitFor("Stopped.")
	phone.Open(w.Origin)
	phone.WaitFor("Everything is stopped", "4 grants are on hold", "0 in force, 4 stopped", "Its actions are refused")
	phone.WaitGone("Live")
	phone.WaitGone("Nothing is waiting")
	phone.Screenshot("stopped")
	w.Run("status").Yes().Says("Everything on this machine is stopped", "Agent builder in shop: stopped", "(stopped)")

	// Stopping a team that is stopped already still spoils a resume that waits.
	phone.Click("Resume")
	phone.WaitFor("Resume 1 team, 1 approved action, 2 files")
	w.Run("stop").Yes()
	phone.WaitFor("Out of date")

	w.Run("revoke", "old.md").Yes()
	phone.Open(w.Origin)
	phone.Click("Resume")
	phone.WaitFor("Resume 1 team, 1 approved action, 1 file", "AGENTS.md", "git push")
	phone.Screenshot("resume")
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)
	w.Run("verify", "AGENTS.md").Yes()
	w.Run("verify", "old.md").Refused("revoked")
	w.Run(push...).Yes()
	w.Run("audit", "verify").Yes()
	phone.Open(w.Origin)
	phone.WaitFor("Live", "3 in force")
	phone.WaitGone("on hold")

	// One button stops as often as it is tapped, from any section.
	phone.Click("More")
	for range 2 {
		phone.Click("Stop everything")
		phone.WaitFor("Stopped.")
		phone.Click("Dismiss")
	}
	phone.Click("Start")
	phone.WaitUntil(`document.querySelector(".history .rows")?.textContent.match(/^(Stop everythingSigned.{20,45}?){2}Resume/)`)
}

func TestPageRowsHoldStillAndEachFileIsRevocable(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	args := []string{"agree"}
	for i := range 7 {
		args = append(args, w.Write(fmt.Sprintf("service%d/AGENTS.md", i), pageRules))
	}
	agree := w.Start(args...)
	phone.Approve(agree.Link())
	agree.Wait().Yes()
	w.Write("notes/plan.md", pageRules)
	agreeInBrowser(w, phone, "notes/plan.md")
	phone.SignIn(w.Origin)
	phone.WaitFor("2 in force", "7 files agreed together")

	const places = `JSON.stringify([...document.querySelectorAll(".grants .row-action")].slice(0, 2).map((e) => Math.round(e.getBoundingClientRect().top / 3)))`
	before := browsertest.Eval[string](phone, places)
	holdsStill := func(after string) {
		t.Helper()
		phone.WaitFor(after)
		if now := browsertest.Eval[string](phone, places); now != before {
			t.Errorf("at %q the buttons moved from %s to %s", after, before, now)
		}
	}
	var asked []string
	for i, heading := range []string{"1 request waiting", "2 requests waiting", "3 requests waiting"} {
		asked = append(asked, w.Write(fmt.Sprint("asked", i), pageRules))
		w.Start("agree", asked[i])
		holdsStill(heading)
	}
	phone.Screenshot("arrivals")
	for _, file := range asked {
		w.Run("revoke", file).Yes()
	}
	holdsStill("Nothing is waiting")
	w.Run("revoke", "notes/plan.md").Yes()
	holdsStill("Ended")

	phone.Click("Show each file")
	phone.ClickBeside("Revoke", "service3")
	phone.WaitUntil(`/Revoked\. AGENTS.md \(.*service3\)/.test(document.querySelector("#toast").textContent)`)
	w.Run("verify", "service3/AGENTS.md").Refused("revoked")
	w.Run("verify", "service4/AGENTS.md").Yes()
	phone.WaitUntil(`document.querySelector(".files .ended")?.textContent.includes("service3")`)
	phone.Screenshot("files")

	phone.Fill("Search grants", "SERVICE5")
	phone.WaitUntil(`document.querySelectorAll(".grants .danger").length === 1`)
	phone.Screenshot("search")
	phone.Click("Revoke")
	phone.WaitUntil(`document.querySelector("#toast").textContent.match(/Revoked.*service5/)`)
	w.Run("verify", "service5/AGENTS.md").Refused("revoked")

	// Where one red button does take another's place, a tap at that moment does nothing.
	if browsertest.Eval[bool](phone, `(async () => {
		const [{ holdStill }, { button }] = await Promise.all([import("/lib/steady.js"), import("/lib/parts.js")]);
		let acted = false;
		const [meant, other] = ["meant", "other"].map((key) => button(key, () => (acted = true), { style: "danger", key }));
		document.querySelector("main").replaceChildren(meant);
		scrollTo(0, 0);
		holdStill(() => meant.replaceWith(other));
		other.click();
		return acted;
	})()`) {
		t.Error("the tap reached the neighbour")
	}
}

func TestPageSaysLiveAndNothingWaitingOnlyWhenTrue(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", pageTeam)
	agreeInBrowser(w, phone, "assent.yaml")
	phone.SignIn(w.Origin)
	phone.WaitFor("Live", "Nothing is waiting")
	w.Run("check", "--seat", "builder", "shell", "go test ./...").Yes()
	phone.WaitFor("Agent builder in shop")
	w.Run("memory", "propose", "Use tabs.", "--source", "a review").Yes()
	phone.WaitFor("Something needs you", "1 proposal in shop")

	// What is being typed is kept, and the page then owns up to being behind.
	phone.Open(w.Origin + "/#notifications")
	phone.Fill("Topic address", "https://ntfy.example.org/half")
	w.Run("revoke", "assent.yaml").Yes()
	phone.WaitFor("Refresh")
	phone.WaitUntil(`document.querySelector("input[type=url]").value.endsWith("/half")`)
	phone.Click("Refresh")
	phone.WaitFor("Live")
}
