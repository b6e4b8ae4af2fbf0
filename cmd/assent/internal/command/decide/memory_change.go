package decide

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/memoryfiles"
	"example.com/assent/grants/memory"
)

type memoryChange func(context.Context, api.ChangeMemory) (api.Request, error)

func memoryAcceptCommand(a *cli.App) *cobra.Command {
	command := &cobra.Command{
		Use: "accept ID... | accept --all", Short: "Make proposed entries count",
		Long: `Ask an owner for one signature over these entries. A seat that was given the
accept right, and runs under "assent run", accepts them itself.`,
		Example: "  assent memory accept 9c41d2e7 b07a55f1\n  assent memory accept --all",
	}
	all := command.Flags().Bool("all", false, "every proposal that is not withheld")
	isWaiting := func(entry memory.View) bool { return entry.State == memory.Proposed && entry.Withheld == "" }
	return entriesCommand(a, command, all, isWaiting, func(call teamCall) memoryChange { return call.client.AcceptMemory })
}

func memoryRemoveCommand(a *cli.App) *cobra.Command {
	command := &cobra.Command{
		Use: "remove ID... | remove --old", Short: "Take entries out, or turn proposals down",
		Long: `Ask an owner for one signature; no agent can put back what an owner removed. A
seat can withdraw its own proposals and, with the accept right, remove what no
owner accepted.`,
		Example: "  assent memory remove 9c41d2e7\n  assent memory remove --old",
	}
	old := command.Flags().Bool("old", false, "every entry that has expired or is due for review")
	isOld := func(entry memory.View) bool { return entry.Old }
	return entriesCommand(a, command, old, isOld, func(call teamCall) memoryChange { return call.client.RemoveMemory })
}

// entriesCommand applies a change to the entries named or, with the flag set, to all that it picks.
func entriesCommand(a *cli.App, command *cobra.Command, byFlag *bool, picks func(memory.View) bool, change func(teamCall) memoryChange) *cobra.Command {
	var flags cli.AskFlags
	flags.AddTo(command)
	command.Args = func(command *cobra.Command, args []string) error {
		if *byFlag {
			return cobra.NoArgs(command, args)
		}
		return cobra.MinimumNArgs(1)(command, args)
	}
	return withMemory(a, command, func(call teamCall, known api.Memory, ids []string) error {
		for _, entry := range known.Entries {
			if *byFlag && picks(entry) && entry.Team == known.Reader.Team {
				ids = append(ids, entry.ID)
			}
		}
		if *byFlag && len(ids) > memory.MaxAtOnce {
			ids = ids[:memory.MaxAtOnce]
			a.Say("One signature covers %d entries. Run this again for the rest.", len(ids))
		}
		if len(ids) == 0 {
			a.Done(cli.Object{"status": "unchanged"}, "There is no such entry, so nothing changes.")
			return nil
		}
		return changeEntries(a, call, change(call), known, ids, flags)
	})
}

func changeEntries(a *cli.App, call teamCall, change memoryChange, known api.Memory, ids []string, flags cli.AskFlags) error {
	in := api.ChangeMemory{InTeam: call.team, Asking: flags.Asking()}
	for _, id := range ids {
		entry, err := findEntry(known, id)
		if err != nil {
			return err
		}
		var full approve.ID
		if err := full.UnmarshalText([]byte(entry.ID)); err != nil {
			return err
		}
		if !slices.Contains(in.Entries, full) {
			in.Entries = append(in.Entries, full)
		}
	}
	request, err := change(call.ctx, in)
	if err == nil {
		err = awaitOutcome(a, call, request, flags)
	}
	if err != nil {
		return err
	}
	if err := updateMemoryFiles(call, false); err != nil {
		a.Say("%s It holds, but %s was not updated: %s. `assent memory list --write` does that.", cli.Paint(cli.Yellow, "!"), memoryfiles.Folder, err)
	}
	return nil
}
