package main

import (
	"os"
	"testing"
)

func TestAMovedProjectWithoutItsTeamFileIsStillGated(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	moved := w.In(w.Root + "/store")
	noError(t, os.Rename(w.Dir, moved.Dir))
	noError(t, os.Remove(moved.Dir+"/assent.yaml"))
	hookSays(t, moved, "claude-shell", "touch denied", `:"deny".*was agreed as `+w.Dir)
	moved.Run("doctor").Exits(1).Says("was agreed as " + w.Dir)
	moved.Signed("release").Says("Released " + w.Dir)
	hookSays(t, moved, "claude-shell", "touch denied", standsAside)
}
