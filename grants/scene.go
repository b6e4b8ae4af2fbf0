package grants

import (
	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// A scene is what stays the same throughout one check. It answers questions about
// the seat, its rules and its files, and cannot reach the verdict.
type scene struct {
	gate      *Gate
	seat      *seatGate
	seen      *Observation
	situation Situation
	anchors   paths.Anchors
	links     []link
	// settingsTargets is what linkedSettings has found.
	settingsTargets []string
}

// A focus is the part of an action that is in hand. It cannot reach the verdict either.
type focus struct {
	scene
	action      Action
	outer       *shell.Command // the outermost simple command around the part in hand
	outerPermit *Permit        // what exact returned for outer
}

func (sc *scene) mode() string { return "mode " + string(sc.seat.Mode) }

func (sc *scene) asksNothing() bool {
	return sc.seat.Mode != ModePrompt && sc.seat.Mode != ModeAllow && sc.seat.Mode != ModeFullAccess
}

func (sc *scene) allowsAnything() bool {
	return sc.seat.Mode == ModeFullAccess || sc.seat.Mode == ModeAllow && sc.situation.Contained
}

// whole is the permit for the action as it was typed.
func (fo *focus) whole() Permit {
	permit := Permit{Kind: fo.action.Kind, Match: fo.action.Target, Scope: ScopeWhole}
	if permit.Kind == KindShell || permit.Kind == KindRead || permit.Kind == KindWrite {
		permit.Dir = fo.action.Dir
	}
	return permit
}

// exact is the permit for the simple command in hand, if its words say all that it does.
func (fo *focus) exact() Permit {
	if fo.outer == nil {
		return fo.whole()
	}
	if fo.outerPermit == nil {
		fo.outerPermit = new(fo.whole())
		if fo.outer.Literal() {
			fo.outerPermit = &Permit{Kind: KindShell, Match: fo.outer.Exactly(), Scope: ScopeExact, Dir: fo.outer.Dir}
		}
		if fo.outer.Literal() && fo.outer.Setting {
			fo.outerPermit.Dir = ""
		}
	}
	return *fo.outerPermit
}
