package gatekeeper

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// maxFromEdit bounds the diffs of one call, which are worked out under the ledger's lock.
const maxFromEdit = 128 << 10

// A fromEdit is a write that takes a file which seats start from, as it is agreed, to a known text.
// A permit for it would leave the team unable to start, so the owner is asked to agree to the team with that text.
type fromEdit struct {
	before, after string
	// places are the file's in the agreement: several, if some are links to it.
	places []int
}

// mayAmendTeam reports whether an owner's new agreement could stand in for a permit.
// A worktree's copy is not the project's, and what seats agreed no owner has read.
func (c *check) mayAmendTeam() bool {
	return !c.Prompt && c.byRules.Signers == "" && !c.team.Signers.Told && !c.policy.EachRepository &&
		c.Seen.Place.Root == c.team.Subjects[0].Name
}

// onlyWrites reports whether the call has one change for each action, and carries nothing else.
func (c *check) onlyWrites() bool {
	return c.Call != nil && cmp.Or(c.Call.Arguments, "{}") == "{}" && c.Call.Omitted == 0 &&
		slices.EqualFunc(c.Call.Changes, c.Seen.Actions, func(change reported.Change, a grants.Action) bool {
			return a.Kind == grants.KindWrite && change.Target == a.Target
		})
}

func (c *check) realPath(file string) string { return cmp.Or(c.Seen.Paths[file], file) }

// fromEdits returns nothing in any doubt, and the owner is then asked about the writes alone.
// The call's other writes must need no yes, since the owner is not shown them.
func (c *check) fromEdits(l *ledger.Ledger) (edits []fromEdit) {
	if !c.onlyWrites() || !c.mayAmendTeam() {
		return nil
	}
	others, access, size := c.Seen, c.access(), 0
	others.Actions = nil
	for i, a := range c.Seen.Actions {
		file := path.Clean(a.Target)
		if !path.IsAbs(file) {
			file = path.Join(a.Dir, file)
		}
		places := c.placesOf(c.realPath(file))
		if len(places) == 0 {
			others.Actions = append(others.Actions, a)
			continue
		}
		edit, ok := c.fromEdit(l, c.Call.Changes[i], places)
		size += max(len(edit.before), len(edit.after))
		again := slices.ContainsFunc(edits, func(other fromEdit) bool { return other.places[0] == places[0] })
		if !ok || again || size > maxFromEdit || access[a.Target] != payload.Readable {
			return nil
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 || len(others.Actions) > 0 && c.verdictOn(others).Outcome != grants.Allow {
		return nil
	}
	return edits
}

// placesOf finds a file, and the links to it, in the agreement.
func (c *check) placesOf(real string) (places []int) {
	for i, file := range c.team.Value.(*fold.Team).Files {
		if c.realPath(file.Path) == real {
			places = append(places, i)
		}
	}
	return places
}

func (c *check) fromEdit(l *ledger.Ledger, change reported.Change, places []int) (edit fromEdit, ok bool) {
	files := c.team.Value.(*fold.Team).Files
	file, isTeamFile := files[places[0]], places[0] == 0
	if isTeamFile || change.Before == nil || change.Before.Path != c.realPath(file.Path) || file.Size > maxFromEdit {
		return edit, false
	}
	if slices.ContainsFunc(places, func(i int) bool { return files[i].SHA256 != change.Before.SHA256 || files[i].Text.IsZero() }) {
		return edit, false
	}
	agreed, err := l.Attachment(file.Text)
	if err != nil {
		return edit, false
	}
	edit = fromEdit{before: string(agreed.Data), places: places}
	edit.after, ok = payload.Result(edit.before, change)
	return edit, ok && edit.after != edit.before && len(edit.after) <= maxFromEdit && !holdsSecret(change.Before.Path, edit.after)
}

// holdsSecret matters because an agreement stores its texts whole, for ever.
func holdsSecret(file, text string) bool {
	var hider secrets.Hider
	_, _, found := secrets.Find([]byte(text))
	return found || hider.File(file, text) != text
}

// draftFromEdit is the agreement in force with the new texts. Its policy and other files stay as they were signed.
func (k *Gatekeeper) draftFromEdit(v *ledger.View, c *check, edits []fromEdit) (ledger.Draft, error) {
	team, project := *c.team.Value.(*fold.Team), c.team.Subjects[0].Name
	team.Files = slices.Clone(team.Files)
	d := ledger.Draft{Kind: approve.KindTeam, Subjects: []approve.Subject{v.Subject(fold.SubjectTeam, c.asker.Machine, project)}}
	d.Shown = c.showFromEdit(v, edits)
	for i, file := range team.Files {
		if at := slices.IndexFunc(edits, func(edit fromEdit) bool { return slices.Contains(edit.places, i) }); at >= 0 {
			edit := edits[at]
			text := ledger.Attach([]byte(edit.after))
			file = approve.File{Path: file.Path, Size: int64(len(edit.after)), SHA256: sha256.Sum256(text.Data), Text: text.Digest()}
			team.Files[i], d.Attachments = file, append(d.Attachments, text)
			shown.AddFile(&d.Shown, reported.File{Path: file.Path, Size: file.Size, SHA256: file.SHA256, Text: &edit.after}, &edit.before)
		} else if !file.Text.IsZero() {
			text, err := k.ledger.Attachment(file.Text)
			if err != nil {
				return d, err
			}
			d.Attachments = append(d.Attachments, text)
		}
	}
	teamFile, err := grants.FileText(d.Attachments[0].Data)
	d.Content, d.Shown.Blocks = team, append(d.Shown.Blocks, display.Block{Title: team.Files[0].Path, Format: "code", Text: teamFile})
	return d, err
}

func (c *check) showFromEdit(v *ledger.View, edits []fromEdit) display.Page {
	names := make([]string, len(edits))
	for i, edit := range edits {
		names[i] = path.Base(c.team.Value.(*fold.Team).Files[edit.places[0]].Path)
	}
	name, write := strings.Join(names, " and "), "Signing lets "+c.asker.Seat+" make this change once"
	if len(c.Seen.Actions) > len(edits) {
		write += ", along with changes to other files that need no signature and are not shown"
	}
	if c.hasPrompts() {
		write += ", with no further question from its agent program"
	}
	return display.Page{
		Title: "Change " + name + ", and agree to the team " + c.policy.Team + " with it",
		Facts: shown.Facts(shown.Asker(v.Authority(), c.asker), c.team.Subjects[0].Name, "Until it is replaced, stopped or revoked"),
		Notes: []display.Note{
			{Tone: "warn", Text: "Seats are started from " + name + ". " + write + ". It also agrees to the new text, so later runs start from it without another signature."},
			{Tone: "info", Text: "No seat holds more or less than before. Running seats go on, and lasting approvals stay. The team's open questions and unused one-time approvals may have to be asked again."},
			{Tone: "info", Text: "From then on, no run starts where " + strings.Join(names, " or ") + " has any other text, as in a worktree or if the change is not made."},
		},
	}
}

// openFromEdit asks for the agreement, and remembers the attempt as it will be named once that is in force.
func (k *Gatekeeper) openFromEdit(u *ledger.Update, c *check, edits []fromEdit, once approve.Subject) error {
	d, err := k.draftFromEdit(u.View, c, edits)
	if err != nil {
		return err
	}
	asking, choices := c.Asking, requests.Only(d)
	asking.Reason = c.view().Claim
	if err := k.openPaced(u, c, requests.Ask{Asking: asking, Asker: c.asker, Choices: choices, Question: "edit " + once.Name, About: c.aboutPermit(choices)}); err != nil {
		return err
	}
	maps.DeleteFunc(k.edits, func(_ string, until time.Time) bool { return u.Now().After(until) })
	agreement := approve.StatementID(c.asked.Options[0].Statement)
	k.edits[k.attemptNameUnder(agreement, c, c.boundFacts()...)] = c.asked.Deadline.Add(fold.UseWithin)
	return nil
}

// spendFromEdit lets through, once, the write that the agreement in force was asked for.
func (k *Gatekeeper) spendFromEdit(v *ledger.View, c *check, attempt string) bool {
	if _, asked := k.edits[attempt]; !asked || v.Eras().Age(c.team.Time, c.now) > fold.UseWithin {
		return false
	}
	if c.permits = append(c.permits, c.team); !c.Explain {
		delete(k.edits, attempt)
		k.noteSpent(c, c.now)
	}
	return true
}

// forgetEditsAtStop keeps a resume from bringing back a write. Another team's then only asks again.
func (k *Gatekeeper) forgetEditsAtStop(_ *ledger.Update, e *fold.Entry) {
	if e.Kind == fold.KindStop {
		clear(k.edits)
	}
}
