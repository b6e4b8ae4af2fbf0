package grants

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// ErrUnconfirmed means that a change lacks only a second granting seat's confirmation.
var ErrUnconfirmed = errors.New("a second granting seat must confirm it")

// An Amendment is a change to a team that one of its seats wants to agree to by itself.
//
// Ledgers are replayed under these rules and those of [Creation], so to make
// either stricter takes a new version of the statement that records them. That
// includes which changes to a seat, envelope, wrapper or hidden folder are EffectNarrow.
type Amendment struct {
	Before, After Policy
	// FromChanged is set if the contents of a file that seats start from changed.
	FromChanged bool
	// Seat makes the change. Confirmer, if any, confirms it. Both are seats of Before.
	Seat, Confirmer string
}

// Right returns the right under which the seat may make the change, RightAgree or
// RightGrant. An error says why the change is the owner's to sign.
func (a Amendment) Right() (string, error) {
	mayAgree, mayGrant := a.Before.MayCommand(a.Seat, RightAgree), a.Before.MayCommand(a.Seat, RightGrant)
	if !mayAgree && !mayGrant {
		return "", fmt.Errorf("%s holds neither %s nor %s", a.Seat, RightAgree, RightGrant)
	}
	if err := a.After.checkEnvelope(); err != nil {
		return "", err
	}
	if mayAgree {
		err := a.checkCopy()
		if err == nil {
			return RightAgree, nil
		}
		if !mayGrant {
			return "", fmt.Errorf("%s may only add a copy of an existing seat, but %w", a.Seat, err)
		}
	}
	if err := a.checkGrant(); err != nil {
		return "", err
	}
	return RightGrant, nil
}

// MayCommand reports whether a seat can use a team command or right without
// anyone being asked: it holds it, and no ask or deny rule catches it.
func (p Policy) MayCommand(name, command string) bool {
	seat, _ := p.Seat(name)
	if !seat.Holds(command) {
		return false
	}
	for _, rules := range []Rules{seat.Ask, seat.Deny} {
		if caught, err := compileList("deny", Rules{KindTeam: rules[KindTeam]}); err != nil || len(caught.named(KindTeam, command)) > 0 {
			return false
		}
	}
	return true
}

func (p Policy) checkEnvelope() error {
	if limit := p.Envelope.Seats; limit > 0 && len(p.Seats) > limit {
		return fmt.Errorf("the team's limits allow %d seats", limit)
	}
	for _, name := range p.SeatNames() {
		if labs := p.Envelope.Labs; len(labs) > 0 && !slices.Contains(labs, p.Seats[name].Lab) {
			return fmt.Errorf("the lab of %s is outside the team's limits", name)
		}
	}
	return nil
}

func (a Amendment) checkCopy() error {
	added := without(a.After.SeatNames(), a.Before.SeatNames())
	if len(added) != 1 {
		return fmt.Errorf("this adds %d seats", len(added))
	}
	name, seat := added[0], a.After.Seats[added[0]]
	isOriginal := func(original string) bool { return isCopy(a.Before.Seats[original], name, seat) }
	switch {
	case !slices.ContainsFunc(a.Before.SeatNames(), isOriginal):
		return fmt.Errorf("%s differs from every one of them", name)
	case seat.Holds(RightAgree) || seat.Holds(RightGrant):
		return fmt.Errorf("%s copies a seat that holds %s or %s", name, RightAgree, RightGrant)
	case a.FromChanged:
		return errors.New("a file that seats start from has changed")
	}
	rest := a.After
	rest.Seats = maps.Clone(rest.Seats)
	delete(rest.Seats, name)
	// A second seat ends the default of "the only seat", and a copy may be
	// written above its original. Neither gives any program more.
	for program, now := range rest.Defaults {
		if was := a.Before.Defaults[program]; now != was && (now != name || !isOriginal(was)) {
			return fmt.Errorf("%s would act as another seat than before", program)
		}
	}
	rest.Defaults = a.Before.Defaults
	if reflect.DeepEqual(rest, a.Before) {
		return nil
	}
	if changes := Difference(a.Before, rest); len(changes) > 0 {
		return fmt.Errorf("something else differs: %s", changes[0].Text)
	}
	return errors.New("the order of a list differs too")
}

func isCopy(original Seat, name string, seat Seat) bool {
	if original.Plan != "" {
		original.Plan = planFile(name)
	}
	return reflect.DeepEqual(original, seat)
}

func (a Amendment) checkGrant() error {
	before, after := a.Before, a.After
	fixed := ""
	switch {
	case !reflect.DeepEqual(before.Envelope, after.Envelope):
		fixed = "the team's limits (envelope)"
	case !reflect.DeepEqual(before.Decisions, after.Decisions):
		fixed = "the decision rules"
	case before.Confirm != after.Confirm:
		fixed = "who confirms its changes"
	case before.Team != after.Team:
		fixed = "the team's name, which signing rules go by"
	case before.EachRepository != after.EachRepository:
		fixed = "which repositories the team covers"
	case before.Semantics != after.Semantics:
		fixed = "the way rules are matched"
	case len(changedPresets(before, after)) > 0:
		fixed = "what a preset stands for"
	}
	if fixed != "" {
		return fmt.Errorf("a second owner cannot change %s", fixed)
	}
	if err := a.checkConditionsKept(); err != nil {
		return err
	}
	return a.checkConfirmed()
}

// checkConditionsKept keeps a second owner from getting round signers or a
// decision: every seat that gains anything carries all such rules of the team.
func (a Amendment) checkConditionsKept() error {
	for _, name := range a.After.SeatNames() {
		var changes sentences
		seat := a.After.Seats[name]
		changes.seat(name, a.Before.Seats[name], seat)
		if changes.firstNotNarrow() == nil {
			continue
		}
		for _, other := range a.Before.SeatNames() {
			if kind, rule, lacks := lackedCondition(a.Before.Seats[other], seat); lacks {
				return fmt.Errorf("a second owner cannot get round signers or a decision, and %s would lack the rule to %s", name, actionsInWords(kind, []Rule{rule}))
			}
		}
	}
	// A rule that left with its last seat would not bind the next change.
	for _, name := range a.Before.SeatNames() {
		if kind, rule, lost := lackedCondition(a.Before.Seats[name], slices.Collect(maps.Values(a.After.Seats))...); lost {
			return fmt.Errorf("a second owner cannot get round signers or a decision, and no seat would keep the rule to %s", actionsInWords(kind, []Rule{rule}))
		}
	}
	return nil
}

// lackedCondition finds a rule of the seat that names signers or a decision, and that none of the others has.
func lackedCondition(seat Seat, others ...Seat) (Kind, Rule, bool) {
	for _, kind := range Kinds() {
		ask, allow := seat.Ask[kind], seat.Allow[kind]
		for _, other := range others {
			ask, allow = without(ask, other.Ask[kind]), without(allow, other.Allow[kind])
		}
		for _, rule := range slices.Concat(ask, allow) {
			if rule != (Rule{Match: rule.Match}) {
				return kind, rule, true
			}
		}
	}
	return "", Rule{}, false
}

func (d sentences) firstNotNarrow() *Change {
	for i := range d {
		if d[i].Effect != EffectNarrow {
			return &d[i]
		}
	}
	return nil
}

func (a Amendment) checkConfirmed() error {
	confirmers := a.Before.Confirmers(a.Seat)
	switch {
	case a.Before.Confirm == ConfirmNone || slices.Contains(confirmers, a.Confirmer):
		return nil
	case a.Confirmer != "":
		return fmt.Errorf("%s cannot confirm a change by %s: %s", a.Confirmer, a.Seat, confirmInWords(a.Before.Confirm))
	case len(confirmers) == 0:
		return fmt.Errorf("%s, and the team has no such seat", confirmInWords(a.Before.Confirm))
	}
	return ErrUnconfirmed
}

// Confirmers lists the seats that could confirm a change made by this one.
func (p Policy) Confirmers(proposer string) []string {
	return slices.DeleteFunc(p.SeatNames(), func(name string) bool {
		return name == proposer || !p.MayCommand(name, RightGrant) || p.Confirm == ConfirmOtherLab && p.Seats[name].Lab == p.Seats[proposer].Lab
	})
}
