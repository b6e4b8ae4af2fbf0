package main

import (
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestOnlyAPersonsSignatureWidensHowRulesAreRead(t *testing.T) {
	w := worldWithRights(t, "")
	check := func(seat, line string) harness.Result {
		return w.Run("check", "--no-wait", "--seat", seat, "shell", line)
	}
	pasted := strings.Replace(teamWithRights, `allow: {shell: ["go test *"]}`,
		`allow: {tool: ["Bash(make:*)"]}, deny: {tool: ["Bash(git push:*)", "Skill(ship)"]}`, 1)
	w.Write("assent.yaml", pasted)
	w.Seat("chief").Run("agree").Yes().Says("changed by a second owner", "matched letter for letter until an owner signs anew")
	check("hand", "make all").Exits(4)
	check("hand", "git push origin").Refused("denied").Says(`deny.tool "Bash(git push:*)"`)
	w.Seat("chief").Run("agree", "--no-wait").Yes().Says("Already agreed", `"Skill(ship)" can never match`)

	// The file is unchanged, and an owner is offered its new reading.
	link := w.Run("agree", "--no-wait").Exits(4).Says("can never match").Link()
	if text := w.Owner.Text(link); !strings.Contains(text, "hand may now run make without asking") || !strings.Contains(text, "write Skill under tool") {
		t.Errorf("the owner reads:\n%s", text)
	}
	w.Signed("agree")
	check("hand", "make all").Yes()
	w.Run("agree", "--no-wait").Yes().Says("Already agreed")

	// A seat's change keeps the way of reading that the owner signed.
	w.Write("assent.yaml", teamWithRights)
	w.Seat("chief").Run("agree").Yes().Says("changed by a second owner")
	w.Kill()
	w.Serve()
	check("hand", "go test").Yes()
}
