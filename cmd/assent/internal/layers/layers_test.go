// Package layers_test holds the repository to the layout that docs/architecture.md describes.
package layers_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module = "example.com/assent/"

// A source is what a package's files, apart from its tests, use on any system.
type source struct {
	// imports gives the files that import each package.
	imports map[string][]string
	// names holds such as "time.Now".
	names map[string]bool
	// eager holds the files that compile a regular expression as the program starts.
	eager map[string]bool
}

var read = sync.OnceValues(func() (map[string]source, error) {
	root, packages := os.DirFS("../../../.."), map[string]source{}
	return packages, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if _, known := packages[path.Dir(name)]; !known {
			packages[path.Dir(name)] = source{map[string][]string{}, map[string]bool{}, map[string]bool{}}
		}
		packages[path.Dir(name)].add(name, file)
		return nil
	})
})

func (s source) add(name string, file *ast.File) {
	for _, spec := range file.Imports {
		used := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module)
		s.imports[used] = append(s.imports[used], name)
	}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if from, ok := selector.X.(*ast.Ident); ok {
				s.names[from.Name+"."+selector.Sel.Name] = true
			}
		}
	}
	if slices.ContainsFunc(file.Decls, compilesAtStart) {
		s.eager[name] = true
	}
}

func compilesAtStart(decl ast.Decl) (found bool) {
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return node.Recv == nil && node.Name.Name == "init"
		case *ast.FuncLit:
			return false
		case *ast.SelectorExpr:
			from, ok := node.X.(*ast.Ident)
			found = found || ok && from.Name == "regexp" && strings.Contains(node.Sel.Name, "Compile")
		}
		return true
	})
	return found
}

func repository(t *testing.T) map[string]source {
	packages, err := read()
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

// reach returns the repository's packages that the named ones link, themselves included.
func reach(t *testing.T, names ...string) map[string]source {
	all, reached := repository(t), map[string]source{}
	for _, name := range names {
		if _, there := all[name]; !there {
			t.Fatalf("there is no package %s", name)
		}
	}
	for ; len(names) > 0; names = names[1:] {
		if s, ours := all[names[0]]; ours && reached[names[0]].imports == nil {
			reached[names[0]], names = s, slices.AppendSeq(names, maps.Keys(s.imports))
		}
	}
	return reached
}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func forTests(name string) bool {
	return strings.HasSuffix(name, "test") || path.Base(name) == "harness"
}

// floors lists the rooms from the top. Rooms on one floor do not use each other.
var floors = [][]string{
	{"approve/internal/strict", "approve/internal/eras", "approve/internal/disk", "approve/internal/diff", "approve/internal/workers", "grants", "webauthn"},
	{"approve"},
	{"approve/reported"},
	{"approve/api", "approve/internal/display", "approve/internal/problem", "approve/internal/seal", "approve/internal/activity/chain"},
	{"approve/internal/fold", "approve/internal/safeguard", "approve/internal/payload", "approve/internal/prices"},
	{"approve/internal/store", "approve/internal/bundle"},
	{"approve/internal/ledger"},
	{"approve/internal/shown"},
	{"approve/internal/callers"},
	{"approve/internal/activity", "approve/internal/outbox", "approve/internal/agreed"},
	{"approve/internal/requests", "approve/internal/runs", "approve/internal/reports"},
	{"approve/internal/gatekeeper", "approve/internal/rounds"},
	{"approve/internal/verifier"},
	{"approve/internal/datadir", "approve/audit", "notify", "ui"},
	{"approve/server", "approve/client"},
	{"cmd/assent"},
}

// roomOf goes by the nearest listed folder. A new package of the verifier must be listed itself.
func roomOf(name string) (room string, floor int) {
	for ; name != "." && name != "approve/internal"; name = path.Dir(name) {
		if floor = slices.IndexFunc(floors, func(rooms []string) bool { return slices.Contains(rooms, name) }); floor >= 0 {
			return name, floor
		}
	}
	return "", -1
}

func TestARoomUsesOnlyRoomsAboveIt(t *testing.T) {
	all := repository(t)
	for name, s := range all {
		room, floor := roomOf(name)
		if room == "" {
			t.Errorf("%s has no floor: list it here and in docs/architecture.md", name)
			continue
		}
		for used := range s.imports {
			if other, its := roomOf(used); all[used].imports != nil && other != room && its >= floor && !forTests(name) {
				t.Errorf("%s imports %s, which is not above it", name, used)
			}
		}
	}
}

func TestWhatIsKeptToAFewPackages(t *testing.T) {
	const ledger, datadir = "approve/internal/ledger", "approve/internal/datadir"
	for what, only := range map[string][]string{
		"github.com/labstack/echo/v4":     {"approve/server"},
		"database/sql":                    {"approve/internal/store/sqlite", "approve/internal/store/sqlite/checkpoint"},
		"approve/internal/store/sqlite":   {datadir},
		"github.com/jackc/pgx/v5":         {"approve/internal/store/postgres"},
		"approve/internal/store/postgres": {datadir},
		// The signing key. Package approve signs with a key that it is handed.
		"ed25519.PrivateKey":     {ledger, "approve"},
		"ed25519.Sign":           {ledger, "approve"},
		"ed25519.NewKeyFromSeed": {ledger},
		"approve.SignProof":      {ledger},
		"ledger.KeyFile":         {datadir},
		// The right to append. A whole store is only handed on.
		"store.Ledger":  {ledger},
		"store.Store":   {"approve/internal/verifier", datadir},
		"store.Tx":      {"approve/internal/store/sqlite", "approve/internal/store/postgres"},
		"store.PartsOf": {"approve/internal/verifier"},
		"fold.New":      {ledger, "approve/internal/bundle"},
	} {
		var users []string
		for name, s := range repository(t) {
			if (s.imports[what] != nil || s.names[what]) && !forTests(name) {
				users = append(users, name)
			}
		}
		if len(users) == 0 || slices.ContainsFunc(users, func(name string) bool { return !slices.Contains(only, name) }) {
			t.Errorf("%s is used by %q, and belongs to %q", what, users, only)
		}
	}
}

func TestNothingBelowTheServerUsesTheAPIsTypes(t *testing.T) {
	for name, s := range repository(t) {
		// The released server.Courier is declared in this file, and takes an api.Destination. Nothing there calls it.
		if by := s.imports["approve/api"]; by != nil && within(name, "approve/internal") && !slices.Equal(by, []string{"approve/internal/verifier/courier.go"}) {
			t.Errorf("%s imports approve/api, in %q", name, by)
		}
	}
}

func TestTheRulesDoNoIO(t *testing.T) {
	pure := []string{"approve", "grants", "grants/starter", "approve/internal/fold", "approve/internal/safeguard"}
	for name, s := range reach(t, pure...) {
		for used := range s.imports {
			if used == "C" || used == "net" || within(used, "os", "net/http", "database", "log", "io/ioutil", "golang.org/x/sys", "github.com/mattn") {
				t.Errorf("%s imports %s", name, used)
			}
		}
		for used := range s.names {
			// Error numbers are only values.
			clock := slices.Contains([]string{"time.Now", "time.Since", "time.Until"}, used)
			if call, system := strings.CutPrefix(used, "syscall."); clock || system && call != strings.ToUpper(call) {
				t.Errorf("%s uses %s", name, used)
			}
		}
	}
}

func TestAClientLinksNoDatabase(t *testing.T) {
	if _, linked := reach(t, "approve/client", "approve/audit")["approve/internal/store"]; linked {
		t.Error("a client links the verifier's store")
	}
}

func TestTheBinaryHoldsNothingThatIsForTests(t *testing.T) {
	for name, s := range reach(t, "cmd/assent") {
		if forTests(name) || s.imports["testing"] != nil {
			t.Errorf("the binary links %s", name)
		}
	}
}

// Every hook call pays for the program's start.
func TestNoPatternIsCompiledAtStart(t *testing.T) {
	for _, s := range reach(t, "cmd/assent") {
		for file := range s.eager {
			t.Errorf("%s compiles a regular expression at the top level: use lazy.Regexp or sync.OnceValue", file)
		}
	}
}
