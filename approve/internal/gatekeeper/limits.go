package gatekeeper

import (
	"slices"
	"strings"

	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

const (
	maxRunName  = 200
	maxPushText = 256 << 10
)

func validate(in Check) error {
	switch err := in.Seen.Check(); {
	case err != nil:
		return problem.Invalid("Correct the action and try again.", "%v", err)
	case in.Cost != nil && (*in.Cost < 0 || *in.Cost > reported.MaxCost):
		return problem.Invalid("Report what this one action cost.", "a cost is from 0 to %d", reported.MaxCost/1_000_000)
	case max(len(in.Run), len(in.Seat), len(in.Program)) > maxRunName || max(len(in.Seen.Place.Project), len(in.Seen.Place.Root)) > agreed.MaxPath:
		return problem.Invalid("Shorten it.", "the name of a seat, program or run has at most %d bytes, and a folder %d", maxRunName, agreed.MaxPath)
	case len(strings.Join(in.Pushes, "")) > maxPushText:
		return problem.Invalid("Push one branch at a time.", "what the pushes send takes more than %d KiB to describe", maxPushText>>10)
	case in.Destinations != nil && len(in.Destinations) != len(in.Seen.Pushes()):
		return problem.Invalid("Use the same version of Assent on both sides.", "the check does not have one destination for each push")
	}
	return validateCall(in)
}

func validateCall(in Check) error {
	size := 0
	if in.Call != nil {
		size = len(in.Call.Arguments)
		for _, change := range in.Call.Changes {
			if size += change.Size(); change.Before != nil && change.Before.Text != nil {
				size += len(*change.Before.Text)
			}
			if !slices.ContainsFunc(in.Seen.Actions, func(a grants.Action) bool { return a.Kind == grants.KindWrite && a.Target == change.Target }) {
				return problem.Invalid("Give each change the target of its write.", "the call changes %.200q, which no action writes", change.Target)
			}
		}
	}
	if size > reported.MaxCallText || len(in.Arguments) > reported.MaxLoggedArguments {
		return problem.Invalid("Send the call's checksum, and the size of what is left out.",
			"a call has at most %d MiB of text, and its arguments for the log %d KiB", reported.MaxCallText>>20, reported.MaxLoggedArguments>>10)
	}
	return validateScripts(in.Scripts)
}

func validateScripts(scripts []reported.Script) error {
	size, names := 0, 0
	for _, script := range scripts {
		size, names = size+len(script.Text), max(names, len(script.Title), len(script.Withheld), len(script.File), len(script.Real))
	}
	if len(scripts) > reported.MaxScripts || size > reported.MaxScriptsText || names > agreed.MaxPath {
		return problem.Invalid("Send the checksum of a script whose text is left out.",
			"a call has at most %d scripts, with %d KiB of text together and names of %d bytes", reported.MaxScripts, reported.MaxScriptsText>>10, agreed.MaxPath)
	}
	return nil
}
