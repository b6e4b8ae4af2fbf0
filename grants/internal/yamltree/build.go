package yamltree

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

type anchor struct {
	node   Node
	weight int
}

// builder turns the library's syntax tree into nodes. It keeps the first error
// and does no more work after it.
type builder struct {
	anchors map[string]anchor
	weight  int
	err     *Error
}

func (b *builder) fail(err *Error) Node {
	if b.err == nil {
		b.err = err
	}
	return Node{}
}

func (b *builder) spend(line, weight int) {
	if b.weight += weight; b.weight > maxWeight {
		b.fail(errorAt(line, "Use fewer or smaller aliases.", "with its aliases expanded the file is larger than %d KiB", maxWeight>>10))
	}
}

func (b *builder) build(source ast.Node, line, depth int) Node {
	if source == nil || b.err != nil {
		return Node{Line: line}
	}
	if t := source.GetToken(); t != nil && t.Type != token.ImplicitNullType {
		line = t.Position.Line
	}
	if depth > MaxDepth {
		return b.fail(tooDeep(line))
	}
	b.spend(line, nodeWeight)
	switch source := source.(type) {
	case *ast.NullNode:
		return Node{Line: line}
	case *ast.LiteralNode:
		return b.scalar(line, source.Value.Value)
	case *ast.StringNode:
		if t := source.Token; t.Type == token.StringType && strings.Contains(strings.TrimSpace(t.Origin), "\n") {
			return b.fail(errorAt(line, "Start each entry with a dash, or end it with a comma inside brackets; quote a long value.",
				"YAML joins these lines into the one value %q", source.Value))
		}
		// A deny list of one such entry would otherwise be read as one rule, which denies nothing.
		if first, size := utf8.DecodeRuneInString(source.Value); source.Token.Type == token.StringType && passesForDash(first) && strings.HasPrefix(source.Value[size:], " ") {
			return b.fail(errorAt(line, "Start a list entry with a plain -, or put the text in quotes.", "this value starts with %c (%[1]U), which YAML does not take for a list's dash", first))
		}
		return b.scalar(line, source.Value)
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
		return b.scalar(line, source.GetToken().Value)
	case *ast.SequenceNode:
		list := Node{Kind: List, Line: line}
		for _, item := range source.Values {
			list.Children = append(list.Children, b.build(item, line, depth+1))
		}
		return list
	case *ast.MappingNode:
		return b.mapping(source.Values, line, depth)
	case *ast.MappingValueNode:
		return b.mapping([]*ast.MappingValueNode{source}, line, depth)
	case *ast.AnchorNode:
		return b.define(source, line, depth)
	case *ast.AliasNode:
		return b.expand(source, line, depth)
	case *ast.TagNode:
		if source.Start.Value == "!!str" {
			return b.build(source.Value, line, depth+1)
		}
		return b.fail(errorAt(line, "Remove it, or put the text in quotes.", "%q is a YAML tag, which has no meaning here", source.Start.Value))
	}
	return b.fail(errorAt(line, "Write it as key: value, or put the text in quotes.", "this YAML form has no meaning here"))
}

func (b *builder) scalar(line int, text string) Node {
	if err := checkScalar(line, text); err != nil {
		return b.fail(err)
	}
	b.spend(line, len(text))
	return Node{Kind: Scalar, Line: line, Text: text}
}

func (b *builder) define(source *ast.AnchorNode, line, depth int) Node {
	name, before := source.Name.GetToken().Value, b.weight
	node := b.build(source.Value, line, depth+1)
	if first, taken := b.anchors[name]; taken {
		return b.fail(errorAt(line, "Give one of them another name.", "the anchor %q is already defined at line %d", name, first.node.Line))
	}
	b.anchors[name] = anchor{node, b.weight - before}
	return node
}

func (b *builder) expand(source *ast.AliasNode, line, depth int) Node {
	name := source.Value.GetToken().Value
	target, known := b.anchors[name]
	if !known {
		return b.fail(errorAt(line, hintQuote, "%q reads as a YAML alias, and no anchor above has that name", "*"+name))
	}
	if b.spend(line, target.weight); b.err == nil && depth+height(target.node) > MaxDepth {
		return b.fail(tooDeep(line))
	}
	return target.node
}

func height(n Node) int {
	tallest := 0
	for _, child := range n.Children {
		tallest = max(tallest, 1+height(child))
	}
	return tallest
}

func (b *builder) mapping(pairs []*ast.MappingValueNode, line, depth int) Node {
	result := Node{Kind: Map, Line: line}
	lines := map[string]int{}
	var merged []Node
	for _, pair := range pairs {
		key := b.key(pair.Key, line, depth)
		if first, repeated := lines[key.Text]; repeated {
			return b.fail(errorAt(key.Line, "Keep one, and move what you need into it.", "the key %q is repeated; it is first at line %d", key.Text, first))
		}
		lines[key.Text] = key.Line
		value := b.build(pair.Value, key.Line, depth+1)
		value.Key, value.Line = key.Text, key.Line
		if pair.Key.IsMergeKey() {
			merged = b.mergedFields(value)
		} else {
			result.Children = append(result.Children, value)
		}
	}
	for _, field := range merged {
		if _, overridden := lines[field.Key]; !overridden {
			lines[field.Key] = field.Line
			result.Children = append(result.Children, field)
		}
	}
	return result
}

func (b *builder) key(source ast.MapKeyNode, line, depth int) Node {
	if source.IsMergeKey() {
		return Node{Line: source.GetToken().Position.Line, Text: "<<"}
	}
	key := b.build(source, line, depth+1)
	if key.Kind != Scalar {
		return b.fail(errorAt(key.Line, "Write a name before the colon.", "a key must be plain text"))
	}
	key.Text = strings.ToLower(strings.TrimSpace(key.Text))
	return key
}

func (b *builder) mergedFields(value Node) []Node {
	sources := []Node{value}
	if value.Kind == List {
		sources = value.Children
	}
	var fields []Node
	for _, source := range sources {
		if source.Kind != Map {
			b.fail(errorAt(value.Line, "Write <<: *name, where name is the anchor of a map.", "<< can only merge maps"))
		}
		fields = append(fields, source.Children...)
	}
	return fields
}
