package run

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/seat"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/cmd/assent/internal/seat/supervise"
	"example.com/assent/cmd/assent/internal/seat/undo"
)

// maxGoneShown keeps a cleaned build folder from burying the preview.
const maxGoneShown = 20

type undoFlags struct{ list, dryRun, yes, thisFolder bool }

func undoCommand(a *cli.App) *cobra.Command {
	var flags undoFlags
	command := &cobra.Command{
		Use:   "undo [RUN]",
		Short: "Put files back as they were before a run or a loss",
		Long: `Show what would change, then put the work folder's files back as they were
before a run. The present state is saved first, so an undo can be undone.
Commits, branches and files that git ignores stay as they are.

The gate also keeps a copy of files just before an agent's call removes or
replaces them. Going back to such a copy puts back those files and no others,
and any branch or stash that the call dropped.

RUN defaults to the newest snapshot of this folder. After an undo that was
interrupted, the same command finishes it.`,
		Example: `  assent undo
  assent undo --list
  assent undo 3f9a2c --yes`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return undoRun(command.Context(), a, strings.Join(args, ""), flags)
		},
	}
	command.Flags().BoolVar(&flags.list, "list", false, "list this folder's snapshots")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the preview and change nothing")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask after the preview")
	command.Flags().BoolVar(&flags.thisFolder, "this-folder", false, "put the files back even though another folder has replaced the saved one")
	return command
}

func undoRun(ctx context.Context, a *cli.App, id string, flags undoFlags) error {
	state, err := seat.StateFolder()
	if err == nil {
		err = mayUndo(ctx, a, state, ".")
	}
	if err != nil {
		return err
	}
	found, err := undo.Find(state, ".", id)
	switch {
	case err != nil:
		return err
	case flags.list:
		listSnapshots(a, found)
		return nil
	case len(found) == 0 && id == "":
		return exit.Usagef("`assent run` takes one before it starts a seat, and the gate before a call that would lose files.", "there is no snapshot of this folder")
	case len(found) == 0 || id != "" && len(found) > 1:
		return exit.Usagef("`assent undo --list` shows the ids.", "%d snapshots have an id that starts with %q", len(found), id)
	}
	u := undo.Undo{State: state, Target: found[0], AnyFolder: flags.thisFolder, Progress: terminal{a}.Progress}
	if id == "" {
		if u.Target, err = undo.Default(state, found); err != nil {
			return err
		}
	}
	if err := mayUndo(ctx, a, state, u.Target.Folder); err != nil {
		return err
	}
	return undoTo(ctx, a, u, flags)
}

// mayUndo needs no verifier for the owner. A seat needs the team command.
func mayUndo(ctx context.Context, a *cli.App, state, folder string) error {
	if os.Getenv(caller.SeatTokenVariable) == "" {
		return nil
	}
	p, err := project.Find(state, folder, nil)
	if err == nil {
		_, err = caller.Machine(ctx, p, "undo")
	}
	return err
}

func undoTo(ctx context.Context, a *cli.App, u undo.Undo, flags undoFlags) error {
	plan, err := u.Preview(ctx)
	if err != nil {
		return err
	}
	if flags.dryRun || plan.Steps() == 0 && !plan.Resumes() {
		previewUndo(a, plan)
		return nil
	}
	if err := u.CheckIdle(); err != nil {
		return err
	}
	previewUndo(a, plan)
	if plan.Steps() > 0 {
		if err := confirmUndo(a, flags); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(ctx, supervise.Heeded(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)...)
	defer stop()
	return u.Apply(ctx, plan, func(outcome snapshot.Outcome, complete bool) {
		if sayKept(a, outcome); !complete {
			return
		}
		except := ""
		if len(plan.Left)+len(plan.Gone)+len(outcome.Newer) > 0 {
			except = ", except for what stays or is gone"
		}
		a.Done(cli.Object{
			"status": "ok", "id": u.Target.ID, "changed": len(plan.Changes) - len(outcome.Newer), "undo": outcome.Before,
			"late": append([]snapshot.LateFile{}, outcome.Late...), "held": append([]string{}, outcome.Held...), "newer": append([]string{}, outcome.Newer...),
		}, "Put back%s. To undo this: assent undo %s", except, outcome.Before)
	})
}

// sayKept says where the files are that no preview could name.
func sayKept(a *cli.App, outcome snapshot.Outcome) {
	mark := cli.Paint(cli.Yellow, "!")
	for _, late := range outcome.Late {
		a.Say("%s %s was saved after the undo began. That version is kept, and comes back with: assent undo %s", mark, late.Path, late.ID)
	}
	for _, path := range outcome.Held {
		a.Say("%s A file was open in a program, or could not go into a snapshot. It is now %s", mark, path)
	}
	for _, name := range outcome.Newer {
		a.Say("%s %s was saved just as it was being put back, and stays as it was saved.", mark, name)
	}
}

func listSnapshots(a *cli.App, all []snapshot.Snapshot) {
	listed := []cli.Object{}
	for _, s := range all {
		listed = append(listed, cli.Object{"id": s.ID, "time": s.Time, "label": s.Label, "folder": s.Folder})
		a.Print("%s  %s  %s  %s", s.ID, cli.ClockTime(s.Time), s.Label, cli.Paint(cli.Dim, s.Folder))
	}
	if a.Emit(cli.Object{"status": "ok", "snapshots": listed}); len(all) == 0 {
		a.Print("There is no snapshot of this folder.")
	}
}

func previewUndo(a *cli.App, plan snapshot.Plan) {
	target := plan.Target
	a.Emit(cli.Object{
		"status": "preview", "id": target.ID, "folder": target.Folder, "changes": append([]snapshot.Change{}, plan.Changes...),
		"left": append([]string{}, plan.Left...), "gone": append([]string{}, plan.Gone...),
		"only_copies": append([]string{}, plan.OnlyCopies...), "resumes": plan.Resumes(), "tips": append([]snapshot.Tip{}, plan.Tips...),
	})
	if plan.Resumes() {
		a.Print("An undo was interrupted. This is the rest of it.")
	} else {
		sayKept(a, plan.Unfinished)
	}
	a.Print("Back to %s, %s (%s), in %s:", target.Label, cli.ClockTime(target.Time), target.ID, target.Folder)
	colours := map[string]cli.Colour{snapshot.Restore: cli.Green, snapshot.Revert: cli.Yellow, snapshot.Remove: cli.Red}
	for _, change := range plan.Changes {
		a.Print("  %s %s", cli.Paint(colours[change.Action], fmt.Sprintf("%-7s", change.Action)), change.Path)
	}
	for _, tip := range plan.Tips {
		a.Print("  %s %s", cli.Paint(cli.Green, snapshot.Restore), tip.String())
	}
	if plan.Steps()+len(plan.Left)+len(plan.Gone) == 0 {
		a.Print("  no file differs")
	} else if plan.Steps() == 0 {
		a.Print("  nothing to change")
	}
	if len(plan.Left) > 0 {
		a.Print("These stay as they are, since they are ignored, too large, unreadable or a new worktree:")
	}
	for _, name := range plan.Left {
		a.Print("  %s %s", cli.Paint(cli.Dim, "leave  "), name)
	}
	if len(plan.Gone) > 0 {
		a.Print("These were not saved, and are gone. If one was moved, a file listed as `remove` may be its only copy:")
	}
	for _, name := range plan.Gone[:min(len(plan.Gone), maxGoneShown)] {
		a.Print("  %s %s", cli.Paint(cli.Red, "gone   "), name)
	}
	if more := len(plan.Gone) - maxGoneShown; more > 0 {
		a.Print("  and %d more, which --json lists", more)
	}
	if len(plan.OnlyCopies) > 0 {
		a.Print("These may have been moved here from a place that was not saved. Each may be the only copy, and only undoing the undo brings it back:")
	}
	for _, name := range plan.OnlyCopies {
		a.Print("  %s %s", cli.Paint(cli.Red, "only copy"), name)
	}
	switch {
	case target.Commit == "":
	case target.Branch != plan.Now.Branch:
		a.Print("Commits and branches stay. The snapshot was taken on %s at %.12s, and you are now on %s.",
			cmp.Or(target.Branch, "no branch"), target.Commit, cmp.Or(plan.Now.Branch, "no branch"))
	case target.Commit != plan.Now.Commit:
		a.Print("Commits stay. To take the branch back as well: git reset %s", target.Commit[:min(12, len(target.Commit))])
	}
}

func confirmUndo(a *cli.App, flags undoFlags) error {
	if flags.yes {
		return nil
	}
	if a.JSON || !cli.IsTerminal(os.Stdin) {
		return exit.Usagef("Run it again with --yes.", "nothing was changed, since there is no terminal to ask at")
	}
	fmt.Fprint(a.Stderr, "Make these changes? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return approve.Declined.Refuse("", "nothing was changed")
	}
	return nil
}
