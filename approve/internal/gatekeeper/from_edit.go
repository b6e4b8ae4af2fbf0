package gatekeeper

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// maxFromEdit bounds a diff that is worked out under the ledger's lock.
const maxFromEdit = 128 << 10

// A fromEdit is a write that takes a file which seats start from, as it is agreed, to a known text.
// A permit for it would leave the team unable to start, so the owner is asked to agree to the team with that text.
type fromEdit struct {
	before, after string
	// places are the file's in the agreement: several, if some are links to it.
	places []int
}

// mayAmendTeam reports whether an owner's new agreement could stand in for a permit. A contained seat
// cannot write such a file, a worktree's copy is not the project's, and what seats agreed no owner has read.
func (c *check) mayAmendTeam() bool {
	return !c.contained && !c.Prompt && c.byRules.Signers == "" && !c.team.Signers.Told && !c.policy.EachRepository &&
		c.Seen.Place.Root == c.team.Subjects[0].Name
}

// onlyChange returns the change of a call that writes one readable file and carries nothing else.
func (c *check) onlyChange() (change reported.Change, ok bool) {
	if c.Call == nil || len(c.Call.Changes) != 1 || len(c.Seen.Actions) != 1 || cmp.Or(c.Call.Arguments, "{}") != "{}" || c.Call.Omitted > 0 {
		return change, false
	}
	change, action := c.Call.Changes[0], c.Seen.Actions[0]
	file := path.Clean(action.Target)
	if !path.IsAbs(file) {
		file = path.Join(action.Dir, file)
	}
	return change, change.Target == action.Target && change.Before != nil && change.Before.Path == c.realPath(file) &&
		c.access()[action.Target] == payload.Readable
}

func (c *check) realPath(file string) string { return cmp.Or(c.Seen.Paths[file], file) }

// fromEdit reports false in any doubt, and the owner is then asked about the write alone.
func (c *check) fromEdit(l *ledger.Ledger) (edit fromEdit, ok bool) {
	change, ok := c.onlyChange()
	if !ok || !c.mayAmendTeam() {
		return edit, false
	}
	files := c.team.Value.(*fold.Team).Files
	for i, file := range files {
		if c.realPath(file.Path) == change.Before.Path {
			edit.places = append(edit.places, i)
		}
	}
	if len(edit.places) == 0 || edit.places[0] == 0 { // the first is the team file
		return edit, false
	}
	isOther := func(i int) bool { return files[i].SHA256 != change.Before.SHA256 || files[i].Text.IsZero() }
	if slices.ContainsFunc(edit.places, isOther) || files[edit.places[0]].Size > maxFromEdit {
		return edit, false
	}
	agreed, err := l.Attachment(files[edit.places[0]].Text)
	if err != nil {
		return edit, false
	}
	edit.before = string(agreed.Data)
	edit.after, ok = payload.Result(edit.before, change)
	return edit, ok && edit.after != edit.before && len(edit.after) <= maxFromEdit && !holdsSecret(change.Before.Path, edit.after)
}

// holdsSecret matters because an agreement stores its texts whole, for ever.
func holdsSecret(file, text string) bool {
	var hider secrets.Hider
	_, _, found := secrets.Find([]byte(text))
	return found || hider.File(file, text) != text
}

// draftFromEdit is the agreement in force with one new text. Its policy and other files stay as they were signed.
func (k *Gatekeeper) draftFromEdit(v *ledger.View, c *check, edit fromEdit) (ledger.Draft, error) {
	team, project := *c.team.Value.(*fold.Team), c.team.Subjects[0].Name
	team.Files = slices.Clone(team.Files)
	d := ledger.Draft{Kind: approve.KindTeam, Subjects: []approve.Subject{v.Subject(fold.SubjectTeam, c.asker.Machine, project)}}
	d.Shown = c.showFromEdit(v, path.Base(team.Files[edit.places[0]].Path))
	for i, file := range team.Files {
		if slices.Contains(edit.places, i) {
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
	d.Content, d.Shown.Blocks = team, append(d.Shown.Blocks, approve.Block{Title: team.Files[0].Path, Format: "code", Text: teamFile})
	return d, err
}

func (c *check) showFromEdit(v *ledger.View, name string) approve.Shown {
	write := "Signing lets " + c.asker.Seat + " make this change once"
	if c.hasPrompts() {
		write += ", with no further question from its agent program"
	}
	return approve.Shown{
		Title: "Change " + name + ", and agree to the team " + c.policy.Team + " with it",
		Facts: shown.Facts(shown.Asker(v.Authority(), c.asker), c.team.Subjects[0].Name, "Until it is replaced, stopped or revoked"),
		Notes: []approve.Note{
			{Tone: "warn", Text: "Seats are started from " + name + ". " + write + ". It also agrees to the new text, so later runs start from it without another signature."},
			{Tone: "info", Text: "No seat holds more or less than before. Running seats go on, and lasting approvals stay. The team's open questions and unused one-time approvals may have to be asked again."},
			{Tone: "info", Text: "From then on, no run starts where " + name + " has any other text, as in a worktree or if the change is not made."},
		},
	}
}

// openFromEdit asks for the agreement, and remembers the attempt as it will be named once that is in force.
func (k *Gatekeeper) openFromEdit(u *ledger.Update, c *check, edit fromEdit, once approve.Subject) error {
	d, err := k.draftFromEdit(u.View, c, edit)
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
