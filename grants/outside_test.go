package grants

import (
	"strings"
	"testing"
)

func TestTheOutsideListIsNoWayRoundAStricterRule(t *testing.T) {
	seat := Seat{
		Outside: []string{"git push *", "npm *", "make *", "env *"},
		Deny:    Rules{KindShell: {{Match: "git push --force *"}}, KindTool: {{Match: "Bash(npm unpublish *)"}}},
		Ask:     Rules{KindShell: {{Match: "git push *"}, {Match: "npm publish *", Signers: "release"}}},
		Allow:   Rules{KindShell: {{Match: "make deploy", Decision: "ship"}}},
	}
	for command, want := range map[string]string{
		"git push origin main":         "ask ",
		"make test":                    "ask ",
		"cargo publish":                "refuse not_listed",
		"git push --force origin main": "refuse denied",
		"env git push --force origin":  "refuse denied",
		"npm unpublish shop":           "refuse denied",
		"npm publish":                  "refuse denied",
		"make deploy":                  "refuse denied",
	} {
		v := seat.JudgeOutside(strings.Fields(command))
		if got := string(v.Outcome) + " " + v.Reason; got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}
