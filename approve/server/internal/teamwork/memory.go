package teamwork

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
	"example.com/assent/grants/memory"
)

func (m teammate) member() memory.Member { return fold.MemberOf(m.agreement, m.actor) }

// readMemory returns every entry with its words. Words that were edited in the
// database are left out, which withholds their entry.
func (h *Handlers) readMemory(u *ledger.Update) (memory.Book, memory.Notes) {
	book, notes := u.Memory(u.Now()), h.notes
	for _, entry := range book {
		if _, cached := notes[entry.Note]; cached {
			continue
		}
		var digest approve.Digest
		var note memory.Note
		if digest.UnmarshalText([]byte(entry.Note)) == nil && h.Ledger.ReadJSON(digest, &note) == nil {
			notes[entry.Note] = note
		}
	}
	return book, notes
}

func (h *Handlers) memoryOf(u *ledger.Update, m teammate) api.Memory {
	book, notes := h.readMemory(u)
	reader, settings := m.member(), m.policy().Memory.Resolved()
	views := book.Views(reader, notes, settings, u.Now())
	if asked := entriesPutTo(u.View, m); len(asked) > 0 {
		asAccepter := reader
		asAccepter.Accepts = true
		unseen := slices.DeleteFunc(book.Views(asAccepter, notes, settings, u.Now()), func(view memory.View) bool {
			return !slices.Contains(asked, view.ID) || slices.ContainsFunc(views, func(seen memory.View) bool { return seen.ID == view.ID })
		})
		views = append(unseen, views...)
	}
	for i := range views {
		if views[i].Team != reader.Team {
			views[i].Team = "" // another project's folder is none of this team's business
		}
	}
	return api.Memory{Team: m.policy().Team, Reader: reader, Limit: settings.Limit, Entries: views}
}

// entriesPutTo lists the entries on which an open decision asks for the teammate's voice.
func entriesPutTo(v *ledger.View, m teammate) (ids []string) {
	team := m.agreement.Subjects[0]
	for _, d := range v.ActiveDecisions() {
		ours := d.Kind == fold.MemoryDecision && d.Team.Machine == team.Machine && d.Team.Name == team.Name
		if ours && d.Closed == nil && d.Rule != nil && slices.Contains(slices.Concat(d.Rule.Voices, d.Rule.StandIns), m.actor.Name) {
			ids = append(ids, strings.TrimPrefix(d.State, "sha256:"))
		}
	}
	return ids
}

// Memory returns what the caller may see of its team's memory.
func (h *Handlers) Memory(u *ledger.Update, caller callers.Caller, in api.InTeam) (api.Memory, error) {
	m, err := teammateOf(u.View, caller, in)
	if err != nil {
		return api.Memory{}, err
	}
	return h.memoryOf(u, m), nil
}

// Memories is the memory of every team that has any.
type Memories struct {
	Teams []api.Memory `json:"teams"`
}

// MemoryOfTeams returns all memory, for an owner on the page.
func (h *Handlers) MemoryOfTeams(u *ledger.Update, caller callers.Caller, _ struct{}) (Memories, error) {
	teams, err := teamsOwnedBy(u.View, caller)
	out := Memories{Teams: []api.Memory{}}
	for _, m := range teams {
		of := h.memoryOf(u, m)
		if of.Entries = slices.DeleteFunc(of.Entries, func(view memory.View) bool { return view.Team == "" }); len(of.Entries) > 0 {
			out.Teams = append(out.Teams, of)
		}
	}
	return out, err
}

func teamsOwnedBy(v *ledger.View, caller callers.Caller) (teams []teammate, err error) {
	if err := v.Usable(); err != nil {
		return nil, err
	}
	if !v.ActorOf(caller.Asker()).Owner {
		return nil, approve.Denied.Refuse("Ask an owner.", "only an owner can read and change what teams remember")
	}
	for _, g := range v.Newest(func(g *fold.Grant) bool { return g.Kind() == approve.KindTeam }) {
		teams = append(teams, personIn(v, caller, g.Subjects[0]))
	}
	return teams, nil
}

// ProposeMemory records a proposal. Its words go in an attachment, and never in a title.
func (h *Handlers) ProposeMemory(u *ledger.Update, caller callers.Caller, in api.ProposeMemory) (memory.View, error) {
	note, err := memory.NewNote(in.Words.Text, in.Words.Source)
	if err != nil {
		return memory.View{}, approve.Denied.Refuse("Reword it and propose it again.", "%v", err)
	}
	words, err := ledger.AttachJSON(note)
	if err != nil {
		return memory.View{}, err
	}
	m, err := teammateOf(u.View, caller, in.InTeam)
	if err != nil {
		return memory.View{}, err
	}
	proposal, err := completeProposal(in, words.Digest(), m)
	if err != nil {
		return memory.View{}, err
	}
	book, notes := h.readMemory(u)
	if err := book.CheckNew(note, proposal, m.member(), notes, u.Now()); err != nil {
		return memory.View{}, approve.Denied.Refuse("`assent memory list --all` shows the entries.", "%v", err)
	}
	e, err := u.Record(m.asker, ledger.Draft{
		Kind: fold.KindMemoryPropose, Subjects: m.about(fold.SubjectMemory), Content: fold.MemoryPropose(proposal),
		Attachments: []approve.Attachment{words}, Shown: display.Page{Title: "Propose an entry for the memory of " + m.policy().Team},
	})
	if err != nil {
		return memory.View{}, err
	}
	if memory.ClaimsPower(note.Text) != "" {
		h.Outbox.Tell(u.View, outbox.Memory(shown.Asker(u.Authority(), m.asker)+" proposed memory entry "+e.ID.Short()+" that says it gives a power. It is withheld."))
	}
	views := h.memoryOf(u, m).Entries
	return views[len(views)-1], nil
}

func completeProposal(in api.ProposeMemory, note approve.Digest, m teammate) (memory.Proposal, error) {
	p := in.Proposal
	visibility := cmp.Or(in.Visibility, m.member().Clearance, memory.Public)
	if visibility != memory.Public && visibility != memory.Private {
		return p, problem.Invalid("Give public or private.", "%.20q is no visibility", visibility)
	}
	p.Note, p.Private, p.Level, p.Expires = note.String(), visibility == memory.Private, strings.ToLower(cmp.Or(p.Level, memory.Project)), p.Expires.UTC()
	levels := levelsOf(m.policy())
	if !slices.Contains(levels, p.Level) {
		return p, problem.Invalid("Its levels are: "+strings.Join(levels, ", "), "the team %s has no level %.100q", m.policy().Team, p.Level)
	}
	return p, nil
}

func levelsOf(policy *grants.Policy) []string {
	var narrow []string
	for name, seat := range policy.Seats {
		if narrow = append(narrow, "seat:"+name); seat.Role != "" {
			narrow = append(narrow, "role:"+strings.ToLower(seat.Role))
		}
	}
	slices.Sort(narrow)
	return append([]string{memory.Everywhere, memory.Project}, slices.Compact(narrow)...)
}
