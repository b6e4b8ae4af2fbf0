package fold

import (
	"path"
	"time"

	"example.com/assent/approve"
)

// The kinds that take back or keep the books.
const (
	KindRevoke  = "revoke"
	KindStop    = "stop"
	KindSpend   = "spend"
	KindRestore = "restore"
)

var coreKinds = []kind{
	{name: approve.KindFile, class: grant, content: func() content { return new(Files) }},
	{name: approve.KindExec, class: grant, content: func() content { return new(Exec) }, once: true},
	{name: KindRevoke, class: takeBack, content: func() content { return new(Revoke) }},
	{name: KindStop, class: takeBack, content: func() content { return new(Stop) }},
	{name: KindResume, class: lift, content: func() content { return new(Resume) }},
	{name: KindClock, class: mend, content: func() content { return new(Clock) }},
	{name: KindSpend, class: record, content: func() content { return new(Spend) }},
	{name: KindRestore, class: record, content: func() content { return new(Restore) }},
}

// Files is a file agreement.
type Files approve.FileContent

func (c *Files) check(_ *State, e *Entry) error {
	if len(c.Files) != len(e.Subjects) {
		return malformed("a file agreement has one subject for each file")
	}
	for i, file := range c.Files {
		if keyOf(e.Subjects[i]) != (subjectKey{SubjectFile, e.Asker.Machine, file.Path}) || e.Asker.Machine == "" || !path.IsAbs(file.Path) {
			return malformed("a file agreement is about absolute paths on the machine that asks")
		}
	}
	return nil
}

// Exec is a grant to run one command once.
type Exec approve.ExecContent

func (c *Exec) check(_ *State, e *Entry) error {
	if err := checkOnlySubject(e, SubjectCommand, c.Nonce.String()); err != nil {
		return err
	}
	if !e.Subjects[0].Base.IsZero() {
		return stale("this nonce has been signed before")
	}
	return nil
}

// UseWithin is how long after its signature a one-time grant can be used.
const UseWithin = time.Hour

func (c *Exec) expires(landed time.Time, _ approve.Statement) time.Time { return landed.Add(UseWithin) }

// Revoke ends the grants about its subjects, for good.
type Revoke struct{}

func (c *Revoke) check(_ *State, e *Entry) error { return checkOwnSubjects(e) }

func (c *Revoke) apply(s *State, e *Entry) {
	for _, subject := range e.Subjects {
		s.alter(subject).revokedAt = s.head.Size
	}
}

// Stop halts a team, a machine or the whole ledger: each grant under it holds
// no more until it is resumed or signed again.
type Stop struct{}

func (c *Stop) check(_ *State, e *Entry) error {
	for _, subject := range e.Subjects {
		whole := keyOf(subject) == subjectKey{kind: SubjectLedger} || subject.Type == SubjectMachine && subject.Name == ""
		if !whole && subject.Type != SubjectTeam {
			return malformed("a stop is about a team, a machine or the signed record")
		}
	}
	return checkOwnSubjects(e)
}

func (c *Stop) apply(s *State, e *Entry) {
	s.lastStop = s.head.Size
	for _, subject := range e.Subjects {
		s.alter(subject).stoppedAt = s.head.Size
	}
}

// checkOwnSubjects keeps one machine from taking back what is another's.
func checkOwnSubjects(e *Entry) error {
	for _, subject := range e.Subjects {
		foreign := subject.Machine != e.Asker.Machine && subject.Machine != "" || subject.Type == SubjectLedger
		if e.Signers.Told && foreign {
			return approve.Denied.Refuse("An owner can do it on the page.", "a machine can take back only its own grants")
		}
	}
	return nil
}

// Spend records the one use of a grant, which its subject's base names.
type Spend struct{}

func (c *Spend) check(s *State, e *Entry) error {
	if len(e.Subjects) != 1 || !e.Signers.Told {
		return malformed("a spend is the verifier's word about one subject")
	}
	g, err := s.InForce(e.Subjects[0], s.when(e))
	if err != nil {
		return err
	}
	// A commit's receipt is made to be spent elsewhere, by whoever holds it.
	foreign := e.Subjects[0].Machine != e.Asker.Machine && g.Kind() != approve.KindCommit
	if g.ID != e.Subjects[0].Base || !g.Once() || foreign {
		return approve.Unsigned.Refuse("Ask for it.", "there is no such one-time grant for this machine")
	}
	return nil
}

func (c *Spend) apply(s *State, e *Entry) { s.grants[e.Subjects[0].Base].spent = true }

// Restore starts an epoch in which nothing holds until an owner signs it.
type Restore struct {
	BackupTime time.Time `json:"backup_time"`
}

func (c *Restore) check(_ *State, e *Entry) error {
	if !e.Signers.Told {
		return malformed("a restore is the verifier's word")
	}
	return nil
}

func (c *Restore) apply(s *State, e *Entry) {
	s.restored, s.restoredAt, s.restoredOn = c.BackupTime, s.head.Size, s.when(e)
}
