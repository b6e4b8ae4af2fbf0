package agreed

import (
	"errors"
	"path"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/grants"
)

// A Standing is what the ledger says of one file.
type Standing struct {
	Subject approve.Subject
	Grant   *fold.Grant   // the newest agreement about its path, or nil
	Agreed  *approve.File // the file as that agreement has it
	Ended   bool          // that agreement no longer holds
	Err     error         // nil only if these bytes are agreed and in force
}

// File looks up a machine's file by its path and SHA-256.
func File(v *ledger.View, machine string, f approve.File) Standing {
	s := Standing{Subject: v.Subject(fold.SubjectFile, machine, f.Path)}
	s.Grant, s.Err = v.InForce(s.Subject, v.Now())
	next := "Ask the owner: assent agree " + grants.ShellLine(f.Path)
	if s.Grant == nil {
		s.Err = approve.Unsigned.Refuse(next+teamFileHint(v, machine, f.Path), "%s has never been agreed on this machine", f.Path)
		return s
	}
	files := s.Grant.Value.(*fold.Files).Files
	s.Agreed = &files[slices.IndexFunc(files, func(signed approve.File) bool { return signed.Path == f.Path })]
	if refusal, ok := errors.AsType[*approve.Refusal](s.Err); ok && refusal.Reason != approve.RolledBack {
		s.Ended, s.Err = true, refusal.Reason.Refuse(next, "the agreement to %s no longer holds: %s", f.Path, refusal.Message)
	} else if s.Err == nil && s.Agreed.SHA256 != f.SHA256 {
		s.Err = approve.Changed.Refuse(next, "%s has changed since it was agreed", f.Path)
	}
	return s
}

// teamFileHint speaks up for a file that was signed, but only as part of a team.
func teamFileHint(v *ledger.View, machine, file string) string {
	for folder := path.Dir(file); path.Dir(folder) != folder; folder = path.Dir(folder) {
		team := v.Current(approve.Subject{Type: fold.SubjectTeam, Machine: machine, Name: folder})
		if team != nil && slices.ContainsFunc(team.Value.(*fold.Team).Files, func(f approve.File) bool { return f.Path == file }) {
			return "\nIt is signed only as part of the team " + team.Policy().Team + ", which “assent verify” checks when given no file."
		}
	}
	return ""
}
