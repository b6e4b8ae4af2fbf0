package verifier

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
	"example.com/assent/grants"
)

// A seat may leave so many questions unanswered within the window.
const (
	maxUnanswered = 20
	floodWindow   = 5 * time.Minute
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
func (v *Verifier) permitsInForce(c *check) (rules []grants.Permit, givenBy []*fold.Grant, err error) {
	v.gate.mu.Lock()
	defer v.gate.mu.Unlock()
	team, now := v.teamGate(c.team), v.now()
	for _, g := range v.state.LastingPermits(c.team)[team.read:] {
		if len(v.state.Held(g, now)) > 0 {
			var t terms
			if err := v.attachedJSON(g.Value.(*fold.Permit).Terms, &t); err != nil {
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
		_, err := v.state.InForce(p.grant.Subjects[0], now)
		if err != nil {
			return len(v.state.Held(p.grant, now)) == 0
		}
		for _, rule := range p.rules {
			rules, givenBy = append(rules, rule), append(givenBy, p.grant)
		}
		return false
	})
	return rules, givenBy, nil
}

// try names one run's attempt at a call in one place. It is keyed, so that a
// statement gives no way to guess the command or a secret in it.
func (v *Verifier) try(c *check, grounds ...any) string {
	named := fmt.Appendf(nil, "%s %q %t %q %q %q", c.team.ID, c.asker.Seat, c.asker.Claimed, c.Seen.Place.Root, c.Seen.Actions, grounds)
	if call := fingerprint(c.Call, len(grounds) > 0); call != nil || c.asker.Run != "" || c.Run != "" {
		named = fmt.Appendf(named, " %x %q %q", call, c.asker.Run, c.Run)
	}
	return hex.EncodeToString(mac(v.keys.Secret, "try", named))
}

// askOrSpend uses a one-time permit for exactly this question, or asks for a permit.
func (v *Verifier) askOrSpend(c *check) (api.Verdict, error) {
	if c.Pushes == nil && len(c.Seen.Pushes()) > 0 {
		return api.Verdict{Status: api.WantsPushes}, nil
	}
	if c.Call == nil && slices.Contains(c.Supplies, api.WantsCall) {
		return c.wantsCall(), nil
	}
	if c.prepareView(); !c.Explain && !c.exclusive {
		return api.Verdict{}, errNeedsWriteLock
	}
	// A yes lapses if a push would now send other commits, a path leads elsewhere, or a script or a file to be written has changed.
	once := v.state.Subject(fold.KindPermit, c.asker.Machine, v.try(c, c.grounds()...))
	if g, err := v.state.InForce(once, v.now()); err == nil {
		c.permits = append(c.permits, g)
		allowed := api.Verdict{Status: api.Allowed, Rule: "a permit for one use"}
		if c.Explain {
			return allowed, nil
		}
		return allowed, v.spendPermit(c, once)
	}
	verdict := api.Verdict{Status: api.Ask, Rule: c.judged.Rule, Message: c.judged.Message}
	if c.Explain {
		if c.judged.OnlyOnce == "" {
			verdict.Remember = ruleLines(c.judged.Remember)
		}
		return verdict, nil
	}
	request, err := v.openPermit(c, once)
	verdict.Request = &request
	return verdict, err
}

func (v *Verifier) spendPermit(c *check, once approve.Subject) error {
	if err := v.spend(c.asker, once); err != nil {
		return err
	}
	now := v.now()
	maps.DeleteFunc(v.gate.spent, func(_ string, at time.Time) bool { return now.Sub(at) >= recently })
	v.gate.spent[v.try(c)] = now
	return nil
}

func (v *Verifier) openPermit(c *check, once approve.Subject) (api.Request, error) {
	options, err := v.permitOptions(c, once)
	if err != nil {
		return api.Request{}, err
	}
	asking := c.Asking
	asking.Reason = c.view().Claim
	return v.openPaced(c, ask{Asking: asking, Asker: c.asker, Options: options, Question: "permit " + once.Name})
}

func (v *Verifier) permitOptions(c *check, once approve.Subject) ([]draft, error) {
	asked := terms{Root: c.Seen.Place.Root, Actions: c.view().Actions}
	onceTerms, onceErr := attachJSON(asked)
	asked.Rules = c.judged.Remember
	lastingTerms, err := attachJSON(asked)
	if err = errors.Join(onceErr, err); err != nil {
		return nil, err
	}
	who, lasting := v.describeAsker(c.asker), v.state.Subject(fold.KindPermit, c.asker.Machine, randomID())
	option := func(label string, subject approve.Subject, t approve.Attachment, permit fold.Permit, shown api.Shown) draft {
		permit.Terms, permit.Signers = t.Digest(), c.judged.Signers
		return draft{
			Label: label, Kind: fold.KindPermit, Subjects: []approve.Subject{subject}, Via: c.team.ID,
			Content: permit, Attachments: []approve.Attachment{t}, Shown: shown,
		}
	}
	const hour = int64(time.Hour / time.Second)
	onlyOnce := option("Once", once, onceTerms, fold.Permit{Once: true, Seconds: int64(fold.UseWithin / time.Second)}, c.showOnce(who))
	if why := c.judged.OnlyOnce; why != "" {
		onlyOnce.Shown.Notes = append(onlyOnce.Shown.Notes, api.Note{Tone: "info", Text: "No lasting choice is offered for this push, since " + c.view().Message(why) + "."})
		return []draft{onlyOnce}, nil
	}
	if slices.ContainsFunc(c.judged.Remember, c.view().HoldsSecret) {
		onlyOnce.Shown.Notes = append(onlyOnce.Shown.Notes, api.Note{Tone: "info", Text: "No lasting choice is offered, since its rule would have to store the secret."})
		return []draft{onlyOnce}, nil
	}
	return []draft{
		onlyOnce,
		option("One hour", lasting, lastingTerms, fold.Permit{Seconds: hour}, c.showLasting(who, "One hour")),
		option("Until revoked", lasting, lastingTerms, fold.Permit{}, c.showLasting(who, "Until revoked")),
	}, nil
}

type seatKey struct{ machine, project, seat string }

func seatKeyOf(team *fold.Grant, asker approve.Asker) seatKey {
	return seatKey{asker.Machine, team.Subjects[0].Name, asker.Seat}
}

// openPaced opens a seat's request. Joining one that is open is free.
func (v *Verifier) openPaced(c *check, a ask) (api.Request, error) {
	if v.openQuestion(c.asker.Machine, a.Question) != nil {
		return v.open(a)
	}
	if err := v.checkPace(c); err != nil {
		return api.Request{}, err
	}
	request, err := v.open(a)
	if key := seatKeyOf(c.team, c.asker); err == nil {
		v.gate.unanswered[key] = append(v.gate.unanswered[key], v.now())
	}
	return request, err
}

// checkPace slows a seat whose questions the owner is not saying yes to.
func (v *Verifier) checkPace(c *check) error {
	key, now := seatKeyOf(c.team, c.asker), v.now()
	recent := slices.DeleteFunc(v.gate.unanswered[key], func(asked time.Time) bool { return now.Sub(asked) >= floodWindow })
	if v.gate.unanswered[key] = recent; len(recent) < maxUnanswered {
		return nil
	}
	wait := recent[0].Add(floodWindow).Sub(now).Truncate(time.Second) + time.Second
	return approve.Denied.Refuse("Go on with work that is on the list, and try again in "+wait.String()+" or once the owner has signed one.",
		"%s is asking too often: %d of its questions in the last %.0f minutes have had no yes", c.asker.Seat, len(recent), floodWindow.Minutes())
}

func (v *Verifier) noteAnswer(e *fold.Entry) {
	if e.Kind != fold.KindPermit && e.Kind != fold.KindRenewal {
		return
	}
	if key := seatKeyOf(v.state.Grant(e.Via), e.Asker); len(v.gate.unanswered[key]) > 0 {
		v.gate.unanswered[key] = v.gate.unanswered[key][1:]
	}
}
