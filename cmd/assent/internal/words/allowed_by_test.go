package words

import "testing"

func TestTheRulesThatAllowReadAsASentence(t *testing.T) {
	for rules, want := range map[string]string{
		"presets":        "the team's presets",
		"no rule needed": "default, since it needs no rule",
		`allow.shell "echo a, presets", mode prompt`:   `the rule "echo a, presets" under allow.shell, the seat's mode (prompt)`,
		"presets, the signature for shell: a, presets": "the team's presets, what was signed: shell: a, presets",
		`allow.shell "git {add,diff} *"`:               "a rule under allow.shell",
		`imported allow.shell "make *"`:                `the imported rule "make *"`,
	} {
		if got := AllowedBy(rules); got != want {
			t.Errorf("%s: got %s, want %s", rules, got, want)
		}
	}
}

func TestAQuestionThatNoRuleCausedCitesNone(t *testing.T) {
	for cited, want := range map[string]string{"mode allow": "none", "mode prompt": "none", "presets": "presets", `ask.shell "mode *"`: `ask.shell "mode *"`} {
		if got := AskedBy(cited); got != want {
			t.Errorf("%s: got %s, want %s", cited, got, want)
		}
	}
}
