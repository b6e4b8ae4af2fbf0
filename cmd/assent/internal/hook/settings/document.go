package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// maxBrackets bounds a file's objects and lists, and with that its depth.
const maxBrackets = 50_000

// document is JSON text, perhaps with comments, that is changed by splicing.
// Every change parses it afresh, so values found before a change are stale.
type document struct {
	text []byte
	root *hujson.Value
	err  error
}

func parseDocument(text []byte) (*document, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("it has over %d objects and lists", maxBrackets)
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return &document{text: text, root: &root}, nil
}

func (d *document) splice(start, end int, text string) {
	changed, err := parseDocument(slices.Concat(d.text[:start], []byte(text), d.text[end:]))
	if err != nil {
		d.err = err
		return
	}
	d.text, d.root = changed.text, changed.root
}

// member returns the value at a path of keys, or nil. Of repeated keys the last counts.
func member(v *hujson.Value, path ...string) *hujson.Value {
	for _, key := range path {
		var found *hujson.Value
		for _, c := range children(v) {
			if c.key == key && c.first != c.value {
				found = c.value
			}
		}
		v = found
	}
	return v
}

// child is an element of a list or a member of an object, which starts at its key.
type child struct {
	key          string
	first, value *hujson.Value
}

func children(v *hujson.Value) []child {
	if v == nil {
		return nil
	}
	var all []child
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			m := &container.Members[i]
			all = append(all, child{literalOf(&m.Name), &m.Name, &m.Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			all = append(all, child{"", &container.Elements[i], &container.Elements[i]})
		}
	}
	return all
}

// literalOf returns a string's content, another literal's text, or "".
func literalOf(v *hujson.Value) string {
	if v == nil {
		return ""
	}
	literal, _ := v.Value.(hujson.Literal)
	return literal.String()
}

func decode(v *hujson.Value, into any) error {
	plain := v.Clone()
	plain.Standardize()
	return json.Unmarshal(plain.Pack(), into)
}

// replace puts value in the place of v.
func (d *document) replace(v *hujson.Value, value any) {
	d.splice(v.StartOffset, v.EndOffset, d.encode(value, d.indentAt(v.StartOffset)))
}

// add appends value to a list, or with a key to an object.
func (d *document) add(container *hujson.Value, key string, value any) {
	outer := d.indentAt(container.StartOffset)
	indent := outer + d.step()
	text := d.encode(value, indent)
	if key != "" {
		text = string(hujson.String(key)) + ": " + text
	}
	text = d.newline() + indent + text
	if all := children(container); len(all) > 0 {
		end := all[len(all)-1].value.EndOffset
		d.splice(end, end, ","+text)
		return
	}
	start, end := container.StartOffset+1, container.EndOffset-1
	if len(bytes.TrimSpace(d.text[start:end])) == 0 {
		d.splice(start, end, text+d.newline()+outer)
		return
	}
	d.splice(start, start, text)
}

// remove takes v out of its container, with its key and one comma. Comments stay.
func (d *document) remove(container, v *hujson.Value) {
	all := children(container)
	i := slices.IndexFunc(all, func(c child) bool { return c.value == v })
	start, end := all[i].first.StartOffset, v.EndOffset
	if lead := all[i].first.BeforeExtra; len(bytes.TrimSpace(lead)) == 0 {
		start -= len(lead)
	}
	commaAfter := func(v *hujson.Value) int { return v.EndOffset + len(v.AfterExtra) }
	switch comma, closing := commaAfter(v), container.EndOffset-1; {
	case d.text[comma] == ',':
		d.splice(start, comma+1, string(v.AfterExtra))
	case i > 0:
		comma = commaAfter(all[i-1].value)
		d.splice(comma, end, string(d.text[comma+1:start]))
	case len(bytes.TrimSpace(d.text[end:closing])) == 0:
		d.splice(start, closing, "")
	default:
		d.splice(start, end, "")
	}
}

func (d *document) encode(value any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, d.step())
	d.err = errors.Join(d.err, encoder.Encode(value))
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", d.newline())
}

// indentAt returns the indentation of the line that holds offset.
func (d *document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// step is the file's own unit of indentation.
func (d *document) step() string {
	if all := children(d.root); len(all) > 0 && d.indentAt(all[0].first.StartOffset) != "" {
		return d.indentAt(all[0].first.StartOffset)
	}
	return "  "
}

func (d *document) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
