package ledgertest

import (
	"crypto/sha256"
	"path"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/grants"
)

// Subject names something on the first machine, with the statement that a new one would follow.
func (w *World) Subject(subjectType, name string) approve.Subject {
	return Look(w, func(v *ledger.View) approve.Subject { return v.Subject(subjectType, Machine, name) })
}

// File drafts the agreement to a file with this text.
func (w *World) File(name, text string) ledger.Draft {
	file, source := attached(name, text)
	return ledger.Draft{
		Kind: approve.KindFile, Subjects: []approve.Subject{w.Subject(fold.SubjectFile, name)}, Content: fold.Files{Files: []approve.File{file}},
		Shown: display.Page{Title: "Agree to " + name}, Attachments: []approve.Attachment{source},
	}
}

// Team drafts a project's agreement to a team file, whose seats start from no files.
func (w *World) Team(project, teamFile string) ledger.Draft {
	w.t.Helper()
	policy, err := grants.Parse([]byte(teamFile))
	w.Must(err)
	file, source := attached(path.Join(project, grants.FileName), teamFile)
	return ledger.Draft{
		Kind: approve.KindTeam, Subjects: []approve.Subject{w.Subject(fold.SubjectTeam, project)}, Content: fold.Team{Files: []approve.File{file}, Policy: policy},
		Shown: display.Page{Title: "Agree to the team " + policy.Team}, Attachments: []approve.Attachment{source},
	}
}

// Exec drafts the grant to run a command once.
func (w *World) Exec() ledger.Draft {
	command, nonce := ledger.Attach([]byte("{}")), seal.Random()
	return ledger.Draft{
		Kind: approve.KindExec, Subjects: []approve.Subject{w.Subject(fold.SubjectCommand, nonce.String())}, Content: fold.Exec{Command: command.Digest(), Nonce: nonce},
		Shown: display.Page{Title: "Run a command"}, Attachments: []approve.Attachment{command},
	}
}

// Revoke drafts the end of the grants about subjects.
func Revoke(subjects ...approve.Subject) ledger.Draft {
	return ledger.Draft{Kind: fold.KindRevoke, Subjects: subjects, Content: fold.Revoke{}}
}

// Stop drafts the stop of teams, machines or the whole ledger.
func Stop(subjects ...approve.Subject) ledger.Draft {
	return ledger.Draft{Kind: fold.KindStop, Subjects: subjects, Content: fold.Stop{}}
}

func attached(name, text string) (approve.File, approve.Attachment) {
	source := ledger.Attach([]byte(text))
	return approve.File{Path: name, Size: int64(len(text)), SHA256: sha256.Sum256([]byte(text)), Text: source.Digest()}, source
}

// Invite adds a person, and returns their phone. The first phone signs for it.
func (w *World) Invite(name, role string) Phone {
	w.t.Helper()
	phone := NewPhone(name)
	w.Step(approve.KindPersonAdd, approve.Change{Person: &approve.Person{ID: name, Name: name, Role: role}, Key: &phone.Key}, phone, w.Phone)
	return phone
}

// Connect admits another machine of the first owner, or gives one a new token.
func (w *World) Connect(id string) approve.Machine {
	w.t.Helper()
	machine := approve.Machine{ID: id, Name: id, Person: Owner, Token: seal.RandomID()}
	w.Step(approve.KindMachineAdd, approve.Change{Machine: &machine}, w.Phone)
	return machine
}
