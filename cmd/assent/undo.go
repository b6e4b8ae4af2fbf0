package main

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
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/snapshot"
	"example.com/assent/cmd/assent/internal/supervise"
	"example.com/assent/cmd/assent/internal/undo"
)

// maxGoneShown keeps a cleaned build folder from burying the preview.
const maxGoneShown = 20

type undoFlags struct{ list, dryRun, yes, thisFolder bool }

func (a *app) undoCommand() *cobra.Command {
	var flags undoFlags
	command := &cobra.Command{
		Use:   "undo [RUN]",
		Short: "Put a work folder back as it was before a run",
		Long: `Show what would change, then put the work folder's files back as they were
before a run. The present state is saved first, so an undo can be undone.
Commits, branches and files that git ignores stay as they are.

RUN defaults to the newest snapshot of this folder. After an undo that was
interrupted, the same command finishes it.`,
		Example: `  assent undo
  assent undo --list
  assent undo 3f9a2c --yes`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.undo(command.Context(), strings.Join(args, ""), flags)
		},
	}
	command.Flags().BoolVar(&flags.list, "list", false, "list this folder's snapshots")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the preview and change nothing")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask after the preview")
	command.Flags().BoolVar(&flags.thisFolder, "this-folder", false, "put the files back even though another folder has replaced the saved one")
	return command
}

func (a *app) undo(ctx context.Context, id string, flags undoFlags) error {
	state, err := stateFolder()
	if err == nil {
		err = a.mayUndo(ctx, state, ".")
	}
	if err != nil {
		return err
	}
	found, err := undo.Find(state, ".", id)
	switch {
	case err != nil:
		return err
	case flags.list:
		a.listSnapshots(found)
		return nil
	case len(found) == 0 && id == "":
		return usagef("`assent run` takes one before it starts a seat.", "there is no snapshot of this folder")
	case len(found) == 0 || id != "" && len(found) > 1:
		return usagef("`assent undo --list` shows the ids.", "%d snapshots have an id that starts with %q", len(found), id)
	}
	u := undo.Undo{State: state, Target: found[0], AnyFolder: flags.thisFolder}
	if id == "" {
		if u.Target, err = undo.Default(state, found); err != nil {
			return err
		}
	}
	if err := a.mayUndo(ctx, state, u.Target.Folder); err != nil {
		return err
	}
	return a.undoTo(ctx, u, flags)
}

// mayUndo needs no verifier for the owner. A seat needs the team command.
func (a *app) mayUndo(ctx context.Context, state, folder string) error {
	if os.Getenv(seatTokenVariable) == "" {
		return nil
	}
	p, err := project.Find(state, folder, nil)
	if err == nil {
		_, err = a.machineClient(ctx, p, "undo")
	}
	return err
}

func (a *app) undoTo(ctx context.Context, u undo.Undo, flags undoFlags) error {
	plan, err := u.Preview(ctx)
	if err != nil {
		return err
	}
	if flags.dryRun || len(plan.Changes) == 0 && !plan.Resumes() {
		a.previewUndo(plan)
		return nil
	}
	if err := u.CheckIdle(); err != nil {
		return err
	}
	a.previewUndo(plan)
	if len(plan.Changes) > 0 {
		if err := a.confirmUndo(flags); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(ctx, supervise.Heeded(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)...)
	defer stop()
	return u.Apply(ctx, plan, func(outcome snapshot.Outcome, complete bool) {
		if a.sayKept(outcome); !complete {
			return
		}
		except := ""
		if len(plan.Left)+len(plan.Gone)+len(outcome.Newer) > 0 {
			except = ", except for what stays or is gone"
		}
		a.done(object{
			"status": "ok", "id": u.Target.ID, "changed": len(plan.Changes) - len(outcome.Newer), "undo": outcome.Before,
			"late": append([]snapshot.LateFile{}, outcome.Late...), "held": append([]string{}, outcome.Held...), "newer": append([]string{}, outcome.Newer...),
		}, "Put back%s. To undo this: assent undo %s", except, outcome.Before)
	})
}

// sayKept says where the files are that no preview could name.
func (a *app) sayKept(outcome snapshot.Outcome) {
	mark := paint(yellow, "!")
	for _, late := range outcome.Late {
		a.say("%s %s was saved after the undo began. That version is kept, and comes back with: assent undo %s", mark, late.Path, late.ID)
	}
	for _, path := range outcome.Held {
		a.say("%s A file was open in a program, or could not go into a snapshot. It is now %s", mark, path)
	}
	for _, name := range outcome.Newer {
		a.say("%s %s was saved just as it was being put back, and stays as it was saved.", mark, name)
	}
}

func (a *app) listSnapshots(all []snapshot.Snapshot) {
	listed := []object{}
	for _, s := range all {
		listed = append(listed, object{"id": s.ID, "time": s.Time, "label": s.Label, "folder": s.Folder})
		a.print("%s  %s  %s  %s", s.ID, clockTime(s.Time), s.Label, paint(dim, s.Folder))
	}
	if a.emit(object{"status": "ok", "snapshots": listed}); len(all) == 0 {
		a.print("There is no snapshot of this folder.")
	}
}

func (a *app) previewUndo(plan snapshot.Plan) {
	target := plan.Target
	a.emit(object{
		"status": "preview", "id": target.ID, "folder": target.Folder, "changes": append([]snapshot.Change{}, plan.Changes...),
		"left": append([]string{}, plan.Left...), "gone": append([]string{}, plan.Gone...),
		"only_copies": append([]string{}, plan.OnlyCopies...), "resumes": plan.Resumes(),
	})
	if plan.Resumes() {
		a.print("An undo was interrupted. This is the rest of it.")
	} else {
		a.sayKept(plan.Unfinished)
	}
	a.print("Back to %s, %s (%s), in %s:", target.Label, clockTime(target.Time), target.ID, target.Folder)
	colours := map[string]colour{snapshot.Restore: green, snapshot.Revert: yellow, snapshot.Remove: red}
	for _, change := range plan.Changes {
		a.print("  %s %s", paint(colours[change.Action], fmt.Sprintf("%-7s", change.Action)), change.Path)
	}
	if len(plan.Changes)+len(plan.Left)+len(plan.Gone) == 0 {
		a.print("  no file differs")
	} else if len(plan.Changes) == 0 {
		a.print("  nothing to change")
	}
	if len(plan.Left) > 0 {
		a.print("These stay as they are, since they are ignored, too large, unreadable or a new worktree:")
	}
	for _, name := range plan.Left {
		a.print("  %s %s", paint(dim, "leave  "), name)
	}
	if len(plan.Gone) > 0 {
		a.print("These were not saved, and are gone. If one was moved, a file listed as `remove` may be its only copy:")
	}
	for _, name := range plan.Gone[:min(len(plan.Gone), maxGoneShown)] {
		a.print("  %s %s", paint(red, "gone   "), name)
	}
	if more := len(plan.Gone) - maxGoneShown; more > 0 {
		a.print("  and %d more, which --json lists", more)
	}
	if len(plan.OnlyCopies) > 0 {
		a.print("These may have been moved here from a place that was not saved. Each may be the only copy, and only undoing the undo brings it back:")
	}
	for _, name := range plan.OnlyCopies {
		a.print("  %s %s", paint(red, "only copy"), name)
	}
	switch {
	case target.Commit == "":
	case target.Branch != plan.Now.Branch:
		a.print("Commits and branches stay. The snapshot was taken on %s at %.12s, and you are now on %s.",
			cmp.Or(target.Branch, "no branch"), target.Commit, cmp.Or(plan.Now.Branch, "no branch"))
	case target.Commit != plan.Now.Commit:
		a.print("Commits stay. To take the branch back as well: git reset %s", target.Commit[:min(12, len(target.Commit))])
	}
}

func (a *app) confirmUndo(flags undoFlags) error {
	if flags.yes {
		return nil
	}
	if a.json || !isTerminal(os.Stdin) {
		return usagef("Run it again with --yes.", "nothing was changed, since there is no terminal to ask at")
	}
	fmt.Fprint(a.stderr, "Make these changes? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return approve.Declined.Refuse("", "nothing was changed")
	}
	return nil
}
