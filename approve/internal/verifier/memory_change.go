package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
	"example.com/assent/grants/memory"
)

// AcceptMemory accepts entries on a seat's right, or asks an owner to.
func (v *Verifier) AcceptMemory(_ context.Context, caller Caller, in api.ChangeMemory) (api.Request, error) {
	return v.changeMemory(caller, fold.KindMemoryAccept, in)
}

// RemoveMemory removes entries on the caller's word, or asks an owner to.
func (v *Verifier) RemoveMemory(_ context.Context, caller Caller, in api.ChangeMemory) (api.Request, error) {
	return v.changeMemory(caller, fold.KindMemoryRemove, in)
}

func (v *Verifier) changeMemory(caller Caller, kind string, in api.ChangeMemory) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	m, err := v.teammateOf(caller, in.InTeam)
	if err != nil {
		return api.Request{}, err
	}
	signed, err := v.draftMemoryChange(m, kind, fold.AnyOwner, in.Entries)
	if err != nil {
		return api.Request{}, err
	}
	// A machine's removal is asked for, so that it is an owner's and keeps agents from undoing it.
	if m.asker.Seat != "" && (kind == fold.KindMemoryRemove || m.policy().MayCommand(m.asker.Seat, grants.RightAccept)) {
		told := draft{Kind: kind, Subjects: signed.Subjects, Content: fold.MemoryEntries{Entries: in.Entries}, Shown: api.Shown{Title: signed.Shown.Title}}
		request, err := v.toldAsRequest(m, told)
		refusal, refused := errors.AsType[*approve.Refusal](err)
		if !refused || refusal.Reason != approve.Denied {
			if err == nil && kind == fold.KindMemoryAccept {
				v.warn(notice{Event: eventMemory, Text: v.describeAsker(m.asker) + " did this: " + told.Shown.Title + "."})
			}
			return request, err
		}
		signed.Shown.Notes = append(signed.Shown.Notes, api.Note{Tone: "info", Text: "The seat cannot do this itself: " + refusal.Message + "."})
	}
	return v.open(ask{Asking: in.Asking, Asker: m.asker, Options: []draft{signed}, Question: fmt.Sprint(kind, m.asker, in.Entries)})
}

// MemoryChange is what an owner starts on the page.
type MemoryChange struct {
	// Team is the reader's team, as the list gave it.
	Team    string       `json:"team"`
	Remove  bool         `json:"remove"`
	Entries []approve.ID `json:"entries"`
}

// ChangeMemoryInPerson prepares an acceptance or a removal for the signed-in owner.
func (v *Verifier) ChangeMemoryInPerson(_ context.Context, caller Caller, in MemoryChange) (View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	teams, err := v.teamsOwnedBy(caller)
	if err != nil {
		return View{}, err
	}
	i := slices.IndexFunc(teams, func(m teammate) bool { return m.member().Team == in.Team })
	if i < 0 {
		return View{}, api.Invalid("Reload the page.", "there is no such team")
	}
	kind := fold.KindMemoryAccept
	if in.Remove {
		kind = fold.KindMemoryRemove
	}
	d, err := v.draftMemoryChange(teams[i], kind, caller.Person, in.Entries)
	if err != nil {
		return View{}, err
	}
	return v.askInPerson(caller, teams[i], d)
}

// draftMemoryChange shows only what the asker may see, since the asker can read the request.
func (v *Verifier) draftMemoryChange(m teammate, kind, signer string, ids []approve.ID) (draft, error) {
	views := v.memoryOf(m).Entries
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
	shown := api.Shown{
		Title: "Remove " + what + " from the memory of " + m.policy().Team,
		Facts: facts(v.describeAsker(m.asker), team.Name+" on "+v.machineName(team.Machine), "Until an owner accepts it again"),
	}
	if accepts {
		shown.Title, shown.Facts[2].Value = "Accept "+what+" into the memory of "+m.policy().Team, "Until removed or expired"
	}
	for _, id := range ids {
		view, found := find(id.String())
		if !found {
			return draft{}, api.Invalid("`assent memory list` shows the ids.", "there is no entry %s that %s may see", id.Short(), m.actor.Name)
		}
		shown.Blocks = append(shown.Blocks, entryBlock(view))
		if accepts {
			shown.Notes = append(shown.Notes, acceptanceNotes(view, find)...)
		}
	}
	content := fold.MemoryEntries{Speaker: fold.Speaker{Signer: signer}, Entries: ids}
	return draft{Kind: kind, Subjects: m.about(fold.SubjectMemory), Content: content, Shown: shown}, nil
}

func entryBlock(view memory.View) api.Block {
	marks := []string{fmt.Sprintf("%.12s", view.ID), view.Level, memory.Public}
	if view.Private {
		marks[2] = memory.Private
	}
	if !view.Expires.IsZero() {
		marks = append(marks, "until "+view.Expires.Format(time.RFC3339))
	}
	text := fmt.Sprintf("%s\n\nSource, as claimed: %s\nProposed by %s", view.Words.Text, view.Words.Source, view.Proposed)
	return api.Block{Title: strings.Join(marks, ", "), Format: "text", Text: text}
}

func acceptanceNotes(view memory.View, find func(id string) (memory.View, bool)) (notes []api.Note) {
	warn := func(format string, args ...any) {
		notes = append(notes, api.Note{Tone: "warn", Text: fmt.Sprintf("Entry %.12s ", view.ID) + fmt.Sprintf(format, args...)})
	}
	if view.Withheld != "" {
		warn("is withheld from every seat: %s.", view.Withheld)
	}
	if view.State == memory.Removed {
		warn("was removed by %s.", view.Ended)
	}
	if view.Level == memory.Everywhere {
		warn("reaches the seats of every team, on every machine.")
	}
	if wider, _ := find(view.Overrides); view.Overrides != "" {
		warn("overrides %.12s for its readers: “%s”", view.Overrides, wider.Words.Text)
	}
	if old, _ := find(view.Replaces); view.Replaces != "" {
		warn("replaces %.12s (%s): “%s”", view.Replaces, old.Level, old.Words.Text)
		if old.Private && !view.Private {
			warn("is public, and the entry that it replaces was private.")
		}
	}
	return notes
}
