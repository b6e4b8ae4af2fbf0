package grants

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

// Unreadable says which files a sandbox keeps from a seat. The zero value has neither rules nor secrets.
type Unreadable struct {
	seat    *seatGate
	anchors []paths.Anchors
}

// Unreadable applies a seat's rules to the checkouts of its project.
func (p Policy) Unreadable(seat, home string, checkouts ...string) (Unreadable, error) {
	p.Presets = maps.Clone(p.Presets)
	for name, preset := range p.Presets {
		preset.Programs = nil // which are slow to compile, and say nothing about reading
		p.Presets[name] = preset
	}
	g := NewGate(p)
	u := Unreadable{seat: cmp.Or(g.seats[seat], &seatGate{deny: newList("deny")})}
	for _, checkout := range checkouts {
		u.anchors = append(u.anchors, paths.Anchors{Root: checkout, Home: home})
	}
	return u, g.broken
}

// IsDenied reports whether a deny rule covers reading the file, or all in the folder.
func (u Unreadable) IsDenied(name string) bool { return u.among(u.seat.deny.files[KindRead], name) }

// IsSecret reports whether the presets take the file for a secret, and no rule of the seat's allows reading it.
func (u Unreadable) IsSecret(name string) bool {
	p := u.seat.presets
	return p != nil && (u.among(p.secrets, name) || u.among(p.credentials, name)) && !u.among(p.samples, name) &&
		!slices.ContainsFunc(u.seat.allow.files[KindRead], func(rule fileRule) bool { return u.matches(rule, name) })
}

// HasRules is false if IsDenied holds for no file.
func (u Unreadable) HasRules() bool { return u.seat != nil && len(u.seat.deny.files[KindRead]) > 0 }

// HasSecrets is false if IsSecret holds for no file.
func (u Unreadable) HasSecrets() bool { return u.seat != nil && u.seat.presets != nil }

// Places are the files and folders that the deny rules start from, written as in a [Policy].
func (u Unreadable) Places() []string { return namedPlaces(u.seat.deny.files[KindRead]) }

func (u Unreadable) among(rules []fileRule, name string) bool {
	lower := strings.ToLower(name)
	return slices.ContainsFunc(rules, func(rule fileRule) bool { return rule.pattern.MayMatch(lower) && u.matches(rule, name) })
}

func (u Unreadable) matches(rule fileRule, name string) bool {
	return slices.ContainsFunc(u.anchors, func(at paths.Anchors) bool { return rule.pattern.Match(at, name) })
}
