package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"example.com/assent/approve/reported"
)

// A count that is negative or absurd makes its line malformed.
type count = uint32

// Claude Code repeats a message's usage on the line of each content block.
func readClaude(c *Cursor, line []byte, found func(string, Turn)) {
	var l struct {
		Timestamp            time.Time
		RequestID, UUID, Cwd string
		Message              struct {
			ID, Model string
			Usage     struct {
				Input      count `json:"input_tokens"`
				Output     count `json:"output_tokens"`
				CacheRead  count `json:"cache_read_input_tokens"`
				CacheWrite count `json:"cache_creation_input_tokens"`
				Lifetimes  struct {
					Hour count `json:"ephemeral_1h_input_tokens"`
				} `json:"cache_creation"`
			}
		}
	}
	if json.Unmarshal(line, &l) != nil {
		return
	}
	c.Dir = cmp.Or(c.Dir, l.Cwd)
	u := l.Message.Usage
	found(cmp.Or(l.Message.ID, l.UUID, fmt.Sprint(l.Timestamp, c.Offset))+" "+l.RequestID, Turn{l.Timestamp, l.Message.Model, reported.Tokens{
		Input: int64(u.Input), Output: int64(u.Output), CacheRead: int64(u.CacheRead),
		CacheWrite: int64(u.CacheWrite), CacheWriteHour: int64(min(u.Lifetimes.Hour, u.CacheWrite)),
	}})
}

// Codex counts the cache inside its input, and reasoning inside its output.
type codexUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u codexUsage) tokens() reported.Tokens {
	return reported.Tokens{Input: u.Input - u.CacheRead - u.CacheWrite, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}

func since(now, before reported.Tokens) reported.Tokens {
	less := func(a, b int64) int64 { return min(max(a-b, 0), int64(^count(0))) }
	return reported.Tokens{
		Input: less(now.Input, before.Input), Output: less(now.Output, before.Output),
		CacheRead: less(now.CacheRead, before.CacheRead), CacheWrite: less(now.CacheWrite, before.CacheWrite),
	}
}

// Codex repeats its last count whenever it learns of rate limits, so a turn is known by the running total.
func readCodex(c *Cursor, line []byte, found func(string, Turn)) {
	var l struct {
		Timestamp time.Time
		Type      string
		Payload   struct {
			Type, ID, Cwd, Model string
			ForkedFrom           string `json:"forked_from_id"`
			Info                 struct {
				Total *codexUsage `json:"total_token_usage"`
				Last  *codexUsage `json:"last_token_usage"`
			}
		}
	}
	if json.Unmarshal(line, &l) != nil {
		return
	}
	switch p := l.Payload; {
	case l.Type == "session_meta" && c.Session == "":
		c.Session, c.Dir, c.Origin = p.ID, p.Cwd, cmp.Or(p.ForkedFrom, p.ID)
	case l.Type == "turn_context":
		c.Model, c.Dir = cmp.Or(p.Model, c.Model), cmp.Or(c.Dir, p.Cwd)
	case p.Type == "token_count" && (p.Info.Total != nil || p.Info.Last != nil):
		var used reported.Tokens
		before := c.Total
		if p.Info.Last != nil {
			used = since(p.Info.Last.tokens(), reported.Tokens{})
		}
		if c.Total = before.Plus(used); p.Info.Total != nil {
			c.Total = p.Info.Total.tokens()
		}
		if p.Info.Last == nil {
			used = since(c.Total, before)
		}
		if c.Total != before {
			found(fmt.Sprint(c.Origin, c.Total), Turn{l.Timestamp, c.Model, used})
		}
	}
}

type geminiMessage struct {
	ID, Model string
	Timestamp time.Time
	Tokens    struct{ Input, Output, Cached, Thoughts, Tool count }
}

// Gemini CLI writes a message again each time that it changes, and counts the cache inside its input.
func readGemini(c *Cursor, line []byte, found func(string, Turn)) {
	var l struct {
		geminiMessage
		SessionID string
		Messages  []geminiMessage
	}
	if json.Unmarshal(line, &l) != nil {
		return
	}
	c.Session = cmp.Or(c.Session, l.SessionID)
	for _, m := range append(l.Messages, l.geminiMessage) {
		t := m.Tokens
		found(cmp.Or(m.ID, m.Timestamp.String()), Turn{m.Timestamp, m.Model, reported.Tokens{
			Input: int64(t.Input-min(t.Cached, t.Input)) + int64(t.Tool), Output: int64(t.Output), Thinking: int64(t.Thoughts), CacheRead: int64(t.Cached),
		}})
	}
}
