package verifier

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

// facts returns what every request leads with.
func facts(who, where, howLong string) []api.Fact {
	return []api.Fact{{Label: "Who", Value: who}, {Label: "Where", Value: where}, {Label: "For how long", Value: howLong}}
}

// describeAsker claims no more than the verifier knows: a machine's token does
// not tell a person from their agents.
func (v *Verifier) describeAsker(a approve.Asker) string {
	switch {
	case a.Seat != "" && a.Claimed:
		return a.Seat + " of " + a.Team + ", as claimed by " + v.machineName(a.Machine)
	case a.Seat != "":
		return a.Seat + " of " + a.Team + ", on " + v.machineName(a.Machine)
	case a.Pipeline != "":
		return "The pipeline " + a.Pipeline
	case a.Machine != "":
		return "Someone on " + v.machineName(a.Machine)
	case a.Person != "":
		return v.personName(a.Person)
	}
	return "Someone without a token"
}

func (v *Verifier) machineName(id string) string {
	machine, _ := v.state.Authority().Machine(id)
	return cmp.Or(machine.Name, "machine "+id)
}

func (v *Verifier) personName(id string) string {
	person, _ := v.state.Authority().Person(id)
	return cmp.Or(person.Name, "person "+id)
}

// quoteWord writes a word so that a shell, or a person, reads it as one.
func quoteWord(word string) string {
	plain := func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_-+=./:,@%", r)
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

const maxCachedTitles = 4096

// titleCache spares lists from reading whole attachments again.
type titleCache struct {
	mu     sync.Mutex
	titles map[approve.Digest]string
}

// shownTitle returns the title that a signer read, or the fallback. It needs no lock.
func (v *Verifier) shownTitle(shown approve.Digest, fallback string) string {
	if shown.IsZero() {
		return fallback
	}
	cache := &v.titles
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if title, known := cache.titles[shown]; known {
		return title
	}
	var read api.Shown
	if v.attachedJSON(shown, &read) != nil {
		return fallback
	}
	if cache.titles == nil || len(cache.titles) >= maxCachedTitles {
		cache.titles = map[approve.Digest]string{}
	}
	cache.titles[shown] = read.Title
	return read.Title
}

func subjectNames(subjects []approve.Subject) []string {
	named := make([]string, len(subjects))
	for i, s := range subjects {
		named[i] = s.Name
	}
	return named
}

// describeSubjects names what a revocation, a stop or a spend is about.
func (v *Verifier) describeSubjects(subjects []approve.Subject) string {
	first := subjects[0]
	switch first.Type {
	case fold.SubjectFile:
		return listNames(subjectNames(subjects))
	case fold.SubjectLedger:
		return "everything"
	case fold.SubjectMachine:
		return "everything on " + v.machineName(first.Machine)
	case fold.SubjectTeam:
		return "the team in " + first.Name
	}
	if g := v.state.Current(first); g != nil {
		return "“" + v.shownTitle(g.Shown, g.Kind()) + "”"
	}
	return first.Type + " " + first.Name
}

func (v *Verifier) entryTitle(e *fold.Entry) string {
	switch e.Kind {
	case approve.KindFile:
		return "Agree to " + v.describeSubjects(e.Subjects)
	case fold.KindRevoke:
		return "Revoke " + v.describeSubjects(e.Subjects)
	case fold.KindStop:
		return "Stop " + v.describeSubjects(e.Subjects)
	case fold.KindSpend:
		return "Use " + v.describeSubjects(e.Subjects)
	case fold.KindRestore:
		return "Restore from a backup"
	}
	return v.shownTitle(e.Shown, e.Kind)
}

// line tells of an entry that the state holds.
func (v *Verifier) line(e *fold.Entry) api.Line {
	line := api.Line{Position: e.Raw.Position, ID: e.ID, Kind: e.Kind, Title: v.entryTitle(e), Time: e.Raw.Time, How: "seen"}
	if people := v.signersOf(e); len(people) > 0 {
		line.By = strings.Join(names(people), ", ")
		return line
	}
	line.By, line.How = v.describeAsker(e.Asker), "told"
	if e.Asker == (approve.Asker{}) {
		line.By = "The verifier"
	} else if e.Asker.Claimed {
		line.How = "claimed"
	}
	return line
}

// signersOf returns the people whose passkeys are on an entry, as they were then.
func (v *Verifier) signersOf(e *fold.Entry) []approve.Person {
	now := v.state.Authority()
	var people []approve.Person
	for _, proof := range e.Raw.Proofs {
		if person, known := now.PersonBehind(proof.CredentialID.String()); known && !slices.Contains(people, person) {
			people = append(people, person)
		}
	}
	return people
}

func (v *Verifier) describeGrant(g *fold.Grant, held []approve.Subject) api.Grant {
	_, err := v.state.InForce(held[0], v.now())
	grant := api.Grant{
		ID: g.ID, Kind: g.Kind(), Subjects: held, Time: g.Time, Expires: g.Expires, Stopped: err != nil,
		SignedBy: names(v.state.SignedBy(g)), Where: "Any machine",
	}
	if g.Signers.Told {
		grant.SignedBy = []string{v.describeAsker(g.Asker)}
	}
	first := held[0]
	if first.Machine != "" {
		grant.Where = v.machineName(first.Machine)
	}
	if first.Type == fold.SubjectFile {
		grant.Title, grant.Where = listNames(subjectNames(held)), commonFolder(subjectNames(held))+" on "+grant.Where
		return grant
	}
	if g.Via != nil && first.Type != fold.SubjectTeam {
		first = g.Via.Subjects[0]
	}
	if path.IsAbs(first.Name) {
		grant.Where = first.Name + " on " + grant.Where
	}
	grant.Title = v.shownTitle(g.Shown, g.Kind())
	if team, isTeam := g.Value.(*fold.Team); isTeam {
		grant.Title = "The team " + team.Content().Policy.Team
	}
	return grant
}
