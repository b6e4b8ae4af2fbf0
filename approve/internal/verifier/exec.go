package verifier

import (
	"context"
	"fmt"
	"path"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

const (
	maxCommandBytes = 256 << 10
	maxBinds        = 20
	maxTitleCommand = 80
)

// Exec asks to run one command once.
func (v *Verifier) Exec(_ context.Context, caller Caller, in api.Exec) (api.Request, error) {
	command := in.Command
	if err := checkCommand(in); err != nil {
		return api.Request{}, err
	}
	bound, err := attachJSON(command.Bound())
	if err != nil {
		return api.Request{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	subject := v.state.Subject(fold.SubjectCommand, caller.Machine, in.Nonce.String())
	// A nonce that was signed while no one waited is answered at once.
	if g, err := v.commandGrant(caller, subject); err == nil {
		return api.Request{State: api.Signed, Kind: approve.KindExec, Title: "Already signed", Statement: g.ID}, v.usable()
	} else if g != nil {
		return api.Request{}, err
	}
	d := draft{
		Kind: approve.KindExec, Subjects: []approve.Subject{subject}, Attachments: []approve.Attachment{bound},
		Content: approve.ExecContent{Command: bound.Digest(), Nonce: in.Nonce}, Shown: showCommand(v.describeAsker(caller.asker()), command),
	}
	if caller.Role == Seat {
		// Through the team's agreement, so that stopping or revoking the team ends it.
		d.Via = v.state.Subject(fold.SubjectTeam, caller.Machine, caller.Project).Base
	}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{d}, Question: fmt.Sprintf("exec %s %q %q", in.Nonce, caller.Team, caller.Seat)})
}

// commandGrant is InForce for a command, whose yes serves only the seat that asked.
func (v *Verifier) commandGrant(caller Caller, subject approve.Subject) (*fold.Grant, error) {
	g, err := v.state.InForce(subject, v.now())
	if g != nil && (g.Asker.Team != caller.Team || g.Asker.Seat != caller.Seat) {
		return g, approve.Stale.Refuse("Ask for it yourself.", "that yes was given to another asker")
	}
	return g, err
}

func checkCommand(in api.Exec) error {
	c := in.Command
	size := len(strings.Join(c.Args, " "))
	for _, bind := range c.Binds {
		size += len(bind.Label) + len(bind.Value)
	}
	switch {
	case len(in.Nonce) != secretSize:
		return api.Invalid("Send a fresh nonce.", "a command's nonce has %d bytes", secretSize)
	case len(c.Args) == 0 || !path.IsAbs(c.Folder) || len(c.Folder) > maxPath:
		return api.Invalid("Give the command after --.", "a command needs arguments and an absolute folder")
	case size > maxCommandBytes || len(c.Binds) > maxBinds:
		return api.Invalid("Put it in a script, and run that.", "a command has at most %d KiB and %d bound facts", maxCommandBytes>>10, maxBinds)
	}
	if err := checkFiles([]api.File{c.Program}); err != nil {
		return err
	}
	return checkFiles(c.Files)
}

func showCommand(who string, c api.Command) api.Shown {
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = quoteWord(arg)
	}
	line := strings.Join(words, " ")
	shown := api.Shown{
		Title:  "Run " + line,
		Facts:  append(facts(who, c.Folder, "Once, within an hour"), api.Fact{Label: "Program", Value: c.Program.Path}),
		Blocks: []api.Block{{Title: "Command", Format: "code", Text: line}},
	}
	if len(line) > maxTitleCommand || strings.Contains(line, "\n") {
		shown.Title = fmt.Sprintf("Run %s with %d arguments", path.Base(c.Program.Path), len(c.Args)-1)
	}
	for _, bind := range c.Binds {
		// A block, not a fact: the asker chose the label, and must not pass for the verifier.
		shown.Blocks = append(shown.Blocks, api.Block{Title: "Bound to: " + bind.Label, Format: "code", Text: bind.Value})
	}
	if c.Program.Text != nil {
		shown.Blocks = append(shown.Blocks, api.Block{Title: c.Program.Path, Format: "code", Text: *c.Program.Text})
	}
	for _, f := range c.Files {
		if f.Text != nil {
			shown.Blocks = append(shown.Blocks, api.Block{Title: f.Path, Format: "code", Text: *f.Text})
		} else {
			shown.Blocks = append(shown.Blocks, api.Block{Title: f.Path + ", bound by its digest", Format: "code", Text: describeDigest(f)})
		}
	}
	return shown
}

// Spend uses up a command's grant. Of any number of callers, one succeeds.
func (v *Verifier) Spend(_ context.Context, caller Caller, in api.Spend) (api.Spent, error) {
	v.noticeTampering()
	v.mu.Lock()
	defer v.mu.Unlock()
	subject := v.state.Subject(fold.SubjectCommand, caller.Machine, in.Nonce.String())
	g, err := v.commandGrant(caller, subject)
	if err != nil {
		return api.Spent{}, err
	}
	command, err := v.attachment(g.Value.(*fold.Exec).Command)
	if err != nil {
		return api.Spent{}, err
	}
	if err := v.spend(caller.asker(), subject); err != nil {
		return api.Spent{}, err
	}
	receipt, err := v.receipt(g.Position)
	return api.Spent{Receipt: receipt, Command: command}, err
}

// spend records the one use of the grant that the subject's base names.
func (v *Verifier) spend(asker approve.Asker, subject approve.Subject) error {
	_, err := v.tell(asker, draft{Kind: fold.KindSpend, Subjects: []approve.Subject{subject}, Content: fold.Spend{}})
	return err
}
