package gatekeeper

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// recently is how long after a permit is spent an agent program may ask again at the desk.
const recently = time.Minute

// terms is the attachment that says what a permit covers.
type terms struct {
	// Root is the checkout that it holds in.
	Root string `json:"root"`
	// Actions are what was asked about, with secrets hidden. A one-time permit covers these alone.
	Actions []grants.Action `json:"actions"`
	Rules   []grants.Permit `json:"rules,omitempty"`
}

type lastingPermit struct {
	grant *fold.Grant
	root  string
	rules []grants.Permit
}

// permitsInForce returns the seat's remembered rules, and the grant behind each.
func (k *Gatekeeper) permitsInForce(v *ledger.View, c *check) (rules []grants.Permit, givenBy []*fold.Grant, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	team, now := k.cacheOf(c.team), v.Now()
	for _, g := range v.LastingPermits(c.team)[team.read:] {
		if len(v.Held(g, now)) > 0 {
			var t terms
			if err := k.ledger.ReadJSON(g.Value.(*fold.Permit).Terms, &t); err != nil {
				return nil, nil, err
			}
			team.permits = append(team.permits, lastingPermit{g, t.Root, grants.Placed(t.Rules, t.Root, t.Actions)})
		}
		team.read++
	}
	team.permits = slices.DeleteFunc(team.permits, func(p lastingPermit) bool {
		if p.grant.Asker.Seat != c.asker.Seat || p.root != c.Seen.Place.Root {
			return false
		}
		_, err := v.InForce(p.grant.Subjects[0], now)
		if err != nil {
			return len(v.Held(p.grant, now)) == 0
		}
		for _, rule := range p.rules {
			rules, givenBy = append(rules, rule), append(givenBy, p.grant)
		}
		return false
	})
	return rules, givenBy, nil
}

// attemptName names one run's attempt at a call in one place. It is keyed, so that a
// statement gives no way to guess the command or a secret in it.
func (k *Gatekeeper) attemptName(c *check, grounds ...any) string {
	named := fmt.Appendf(nil, "%s %q %t %q %q %q", c.team.ID, c.asker.Seat, c.asker.Claimed, c.Seen.Place.Root, c.Seen.Actions, grounds)
	if call := fingerprint(c.Call, len(grounds) > 0); call != nil || c.asker.Run != "" || c.Run != "" {
		named = fmt.Appendf(named, " %x %q %q", call, c.asker.Run, c.Run)
	}
	return hex.EncodeToString(k.ledger.Secret().MAC("try", named))
}

// askOrSpend uses a one-time permit for exactly this question, or asks for a permit.
func (k *Gatekeeper) askOrSpend(v *ledger.View, c *check) (api.Verdict, error) {
	if c.Pushes == nil && len(c.Seen.Pushes()) > 0 {
		return api.Verdict{Status: api.WantsPushes}, nil
	}
	if c.Call == nil && slices.Contains(c.Supplies, api.WantsCall) {
		return c.wantsCall(), nil
	}
	if c.prepareView(); !c.Explain && c.update == nil {
		return api.Verdict{}, errMustWrite
	}
	// A yes lapses if a push would now send other commits, a path leads elsewhere, or a script or a file to be written has changed.
	once := v.Subject(fold.KindPermit, c.asker.Machine, k.attemptName(c, c.boundFacts()...))
	if g, err := v.InForce(once, v.Now()); err == nil {
		c.permits = append(c.permits, g)
		allowed := api.Verdict{Status: api.Allowed, Rule: "a signature for one use"}
		if c.Explain {
			return allowed, nil
		}
		return allowed, k.spendPermit(c.update, c, once)
	}
	verdict := api.Verdict{Status: api.Ask, Rule: c.byRules.Rule, Message: c.byRules.Message}
	if c.Explain {
		if c.byRules.OnlyOnce == "" {
			verdict.Remember = shown.RuleLines(c.byRules.Remember)
		}
		return verdict, nil
	}
	return verdict, k.openPermit(c.update, c, once)
}

func (k *Gatekeeper) spendPermit(u *ledger.Update, c *check, once approve.Subject) error {
	if _, err := u.Spend(c.asker, once, nil); err != nil {
		return err
	}
	now := u.Now()
	maps.DeleteFunc(k.spent, func(_ string, at time.Time) bool { return now.Sub(at) >= recently })
	k.spent[k.attemptName(c)] = now
	return nil
}

func (k *Gatekeeper) openPermit(u *ledger.Update, c *check, once approve.Subject) error {
	choices, err := permitChoices(u.View, c, once)
	if err != nil {
		return err
	}
	asking := requests.Asking(c.Asking)
	asking.Reason = c.view().Claim
	return k.openPaced(u, c, requests.Ask{Asking: asking, Asker: c.asker, Choices: choices, Question: "permit " + once.Name})
}

func permitChoices(v *ledger.View, c *check, once approve.Subject) ([]requests.Choice, error) {
	asked := terms{Root: c.Seen.Place.Root, Actions: c.view().Actions}
	onceTerms, onceErr := ledger.AttachJSON(asked)
	asked.Rules = c.byRules.Remember
	lastingTerms, err := ledger.AttachJSON(asked)
	if err = errors.Join(onceErr, err); err != nil {
		return nil, err
	}
	question := shown.Question{
		Who: shown.Asker(v.Authority(), c.asker), Seat: c.asker.Seat, Root: c.Seen.Place.Root, OneRun: c.asker.Run != "" || c.Run != "",
		Scripts: len(c.Scripts) > 0, Verdict: c.byRules, Call: c.view(), Pushes: c.Pushes,
	}
	lasting := v.Subject(fold.KindPermit, c.asker.Machine, seal.RandomID())
	option := func(label string, subject approve.Subject, t approve.Attachment, permit fold.Permit, page approve.Shown) requests.Choice {
		permit.Terms, permit.Signers = t.Digest(), c.byRules.Signers
		return requests.Choice{Label: label, Draft: ledger.Draft{
			Kind: fold.KindPermit, Subjects: []approve.Subject{subject}, Via: c.team.ID,
			Content: permit, Attachments: []approve.Attachment{t}, Shown: page,
		}}
	}
	const hour = int64(time.Hour / time.Second)
	onlyOnce := option("Once", once, onceTerms, fold.Permit{Once: true, Seconds: int64(fold.UseWithin / time.Second)}, question.Once())
	if why := c.byRules.OnlyOnce; why != "" {
		onlyOnce.Shown.Notes = append(onlyOnce.Shown.Notes, approve.Note{Tone: "info", Text: "No lasting choice is offered for this push, since " + c.view().Message(why) + "."})
		return []requests.Choice{onlyOnce}, nil
	}
	if slices.ContainsFunc(c.byRules.Remember, c.view().HoldsSecret) {
		onlyOnce.Shown.Notes = append(onlyOnce.Shown.Notes, approve.Note{Tone: "info", Text: "No lasting choice is offered, since its rule would have to store the secret."})
		return []requests.Choice{onlyOnce}, nil
	}
	return []requests.Choice{
		onlyOnce,
		option("One hour", lasting, lastingTerms, fold.Permit{Seconds: hour}, question.Lasting("One hour")),
		option("Until revoked", lasting, lastingTerms, fold.Permit{}, question.Lasting("Until revoked")),
	}, nil
}
