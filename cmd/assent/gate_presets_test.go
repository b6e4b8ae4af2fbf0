package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func testdataText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPresetsAskAboutConsequences(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w = w.In(filepath.Dir(w.Write("shop/assent.yaml",
		"version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], use: [everyday, node, python]}\n")))
	inShell(t, w, testdataText(t, "consequences.sh"))
	w.Signed("agree")
	for row := range strings.Lines(testdataText(t, "consequences.tsv") + testdataText(t, "consequences_more.tsv")) {
		if row = strings.TrimSpace(row); strings.HasPrefix(row, "#") {
			continue
		}
		fields := strings.Split(row, "\t")
		result := w.Run("explain", "--seat", "builder", fields[1], strings.ReplaceAll(fields[2], "⏎", "\n"))
		if got := map[int]string{0: "allow", 3: "stop", 4: "stop"}[result.Code]; got != fields[0] {
			t.Errorf("%s: got %s", row, result)
		}
	}
}

func TestAToolThatIsGivenAFileOfSecretsReadsIt(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	read := func(input string) sentCall {
		return sentCall{program: "claude", tool: "mcp__files__read_file", input: input}
	}
	for _, input := range []string{`{"path": ".env"}`, `{"paths": ["src/a.ts", "file://` + w.Dir + `/.env"]}`} {
		ownerReads(t, w, read(input).ask(t, w), ".env usually holds passwords or keys")
	}
	for _, input := range []string{`{"path": "src/a.ts"}`, `{"path": ".env.example"}`, `{"query": "credentials"}`} {
		if reply := read(input).start(t, w).Wait().Exits(0).Stdout; strings.Contains(reply, "deny") {
			t.Errorf("%s: got %s", input, reply)
		}
	}
}

func TestAYesForAServerOpensNoSecrets(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	use := func(tool string) harness.Result {
		return w.Run("check", "--seat", "builder", "--no-wait", "tool", "mcp__cloud__"+tool)
	}
	noError(t, w.Owner.Approve(use("create_note").Exits(4).Link(), "Until revoked, this server"))
	use("delete_note").Exits(0)
	use("get_secret").Exits(4)
}
