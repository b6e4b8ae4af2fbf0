package main

import (
	"go/parser"
	"go/token"
	"path"
	"strings"
	"testing"
)

// Commands read flags and print. What they do lies in packages that know of neither.
func TestOnlyCommandsKnowOfFlagsAndNoneKnowsAnother(t *testing.T) {
	t.Parallel()
	const internal = "cmd/assent/internal/"
	checked := 0
	for name, text := range repositoryFiles(t, ".go") {
		_, own, inside := strings.Cut(path.Dir(name), internal)
		if !inside || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		noError(t, err)
		checked++
		isCommand := own == "cli" || strings.HasPrefix(own, "command/")
		for _, imported := range file.Imports {
			switch used := strings.Trim(imported.Path.Value, `"`); {
			case strings.Contains(used, internal+"command/"):
				t.Errorf("%s imports the command %s; share the work in a package below, or hand it in from main", name, used)
			case !isCommand && (strings.HasPrefix(used, "github.com/spf13/") || strings.HasSuffix(used, internal+"cli")):
				t.Errorf("%s imports %s, which is for commands alone", name, used)
			}
		}
	}
	if checked == 0 {
		t.Fatal("no files were found")
	}
}
