package grants

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaFile = "../docs/assent.schema.json"

// Every map of the full sample gets an unknown key, and every value is in turn
// removed or replaced. What the schema refuses the parser must refuse, and the
// two must know the same keys.
func TestSchemaAgreesWithParser(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	var root map[string]any
	if err := yaml.Unmarshal([]byte("covers: project\n"+fullTeam(t)+"    use: [everyday]\n    imported: {user: {tool: [a]}, repository: {tool: [b]}}\n"), &root); err != nil {
		t.Fatal(err)
	}
	judge := func() (text string, bySchema, byParser error) {
		data, _ := json.Marshal(root)
		doc, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(data)))
		_, byParser = Parse(data)
		return string(data), schema.Validate(doc), byParser
	}
	if _, bySchema, byParser := judge(); bySchema != nil || byParser != nil {
		t.Fatal(bySchema, byParser)
	}
	parserKeys := map[string]bool{}
	eachMap(root, func(m map[string]any) {
		m["qqqqqqqq"] = map[string]any{"q": "q"}
		text, bySchema, byParser := judge()
		delete(m, "qqqqqqqq")
		var e *FileError
		if bySchema == nil || !errors.As(byParser, &e) {
			t.Fatalf("an unknown key passed: schema %v, parser %v in %s", bySchema, byParser, text)
		}
		if keys, ok := strings.CutPrefix(e.Next, "Use one of: "); ok {
			for key := range strings.SplitSeq(strings.TrimSuffix(keys, "."), ", ") {
				parserKeys[key] = true
			}
		}
		for _, key := range slices.Sorted(maps.Keys(m)) {
			kept := m[key]
			for _, value := range []any{nil, "some words", map[string]any{"q": "q"}} {
				if m[key] = value; value == nil {
					delete(m, key)
				}
				if _, bySchema, byParser := judge(); bySchema != nil && byParser == nil {
					t.Errorf("%s: %v is refused only by the schema: %v", key, value, bySchema)
				}
			}
			m[key] = kept
		}
	})
	if got, want := schemaKeys(t), slices.Sorted(maps.Keys(parserKeys)); !slices.Equal(got, want) {
		t.Errorf("the schema has the keys\n%v\nand the parser\n%v", got, want)
	}
}

func schemaKeys(t *testing.T) []string {
	var schema any
	data, err := os.ReadFile(schemaFile)
	if err := errors.Join(err, json.Unmarshal(data, &schema)); err != nil {
		t.Fatal(err)
	}
	var keys []string
	eachMap(schema, func(m map[string]any) {
		properties, _ := m["properties"].(map[string]any)
		keys = slices.AppendSeq(keys, maps.Keys(properties))
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

func eachMap(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		visit(value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachMap(value[key], visit)
		}
	case []any:
		for _, item := range value {
			eachMap(item, visit)
		}
	}
}
