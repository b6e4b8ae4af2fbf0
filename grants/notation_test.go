package grants

import (
	"strings"
	"testing"
)

func TestShellLine(t *testing.T) {
	got := ShellLine("git", "--author=a@b", "", "a b", "it's", "$HOME", "~", "é", "a\u00a0b")
	if want := `git --author=a@b '' 'a b' 'it'\''s' '$HOME' '~' 'é' 'a` + "\u00a0b'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnOutsideCommandsWordsAreNotReadAsShellSyntax(t *testing.T) {
	seat := parsed(t, strings.Replace(smallTeam, `"rm -rf *"`, `"rm -rf *", "select *"`, 1)).Seats["builder"]
	seat.Outside = []string{"git push *", "select *"}
	if v := seat.JudgeOutside([]string{"git", "push", "it's; rm -rf x"}); v.Outcome != Ask {
		t.Errorf("an argument was read as a command: %+v", v)
	}
	if v := seat.JudgeOutside([]string{"select", "x"}); v.Reason != reasonDenied {
		t.Errorf("a program was read as a keyword: %+v", v)
	}
}
