package starter

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/assent/grants"
	"example.com/assent/grants/internal/shell"
	"example.com/assent/grants/internal/yamltree"
)

// ErrNoLongLists means that no seat of a team file has the long lists that presets replace.
var ErrNoLongLists = errors.New("no seat has the long lists that presets replace")

// longLists holds all that a starter file had before there were presets.
type longLists struct {
	allow, ask, deny grants.Rules
	wrappers         []string
}

func earlierStarter(kinds ...string) (l longLists) {
	l.allow, l.ask, l.deny, l.wrappers = grants.StarterRules(kinds)
	return l
}

// hasLongLists reports whether a seat still has most of the earlier starter's everyday commands.
func hasLongLists(seat grants.Seat) bool {
	everyday := earlierStarter().allow[grants.KindShell]
	return len(seat.Use) == 0 && 2*len(without(everyday, seat.Allow[grants.KindShell])) < len(everyday)
}

// ToPresets rewrites a team file that has the earlier starter's long lists, so that
// presets take their place. The owner's own rules, comments and layout stay.
func ToPresets(p Project, file []byte) ([]byte, error) {
	before, err := grants.Parse(file)
	if err != nil {
		return nil, err
	}
	old, presets := earlierStarter("go", "node", "python", "rust"), p.presets()
	want := before
	want.Seats = maps.Clone(before.Seats)
	text, _ := yamltree.Text(file) // it has just been parsed
	root, _ := yamltree.Read(file)
	seats, _ := root.Get("seats")
	edit := editor{lines: strings.Split(text, "\n"), touched: map[int]bool{}, inserted: map[int]string{}}
	moved := 0
	for _, entry := range seats.Children {
		seat := before.Seats[entry.Key]
		if !hasLongLists(seat) {
			continue
		}
		moved++
		seat.Use, seat.Allow = presets, ownRules(seat.Allow, old.allow, nil)
		seat.Ask = ownRules(seat.Ask, old.ask, seat.Allow)
		seat.Deny = ownRules(seat.Deny, old.deny, merged(seat.Allow, seat.Ask))
		want.Seats[entry.Key] = seat
		edit.keepOnly(entry, "allow", seat.Allow)
		edit.keepOnly(entry, "ask", seat.Ask)
		edit.keepOnly(entry, "deny", seat.Deny)
		lab, _ := entry.Get("lab")
		edit.insertAfter(lab, "use: "+flow(presets))
	}
	if moved == 0 {
		return nil, ErrNoLongLists
	}
	if moved == len(before.Seats) {
		wrappers, _ := root.Get("wrappers")
		want.Wrappers = without(before.Wrappers, old.wrappers)
		edit.remove(wrappers, func(text string) bool { return slices.Contains(old.wrappers, text) })
	}
	rewritten := []byte(edit.result())
	if after, err := grants.Parse(rewritten); err != nil || !sameTeam(after, want) {
		return nil, &grants.FileError{
			Line: seats.Line, Message: "the seats are laid out in a way that cannot be rewritten safely",
			Next: "Delete the long lists by hand, give each seat use: " + flow(presets) + ", and run assent agree.",
		}
	}
	if bytes.Contains(file, []byte("\r\n")) {
		rewritten = bytes.ReplaceAll(rewritten, []byte("\n"), []byte("\r\n"))
	}
	return rewritten, nil
}

func sameTeam(a, b grants.Policy) bool {
	same := slices.Equal(a.Wrappers, b.Wrappers)
	a.Semantics, a.Presets, a.Wrappers = b.Semantics, b.Presets, b.Wrappers
	return same && reflect.DeepEqual(a, b)
}

// ownRules drops the starter's rules from a list. It keeps those that hold back one of the
// owner's looser rules, since an owner's rule beats a preset and would otherwise come to allow more.
func ownRules(list, starters, looser grants.Rules) (own grants.Rules) {
	for kind, rules := range list {
		for _, rule := range rules {
			if slices.Contains(starters[kind], rule) && !holdsBack(kind, rule, looser) {
				continue
			}
			if own == nil {
				own = grants.Rules{}
			}
			own[kind] = append(own[kind], rule)
		}
	}
	return own
}

func holdsBack(kind grants.Kind, rule grants.Rule, looser grants.Rules) bool {
	strict, err := shell.ParseRule(rule.Match)
	return slices.ContainsFunc(looser.Normalized()[kind], func(other grants.Rule) bool {
		loose, unread := shell.ParseRule(other.Match)
		return kind != grants.KindShell || err != nil || unread != nil || strict.MayMeet(loose)
	})
}

func merged(a, b grants.Rules) grants.Rules {
	all := grants.Rules{}
	for _, kind := range grants.Kinds() {
		all[kind] = slices.Concat(a[kind], b[kind])
	}
	return all
}

func without[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return slices.Contains(b, item) })
}
