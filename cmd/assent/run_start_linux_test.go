package main

import (
	"os/exec"
	"testing"

	"example.com/assent/cmd/assent/internal/seattest"
)

func TestASandboxDoesNotRelyOnAnOldRehearsal(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w := newContainedWorkshop(t)
	bwrap, err := exec.LookPath("bwrap")
	seattest.Must(t, err)
	w.Write("../changing", "#!/bin/bash\nwords=(\"$@\")\ntest -e "+w.Root+"/denied && words=(\"${words[@]/#--cap-add/--cap-drop}\")\nexec "+bwrap+" \"${words[@]}\"\n")
	w.shell("install -D ../changing ../changed/bwrap")
	w.World = w.With("PATH=" + w.Root + "/changed:/usr/bin:/bin")
	w.start("builder", "true").Wait().Yes()
	w.Write("../denied", "")
	w.start("builder", "touch ran").Wait().Exits(1).Says("no longer lets a sandbox add mounts", "AppArmor")
	w.shell("! test -e ran")
	w.start("builder", "true").Wait().Yes().Says("AppArmor")
}
