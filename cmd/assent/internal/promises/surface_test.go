package promises_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestReleasedGoNamesStay(t *testing.T) {
	t.Parallel()
	source := releasedSource(t)
	_, err := exec.LookPath("apidiff")
	need(t, "golang.org/x/exp/cmd/apidiff", err)
	const module = "example.com/assent"
	released := filepath.Join(t.TempDir(), "api")
	mustOutput(t, source, "apidiff", "-m", "-w", released, module)
	// It exits with 0 whatever it finds.
	if broken := mustOutput(t, repository, "apidiff", "-m", "-incompatible", released, module); broken != "" {
		t.Errorf("a program written against the release would break:\n%s", broken)
	}
}

// A surface is a set of things that a program may rely on.
type surface map[string]bool

// wantKept also names some of what the release has, so that a reader which finds nothing fails.
func wantKept(t *testing.T, released, now surface, examples ...string) {
	t.Helper()
	for _, example := range examples {
		if !released[example] {
			t.Errorf("%q was not found in the release", example)
		}
	}
	for _, item := range slices.Sorted(maps.Keys(released)) {
		if !now[item] {
			t.Errorf("gone since the release: %s", item)
		}
	}
}

func TestReleasedCommandsAndFlagsStay(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	released, now := surface{}, surface{}
	now.addCommand(w, nil)
	w.Program = releasedProgram(t)
	released.addCommand(w, nil)
	wantKept(t, released, now, "assent exec", "assent receipt verify --online", "assent agree --commit string", "assent hook install -h")
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +[A-Z]`)
	flagLine    = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+(?: \w+)?)`)
)

func (s surface) addCommand(w *harness.World, path []string) {
	name := strings.TrimSpace("assent " + strings.Join(path, " "))
	s[name] = true
	_, help, _ := strings.Cut(w.Run(append(slices.Clip(path), "--help")...).Yes().Stdout, "Usage:\n")
	for _, flag := range flagLine.FindAllStringSubmatch(help, -1) {
		s[strings.TrimSpace(name+" "+flag[1])], s[name+" "+flag[2]] = true, true
	}
	for section := range strings.SplitSeq(help, "\n\n") {
		if strings.HasPrefix(section, "Examples:") || strings.HasPrefix(section, " ") {
			continue
		}
		for _, child := range commandLine.FindAllStringSubmatch(section, -1) {
			s.addCommand(w, append(slices.Clip(path), child[1]))
		}
	}
}

// The server's own tests hold openapi.yaml to the routes that it serves.
func TestReleasedRoutesAndFieldsStay(t *testing.T) {
	t.Parallel()
	wantKept(t, routes(t, releasedSource(t)), routes(t, repository),
		"post /v1/commits", "post /v1/commits for pipeline", "get /v1/receipt ?path: string",
		"post /v1/commands body.command.files[].sha256: string", "post /v1/commands 200.state: string")
}

type schema struct {
	Ref                  string `yaml:"$ref"`
	Type                 any
	Items                *schema
	AdditionalProperties *schema `yaml:"additionalProperties"`
	Properties           map[string]*schema
}

type body struct {
	Content map[string]struct{ Schema *schema }
}

type description struct {
	Paths map[string]map[string]struct {
		Parameters []struct {
			Name   string
			Schema *schema
		}
		RequestBody body `yaml:"requestBody"`
		Responses   map[string]body
		Security    []map[string]any
	}
	Components struct {
		Schemas   map[string]*schema
		Responses map[string]body
	}
}

// routes names each field by the way to it, so that a type may be renamed.
func routes(t *testing.T, source string) surface {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(source, "docs", "openapi.yaml"))
	noError(t, err)
	var api description
	noError(t, yaml.Unmarshal(text, &api))
	found := surface{}
	var add func(at string, s *schema, within []string)
	add = func(at string, s *schema, within []string) {
		switch {
		case s == nil || slices.Contains(within, s.Ref):
		case s.Ref != "":
			add(at, api.Components.Schemas[filepath.Base(s.Ref)], append(slices.Clip(within), s.Ref))
		default:
			found[fmt.Sprintf("%s: %v", at, s.Type)] = true
			add(at+"[]", s.Items, within)
			add(at+".*", s.AdditionalProperties, within)
			for name, field := range s.Properties {
				add(at+"."+name, field, within)
			}
		}
	}
	addBodies := func(at string, bodies map[string]body) {
		for name, b := range bodies {
			add(at+" "+name, b.Content["application/json"].Schema, nil)
		}
	}
	addBodies("any route", api.Components.Responses)
	for path, verbs := range api.Paths {
		for verb, operation := range verbs {
			route := verb + " " + path
			found[route] = true
			addBodies(route, operation.Responses)
			addBodies(route, map[string]body{"body": operation.RequestBody})
			for _, parameter := range operation.Parameters {
				add(route+" ?"+parameter.Name, parameter.Schema, nil)
			}
			for _, credentials := range operation.Security {
				for name := range credentials {
					found[route+" for "+name] = true
				}
			}
		}
	}
	return found
}
