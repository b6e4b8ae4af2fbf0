package agreements

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/verifier"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/grants/secrets"
)

const (
	maxCommandBytes = 256 << 10
	maxBinds        = 20
)

// Exec asks to run one command once.
func (h *Handlers) Exec(_ context.Context, caller callers.Caller, in api.Exec) (api.Request, error) {
	command := in.Command
	if err := checkCommand(in); err != nil {
		return api.Request{}, err
	}
	in.Reason = new(secrets.Hider).Text(in.Reason)
	bound, err := ledger.AttachJSON(command.Bound())
	if err != nil {
		return api.Request{}, err
	}
	return ledger.Write(h.Ledger, func(u *ledger.Update) (api.Request, error) {
		subject := u.Subject(fold.SubjectCommand, caller.Machine, in.Nonce.String())
		// A nonce that was signed while no one waited is answered at once.
		if g, err := verifier.CommandGrant(u.View, caller, subject); err == nil {
			return api.Request{State: api.Signed, Kind: approve.KindExec, Title: "Already signed", Statement: g.ID}, u.Usable()
		} else if g != nil {
			return api.Request{}, err
		}
		d := ledger.Draft{
			Kind: approve.KindExec, Subjects: []approve.Subject{subject}, Attachments: []approve.Attachment{bound},
			Content: approve.ExecContent{Command: bound.Digest(), Nonce: in.Nonce}, Shown: showCommand(shown.Asker(u.Authority(), caller.Asker()), command),
		}
		if caller.Role == callers.Seat {
			// Through the team's agreement, so that stopping or revoking the team ends it.
			d.Via = u.Subject(fold.SubjectTeam, caller.Machine, caller.Project).Base
		}
		return answer.Request(h.Requests.Open(u, requests.Ask{
			Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(d),
			Question: fmt.Sprintf("exec %s %q %q", in.Nonce, caller.Team, caller.Seat), About: aboutCommand(u.View, caller, command.Folder),
		}))
	})
}

// aboutCommand files a command under the nearest agreed project, or else under its own folder.
func aboutCommand(v *ledger.View, caller callers.Caller, folder string) requests.About {
	for dir := cmp.Or(caller.Project, path.Clean(folder)); dir != "/"; dir = path.Dir(dir) {
		if team, _, _ := agreed.Team(v, caller.Machine, dir); team != nil {
			return requests.About{Project: dir, Team: team.Policy().Team, Rule: requests.RuleExec}
		}
	}
	return requests.About{Project: folder, Rule: requests.RuleExec}
}

func checkCommand(in api.Exec) error {
	c := in.Command
	size := len(strings.Join(c.Args, " "))
	for _, bind := range c.Binds {
		size += len(bind.Label) + len(bind.Value)
	}
	switch {
	case len(in.Nonce) != seal.Size:
		return problem.Invalid("Send a fresh nonce.", "a command's nonce has %d bytes", seal.Size)
	case len(c.Args) == 0 || !path.IsAbs(c.Folder) || len(c.Folder) > agreed.MaxPath:
		return problem.Invalid("Give the command after --.", "a command needs arguments and an absolute folder")
	case size > maxCommandBytes || len(c.Binds) > maxBinds:
		return problem.Invalid("Put it in a script, and run that.", "a command has at most %d KiB and %d bound facts", maxCommandBytes>>10, maxBinds)
	}
	if err := checkFiles([]api.File{c.Program}); err != nil {
		return err
	}
	return checkFiles(c.Files)
}
