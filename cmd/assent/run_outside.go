package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/outside"
	"example.com/assent/grants"
)

// execOutside hands a contained seat's command to its supervisor.
func (a *app) execOutside(ctx context.Context, args []string, flags askFlags) (handled bool, err error) {
	socket := os.Getenv(supervisorVariable)
	if socket == "" {
		return false, nil
	}
	call := outside.Call{Command: args, JSON: a.json, QR: flags.qr, NoWait: flags.noWait, Reason: flags.reason, Timeout: time.Duration(flags.timeout)}
	outcome, err := outside.Ask(ctx, socket, call, a.stdout, a.stderr)
	if err != nil {
		return true, err
	}
	if outcome.Inside {
		a.say("This command is not on the seat's `outside:` list, so it will run inside the sandbox.")
		return false, nil
	}
	if err := outside.Track(ctx, outcome.Tracking); err != nil {
		a.say("The push landed, but this repository's record of the remote was not updated: %s", err)
	}
	return true, exitCode(outcome.Code)
}

// answerOutside is the supervisor's side of execOutside.
func (r *seatRun) answerOutside(ctx context.Context, session *outside.Session) outside.Outcome {
	var outcome outside.Outcome
	caller := &app{stdout: session.Stdout, stderr: session.Stderr, json: session.JSON}
	outcome.Code = caller.exit(r.runOutside(ctx, caller, session, &outcome))
	return outcome
}

func (r *seatRun) runOutside(ctx context.Context, caller *app, session *outside.Session, outcome *outside.Outcome) error {
	current, err := r.machine.WatchRun(ctx, r.ID, 0) // the list as it is agreed now
	if err != nil {
		return err
	}
	if !grants.MatchesShell(current.Seat.Outside, session.Command) {
		if outcome.Inside = !outside.NeedsCredentials(session.Command); outcome.Inside {
			return nil
		}
		return approve.NotListed.Refuse("Ask the owner to add it to `outside:` in the team file.", "this needs credentials, and is not on the `outside:` list of %s", r.name)
	}
	seat, err := client.New(client.Config{Home: r.spec.StateFolder, Verifier: r.machine.Verifier(), Token: r.Token})
	if err != nil {
		return err
	}
	if err := checkLists(current.Seat, session.Command); err != nil {
		return err
	}
	request, err := session.Receive()
	if err != nil {
		return err
	}
	job, err := outside.Prepare(ctx, outside.Seat{Repository: r.sandbox.Repository, Writable: r.sandbox.Writable, Scratch: r.folder.Path}, request)
	if err != nil {
		return approve.Denied.Refuse("Change the command, or ask the owner to run it.", "it cannot run outside the sandbox: %v", err)
	}
	defer job.Close()
	cmd := job.Command(ctx)
	program, err := files.Digest(cmd.Path)
	if err != nil {
		return err
	}
	// The run is named so that a yes kept after --no-wait serves no other.
	command := api.Command{Args: session.Command, Folder: r.spec.Folder, Program: program, Binds: append(job.Binds(), api.Fact{Label: "run", Value: r.ID})}
	flags := askFlags{noWait: session.NoWait, qr: session.QR, reason: session.Reason, timeout: lifetime(session.Timeout)}
	signed, err := caller.grantOnce(ctx, seat, command, flags)
	if err != nil {
		return err
	}
	if caller.emit(signedLine(signed)); !caller.json {
		caller.say("%s Signed by %s. Running it once, outside the sandbox.", paint(green, "✓"), strings.Join(signed.SignedBy, ", "))
	}
	cmd.Stdout, cmd.Stderr = session.Stdout, session.Stderr
	if err = cmd.Run(); err == nil {
		outcome.Tracking = job.Tracking
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.Exited() {
		return exitCode(failed.ExitCode())
	}
	return err
}

// checkLists keeps `outside:` from being a way round a stricter rule.
func checkLists(seat grants.Seat, command []string) error {
	line := shellLine(command)
	covers := func(rule grants.Rule) bool { return grants.MentionsShell([]string{rule.Match}, line) }
	if i := slices.IndexFunc(seat.Deny[grants.KindShell], covers); i >= 0 {
		return approve.Denied.Refuse("Ask the owner to change the team file.", "the rule deny: %q covers this command", seat.Deny[grants.KindShell][i].Match)
	}
	for _, rule := range slices.Concat(seat.Ask[grants.KindShell], seat.Allow[grants.KindShell]) {
		if (rule.Signers != "" || rule.Decision != "") && covers(rule) {
			return approve.Denied.Refuse("Ask the owner to run it.", "the rule %q needs more than the one signature that an outside command gets", rule.Match)
		}
	}
	return nil
}

func shellLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}
