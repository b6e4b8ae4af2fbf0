package main

import (
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seattest"
)

func TestContainedSeatsDecideAndRemember(t *testing.T) {
	t.Parallel()
	seattest.NeedSandbox(t)
	w := harness.Paired(t)
	w.Write("assent.yaml", `version: 1
team: shop
seats:
  builder: {lab: a, launch: [sh, -e, builder.sh], may: [accept]}
  reviewer: {lab: b, launch: [sh, -e, reviewer.sh], mode: read-only}
decisions:
  release: {fact: [echo, passed], voices: [reviewer]}
`)
	w.Write("builder.sh", `assent decide open release; assent memory propose "Use tabs." --source "a review"; assent memory accept --all`)
	w.Write("reviewer.sh", `assent decide answer "$(assent decide list | head -c 12)" yes; assent memory brief`)
	commitEverything(t, w)
	w.Signed("agree")
	w.Run("run", "builder").Yes()
	w.Run("run", "reviewer").Yes().Says("Use tabs.")
	w.Run("decide", "list").Says("ready for owner to close")
}
