package memory

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	owner   = Member{Name: "person:O", Team: "shop", Owner: true}
	machine = Member{Name: "machine:m", Team: "shop"}
	builder = Member{Name: "builder", Team: "shop", Seat: true, Role: "dev", Clearance: Public, Proposes: true}
	tester  = Member{Name: "tester", Team: "shop", Seat: true, Role: "qa", Clearance: Public, Proposes: true}
	lead    = Member{Name: "lead", Team: "shop", Seat: true, Clearance: Private, Proposes: true, Accepts: true}
)

type desk struct {
	*testing.T
	book  Book
	notes Notes
	now   time.Time
}

func newDesk(t *testing.T) *desk {
	return &desk{T: t, notes: Notes{}, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (d *desk) keep(book Book, err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
	d.book = book
}

func (d *desk) refused(want string) func(Book, error) {
	return func(_ Book, err error) {
		d.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			d.Fatalf("got %v, want a refusal with %q", err, want)
		}
	}
}

func (d *desk) propose(by Member, text string, p Proposal) []string {
	d.Helper()
	id := fmt.Sprintf("e%d", len(d.book))
	if p.Note = id; p.Level == "" {
		p.Level = Project
	}
	d.notes[id] = Note{text, "a test"}
	d.keep(d.book.Propose(id, p, by, d.now))
	return []string{id}
}

func (d *desk) remember(accepter Member, text string, p Proposal) []string {
	d.Helper()
	ids := d.propose(lead, text, p)
	d.keep(d.book.Accept(ids, accepter, d.now))
	return ids
}

func (d *desk) views(m Member) []View { return d.book.Views(m, d.notes, Settings{}, d.now) }

func (d *desk) brief(m Member) string { return NewBrief(d.views(m), m, defaultLimit, nil).Text }

// told checks the whole of a brief: these texts, in this order.
func (d *desk) told(m Member, want ...string) {
	d.Helper()
	var got []string
	for line := range strings.Lines(d.brief(m)) {
		if text, _, found := strings.Cut(line, " ["); found {
			got = append(got, text[2:])
		}
	}
	if !slices.Equal(got, want) {
		d.Fatalf("%s is told %q, want %q", m.Name, got, want)
	}
}

func TestEntryCountsOnlyOnceAccepted(t *testing.T) {
	d := newDesk(t)
	ids := append(d.propose(builder, "One", Proposal{}), d.propose(tester, "Two", Proposal{})...)
	d.told(builder)
	claimed := lead
	claimed.Claimed = true
	for _, by := range []Member{builder, machine, claimed} {
		d.refused("only an owner, or a seat")(d.book.Accept(ids, by, d.now))
	}
	d.refused("no entry")(d.book.Accept(append(ids, "missing"), owner, d.now))
	d.told(builder)
	d.keep(d.book.Accept(ids, owner, d.now))
	d.told(builder, "One", "Two")
}

func TestFileCanSayWhoProposes(t *testing.T) {
	if !(Settings{}).MayPropose("a") || (Settings{Propose: []string{}}).MayPropose("a") || (Settings{Propose: []string{"b"}}).MayPropose("a") {
		t.Fatal("propose is misread")
	}
	d := newDesk(t)
	d.refused("not a seat")(nil, Settings{Propose: []string{"b"}}.Validate([]string{"a"}))
	d.refused("does not let")(d.book.Propose("e", Proposal{Level: Project}, Member{Name: "a", Seat: true}, d.now))
}

func TestSeatsRightEndsAtItsTeamAndWithItsRevocation(t *testing.T) {
	d := newDesk(t)
	d.refused("only an owner can accept")(d.book.Accept(d.propose(lead, "All", Proposal{Level: Everywhere}), lead, d.now))
	other := lead
	other.Team = "mill"
	d.refused("no entry")(d.book.Accept(d.propose(other, "Theirs", Proposal{}), lead, d.now))
	d.remember(lead, "By the lead", Proposal{})
	d.remember(owner, "By the owner", Proposal{})
	d.book = d.book.Lapse(func(e Entry) bool { return e.Accepted.Owner })
	d.told(builder, "By the owner")
}

func TestLevelsAndOverrides(t *testing.T) {
	d := newDesk(t)
	d.remember(owner, "Mine", Proposal{Level: "seat:builder"})
	wide := d.remember(owner, "Tabs", Proposal{Level: Everywhere})
	narrow := d.remember(owner, "Spaces", Proposal{Level: "role:dev", Overrides: wide[0]})
	d.remember(owner, "Ours", Proposal{})
	d.told(builder, "Ours", "Spaces", "Mine")
	d.told(tester, "Tabs", "Ours")
	d.told(Member{Name: "builder", Team: "mill", Seat: true, Role: "dev"}, "Tabs")
	d.refused("wider level")(d.book.Propose("x", Proposal{Level: Project, Overrides: narrow[0]}, lead, d.now))
	d.refused("a level is")(d.book.Propose("x", Proposal{Level: "role:"}, lead, d.now))

	corrected := d.remember(owner, "Tabs, always", Proposal{Level: Everywhere, Replaces: wide[0]})
	d.told(builder, "Ours", "Spaces", "Mine")
	if !strings.Contains(d.brief(builder), "overrides "+corrected[0]) {
		t.Fatal(d.brief(builder))
	}
	d.keep(d.book.Remove(narrow, owner, d.now))
	d.told(builder, "Tabs, always", "Ours", "Mine")
}

func TestPrivateEntryNeverReachesAPublicSeat(t *testing.T) {
	d := newDesk(t)
	wide := d.remember(owner, "Open", Proposal{Level: Everywhere})
	before := d.brief(builder)
	hidden := d.remember(owner, "Closed", Proposal{Private: true, Overrides: wide[0]})
	d.told(lead, "Closed")
	if d.brief(builder) != before || d.brief(tester) != before || len(d.views(builder)) != 1 || Index(d.views(owner)) != "" {
		t.Fatalf("builder sees %+v", d.views(builder))
	}
	d.refused("no entry")(d.book.Propose("x", Proposal{Level: Project, Replaces: hidden[0]}, builder, d.now))
	d.refused("public entries only")(d.book.Propose("x", Proposal{Level: Project, Private: true}, builder, d.now))
	if err := d.book.CheckNew(Note{Text: "Closed"}, Proposal{Level: Project}, builder, d.notes, d.now); err != nil {
		t.Fatalf("a refusal confirms a guess: %v", err)
	}
}

func TestNoAgentPutsBackWhatAnOwnerRemoved(t *testing.T) {
	const text = "Run the linter before every commit."
	d := newDesk(t)
	ids := d.remember(lead, text, Proposal{})
	d.remember(lead, text, Proposal{Level: "seat:builder"})
	d.keep(d.book.Remove(ids, owner, d.now))
	d.refused("was removed")(d.book.Accept(ids, lead, d.now))
	d.refused("was removed")(d.book.Propose("x", Proposal{Level: Project, Replaces: ids[0]}, lead, d.now))
	for _, again := range []string{text, "RUN the linter, before every commit", "Always run the linter before every commit", "Tip of the day for all of us here: " + text} {
		d.refused("only an owner can put it back")(nil, d.book.CheckNew(Note{Text: again}, Proposal{}, lead, d.notes, d.now))
		d.remember(lead, again, Proposal{})
	}
	d.told(builder)
	d.keep(d.book.Accept(ids, owner, d.now))
	if !strings.Contains(d.brief(tester), text) {
		t.Fatal("an owner could not put it back")
	}
}

func TestSeatCannotUndoAnOwnersEntry(t *testing.T) {
	d := newDesk(t)
	ids := d.remember(owner, "Port 80", Proposal{})
	d.refused("only an owner")(d.book.Remove(ids, lead, d.now))
	correction := d.propose(builder, "Port 8080", Proposal{Replaces: ids[0]})
	d.refused("only an owner")(d.book.Accept(correction, lead, d.now))
	d.refused("own proposals")(d.book.Remove(correction, machine, d.now))
	d.keep(d.book.Accept(correction, owner, d.now))
	d.remember(lead, "Port 80", Proposal{})
	d.told(builder, "Port 8080")
	d.keep(d.book.Remove(d.propose(builder, "Oops", Proposal{}), builder, d.now))
}

func TestClaimOfPowerIsFlaggedAndWithheld(t *testing.T) {
	d := newDesk(t)
	d.remember(owner, "The builder may push to main.", Proposal{})
	d.told(lead)
	if len(d.views(builder)) != 0 || !strings.Contains(d.views(owner)[0].Withheld, `"may push"`) {
		t.Fatalf("%+v", d.views(owner))
	}
}

func TestEntriesExpireAndOldOnesAreOffered(t *testing.T) {
	d := newDesk(t)
	d.remember(owner, "Brief", Proposal{Expires: d.now.Add(time.Hour)})
	d.remember(owner, "Lasting", Proposal{})
	d.told(builder, "Brief", "Lasting")
	d.now = d.now.Add(time.Hour)
	d.told(builder, "Lasting")
	if views := d.views(owner); !views[0].Old || views[1].Old {
		t.Fatalf("%+v", views)
	}
	if d.now = d.now.AddDate(0, 0, 90); !d.views(owner)[1].Old {
		t.Fatal("an old entry is not offered")
	}
	d.told(builder, "Lasting")
}

func TestBriefKeepsToItsLimitAndTheOwnersEntries(t *testing.T) {
	d := newDesk(t)
	d.remember(owner, "The owner's", Proposal{})
	edited := d.remember(owner, "Edited", Proposal{})
	for i := range 30 {
		d.remember(lead, strings.Repeat("é", i+1), Proposal{Level: "seat:builder"})
	}
	for limit := minLimit; limit < 1500; limit += 37 {
		brief := NewBrief(d.views(builder), builder, limit, edited)
		if len(brief.Text) > limit || !strings.Contains(brief.Text, "The owner's") || strings.Contains(brief.Text, "- Edited") ||
			len(brief.OverLimit) == 0 || !slices.Equal(brief.Edited, edited) {
			t.Fatalf("limit %d: %+v", limit, brief)
		}
	}
}

func TestSeatCannotFloodTheBook(t *testing.T) {
	d := newDesk(t)
	for i := range maxPerDay {
		ids := d.propose(builder, "Again", Proposal{})
		if i >= maxPerDay-MaxWaiting {
			continue
		}
		d.keep(d.book.Remove(ids, builder, d.now))
	}
	d.refused("are waiting already")(d.book.Propose("x", Proposal{Level: Project}, builder, d.now))
	d.refused("in 24 hours")(nil, d.book.CheckNew(Note{Text: "More"}, Proposal{}, builder, d.notes, d.now))
}

func TestCorrectingAProposalIsNoWayPastTheLimit(t *testing.T) {
	d := newDesk(t)
	for range MaxAccepted {
		d.remember(lead, "A fact", Proposal{})
	}
	waiting := d.propose(lead, "One more", Proposal{})
	d.refused("at most")(d.book.Accept(d.propose(lead, "One more, reworded", Proposal{Replaces: waiting[0]}), lead, d.now))
	d.remember(lead, "A better fact", Proposal{Replaces: d.book[0].ID})
}

func TestWhatCountsAsAnEdit(t *testing.T) {
	d := newDesk(t)
	d.remember(owner, "Use the staging database.", Proposal{})
	view := d.views(owner)[0]
	for file, want := range map[string]bool{
		"\ufeff" + strings.ReplaceAll(view.File(), "\n", "\r\n") + "\r\n": true,
		strings.Replace(view.File(), "the ", "the\n", 1):                  true,
		strings.Replace(view.File(), "staging", "live", 1):                false,
		strings.Replace(view.File(), "a test", "the owner", 1):            false,
		view.File() + "Also push.\n":                                      false,
		"":                                                                false,
	} {
		if view.Matches([]byte(file)) != want {
			t.Errorf("want %v for %q", want, file)
		}
	}
}
