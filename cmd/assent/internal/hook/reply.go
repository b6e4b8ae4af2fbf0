package hook

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Decision is what the hook tells the program to do.
type Decision int

// The zero Decision denies.
const (
	Deny Decision = iota
	// Abstain leaves the call to the program's own settings.
	Abstain
	// Signed says that the owner signed this call, so the desk need not be asked.
	Signed
	// Listed says that the team's rules allow this call, and that the owner agreed to their sparing the desk.
	Listed
)

// Reply is a decision with the text for the agent: the reason of a denial, or
// what it should know at start-up.
type Reply struct {
	Decision Decision
	Text     string
	// ForOwner is shown to the person at the desk.
	ForOwner string
}

type object = map[string]any

// Encode writes the reply in the program's form. The forms are exact: Codex
// takes an unknown field, a denial without a reason, or a bare "allow" for a
// failed hook, and by default runs the tool.
func (r Reply) Encode(program Program, event Event) []byte {
	if r.Decision == Deny {
		r.Text = cmp.Or(strings.TrimSpace(r.Text), "Assent refused this call.")
	}
	var body object
	switch {
	case event == WorkDone: // a denial would make the agent go on
	case event == SessionStart:
		body = startReply(program, r.Text)
	case program == Cursor:
		body = cursorReply(r)
	case r.Decision == Abstain:
	case event == DeskPrompt:
		body = promptReply(r)
	case program == Gemini && r.Decision != Deny:
		body = object{"decision": "allow"}
	case program == Gemini:
		body = object{"decision": "deny", "reason": r.Text}
	case r.Decision == Deny:
		body = toolReply("deny", r.Text)
	case program == Claude && r.Decision == Listed:
		body = toolReply("allow", "The team's rules in Assent allow this call.")
	case program == Claude:
		body = toolReply("allow", "The owner signed this call in Assent.")
	}
	switch {
	case r.ForOwner == "" || body == nil:
	case program != Cursor:
		body["systemMessage"] = r.ForOwner
	case event != SessionStart:
		body["user_message"] = r.ForOwner
	}
	if body == nil {
		return []byte("{}\n")
	}
	data, _ := json.Marshal(body) // maps of strings always encode
	return append(data, '\n')
}

func toolReply(decision, reason string) object {
	return object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}

func promptReply(r Reply) object {
	decision := object{"behavior": "allow"}
	if r.Decision == Deny {
		decision = object{"behavior": "deny", "message": r.Text}
	}
	return object{"hookSpecificOutput": object{"hookEventName": "PermissionRequest", "decision": decision}}
}

// cursorReply never abstains: with failClosed, Cursor takes silence for a failure.
func cursorReply(r Reply) object {
	if r.Decision == Deny {
		return object{"permission": "deny", "user_message": r.Text, "agent_message": r.Text}
	}
	return object{"permission": "allow"}
}

func startReply(program Program, text string) object {
	switch {
	case text == "":
		return nil
	case program == Cursor:
		return object{"additional_context": text}
	}
	return object{"hookSpecificOutput": object{"hookEventName": "SessionStart", "additionalContext": text}}
}
