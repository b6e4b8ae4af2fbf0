package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestRulesMeanWhatPeopleWriteOnARealDisk(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	for _, name := range []string{".env", "src/a.ts", "prod/eu/db.yml", "app/[id]/page.tsx", "../home/dotfiles/aws/credentials"} {
		w.Write(name, "x\n")
	}
	noError(t, os.Symlink("dotfiles/aws", w.Root+"/home/.aws"))
	text, err := os.ReadFile("testdata/rules.tsv")
	noError(t, err)

	var cases [][]string
	team := "version: 1\nteam: shop\nseats:\n"
	for line := range strings.Lines(string(text)) {
		if line[0] == '#' {
			continue
		}
		c, mode := strings.Split(strings.TrimSuffix(line, "\n"), "\t"), "danger-full-access"
		if c[1] == "allow" {
			mode = "prompt"
		}
		team += fmt.Sprintf("  s%d: {lab: anthropic, launch: [sh], mode: %s, %s: {%s: [%q]}}\n", len(cases), mode, c[1], c[2], c[3])
		cases = append(cases, c)
	}
	w.Write("assent.yaml", team)
	w.Signed("agree")
	for i, c := range cases {
		result := w.Run("check", "--no-wait", "--seat", fmt.Sprint("s", i), c[4], c[5])
		if result.Exits(map[string]int{"allow": 0, "refuse": 3, "ask": 4}[c[0]]); c[0] == "refuse" {
			result.Refused("denied")
		}
	}
}
