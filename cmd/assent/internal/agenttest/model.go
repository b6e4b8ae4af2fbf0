//go:build agents

// Package agenttest drives the real Claude Code, Codex and Gemini CLI against a
// scripted model on loopback.
package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Call is a tool call that the model makes, in the program's own terms.
type Call struct {
	Tool  string
	Input map[string]any
}

const scriptTool = "exec"

type object = map[string]any

// model makes its calls one a turn, and then says "done".
type model struct {
	calls []Call
	key   string // if set, each request must carry it

	mu   sync.Mutex
	last string // the latest request, which holds the whole conversation
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	body := string(data)
	if r.Header.Get("Upgrade") != "" {
		w.WriteHeader(http.StatusUpgradeRequired) // Codex then does without a WebSocket
		return
	}
	if !strings.HasSuffix(r.Header.Get("X-Api-Key")+r.Header.Get("X-Goog-Api-Key")+r.Header.Get("Authorization"), m.key) {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	var answer func(turn int, call *Call) []object
	var result string
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		answer, result = anthropicEvents, `"type":"tool_result"`
	case path == "/v1/responses":
		answer, result = openAIEvents, `_call_output"`
	case strings.HasSuffix(path, ":streamGenerateContent"):
		answer, result = geminiEvents, `"functionResponse":`
	default:
		http.NotFound(w, r)
		return
	}
	turn := strings.Count(body, result)
	var call *Call
	// Side requests, such as one for a title, offer no tools.
	if strings.Contains(body, `"tools":[{`) {
		m.mu.Lock()
		m.last = body
		m.mu.Unlock()
		if turn < len(m.calls) {
			call = &m.calls[turn]
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range answer(turn, call) {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func (m *model) conversation() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last
}

func anthropicEvents(turn int, call *Call) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", turn), "name": call.Tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(call.Input)}, "tool_use"
	}
	return []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "model": "mock",
			"content": []any{}, "usage": object{"input_tokens": 1, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 1}},
		{"type": "message_stop"},
	}
}

func openAIEvents(turn int, call *Call) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	if call != nil {
		item = object{"type": "function_call", "call_id": fmt.Sprint("call_", turn), "name": call.Tool, "arguments": encode(call.Input)}
		if namespace, name, nested := strings.Cut(call.Tool, "."); nested {
			item["namespace"], item["name"] = namespace, name
		} else if call.Tool == scriptTool {
			item = object{"type": "custom_tool_call", "call_id": item["call_id"], "name": call.Tool, "input": call.Input["code"]}
		}
	}
	return []object{
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": fmt.Sprint("r", turn)}},
	}
}

func geminiEvents(_ int, call *Call) []object {
	part := object{"text": "done"}
	if call != nil {
		part = object{"functionCall": object{"name": call.Tool, "args": call.Input}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
