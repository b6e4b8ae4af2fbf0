// Package yamltree reads YAML into a tree that has one meaning: aliases and merges
// are expanded within limits, keys are in lower case and never repeat, scalars stay
// text, and every node knows its line.
package yamltree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Limits on a document.
const (
	MaxBytes  = 128 << 10
	MaxDepth  = 16
	maxTokens = 30_000
	// maxWeight bounds the tree after aliases are expanded: its text, plus nodeWeight a node.
	maxWeight  = 512 << 10
	nodeWeight = 16
)

// Kind is the shape of a node.
type Kind int

// The shapes of a node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value. The children of a map carry their Key and its line.
type Node struct {
	Kind     Kind
	Line     int
	Key      string
	Text     string
	Children []Node
}

// Get returns the child of a map that has this key.
func (n Node) Get(key string) (Node, bool) {
	for _, child := range n.Children {
		if n.Kind == Map && child.Key == key {
			return child, true
		}
	}
	return Node{Line: n.Line, Key: key}, false
}

// Error says what is wrong on a line, and what to do about it.
type Error struct {
	Line    int
	Message string
	Next    string
}

func errorAt(line int, next, format string, args ...any) *Error {
	return &Error{Line: max(line, 1), Message: fmt.Sprintf(format, args...), Next: next}
}

// Read parses a file that holds one YAML document.
func Read(file []byte) (Node, *Error) {
	text, err := Text(file)
	if err != nil {
		return Node{}, err
	}
	body, err := parse(withoutBlankTails(text))
	if err != nil {
		return Node{}, err
	}
	b := builder{anchors: map[string]anchor{}}
	root := b.build(body, 1, 0)
	return root, b.err
}

// ReadWith parses a file and hands its tree to read. An error of either names the look-alike character that caused it, if one did.
func ReadWith[T any](file []byte, read func(Node) (T, *Error)) (T, *Error) {
	attempt := func(file []byte) (value T, err *Error) {
		root, err := Read(file)
		if err != nil {
			return value, err
		}
		return read(root)
	}
	value, err := attempt(file)
	if err != nil {
		err = explain(file, err, func(mended []byte) *Error { _, err := attempt(mended); return err })
	}
	return value, err
}

const (
	hintSyntax = "Check the indentation, brackets and quotes on this line and the one before."
	hintQuote  = `Put text that starts with *, or has braces or ": ", in quotes, such as "*.go.dev".`
)

func parse(text string) (body ast.Node, failure *Error) {
	// The text may be an agent's, and the library's parser is not free of panics.
	defer func() {
		if recover() != nil {
			body, failure = nil, errorAt(1, "Check the brackets and quotes.", "the file is not valid YAML")
		}
	}()
	tokens := lexer.Tokenize(text)
	if err := checkTokens(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, syntaxError(text, err)
	}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body != nil && !directive {
			body = doc.Body
		}
	}
	return body, nil
}

// checkTokens applies the limits before the recursive parser runs, and finds a
// second document, which the parser would in some cases drop unread.
func checkTokens(tokens token.Tokens) *Error {
	if len(tokens) > maxTokens {
		return errorAt(tokens[maxTokens].Position.Line, "Shorten it; an anchor lets seats share a list.", "the file has more than %d keys, values and marks", maxTokens)
	}
	var brackets, dashes, directiveLine, headers int
	var started, ended bool
	for _, t := range tokens {
		switch t.Type {
		case token.CommentType:
			continue
		case token.DirectiveType:
			directiveLine = t.Position.Line
		case token.DocumentHeaderType, token.DocumentEndType:
			headers++
			ended = started || headers > 1
			continue
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
			dashes++
		default:
			dashes = 0
		}
		if ended {
			return errorAt(t.Position.Line, "Remove the --- or ... line above it.", "a second YAML document starts here")
		}
		if brackets > MaxDepth || dashes > MaxDepth {
			return tooDeep(t.Position.Line)
		}
		started = started || t.Position.Line != directiveLine
	}
	return nil
}

func tooDeep(line int) *Error {
	return errorAt(line, "Remove the extra brackets or levels.", "values are nested more than %d deep", MaxDepth)
}

func syntaxError(text string, err error) *Error {
	var located interface {
		GetToken() *token.Token
		GetMessage() string
	}
	if !errors.As(err, &located) || located.GetToken() == nil {
		return errorAt(1, hintSyntax, "the file is not valid YAML")
	}
	lines := strings.Split(text, "\n")
	line := min(max(located.GetToken().Position.Line, 1), len(lines))
	return errorAt(line, syntaxHint(lines[line-1]), "not valid YAML: %s", strings.Join(strings.Fields(located.GetMessage()), " "))
}

func syntaxHint(line string) string {
	switch {
	case strings.HasPrefix(line, "```"):
		return "Remove the Markdown code fence."
	case strings.Contains(line, "[*") || strings.Contains(line, "- *") || strings.Contains(line, ", *") || strings.Contains(line, "} *"):
		return hintQuote
	case strings.Contains(line, `\`) && strings.Contains(line, `"`):
		return "Put text that has a backslash in single quotes."
	}
	return hintSyntax
}
