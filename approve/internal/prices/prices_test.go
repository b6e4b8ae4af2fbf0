package prices

import (
	"strings"
	"testing"

	"example.com/assent/approve/reported"
)

// The costs are those that ccusage 20.0.24 gives for the same tokens.
func TestCost(t *testing.T) {
	for _, c := range []struct {
		model string
		used  reported.Tokens
		want  int64
	}{
		{"claude-sonnet-4-5-20250929", reported.Tokens{Input: 100, Output: 1028, CacheRead: 200_000, CacheWrite: 12_000, CacheWriteHour: 8000}, 138_720},
		{"gemini-2.5-pro", reported.Tokens{Input: 36_033, Output: 153, Thinking: 600, CacheRead: 12_000}, 54_071},
		{"GPT-5", reported.Tokens{Input: 21_000, Output: 903, CacheRead: 9000}, 36_405},
	} {
		if got, known := BuiltIn().Cost(c.model, c.used); got != c.want || !known {
			t.Errorf("%s: got %d, %t; want %d", c.model, got, known, c.want)
		}
	}
	for _, alike := range []string{"claude-sonnet-4-99", "gpt-5-turbo", "claude", ""} {
		if cost, known := BuiltIn().Cost(alike, reported.Tokens{Input: 1000}); known || cost != 0 {
			t.Errorf("%q was given a price", alike)
		}
	}
}

func TestOwnPrices(t *testing.T) {
	const file = "# ours\r\ngpt-5: {input: 1, output: 2}\r\nLocal: {input: 0, output: 0.5}\r\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(file, ""), "\x00") + "\x00"
	for _, saved := range []string{file, "\ufeff" + file, utf16} {
		table, err := BuiltIn().With([]byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		for model, want := range map[string]int64{"gpt-5": 400, "local": 50, "gpt-5.5": 3550} {
			if got, _ := table.Cost(model, reported.Tokens{Input: 100, Output: 100, CacheRead: 100}); got != want {
				t.Errorf("%s: got %d, want %d", model, got, want)
			}
		}
	}
	for file, want := range map[string]string{
		"m: {input: 1}": "one for output", "m: {input: -1, output: 1}": "between", "m: {input: .nan, output: 1}": "between", "m: {inptu: 1}": "inptu",
	} {
		if _, err := BuiltIn().With([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}
