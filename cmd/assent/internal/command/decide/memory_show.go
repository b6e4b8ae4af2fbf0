package decide

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/memoryfiles"
	"example.com/assent/grants/memory"
)

// A listedEntry adds what only this checkout knows.
type listedEntry struct {
	memory.View
	Edited bool `json:"edited,omitempty"`
}

func entryPlace(entry memory.View) string {
	if entry.Private {
		return entry.Level + ", " + memory.Private
	}
	return entry.Level + ", " + memory.Public
}

func memoryListCommand(a *cli.App) *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List the entries that you may see",
		Example: "  assent memory list\n  assent memory list --write", Args: cobra.NoArgs,
	}
	all := command.Flags().Bool("all", false, "include removed and replaced entries")
	private := addPrivateFlag(command)
	write := command.Flags().Bool("write", false, "rewrite "+memoryfiles.Folder+" from the accepted entries, undoing edits")
	return withMemory(a, command, func(call teamCall, known api.Memory, _ []string) error {
		if reader := known.Reader; *write && reader.Seat && !reader.Claimed && !reader.Accepts {
			return approve.Denied.Refuse("Ask the owner to run it.", "%s does not see every entry, so it cannot write their index", reader.Name)
		} else if *write {
			if err := updateMemoryFiles(call, true); err != nil {
				return err
			}
		} else if !reader.Seat && memoryfiles.Behind(call.checkout, known.Entries) {
			a.Say("%s %s is out of date; `assent memory list --write` updates it.", cli.Paint(cli.Yellow, "!"), memoryfiles.Folder)
		}
		entries := slices.DeleteFunc(known.Entries, func(entry memory.View) bool { return !*all && entry.Ended.By != "" })
		if len(entries) == 0 {
			a.Print("Nothing is remembered or proposed.")
		}
		return printEntries(a, call, guardPrivate(a, known.Reader, entries, *private), false)
	})
}

func memoryShowCommand(a *cli.App) *cobra.Command {
	command := &cobra.Command{
		Use: "show ID", Short: "Print an entry, with who proposed and accepted it",
		Example: "  assent memory show 9c41d2e7", Args: cobra.ExactArgs(1),
	}
	private := addPrivateFlag(command)
	return withMemory(a, command, func(call teamCall, known api.Memory, args []string) error {
		entry, err := findEntry(known, args[0])
		if err != nil {
			return err
		}
		return printEntries(a, call, guardPrivate(a, known.Reader, []memory.View{entry}, *private), true)
	})
}

func addPrivateFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("private", false, "print the words of private entries, though no seat is named")
}

// guardPrivate keeps private words from a seat that is only hooked, and so calls with the machine's token.
func guardPrivate(a *cli.App, reader memory.Member, entries []memory.View, wanted bool) []memory.View {
	if reader.Seat || wanted || !slices.ContainsFunc(entries, func(entry memory.View) bool { return entry.Private }) {
		return entries
	}
	a.Say("The words of private entries are left out. A seat reads with --seat; the owner adds --private.")
	guarded := slices.Clone(entries)
	for i := range guarded {
		if guarded[i].Private {
			guarded[i].Words = memory.Note{}
		}
	}
	return guarded
}

func printEntries(a *cli.App, call teamCall, entries []memory.View, inFull bool) error {
	edited, err := memoryfiles.Edited(call.checkout, entries)
	if err != nil {
		return err
	}
	for _, view := range entries {
		entry := listedEntry{view, slices.Contains(edited, view.ID)}
		a.Emit(entry)
		a.Print("%s  %-8s  %s %s", cli.Paint(cli.Bold, fmt.Sprintf("%.12s", entry.ID)), entry.State, entry.Words.Text, cli.Paint(cli.Dim, "["+entryPlace(view)+"]"))
		if inFull {
			printProvenance(a, view)
		}
		printField(a, "Overrides", fmt.Sprintf("%.12s", entry.Overrides))
		printField(a, "Withheld", entry.Withheld)
		if entry.Edited {
			printField(a, "Edited", memoryfiles.EditedAdvice(entry.ID))
		}
		if entry.Old {
			printField(a, "Old", "offered for removal: assent memory remove --old")
		}
	}
	return nil
}

func printProvenance(a *cli.App, entry memory.View) {
	printField(a, "Id", entry.ID)
	printField(a, "Source", entry.Words.Source)
	for i, stamp := range []memory.Stamp{entry.Proposed, entry.Accepted, entry.Ended} {
		if stamp.By != "" {
			printField(a, []string{"Proposed", "Accepted", "Ended"}[i], stamp.String())
		}
	}
	if entry.State == memory.Proposed && entry.Accepted.By != "" {
		printField(a, "Lapsed", "the right or the passkey that accepted it no longer counts")
	}
	printField(a, "Replaces", fmt.Sprintf("%.12s", entry.Replaces))
	if !entry.Expires.IsZero() {
		printField(a, "Expires", cli.ClockTime(entry.Expires))
	}
}

func memoryBriefCommand(a *cli.App) *cobra.Command {
	return withMemory(a, &cobra.Command{
		Use: "brief", Short: "Print what a seat is told when it starts",
		Long:    "Print what a seat may know, within the team's size limit. With no seat, print\nwhat every seat is told.",
		Example: "  assent memory brief --seat builder", Args: cobra.NoArgs,
	}, func(call teamCall, known api.Memory, _ []string) error {
		brief, leftOut, err := memoryfiles.Brief(call.checkout, known)
		if err != nil {
			return err
		}
		for _, why := range leftOut {
			a.Warn("%s", why)
		}
		if a.Emit(brief); !a.JSON {
			// Byte for byte what a hook hands over. An entry holds no control characters.
			fmt.Fprint(a.Stdout, brief.Text)
		}
		return nil
	})
}
