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
	for _, row := range strings.Split(strings.TrimSpace(testdataText(t, "consequences.tsv")), "\n")[1:] {
		fields := strings.Split(row, "\t")
		result := w.Run("explain", "--seat", "builder", fields[1], fields[2])
		if got := map[int]string{0: "allow", 3: "stop", 4: "stop"}[result.Code]; got != fields[0] {
			t.Errorf("%s: got %s", row, result)
		}
	}
}
