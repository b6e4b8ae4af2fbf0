package grants

import (
	"strings"
	"testing"
)

func TestChoicesAreToldWithoutBraces(t *testing.T) {
	for _, c := range []struct {
		kind          Kind
		pattern, want string
	}{
		{KindShell, "git st{atus,ash} *", "run git status and git stash"},
		{KindShell, "{ls,*} *", "run ls and ANY command"},
		{KindShell, `echo {'*',"a b"}`, `run "echo \\*" and exactly "echo a\\ b"`},
		{KindShell, "find * {} +", `run "find * {} +"`},
		{KindShell, "{npm,pnpm,yarn,bun} run {unit,e2e}:{test,lint} *", "run (npm, pnpm, yarn or bun) run (unit:test, unit:lint, e2e:test or e2e:lint) with any arguments"},
		{KindShell, "{,a,b,c,d}{,e,f,g,h}{,*}x", "run (x, *x, ex, fx, gx, hx, ax, bx, cx, dx, e*x, f*x or one of 38 more that the file lists)"},
		{KindRead, "~/.{ssh,config/{gh,gcloud}}/[a,b]*", `read "~/.ssh/[a,b]*", "~/.config/gh/[a,b]*" and "~/.config/gcloud/[a,b]*"`},
	} {
		if got := actionsInWords(c.kind, []Rule{{Match: c.pattern}}); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.pattern, got, c.want)
		}
	}
	endless := actionsInWords(KindWrite, []Rule{{Match: strings.Repeat("{a,b}", 60)}})
	if strings.Count(endless, ",") != maxSpellings-1 || !strings.HasSuffix(endless, "that the same rule in the file lists") {
		t.Error(endless)
	}
}

func TestNoRuleOfTheReleasedStarterIsShownWithBraces(t *testing.T) {
	allow, ask, deny, wrappers := StarterRules([]string{"go", "node", "python", "rust"})
	var said sentences
	said.wrappers(nil, wrappers)
	for _, list := range []Rules{allow, ask, deny} {
		for kind, rules := range list {
			for _, rule := range rules {
				said.add(EffectInfo, "%s", actionsInWords(kind, []Rule{rule}))
			}
		}
	}
	for _, change := range said {
		if strings.ContainsAny(change.Text, "{}") {
			t.Error(change.Text)
		}
	}
}
