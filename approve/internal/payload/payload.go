// Package payload turns what a call carries into what an owner reads: a tool's
// arguments and a write's diff, with secrets hidden. It does no I/O.
package payload

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// A View is a call as it may be shown and stored.
type View struct {
	// Actions have the secrets in their targets hidden.
	Actions []grants.Action
	Blocks  []display.Block
	// Claim is the asker's reason, or else the agent's description.
	Claim string

	notes []display.Note
	// unsent says what a yes covers because the asker did not send it.
	unsent []string
	// partial is set if something is bound that is not shown.
	partial bool
	hider   secrets.Hider
}

// Show describes the actions and their call, which is nil if the asker sent none.
// access says, by the target of each write, whether the seat may read that file.
func Show(actions []grants.Action, call *reported.Call, access map[string]Access, reason string) *View {
	v := &View{Actions: slices.Clone(actions)}
	for i, a := range actions {
		switch a.Kind {
		case grants.KindShell:
			v.Actions[i].Target = v.hider.Command(v.own(a.Target))
		case grants.KindFetch, grants.KindTeam:
			v.Actions[i].Target = v.hider.Text(v.own(a.Target))
		}
	}
	if call == nil {
		call, v.partial = &reported.Call{}, true
	}
	quotesSecret := false
	for _, change := range call.Changes {
		access := accessTo(change, access)
		quotesSecret = quotesSecret || access == Secret && change.Size() == 0 && change.Text == nil && !change.Remove && change.Omitted == 0
		v.change(change, access)
	}
	v.arguments(actions, call, quotesSecret)
	if slices.ContainsFunc(actions, func(a grants.Action) bool {
		return a.Kind == grants.KindWrite && !slices.ContainsFunc(call.Changes, func(c reported.Change) bool { return c.Target == a.Target })
	}) {
		v.unsent = append(v.unsent, "The program that asks did not send the text to be written, so a yes covers any text.")
	}
	if count := v.hider.Count(); count > 0 {
		v.partial = true
		v.note("info", "What looks like a secret is neither shown nor stored.")
	}
	if reason == "" {
		reason = shorten(v.Message(call.Description))
	} else if hidden := v.Message(reason); hidden != reason {
		reason = shorten(hidden)
	}
	v.Claim = reason
	return v
}

func shorten(claim string) string {
	const longest = 1500
	if len(claim) <= longest {
		return claim
	}
	return strings.ToValidUTF8(claim[:longest], "") + " …"
}

// Message hides the secrets in a sentence about the call, which may quote it.
func (v *View) Message(text string) string {
	const searched = 16 << 10
	if v.hider.Count() > 0 && len(text) > searched {
		return shorten(v.Message(text[:searched]))
	}
	return v.hider.Text(v.hider.Known(text))
}

// Notes are the sentences that every choice shows.
func (v *View) Notes() []display.Note { return v.notes }

// Once says what a one-time yes covers.
func (v *View) Once() (notes []display.Note) {
	for _, text := range v.unsent {
		notes = append(notes, display.Note{Tone: "warn", Text: text})
	}
	text := "This signs exactly what is shown, for one use."
	if v.Actions[0].Kind == grants.KindConnect {
		text = "This covers the connections that are waiting, or else the next one, for as long as they stay open."
	} else if len(v.unsent) > 0 || v.partial {
		text = "This signs the whole call as it was sent, shown or not, for one use."
	}
	return append(notes, display.Note{Tone: "info", Text: text + " No rule is remembered."})
}

// HoldsSecret reports whether remembering the rule would store a secret.
func (v *View) HoldsSecret(rule grants.Permit) bool {
	if rule.Scope == grants.ScopePattern && rule.Kind != grants.KindShell {
		return false
	}
	var quoted secrets.Hider
	quoted.Command(rule.Match)
	return v.hider.Count() > 0 && (quoted.Count() > 0 || v.hider.Known(rule.Match) != rule.Match)
}

// Breadth says what a rule of this kind leaves open, as the end of a sentence.
func Breadth(kind grants.Kind) string {
	switch kind {
	case grants.KindTool:
		return " with any arguments"
	case grants.KindWrite:
		return " with any text"
	}
	return ""
}

// Lasting says what the rules cover beyond the call that is shown.
func Lasting(rules []grants.Permit) (notes []display.Note) {
	for _, open := range []struct {
		kind grants.Kind
		text string
	}{
		{grants.KindTool, "This covers the tool with any arguments, not only those of this call."},
		{grants.KindWrite, "This covers writing any text there, not only this change."},
		{grants.KindFetch, "This covers any prompt or other argument of a fetch, not only those of this call."},
	} {
		if slices.ContainsFunc(rules, func(rule grants.Permit) bool { return rule.Kind == open.kind }) {
			notes = append(notes, display.Note{Tone: "widen", Text: open.text})
		}
	}
	return notes
}

func (v *View) note(tone, format string, values ...any) {
	if note := (display.Note{Tone: tone, Text: fmt.Sprintf(format, values...)}); !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
}

// leftOut tells of something that is bound and not shown.
func (v *View) leftOut(tone, format string, values ...any) {
	v.partial = true
	v.note(tone, format, values...)
}

// own warns of a text of the agent's that could pass for a hidden secret.
func (v *View) own(text string) string {
	if strings.Contains(text, secrets.HiddenPrefix) {
		v.note("warn", "The call itself contains the words %s…], so not every such mark stands for a secret, and a diff may miss a change there.", secrets.HiddenPrefix)
	}
	return text
}
