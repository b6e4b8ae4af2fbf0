package yamltree

import (
	"fmt"
	"slices"
	"strings"
)

// Limits on single values.
const (
	maxText  = 4096
	maxItems = 1000
	maxName  = 64
)

// Reader takes typed values out of a tree. It keeps the first error, so that a
// caller reads on and checks Err once.
type Reader struct {
	Err *Error
}

// Fail records what is wrong with a node and what to do next.
func (r *Reader) Fail(n Node, next, format string, args ...any) {
	if r.Err == nil {
		r.Err = errorAt(n.Line, next, format, args...)
	}
}

func (n Node) label() string {
	if n.Key == "" {
		return "this entry"
	}
	return fmt.Sprintf("%q", n.Key)
}

// Entries returns the children of a map. An empty value is an empty map.
func (r *Reader) Entries(n Node, example string) []Node {
	if n.Kind != Map && n.Kind != Null {
		r.Fail(n, "Write it as "+example+".", "%s needs keys with values", n.label())
		return nil
	}
	return n.Children
}

// Field is a key that a map may have, and what reads its value.
type Field struct {
	Key  string
	Read func(Node)
}

// Fields reads a map that may have only the given keys, in the order of the file.
func (r *Reader) Fields(n Node, example string, fields []Field) {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Key
	}
	for _, child := range r.Entries(n, example) {
		if i := slices.Index(keys, child.Key); i >= 0 {
			fields[i].Read(child)
		} else {
			r.Fail(child, Suggest(child.Key, keys), "unknown key %q", child.Key)
		}
	}
}

// Require fails unless the map has the key.
func (r *Reader) Require(n Node, owner, key, example string) {
	if _, ok := n.Get(key); !ok {
		r.Fail(n, fmt.Sprintf("Add a line such as %s: %s", key, example), "%s has no %q", owner, key)
	}
}

// Items returns the entries of a list, each with the list's key. A single value
// is a list of one, and a list inside the list, as an alias gives, is spliced in.
func (r *Reader) Items(n Node) []Node {
	switch {
	case n.Kind == Null:
		return nil
	case n.Kind == Scalar && strings.Contains(n.Text, ", "):
		r.Fail(n, "Put the list in brackets: [a, b], or [\"a, b\"] for one entry.", "%s could be one entry or several: %q", n.label(), n.Text)
	case n.Kind == Scalar && strings.HasPrefix(n.Text, "-"):
		r.Fail(n, "Put a space after each dash of a list.", "%s looks like a list, but YAML reads it as the text %q", n.label(), n.Text)
	}
	items := flatten(nil, n, n.Key)
	if len(items) > maxItems {
		r.Fail(n, "Use wider patterns, or fewer entries.", "%s has more than %d entries", n.label(), maxItems)
		return nil
	}
	return items
}

func flatten(items []Node, n Node, key string) []Node {
	if n.Kind != List {
		n.Key = key
		return append(items, n)
	}
	for _, child := range n.Children {
		items = flatten(items, child, key)
	}
	return items
}

// Each reads every entry of a list, and drops repeats.
func Each[T comparable](r *Reader, n Node, read func(Node) T) []T {
	var values []T
	for _, item := range r.Items(n) {
		if value := read(item); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// Verbatim reads a scalar as it is written.
func (r *Reader) Verbatim(n Node) string {
	switch {
	case n.Kind == Null:
		r.Fail(n, `Give it a value or remove it. To YAML a bare ~ or null is no value; "~" is.`, "%s has an empty value", n.label())
	case n.Kind != Scalar:
		r.Fail(n, `Write one value, in quotes if it has brackets or ": ".`, "%s needs a single value here", n.label())
	case len(n.Text) > maxText:
		r.Fail(n, "Shorten it.", "%s has a value longer than %d bytes", n.label(), maxText)
	}
	return n.Text
}

// Line reads one line of text that is not empty.
func (r *Reader) Line(n Node) string {
	text := strings.TrimSpace(r.Verbatim(n))
	if text == "" {
		r.Fail(n, "Give it a value or remove it.", "%s has an empty value", n.label())
	}
	if strings.ContainsAny(text, "\n\t") {
		r.Fail(n, "Write each entry on one line, with plain spaces.", "%q has a line break or a tab", text)
	}
	return text
}

// Name reads a name, in lower case.
func (r *Reader) Name(n Node) string {
	name := strings.ToLower(r.Line(n))
	if len(name) > maxName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" || strings.IndexAny(name, "._-") == 0 {
		r.Fail(n, fmt.Sprintf("Use up to %d of a-z, 0-9, dot, dash and underscore, starting with a letter or digit.", maxName), "%q is not a name", name)
	}
	return name
}

// KeyName reads the key of a map entry as a name.
func (r *Reader) KeyName(n Node) string {
	return r.Name(Node{Kind: Scalar, Line: n.Line, Text: n.Key})
}

// Choice reads one of some words, whatever its letter case and word separators.
func (r *Reader) Choice(n Node, choices ...string) string {
	text := r.Line(n)
	for _, choice := range choices {
		if squeeze(choice) == squeeze(text) {
			return choice
		}
	}
	r.Fail(n, Suggest(text, choices), "%s cannot be %q", n.label(), text)
	return ""
}

// Bool reads true or false in any of YAML's spellings.
func (r *Reader) Bool(n Node) bool {
	switch text := r.Line(n); strings.ToLower(text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		r.Fail(n, "Write true or false.", "%s cannot be %q", n.label(), text)
	}
	return false
}

func squeeze(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}
