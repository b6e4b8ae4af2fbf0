package effects

import (
	"os"
	"path"
	"strings"
	"testing"

	"example.com/assent/grants/internal/shell"
)

func everyTable(t *testing.T) *Index {
	t.Helper()
	x, err := Compile(Entries("shell", "git", "services", "toolchains", "utilities", "go", "java", "node", "python", "ruby", "rust"))
	if err != nil {
		t.Fatal(err)
	}
	return x
}

type emptyDisk struct{}

func (emptyDisk) Resolve(name string) (string, bool, bool) { return path.Clean(name), false, true }
func (emptyDisk) Glob(string, string) ([]string, bool)     { return nil, true }

// named finds the command that the line starts with, which a substitution may run before.
func named(line string) (found *shell.Command) {
	shell.Analyse(line, shell.Start{Dir: "/shop", Root: "/shop"}, emptyDisk{}).Each(func(c *shell.Command) {
		if found == nil && len(c.Words) > 0 && c.Words[0].Text == strings.Fields(line)[0] {
			found = c
		}
	})
	return found
}

func TestTablesKnowWhatCommandsDo(t *testing.T) {
	x := everyTable(t)
	text, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		want, lines, _ := strings.Cut(row, " ")
		for line := range strings.SplitSeq(lines, " ¦ ") {
			found := x.Of(named(line), line, "/shop")
			if found.Task && found.Effect == Unknown {
				found.Effect = Task
			}
			if found.Effect != Effect(want) {
				t.Errorf("%s: got %s, want %s", line, found.Effect, want)
			}
		}
	}
}

func TestToolsAreKnownByTheWordsInTheirNames(t *testing.T) {
	x := everyTable(t)
	for want, names := range map[Effect]string{
		Looks:    "get_issue list_workflow_runs getJiraIssue slack_list_channels notion-search issue_read resolve-library-id query-docs",
		Unknown:  "create_issue get_or_create_user mark_as_read add_to_list execute_sql query fetch forget listen browser_click",
		"secret": "get_secret listCredentials",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := x.OfTool("mcp__search__" + name); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestATableThatCannotBeReadIsAnError(t *testing.T) {
	for _, entry := range []string{"a", "a = shines", "a = looks ~("} {
		if _, err := Compile([]string{entry}); err == nil {
			t.Errorf("%q was compiled", entry)
		}
	}
}
