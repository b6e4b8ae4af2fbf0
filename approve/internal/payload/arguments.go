package payload

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// maxOwnBlocks bounds the arguments of several lines that are drawn as such.
const maxOwnBlocks = 10

func (v *View) arguments(actions []grants.Action, call *reported.Call, quotesSecret bool) {
	usesTool := slices.ContainsFunc(actions, func(a grants.Action) bool { return a.Kind == grants.KindTool })
	switch {
	case call.Omitted > 0:
		v.leftOut("warn", "The arguments are not shown: they take %d bytes, and the limit is %d MiB of text. You cannot see what this call does.", call.Omitted, reported.MaxText>>20)
	case call.Arguments == "" && usesTool:
		v.unsent = append(v.unsent, "The program that asks did not send the tool's arguments, so a yes covers any arguments.")
	case call.Arguments == "", call.Arguments == "{}" && !usesTool:
	case quotesSecret:
		v.leftOut("warn", "The arguments are not shown, since they may quote a file whose text is secret. You cannot see what this call writes.")
	default:
		v.Blocks = append(v.Blocks, v.argumentBlocks(v.own(call.Arguments))...)
	}
}

func (v *View) argumentBlocks(arguments string) []display.Block {
	data, ok := decode(arguments)
	if !ok {
		return []display.Block{{Title: "Arguments", Format: "code", Text: v.hider.Text(arguments)}}
	}
	data = v.hider.Data(data)
	var long []display.Block
	object, _ := data.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if text, _ := object[name].(string); strings.Contains(text, "\n") && len(long) < maxOwnBlocks {
			long = append(long, display.Block{Title: "Argument " + encode(name, ""), Format: "code", Text: text})
			delete(object, name)
		}
	}
	if len(long) > 0 && len(object) == 0 {
		return long
	}
	text := encode(data, "")
	// Indenting squares the size of deeply nested data.
	if nesting := strings.Count(text, "[") + strings.Count(text, "{"); nesting < 200 {
		text = encode(data, "  ")
	}
	return append([]display.Block{{Title: "Arguments", Format: "code", Text: text}}, long...)
}

// decode refuses JSON with more than one reading, such as a repeated key, which is then shown as it came.
func decode(text string) (data any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = jsontext.Value(text).IsValid() && decoder.Decode(&data) == nil
	return data, ok
}

func encode(data any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(data) // it was decoded from JSON
	return strings.TrimSuffix(out.String(), "\n")
}

// logGap stands between a target and its arguments in a record of the activity log,
// whose released readers refuse a new field.
const logGap = " \t"

// Logged returns an action's target as the log stores it: for a tool or a fetch,
// followed by the arguments with their secrets hidden.
func Logged(a grants.Action, arguments string) string {
	if a.Kind != grants.KindTool && a.Kind != grants.KindFetch || arguments == "" || arguments == "{}" {
		return a.Target
	}
	var hider secrets.Hider
	if data, ok := decode(arguments); ok {
		return a.Target + logGap + encode(hider.Data(data), "")
	}
	return a.Target + logGap + hider.Text(secrets.Redact(arguments))
}

// SplitLogged takes apart what Logged returned.
func SplitLogged(kind, logged string) (target, arguments string) {
	if kind != string(grants.KindTool) && kind != string(grants.KindFetch) {
		return logged, ""
	}
	target, arguments, _ = strings.Cut(logged, logGap)
	return target, arguments
}
