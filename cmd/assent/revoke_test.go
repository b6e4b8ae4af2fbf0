package main

import (
	"testing"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/harness"
)

func TestRevokingAgainEndsARequestThatWaits(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("a.md", "text")
	w.Signed("agree", "a.md")
	w.Run("revoke", "a.md").Yes()
	link := w.Run("agree", "--no-wait", "a.md").Exits(4).Link()
	view, err := w.Owner.Read(link)
	noError(t, err)
	proof := w.Owner.Prove(approve.StatementID(view.Options[0].Statement))

	w.Run("revoke", "a.md").Yes()
	wantRefusal(t, w.Owner.Submit(link, 0, proof), approve.Stale, "a revocation was recorded")
	w.Run("revoke", "a.md").Yes().Says("not in force any more")
}
