package hook

import (
	"cmp"
	"encoding/json"
	"strings"
)

type object = map[string]any

// reply writes the outcome in the program's form. The forms are exact: Codex
// takes an unknown field, a denial without a reason, or a bare "allow" for a
// failed hook, and by default runs the tool.
func reply(program Program, event Event, outcome Outcome) []byte {
	if outcome.Decision == Deny {
		outcome.Text = cmp.Or(strings.TrimSpace(outcome.Text), "Assent refused this call.")
	}
	var body object
	switch {
	case event == SessionStart:
		body = startReply(program, outcome.Text)
	case program == Cursor:
		body = cursorReply(outcome)
	case outcome.Decision == Abstain:
	case event == DeskPrompt:
		body = promptReply(outcome)
	case program == Gemini && outcome.Decision == Signed:
		body = object{"decision": "allow"}
	case program == Gemini:
		body = object{"decision": "deny", "reason": outcome.Text}
	case outcome.Decision == Deny:
		body = toolReply("deny", outcome.Text)
	case program == Claude:
		body = toolReply("allow", "The owner signed this call in Assent.")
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

func promptReply(outcome Outcome) object {
	decision := object{"behavior": "allow"}
	if outcome.Decision == Deny {
		decision = object{"behavior": "deny", "message": outcome.Text}
	}
	return object{"hookSpecificOutput": object{"hookEventName": "PermissionRequest", "decision": decision}}
}

// cursorReply never abstains: with failClosed, Cursor takes silence for a failure.
func cursorReply(outcome Outcome) object {
	if outcome.Decision == Deny {
		return object{"permission": "deny", "user_message": outcome.Text, "agent_message": outcome.Text}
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
