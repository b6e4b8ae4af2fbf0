package verifier

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

// A fileStanding is what the ledger says of one file.
type fileStanding struct {
	subject approve.Subject
	grant   *fold.Grant   // the newest agreement about its path, or nil
	agreed  *approve.File // the file as that agreement has it
	ended   bool          // that agreement no longer holds
	err     error         // nil only if these bytes are agreed and in force
}

func (v *Verifier) fileStanding(machine string, f api.File) fileStanding {
	s := fileStanding{subject: v.state.Subject(fold.SubjectFile, machine, f.Path)}
	s.grant, s.err = v.state.InForce(s.subject, v.now())
	next := "Ask the owner: assent agree " + quoteWord(f.Path)
	if s.grant == nil {
		s.err = approve.Unsigned.Refuse(next+v.teamFileHint(machine, f.Path), "%s has never been agreed on this machine", f.Path)
		return s
	}
	files := s.grant.Value.(*fold.Files).Files
	s.agreed = &files[slices.IndexFunc(files, func(agreed approve.File) bool { return agreed.Path == f.Path })]
	if refusal, ok := errors.AsType[*approve.Refusal](s.err); ok && refusal.Reason != approve.RolledBack {
		s.ended, s.err = true, refusal.Reason.Refuse(next, "the agreement to %s no longer holds: %s", f.Path, refusal.Message)
	} else if s.err == nil && s.agreed.SHA256 != f.SHA256 {
		s.err = approve.Changed.Refuse(next, "%s has changed since it was agreed", f.Path)
	}
	return s
}

// teamFileHint speaks up for a file that was signed, but only as part of a team.
func (v *Verifier) teamFileHint(machine, file string) string {
	for folder := path.Dir(file); path.Dir(folder) != folder; folder = path.Dir(folder) {
		team := v.state.Current(approve.Subject{Type: fold.SubjectTeam, Machine: machine, Name: folder})
		if team != nil && slices.ContainsFunc(team.Value.(*fold.Team).Files, func(f approve.File) bool { return f.Path == file }) {
			return "\nIt is signed only as part of the team " + policyOf(team).Team + ", which `assent verify` checks when given no file."
		}
	}
	return ""
}

func checkSomeFiles(files []api.File) error {
	if len(files) == 0 {
		return api.Invalid("Name at least one file.", "no file was given")
	}
	return checkFiles(files)
}

// Verify returns a receipt for each file, if every one is agreed and in force.
func (v *Verifier) Verify(_ context.Context, caller Caller, in api.Verify) (api.Verified, error) {
	if err := checkSomeFiles(in.Files); err != nil {
		return api.Verified{}, err
	}
	v.noticeTampering()
	verified, actions, err := v.verify(caller, in.Files)
	if err := cmp.Or(err, v.record(actions...)); err != nil {
		return api.Verified{}, err
	}
	return verified, nil
}

// verify takes the lock itself. It returns what to record beside the verdict.
func (v *Verifier) verify(caller Caller, files []api.File) (verified api.Verified, actions []action, err error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if err := v.usable(); err != nil {
		return verified, nil, err
	}
	for _, f := range files {
		standing := v.fileStanding(caller.Machine, f)
		did := action{Asker: caller.asker(), Project: caller.Project, Kind: "verify", Target: f.Path, Result: api.ResultAllowed}
		if standing.grant != nil {
			did.Under = standing.grant.ID
		}
		if standing.err != nil {
			if refusal, ok := errors.AsType[*approve.Refusal](standing.err); ok {
				did.Reason = refusal.Reason
			}
			did.Result = api.ResultRefused
			return verified, []action{did}, standing.err
		}
		receipt, err := v.receipt(standing.grant.Position)
		if err != nil {
			return verified, nil, err
		}
		verified.Receipts, actions = append(verified.Receipts, receipt), append(actions, did)
	}
	return verified, actions, nil
}

// Agree asks for one signature over those of the files that are not in force already.
func (v *Verifier) Agree(_ context.Context, caller Caller, in api.Agree) (api.Request, error) {
	if err := checkSomeFiles(in.Files); err != nil {
		return api.Request{}, err
	}
	v.mu.RLock()
	err, who := v.usable(), v.describeAsker(caller.asker())
	var wanted []api.File
	var standings []fileStanding
	var inForce approve.ID
	for _, f := range in.Files {
		if standing := v.fileStanding(caller.Machine, f); standing.err != nil {
			wanted, standings = append(wanted, f), append(standings, standing)
		} else {
			inForce = standing.grant.ID
		}
	}
	v.mu.RUnlock()
	if err != nil {
		return api.Request{}, err
	}
	if len(wanted) == 0 {
		return api.Request{State: api.Signed, Kind: approve.KindFile, Title: "Already in force", Statement: inForce}, nil
	}
	// A long diff is computed outside the lock. The bases catch an agreement that lands meanwhile.
	d, err := v.fileDraft(who, wanted, standings)
	if err != nil {
		return api.Request{}, err
	}
	question := sha256.New()
	for _, f := range wanted {
		fmt.Fprintf(question, "%q %s %t\n", f.Path, f.SHA256, f.Text != nil)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{d}, Question: fmt.Sprintf("file %s %x", caller.Run, question.Sum(nil))})
}

// fileDraft needs no lock.
func (v *Verifier) fileDraft(who string, files []api.File, standings []fileStanding) (draft, error) {
	d := draft{Kind: approve.KindFile}
	var content approve.FileContent
	var paths []string
	for i, f := range files {
		standing := standings[i]
		file, text := signedFile(f)
		content.Files, paths = append(content.Files, file), append(paths, f.Path)
		d.Subjects, d.Attachments = append(d.Subjects, standing.subject), append(d.Attachments, text...)
		if err := v.showFile(&d.Shown, f, standing.agreed); err != nil {
			return draft{}, err
		}
		if !standing.ended {
			continue
		}
		how := "taken back"
		if refusal, ok := errors.AsType[*approve.Refusal](standing.err); ok && refusal.Reason == approve.Stopped {
			how = "stopped"
		}
		d.Shown.Notes = append(d.Shown.Notes, noted("warn", "The last agreement to %s was %s. Signing puts the whole file in force again.", path.Base(f.Path), how)...)
		// A difference from a text that the owner took back would hide why they did.
		if d.Shown.Blocks[len(d.Shown.Blocks)-1].Format == "diff" {
			d.Shown.Blocks = append(d.Shown.Blocks, api.Block{Title: f.Path + ", in full", Format: "code", Text: *f.Text})
		}
	}
	d.Content, d.Shown.Title = content, "Agree to "+listNames(paths)
	d.Shown.Facts = facts(who, commonFolder(paths), "Until it changes or is revoked")
	return d, nil
}
