package server

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/labstack/echo/v4"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
)

var update = flag.Bool("update", false, "write docs/openapi.yaml from the routes")

const (
	openAPIFile = "../../docs/openapi.yaml"
	module      = "example.com/assent/"
)

type node = map[string]any

// A describer turns Go types into schemas, with their comments as descriptions.
type describer struct {
	t        *testing.T
	schemas  node
	comments map[string]map[string]string // by package, then by "Type", "Type.Field" or "Method"
}

func (d *describer) comment(pkg, name string) string {
	if d.comments[pkg] == nil {
		d.comments[pkg] = d.readComments(filepath.Join("..", "..", strings.TrimPrefix(pkg, module)))
	}
	return strings.Join(strings.Fields(d.comments[pkg][name]), " ")
}

func (d *describer) readComments(dir string) map[string]string {
	found := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			d.t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			switch declaration := declaration.(type) {
			case *ast.FuncDecl:
				found["func "+declaration.Name.Name] += declaration.Doc.Text()
			case *ast.GenDecl:
				readTypeComments(declaration, found)
			}
		}
	}
	return found
}

func readTypeComments(declaration *ast.GenDecl, found map[string]string) {
	for _, spec := range declaration.Specs {
		named, ok := spec.(*ast.TypeSpec)
		if !ok {
			continue
		}
		found[named.Name.Name] = declaration.Doc.Text()
		if structure, ok := named.Type.(*ast.StructType); ok {
			for _, field := range structure.Fields.List {
				for _, name := range field.Names {
					found[named.Name.Name+"."+name.Name] = field.Doc.Text()
				}
			}
		}
	}
}

func (d *describer) schema(t reflect.Type) node {
	switch t.String() {
	case "time.Time":
		return node{"type": "string", "format": "date-time"}
	case "approve.Digest":
		return node{"type": "string", "pattern": "^[0-9a-f]{64}$"}
	case "approve.Bytes":
		return node{"type": "string", "contentEncoding": "base64url"}
	case "[]uint8":
		return node{"type": "string", "contentEncoding": "base64"}
	case "jsontext.Value", "json.RawMessage":
		return node{}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return d.schema(t.Elem())
	case kind == reflect.Slice:
		return node{"type": []string{"array", "null"}, "items": d.schema(t.Elem())}
	case kind == reflect.Map:
		return node{"type": []string{"object", "null"}, "additionalProperties": d.schema(t.Elem())}
	case kind == reflect.Struct:
		return d.structure(t)
	case kind == reflect.Bool:
		return node{"type": "boolean"}
	case kind == reflect.String:
		return node{"type": "string"}
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return node{"type": "integer"}
	}
	d.t.Fatalf("no schema for %s", t)
	return nil
}

func (d *describer) structure(t reflect.Type) node {
	if t.Name() == "" {
		return node{"type": "object", "properties": d.properties(t)}
	}
	name := path.Base(t.PkgPath()) + "." + t.Name()
	if d.schemas[name] == nil {
		object := described(node{"type": "object"}, d.comment(t.PkgPath(), t.Name()))
		d.schemas[name] = object
		object["properties"] = d.properties(t)
	}
	return node{"$ref": "#/components/schemas/" + name}
}

func (d *describer) properties(t reflect.Type) node {
	properties := node{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			for name, property := range d.properties(field.Type) {
				properties[name] = property
			}
		case !field.IsExported() || name == "-" || field.Tag.Get("param") != "":
		case name == "":
			d.t.Errorf("%s.%s has no JSON name", t, field.Name)
		default:
			properties[name] = described(d.schema(field.Type), d.comment(t.PkgPath(), t.Name()+"."+field.Name))
		}
	}
	return properties
}

func described(schema node, description string) node {
	if description != "" {
		schema["description"] = description
	}
	return schema
}

func (d *describer) parameters(r route, in reflect.Type) (parameters []node) {
	for _, field := range reflect.VisibleFields(in) {
		if name := field.Tag.Get("param"); name != "" && strings.Contains(r.path, ":"+name) {
			parameters = append(parameters, node{"name": name, "in": "path", "required": true, "schema": d.schema(field.Type)})
		} else if name := field.Tag.Get("query"); name != "" && r.verb == http.MethodGet {
			parameters = append(parameters, described(node{"name": name, "in": "query", "schema": d.schema(field.Type)}, d.comment(in.PkgPath(), in.Name()+"."+field.Name)))
		}
	}
	return parameters
}

func jsonBody(description string, schema node) node {
	return node{"description": description, "content": node{"application/json": node{"schema": schema}}}
}

func (d *describer) operation(r route) node {
	call := reflect.ValueOf(r.call)
	full := strings.TrimSuffix(runtime.FuncForPC(call.Pointer()).Name(), "-fm")
	name, in := full[strings.LastIndex(full, ".")+1:], call.Type().In(2)
	operation := node{
		"operationId": name,
		"description": d.comment(full[:strings.Index(full, ".(")], "func "+name),
		"security":    security(r.roles),
		"responses":   node{"200": jsonBody("The answer.", d.schema(call.Type().Out(0))), "default": node{"$ref": "#/components/responses/Error"}},
	}
	if parameters := d.parameters(r, in); parameters != nil {
		operation["parameters"] = parameters
	}
	if r.verb == http.MethodPost {
		operation["requestBody"] = jsonBody(fmt.Sprintf("At most %d KiB.", r.maxBody>>10), d.schema(in))
	}
	return operation
}

var schemes = []struct {
	role        callers.Role
	name, words string
}{
	{link, "link", "The secret after the # of a request's link."},
	{session, "session", "From a passkey sign-in."},
	{machine, "machine", "An admitted machine's token."},
	{seat, "seat", "The token of one run of a seat."},
	{pipeline, "pipeline", "A CI runner's token, which can only ask."},
}

func security(roles callers.Role) []node {
	accepted := []node{}
	if roles == everyone {
		return accepted
	}
	if roles&anyone != 0 {
		accepted = append(accepted, node{})
	}
	for _, scheme := range schemes {
		if roles&scheme.role != 0 {
			accepted = append(accepted, node{scheme.name: []string{}})
		}
	}
	return accepted
}

func describeAPI(t *testing.T, routes []route) yaml.MapSlice {
	d := &describer{t: t, schemas: node{}, comments: map[string]map[string]string{}}
	health := d.schema(reflect.TypeFor[api.Health]())
	paths := map[string]node{
		"/healthz": {"get": node{"operationId": "Health", "security": []node{}, "parameters": []node{{
			"name": "leader", "in": "query", "schema": node{"type": "string"}, "description": "With PostgreSQL, asks only whether this verifier leads.",
		}}, "responses": node{
			"200": jsonBody("The verifier can answer.", health), "503": jsonBody("The verifier refuses everything, or stands by.", health)}}},
		"/livez": {"get": node{"operationId": "Live", "security": []node{}, "responses": node{
			"204": node{"description": "The verifier is not stuck. It may be starting, or refusing everything."}}}},
		"/v1/audit/bundle": {"get": node{"operationId": "Bundle", "security": security(machine), "responses": node{
			"200":     node{"description": "An audit bundle, as audit.md describes it.", "content": node{"application/jsonl": node{}}},
			"default": node{"$ref": "#/components/responses/Error"}}}},
		"/metrics": {"get": node{"operationId": "Metrics", "security": []node{}, "responses": node{
			"200": node{"description": "Totals in the Prometheus text format, without names.", "content": node{"text/plain": node{}}}}}},
	}
	for _, r := range routes {
		if paths[openAPIPath(r.path)] == nil {
			paths[openAPIPath(r.path)] = node{}
		}
		paths[openAPIPath(r.path)][strings.ToLower(r.verb)] = d.operation(r)
	}
	securitySchemes := node{}
	for _, scheme := range schemes {
		securitySchemes[scheme.name] = node{"type": "http", "scheme": map[bool]string{true: "Link", false: "bearer"}[scheme.role == link], "description": scheme.words}
	}
	failure := jsonBody("400 or 413: bad input. 401: no valid credential. 403: a refusal. 429: a limit. No error is a yes.", d.schema(reflect.TypeFor[api.Error]()))
	return yaml.MapSlice{
		{Key: "openapi", Value: "3.1.0"},
		{Key: "info", Value: node{"title": "Assent verifier", "version": "1", "description": "Served over the verifier's Unix socket and HTTPS. Later versions only add routes and fields."}},
		{Key: "paths", Value: paths},
		{Key: "components", Value: node{"schemas": d.schemas, "securitySchemes": securitySchemes, "responses": node{"Error": failure}}},
	}
}

func openAPIPath(echoPath string) string {
	return regexp.MustCompile(`:(\w+)`).ReplaceAllString(echoPath, "{$1}")
}

func newServer(t *testing.T) *Server {
	s, err := New(Config{Dir: t.TempDir(), Origin: "http://localhost:4747"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestOpenAPIMatchesTheRoutes(t *testing.T) {
	s := newServer(t)
	want, err := yaml.Marshal(describeAPI(t, s.routes))
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(openAPIFile, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(openAPIFile)
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("docs/openapi.yaml differs from the routes (%v); run: go test ./approve/server -update", err)
	}
	var file struct{ Paths map[string]node }
	if err := yaml.Unmarshal(got, &file); err != nil {
		t.Fatal(err)
	}
	for _, served := range s.echo.Routes() {
		if served.Method != echo.RouteNotFound && file.Paths[openAPIPath(served.Path)][strings.ToLower(served.Method)] == nil {
			t.Errorf("%s %s is served and not described", served.Method, served.Path)
		}
	}
}

func TestNoGuardedRouteAnswersWithoutACredential(t *testing.T) {
	s := newServer(t)
	for _, r := range s.routes {
		for _, credential := range []string{"", "Bearer forged", "Link forged", "Basic cm9vdDo="} {
			request := httptest.NewRequest(r.verb, strings.ReplaceAll(r.path, ":id", "0123456789ab"), strings.NewReader("{}"))
			request.RemoteAddr = "127.0.0.1:1"
			request.Header.Set("Authorization", credential)
			answer := httptest.NewRecorder()
			s.Handler().ServeHTTP(answer, request)
			if r.roles&anyone == 0 && answer.Code != http.StatusUnauthorized && answer.Code != http.StatusForbidden {
				t.Errorf("%s %s with %q: status %d", r.verb, r.path, credential, answer.Code)
			}
		}
	}
}
