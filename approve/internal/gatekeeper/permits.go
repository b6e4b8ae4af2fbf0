package gatekeeper

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// recently is how long after a permit is spent an agent program may ask again at the desk.
const recently = time.Minute

// terms is the attachment that says what a permit covers.
type terms struct {
	// Root is the checkout that it holds in.
	Root string `json:"root"`
	// Main, if set, is the main checkout. The permit then holds there and in each of its worktrees too.
	Main string `json:"main,omitempty"`
	// Actions are what was asked about, with secrets hidden. A one-time permit covers these alone.
	Actions []grants.Action `json:"actions"`
	Rules   []grants.Permit `json:"rules,omitempty"`
}

type lastingPermit struct {
	grant *fold.Grant
	root  string
	main  string
	rules []grants.Permit
}

// A permitCache holds the lasting permits of one list that have not ended.
type permitCache struct {
	permits []lastingPermit
	read    int // how many of the list have been read
}

// catchUp reads the permits that are new in the list.
func (p *permitCache) catchUp(l *ledger.Ledger, v *ledger.View, list []*fold.Grant) error {
	for _, g := range list[p.read:] {
		if len(v.Held(g, v.Now())) > 0 {
			var t terms
			if err := l.ReadJSON(g.Value.(*fold.Permit).Terms, &t); err != nil {
				return err
			}
			p.permits = append(p.permits, lastingPermit{g, t.Root, t.Main, grants.TieToFolders(t.Rules, t.Root, t.Actions)})
		}
		p.read++
	}
	return nil
}

// A permitsKey names what a seat's permits in force depend on, besides the ledger and the time.
type permitsKey struct {
	team             *fold.Grant
	seat, root, main string
}

// heldPermits are a seat's remembered rules, and the grant behind each. They are shared, so no one alters them.
type heldPermits struct {
	rules   []grants.Permit
	index   *grants.PermitIndex
	givenBy []*fold.Grant
	until   time.Time // when the first of them runs out, or zero
}

func (h *heldPermits) add(p lastingPermit) {
	for _, rule := range p.rules {
		h.rules, h.givenBy = append(h.rules, rule), append(h.givenBy, p.grant)
	}
	for g := p.grant; g != nil; g = g.Via {
		if !g.Expires.IsZero() && (h.until.IsZero() || g.Expires.Before(h.until)) {
			h.until = g.Expires
		}
	}
}

// maxHeld bounds the seats and checkouts whose permits in force are remembered.
const maxHeld = 1024

// permitsInForce weighs a seat's permits again only after an entry, or once one has run out.
func (k *Gatekeeper) permitsInForce(v *ledger.View, c *check, gate *grants.Gate) (heldPermits, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.heldAt != v.Head() || len(k.held) >= maxHeld {
		k.held, k.heldAt = map[permitsKey]heldPermits{}, v.Head()
	}
	key := permitsKey{c.team, c.asker.Seat, c.Seen.Place.Root, c.mainCheckout()}
	if held, known := k.held[key]; known && (held.until.IsZero() || !v.Now().After(held.until)) {
		return held, nil
	}
	held, err := k.weighPermits(v, c)
	if err == nil {
		held.index = gate.IndexPermits(held.rules)
		k.held[key] = held
	}
	return held, err
}

// weighPermits needs the gatekeeper's lock.
func (k *Gatekeeper) weighPermits(v *ledger.View, c *check) (held heldPermits, err error) {
	machine, now := c.asker.Machine, v.Now()
	if k.everywhere[machine] == nil {
		k.everywhere[machine] = &permitCache{}
	}
	own, shared := &k.cacheOf(c.team).permitCache, k.everywhere[machine]
	if err := errors.Join(own.catchUp(k.ledger, v, v.LastingPermits(c.team)), shared.catchUp(k.ledger, v, v.PermitsEverywhere(machine))); err != nil {
		return held, err
	}
	gather := func(cache *permitCache, applies func(lastingPermit) bool) {
		cache.permits = slices.DeleteFunc(cache.permits, func(p lastingPermit) bool {
			if p.grant.Asker.Seat != c.asker.Seat || !applies(p) {
				return false
			}
			if _, err := v.InForce(p.grant.Subjects[0], now); err != nil {
				return len(v.Held(p.grant, now)) == 0
			}
			held.add(p)
			return false
		})
	}
	gather(own, func(p lastingPermit) bool {
		return p.root == c.Seen.Place.Root || p.main != "" && p.main == c.mainCheckout()
	})
	gather(shared, func(p lastingPermit) bool {
		_, err := v.InForce(p.grant.Via.Subjects[0], now)
		return err == nil && v.SignedEnoughFor(p.grant, c.team)
	})
	return held, nil
}

// attemptName names one run's attempt at a call in one place. It is keyed, so that a
// statement gives no way to guess the command or a secret in it.
func (k *Gatekeeper) attemptName(c *check, grounds ...any) string {
	return k.attemptNameUnder(c.team.ID, c, grounds...)
}

func (k *Gatekeeper) attemptNameUnder(agreement approve.ID, c *check, grounds ...any) string {
	named := fmt.Appendf(nil, "%s %q %t %q %q %q", agreement, c.asker.Seat, c.asker.Claimed, c.Seen.Place.Root, c.Seen.Actions, grounds)
	if call := fingerprint(c.Call, len(grounds) > 0); call != nil || c.asker.Run != "" || c.Run != "" {
		named = fmt.Appendf(named, " %x %q %q", call, c.asker.Run, c.Run)
	}
	return hex.EncodeToString(k.ledger.Secret().MAC("try", named))
}

// askOrSpend uses a one-time permit for exactly this question, or asks for a permit.
func (k *Gatekeeper) askOrSpend(v *ledger.View, c *check) (Verdict, error) {
	if c.Pushes == nil && len(c.Seen.Pushes()) > 0 {
		return Verdict{Status: WantsPushes}, nil
	}
	if c.Call == nil && c.CanSendCall {
		return c.wantsCall(), nil
	}
	if c.prepareView(); !c.Explain && c.update == nil {
		return Verdict{}, errMustWrite
	}
	// A yes lapses if a push would now send other commits, a path leads elsewhere, or a script or a file to be written has changed.
	once := v.Subject(fold.KindPermit, c.asker.Machine, k.attemptName(c, c.boundFacts()...))
	if g, err := v.InForce(once, v.Now()); err == nil {
		c.permits = append(c.permits, g)
		allowed := Verdict{Status: Allowed, Rule: "a signature for one use", Once: true}
		if c.Explain {
			return allowed, nil
		}
		return allowed, k.spendPermit(c.update, c, once)
	}
	if k.spendFromEdit(v, c, once.Name) {
		return Verdict{Status: Allowed, Rule: "the team's agreement to this text", Once: true}, nil
	}
	verdict := Verdict{Status: Ask, Rule: c.byRules.Rule, Message: c.byRules.Message}
	if c.Explain {
		if c.byRules.OnlyOnce == "" {
			verdict.Remember = shown.RuleLines(c.byRules.Remember)
		}
		return verdict, nil
	}
	if edits := c.fromEdits(k.ledger); len(edits) > 0 {
		return verdict, k.openFromEdit(c.update, c, edits, once)
	}
	return verdict, k.openPermit(c.update, c, once)
}

func (k *Gatekeeper) spendPermit(u *ledger.Update, c *check, once approve.Subject) error {
	if _, err := u.Spend(c.asker, once, nil); err != nil {
		return err
	}
	k.noteSpent(c, u.Now())
	return nil
}

func (k *Gatekeeper) noteSpent(c *check, now time.Time) {
	maps.DeleteFunc(k.spent, func(_ string, at time.Time) bool { return now.Sub(at) >= recently })
	if !c.Prompt {
		k.spent[k.attemptName(c)] = now
	}
}

func (k *Gatekeeper) openPermit(u *ledger.Update, c *check, once approve.Subject) error {
	choices, err := permitChoices(u.View, c, once)
	if err != nil {
		return err
	}
	asking := c.Asking
	asking.Reason = c.view().Claim
	return k.openPaced(u, c, requests.Ask{Asking: asking, Asker: c.asker, Choices: choices, Question: "permit " + once.Name, About: c.aboutPermit(choices)})
}
