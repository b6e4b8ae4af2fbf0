package gatekeeper

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// A reach is one set of rules that a lasting yes can sign.
type reach struct {
	rules []grants.Permit
	// picks name how wide it is and where it holds, and wider has those that are not the narrowest.
	picks, wider []string
	everywhere   bool
}

// reaches lists what is on offer, the narrowest first. A wider one must let this very call through.
func (c *check) reaches() []reach {
	narrow, wide := shown.Widths(c.byRules.Wider)
	offers := []reach{{rules: c.byRules.Remember, picks: []string{narrow, "This project"}}}
	offer := func(r reach) {
		if len(r.rules) > 0 && !slices.ContainsFunc(r.rules, c.view().HoldsSecret) && c.allowedWith(r.rules) {
			offers = append(offers, r)
		}
	}
	offer(reach{c.byRules.Wider, []string{wide, "This project"}, []string{wide}, false})
	// The same words run another script in another project.
	if len(c.Scripts) == 0 {
		const all = "All projects"
		for _, r := range slices.Clone(offers) {
			offer(reach{grants.ForAllProjects(r.rules, c.Seen.Place), []string{r.picks[0], all}, append(slices.Clone(r.wider), all), true})
		}
	}
	return offers
}

// permitChoices offers a yes for one use and, where there can be one, each lasting yes.
func permitChoices(v *ledger.View, c *check, once approve.Subject) ([]requests.Choice, error) {
	question := shown.Question{
		Who: shown.Asker(v.Authority(), c.asker), Seat: c.asker.Seat, Root: c.Seen.Place.Root, OneRun: c.asker.Run != "" || c.Run != "",
		Scripts: len(c.Scripts) > 0, Verdict: c.byRules, Call: c.view(), Pushes: c.Pushes, AnswersPrompts: c.hasPrompts(),
		InWorktrees: c.mainCheckout() != "",
	}
	onlyOnce, err := c.choice(once, nil, fold.Permit{Once: true, Seconds: int64(fold.UseWithin / time.Second)}, question.Once())
	onlyOnce.Label = "Once"
	if why := c.whyOnlyOnce(); why != "" || err != nil {
		onlyOnce.Shown.Notes = append(onlyOnce.Shown.Notes, display.Note{Tone: "info", Text: why})
		return []requests.Choice{onlyOnce}, err
	}
	choices, id := []requests.Choice{onlyOnce}, seal.RandomID()
	for _, r := range c.reaches() {
		name := id
		if r.everywhere {
			name = fold.Everywhere + id
		}
		for _, span := range []struct {
			label   string
			seconds int64
		}{{"One hour", int64(time.Hour / time.Second)}, {"Until revoked", 0}} {
			lasting, err := c.choice(v.Subject(fold.KindPermit, c.asker.Machine, name), r.rules, fold.Permit{Seconds: span.seconds}, question.Lasting(span.label, r.rules, r.everywhere))
			if err != nil {
				return nil, err
			}
			lasting.Label = span.label + strings.ToLower(strings.Join(append([]string{""}, r.wider...), ", "))
			lasting.Picks = append([]string{span.label}, r.picks...)
			choices = append(choices, lasting)
		}
	}
	return choices, nil
}

// mainCheckout is empty for a seat without presets, whose work folder is one checkout alone.
func (c *check) mainCheckout() string {
	if seat, _ := c.policy.Seat(c.asker.Seat); len(seat.Use) == 0 {
		return ""
	}
	return cmp.Or(c.Seen.Place.Repository, c.Seen.Place.Project)
}

// hasPrompts reports whether a yes can also answer the program that asks. No hook answers the other programs' prompts.
func (c *check) hasPrompts() bool {
	return c.answersPrompts() && (c.Program == "claude" || c.Program == "codex")
}

func (c *check) whyOnlyOnce() string {
	switch {
	case c.byRules.OnlyOnce != "":
		return "No lasting choice is offered for this push, since " + c.view().Message(c.byRules.OnlyOnce) + "."
	case slices.ContainsFunc(c.byRules.Remember, c.view().HoldsSecret):
		return "No lasting choice is offered, since its rule would have to store the secret."
	}
	return ""
}

func (c *check) choice(subject approve.Subject, rules []grants.Permit, permit fold.Permit, page display.Page) (requests.Choice, error) {
	if c.hasPrompts() {
		rules = grants.WithPushPrompts(rules)
	}
	covered := terms{Root: c.Seen.Place.Root, Actions: c.view().Actions, Rules: rules}
	if !permit.Once {
		covered.Main = c.mainCheckout()
	}
	attached, err := ledger.AttachJSON(covered)
	permit.Terms, permit.Signers = attached.Digest(), c.byRules.Signers
	return requests.Choice{Draft: ledger.Draft{
		Kind: fold.KindPermit, Subjects: []approve.Subject{subject}, Via: c.team.ID,
		Content: permit, Attachments: []approve.Attachment{attached}, Shown: page,
	}}, err
}
