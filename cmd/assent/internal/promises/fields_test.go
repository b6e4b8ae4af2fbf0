package promises_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

// apidiff does not look behind an alias, and some of the API's types are aliases of those in package facts.
func TestReleasedBodiesKeepTheirFields(t *testing.T) {
	t.Parallel()
	wantKept(t, fields(t, releasedSource(t), "approve/api"), fields(t, repository, "approve/api", "approve/internal/facts"),
		"Call.Changes []Change", "Change.Size")
}

func fields(t *testing.T, source string, folders ...string) surface {
	found := surface{}
	for _, folder := range folders {
		names, err := filepath.Glob(filepath.Join(source, folder, "*.go"))
		noError(t, err)
		for _, name := range names {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			noError(t, err)
			for node := range ast.Preorder(file) {
				if method, ok := node.(*ast.FuncDecl); ok && method.Recv != nil && method.Name.IsExported() {
					found[types.ExprString(method.Recv.List[0].Type)+"."+method.Name.Name] = true
				} else if spec, ok := node.(*ast.TypeSpec); ok {
					found.addFields(spec)
				}
			}
		}
	}
	return found
}

func (s surface) addFields(spec *ast.TypeSpec) {
	body, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range body.Fields.List {
		for _, name := range field.Names {
			s[spec.Name.Name+"."+name.Name+" "+strings.ReplaceAll(types.ExprString(field.Type), "approve.", "")] = true
		}
	}
}
