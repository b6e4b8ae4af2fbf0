package decide

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/memoryfiles"
	"example.com/assent/grants"
	"example.com/assent/grants/memory"
)

// entryFlags say where an entry holds, and where it comes from.
type entryFlags struct {
	source, level, overrides string
	public, private          bool
	expires                  expiry
}

func (f *entryFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.source, "source", "", "where it comes from: a correction, a fault, a decision")
	flags.StringVar(&f.level, "level", "", "everywhere, project (default), role:NAME or seat:NAME")
	flags.StringVar(&f.overrides, "overrides", "", "the wider entry that this one sets aside")
	flags.BoolVar(&f.private, "private", false, "only for seats with private clearance; the default for such a seat")
	flags.BoolVar(&f.public, "public", false, "for seats of any clearance")
	flags.Var(&f.expires, "expires", "when it ends: a date such as 2031-06-30, or 30d or 12h from now")
	command.MarkFlagsMutuallyExclusive("public", "private")
}

// An expiry is a flag for a time to come.
type expiry struct{ time.Time }

func (e *expiry) Type() string { return "when" }

func (e *expiry) String() string { return "" }

func (e *expiry) Set(text string) error {
	now := time.Now().Truncate(time.Second)
	if date, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil && date.After(now) {
		e.Time = date
	} else if length, err := grants.ParseDuration(text); err == nil {
		e.Time = now.Add(length)
	} else {
		return errors.New("give a date to come, such as 2031-06-30, or a length of time, such as 30d or 12h")
	}
	return nil
}

// propose proposes a text. What the flags leave out is taken from the entry that it corrects, if any.
func propose(a *cli.App, call teamCall, text string, flags entryFlags, known api.Memory, old memory.View) (memory.View, error) {
	if text == "-" {
		read, err := files.Document(text)
		if err != nil {
			return old, err
		}
		text = string(read)
	}
	words, err := memory.NewNote(text, cmp.Or(flags.source, old.Words.Source))
	if err != nil {
		return old, approve.Denied.Refuse("Reword it and propose it again.", "%v", err)
	}
	in := api.ProposeMemory{InTeam: call.team, Words: words, Proposal: memory.Proposal{
		Level: cmp.Or(flags.level, old.Level), Overrides: old.Overrides, Replaces: old.ID, Expires: cmp.Or(flags.expires.Time, old.Expires),
	}}
	if flags.public {
		in.Visibility = memory.Public
	} else if flags.private || old.Private {
		in.Visibility = memory.Private
	} else if old.ID != "" {
		in.Visibility = memory.Public
	}
	if flags.overrides != "" {
		wider, err := findEntry(known, flags.overrides)
		if err != nil {
			return old, err
		}
		in.Proposal.Overrides = wider.ID
	}
	entry, err := call.client.ProposeMemory(call.ctx, in)
	if err == nil {
		reportProposal(a, entry)
	}
	return entry, err
}

func reportProposal(a *cli.App, entry memory.View) {
	a.Done(entry, "Proposed entry %s (%s). It counts once it is accepted.", cli.Paint(cli.Bold, entry.ID[:12]), entryPlace(entry))
	if entry.Withheld != "" {
		a.Say("%s It is flagged to the owner and withheld from every seat: %s.", cli.Paint(cli.Yellow, "!"), entry.Withheld)
	}
}

func findEntry(known api.Memory, id string) (found memory.View, err error) {
	for _, entry := range known.Entries {
		if len(id) < 4 || !strings.HasPrefix(entry.ID, strings.ToLower(id)) {
			continue
		}
		if found.ID != "" {
			return found, exit.Usagef("Give more digits.", "several entries have an id that starts with %s", id)
		}
		found = entry
	}
	if found.ID == "" {
		return found, exit.Usagef("`assent memory list --all` shows the ids.", "there is no entry %q that %s may see", id, known.Reader.Name)
	}
	return found, nil
}

// withMemory is inTeam for a command that starts from the entries that the caller may see.
func withMemory(a *cli.App, command *cobra.Command, run func(call teamCall, known api.Memory, args []string) error) *cobra.Command {
	return inTeam(a, command, func(call teamCall, args []string) error {
		known, err := call.client.TeamMemory(call.ctx, call.team)
		if err != nil {
			return err
		}
		return run(call, known, args)
	})
}

func memoryProposeCommand(a *cli.App) *cobra.Command {
	var flags entryFlags
	command := &cobra.Command{
		Use: "propose TEXT --source SOURCE", Short: "Propose one fact for the team to remember",
		Long:    "Propose one fact, of at most 500 bytes. No seat is told it until it is accepted.\nA TEXT of - reads standard input.",
		Example: `  assent memory propose "Run the migrations before the tests." --source "a failed build"`,
		Args:    cobra.ExactArgs(1),
	}
	flags.addTo(command)
	cobra.CheckErr(command.MarkFlagRequired("source"))
	return withMemory(a, command, func(call teamCall, known api.Memory, args []string) error {
		_, err := propose(a, call, args[0], flags, known, memory.View{})
		return err
	})
}

func memoryCorrectCommand(a *cli.App) *cobra.Command {
	var flags entryFlags
	var ask cli.AskFlags
	command := &cobra.Command{
		Use: "correct ID TEXT", Short: "Replace an entry's text",
		Long: `Propose a correction, which replaces the entry once it is accepted. From a seat
without the accept right it stays a proposal; otherwise it goes on to be accepted.`,
		Example: `  assent memory correct 9c41d2e7 "Run the migrations before the integration tests."`,
		Args:    cobra.ExactArgs(2),
	}
	flags.addTo(command)
	ask.AddTo(command)
	return withMemory(a, command, func(call teamCall, known api.Memory, args []string) error {
		old, err := findEntry(known, args[0])
		if err != nil {
			return err
		}
		entry, err := propose(a, call, args[1], flags, known, old)
		if reader := known.Reader; err != nil || reader.Seat && (!reader.Accepts || reader.Claimed) {
			return err
		}
		return changeEntries(a, call, call.client.AcceptMemory, api.Memory{Entries: []memory.View{entry}}, []string{entry.ID}, ask)
	})
}

// updateMemoryFiles brings the project's files in line, if the caller sees every entry that they hold.
func updateMemoryFiles(call teamCall, restore bool) error {
	known, err := call.client.TeamMemory(call.ctx, api.InTeam{Project: call.team.Project})
	if err != nil || known.Reader.Seat && !known.Reader.Accepts {
		return err
	}
	if err := call.needProject(); err != nil {
		return err
	}
	return memoryfiles.Update(call.checkout, known.Entries, restore)
}
