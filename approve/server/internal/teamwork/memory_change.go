package teamwork

import (
	"errors"
	"fmt"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/grants"
	"example.com/assent/grants/memory"
)

// AcceptMemory accepts entries on a seat's right, or asks an owner to.
func (h *Handlers) AcceptMemory(u *ledger.Update, caller callers.Caller, in api.ChangeMemory) (api.Request, error) {
	return h.changeMemory(u, caller, fold.KindMemoryAccept, in)
}

// RemoveMemory removes entries on the caller's word, or asks an owner to.
func (h *Handlers) RemoveMemory(u *ledger.Update, caller callers.Caller, in api.ChangeMemory) (api.Request, error) {
	return h.changeMemory(u, caller, fold.KindMemoryRemove, in)
}

func (h *Handlers) changeMemory(u *ledger.Update, caller callers.Caller, kind string, in api.ChangeMemory) (api.Request, error) {
	m, err := teammateOf(u.View, caller, in.InTeam)
	if err != nil {
		return api.Request{}, err
	}
	signed, err := h.draftMemoryChange(u, m, kind, fold.AnyOwner, in.Entries)
	if err != nil {
		return api.Request{}, err
	}
	// A machine's removal is asked for, so that it is an owner's and keeps agents from undoing it.
	if m.asker.Seat != "" && (kind == fold.KindMemoryRemove || m.policy().MayCommand(m.asker.Seat, grants.RightAccept)) {
		told := ledger.Draft{Kind: kind, Subjects: signed.Subjects, Content: fold.MemoryEntries{Entries: in.Entries}, Shown: display.Page{Title: signed.Shown.Title}}
		request, err := recordAsRequest(u, m, told)
		refusal, refused := errors.AsType[*approve.Refusal](err)
		if !refused || refusal.Reason != approve.Denied {
			if err == nil && kind == fold.KindMemoryAccept {
				h.Outbox.Tell(u.View, outbox.Memory(shown.Asker(u.Authority(), m.asker)+" did this: "+told.Shown.Title+"."))
			}
			return request, err
		}
		signed.Shown.Notes = append(signed.Shown.Notes, display.Note{Tone: "info", Text: "The seat cannot do this itself: " + refusal.Message + "."})
	}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: m.asker, Choices: requests.Only(signed), Question: fmt.Sprint(kind, m.asker, in.Entries)}))
}

// MemoryChange is what an owner starts on the page.
type MemoryChange struct {
	// Team is the reader's team, as the list gave it.
	Team    string       `json:"team"`
	Remove  bool         `json:"remove"`
	Entries []approve.ID `json:"entries"`
}

// ChangeMemoryInPerson prepares an acceptance or a removal for the signed-in owner.
func (h *Handlers) ChangeMemoryInPerson(u *ledger.Update, caller callers.Caller, in MemoryChange) (answer.View, error) {
	teams, err := teamsOwnedBy(u.View, caller)
	if err != nil {
		return answer.View{}, err
	}
	i := slices.IndexFunc(teams, func(m teammate) bool { return m.member().Team == in.Team })
	if i < 0 {
		return answer.View{}, problem.Invalid("Reload the page.", "there is no such team")
	}
	kind := fold.KindMemoryAccept
	if in.Remove {
		kind = fold.KindMemoryRemove
	}
	d, err := h.draftMemoryChange(u, teams[i], kind, caller.Person, in.Entries)
	if err != nil {
		return answer.View{}, err
	}
	return h.askInPerson(u, caller, teams[i], d)
}

// draftMemoryChange shows only what the asker may see, since the asker can read the request.
func (h *Handlers) draftMemoryChange(u *ledger.Update, m teammate, kind, signer string, ids []approve.ID) (ledger.Draft, error) {
	views := h.memoryOf(u, m).Entries
	find := func(id string) (memory.View, bool) {
		if i := slices.IndexFunc(views, func(view memory.View) bool { return view.ID == id }); i >= 0 {
			return views[i], true
		}
		return memory.View{}, false
	}
	team, accepts := m.agreement.Subjects[0], kind == fold.KindMemoryAccept
	what := fmt.Sprintf("%d entries", len(ids))
	if len(ids) == 1 {
		what = "entry " + ids[0].Short()
	}
	page := display.Page{
		Title: "Remove " + what + " from the memory of " + m.policy().Team,
		Facts: shown.Facts(shown.Asker(u.Authority(), m.asker), team.Name+" on "+shown.Machine(u.Authority(), team.Machine), "Until an owner accepts it again"),
	}
	if accepts {
		page.Title, page.Facts[2].Value = "Accept "+what+" into the memory of "+m.policy().Team, "Until removed or expired"
	}
	for _, id := range ids {
		view, found := find(id.String())
		if !found {
			return ledger.Draft{}, problem.Invalid("`assent memory list` shows the ids.", "there is no entry %s that %s may see", id.Short(), m.actor.Name)
		}
		page.Blocks = append(page.Blocks, shown.MemoryEntry(view))
		if accepts {
			page.Notes = append(page.Notes, shown.Acceptance(view, find)...)
		}
	}
	content := fold.MemoryEntries{Speaker: fold.Speaker{Signer: signer}, Entries: ids}
	return ledger.Draft{Kind: kind, Subjects: m.about(fold.SubjectMemory), Content: content, Shown: page}, nil
}
