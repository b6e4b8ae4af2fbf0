package shown

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
)

// Records tells of what the ledger holds.
type Records struct {
	State *fold.State
	// Title returns the title that a signer read, or "" if there is none to be had.
	Title func(shown approve.Digest) string
}

// EntryTitle says in one line what an entry did.
func (r Records) EntryTitle(e *fold.Entry) string {
	switch e.Kind {
	case approve.KindFile:
		return "Agree to " + r.subjects(e.Subjects)
	case fold.KindRevoke:
		return "Revoke " + r.subjects(e.Subjects)
	case fold.KindStop:
		return "Stop " + r.subjects(e.Subjects)
	case fold.KindSpend:
		return "Use up the yes to " + r.subjects(e.Subjects)
	case fold.KindRestore:
		return "Restore from a backup"
	}
	return cmp.Or(r.Title(e.Shown), e.Kind)
}

func (r Records) subjects(subjects []approve.Subject) string {
	first := subjects[0]
	switch first.Type {
	case fold.SubjectFile:
		return FileNames(subjectNames(subjects))
	case fold.SubjectLedger:
		return "everything"
	case fold.SubjectMachine:
		return "everything on " + Machine(r.State.Authority(), first.Machine)
	case fold.SubjectTeam:
		return "the team in " + first.Name
	}
	if g := r.State.Current(first); g != nil {
		return "“" + cmp.Or(r.Title(g.Shown), g.Kind()) + "”"
	}
	return first.Type + " " + first.Name
}

func subjectNames(subjects []approve.Subject) []string {
	names := make([]string, len(subjects))
	for i, s := range subjects {
		names[i] = s.Name
	}
	return names
}

// Signers returns the people whose passkeys are on an entry, as they were then.
func (r Records) Signers(e *fold.Entry) (people []approve.Person) {
	for _, proof := range e.Raw.Proofs {
		if person, known := r.State.Authority().PersonBehind(proof.CredentialID.String()); known && !slices.Contains(people, person) {
			people = append(people, person)
		}
	}
	return people
}

// By says who signed an entry, or on whose word it was recorded.
func (r Records) By(e *fold.Entry) string {
	if people := r.Signers(e); len(people) > 0 {
		return strings.Join(Names(people), ", ")
	}
	if e.Asker == (approve.Asker{}) {
		return "The verifier"
	}
	return Asker(r.State.Authority(), e.Asker)
}

// A Grant tells of something in force.
type Grant struct {
	ID                 approve.ID
	Kind, Title, Where string
	Subjects           []approve.Subject
	SignedBy           []string
	Time, Expires      time.Time
	Stopped, Once      bool
	Project            string
}

// Grant describes a grant, for those of its subjects that it still holds for.
func (r Records) Grant(g *fold.Grant, held []approve.Subject, now time.Time) Grant {
	_, err := r.State.InForce(held[0], now)
	grant := Grant{
		ID: g.ID, Kind: g.Kind(), Subjects: held, Time: r.State.Eras().Real(g.Time), Expires: g.Expires, Once: g.Once(), Project: r.project(g, held),
		Stopped: err != nil || r.State.Halted(held[0], now), SignedBy: Names(r.State.SignedBy(g)),
	}
	if grant.Title, grant.Where = r.titleAndPlace(g, held); g.Signers.Told {
		grant.SignedBy = []string{Asker(r.State.Authority(), g.Asker)}
	}
	return grant
}

// project names the folder of the nearest team above a grant's place, or else that place.
func (r Records) project(g *fold.Grant, held []approve.Subject) string {
	subject := held[0]
	if subject.Type == fold.SubjectFile {
		subject.Name = CommonFolder(subjectNames(held))
	} else if g.Via != nil && subject.Type != fold.SubjectTeam {
		subject = g.Via.Subjects[0]
	}
	if subject.Machine == "" {
		return "Any machine"
	}
	machine := Machine(r.State.Authority(), subject.Machine)
	if !path.IsAbs(subject.Name) {
		return machine
	}
	for folder := subject.Name; folder != "/"; folder = path.Dir(folder) {
		if r.State.Current(approve.Subject{Type: fold.SubjectTeam, Machine: subject.Machine, Name: folder}) != nil {
			return folder + " on " + machine
		}
	}
	return subject.Name + " on " + machine
}

// GrantLine names a grant that still holds, and where.
func (r Records) GrantLine(g *fold.Grant, now time.Time) string {
	title, where := r.titleAndPlace(g, r.State.Held(g, now))
	return title + " (" + where + ")"
}

// A Line tells of one entry.
type Line struct {
	Position    int64
	ID          approve.ID
	Kind, Title string
	Time        time.Time
	By, How     string
}

// Line tells of an entry that the state holds.
func (r Records) Line(e *fold.Entry) Line {
	line := Line{Position: e.Raw.Position, ID: e.ID, Kind: e.Kind, Title: r.EntryTitle(e), Time: r.State.Eras().Real(e.Raw.Time), By: r.By(e), How: "told"}
	if len(r.Signers(e)) > 0 {
		line.How = "seen"
	} else if e.Asker.Claimed {
		line.How = "claimed"
	}
	return line
}

func (r Records) titleAndPlace(g *fold.Grant, held []approve.Subject) (title, where string) {
	first, where := held[0], "Any machine"
	if first.Machine != "" {
		where = Machine(r.State.Authority(), first.Machine)
	}
	if first.Type == fold.SubjectFile {
		return FileNames(subjectNames(held)), CommonFolder(subjectNames(held)) + " on " + where
	}
	if g.Via != nil && first.Type != fold.SubjectTeam {
		first = g.Via.Subjects[0]
	}
	if path.IsAbs(first.Name) {
		where = first.Name + " on " + where
	}
	if g.Kind() == approve.KindTeam {
		return "The team " + g.Policy().Team, where
	}
	return cmp.Or(r.Title(g.Shown), g.Kind()), where
}

// PublicTitle returns a statement's own title only where that is known to hold no
// command line, file content or stranger's words.
func PublicTitle(kind, title string) string {
	switch kind {
	case approve.KindFile, approve.KindTeam, approve.KindCreate, approve.KindCommit, approve.KindRelease, fold.KindRenewal, fold.KindResume, fold.KindClock,
		fold.KindDecisionStep, fold.KindDecisionRules, fold.KindMemoryAccept, fold.KindMemoryRemove,
		fold.KindAuditSignature, fold.KindChannelAdd, fold.KindChannelRemove, fold.KindActivitySet, fold.KindActivityPrune:
		return title
	case approve.KindMachineAdd:
		return "Admit a machine"
	case approve.KindExec:
		return "Run a command"
	case fold.KindPermit:
		return "Allow an action"
	}
	if (approve.Statement{Kind: kind}).IsStep() {
		return title
	}
	return strings.NewReplacer("-", " ", ".", " ").Replace(kind)
}

// Origin prefers the verifier's own origin, but a passkey only signs where it was
// made: until one is made there, links lead to an older origin.
func Origin(own string, keys []approve.Key) string {
	if len(keys) == 0 || slices.ContainsFunc(keys, func(k approve.Key) bool { return k.Origin == own }) {
		return own
	}
	return keys[0].Origin
}
