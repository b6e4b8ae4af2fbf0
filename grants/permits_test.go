package grants

import "testing"

func TestAPatternCoversOneFoldersScript(t *testing.T) {
	gate := NewGate(policyIn(t, "gate.yaml"))
	for _, c := range []struct {
		asked, later string
		want         Outcome
	}{
		{"python tools/wipe.py", "python tools/wipe.py --all", Allow},
		{"python tools/wipe.py", "cd src && python tools/wipe.py", Ask},
		{"make reset", "cd src && make reset", Ask},
		{"make reset", "cd $X && make reset", Ask},
		{"make reset", "make reset -C src", Ask},
		{"make reset", "make reset --file=src/Makefile", Ask},
		{"npm run seed", "npm run seed --prefix src", Ask},
		{"npm run seed", "npm run seed -- -w", Allow},
		{"./cat x", "cd src && ./cat x", Ask},
		{"cd src && make reset", "make reset", Ask},
		{"cd src && make reset", "cd src; make reset V=1", Allow},
		{"wc a", "cd src && wc b", Allow},
	} {
		asked := observed(t, shopRoot, KindShell, c.asked)
		permits := gate.Judge("builder", asked, Situation{}).Remember
		stored := make([]Permit, len(permits))
		for i, permit := range permits {
			stored[i] = Permit{Kind: permit.Kind, Match: permit.Match} // as the first release wrote it
		}
		for _, permits := range [][]Permit{permits, TieToFolders(permits, shopRoot, asked.Actions), TieToFolders(stored, shopRoot, asked.Actions)} {
			if v := gate.Judge("builder", observed(t, shopRoot, KindShell, c.later), Situation{Permits: permits}); v.Outcome != c.want {
				t.Errorf("%q under %v: got %s, want %s", c.later, permits, v.Outcome, c.want)
			}
		}
	}
}

func TestAPushIsCoveredByItsDestination(t *testing.T) {
	gate := NewGate(policyIn(t, "gate.yaml"))
	to := func(url, branch string) *PushFacts {
		return &PushFacts{Destinations: []Destination{{URLs: []string{url}, Branches: []string{branch}}}}
	}
	judge := func(line string, pushing *PushFacts, permits []Permit) Verdict {
		return gate.Judge("builder", observed(t, shopRoot, KindShell, line), Situation{PushFacts: pushing, Permits: permits})
	}
	topic, blind := to("/a", "topic"), &PushFacts{Blind: true}
	signed := judge("git push", topic, nil).Remember
	byWords := append(judge("git push", nil, nil).Remember, judge("export CI=1; git push", nil, nil).Remember...)
	named := judge("git push origin topic", blind, nil).Remember
	for name, c := range map[string]struct {
		got  Verdict
		want Outcome
	}{
		"another spelling":     {judge("git add . && git -C src push -u origin HEAD", topic, signed), Allow},
		"another branch":       {judge("git push", to("/a", "main"), signed), Ask},
		"another address":      {judge("git push", to("/b", "topic"), signed), Ask},
		"no facts":             {judge("git push", &PushFacts{}, signed), Ask},
		"another program":      {judge("./git push", topic, signed), Ask},
		"within more":          {judge("sh -c 'git push; rm x'", topic, signed), Ask},
		"stored words":         {judge("git push", topic, byWords), Ask},
		"stored words, blind":  {judge("git push", blind, byWords), Ask},
		"a stored line, blind": {judge("export CI=1; git push", blind, byWords), Ask},
		"named, blind":         {judge("git push origin topic", blind, named), Allow},
		"named, but looked at": {judge("git push origin topic", to("/a", "main"), named), Ask},
	} {
		if c.got.Outcome != c.want {
			t.Errorf("%s: got %s, want %s", name, c.got.Outcome, c.want)
		}
	}
	for _, line := range []string{"git push", "git push origin HEAD", "git push -f origin topic", "git push origin :topic"} {
		if v := judge(line, blind, nil); v.Outcome == Ask && v.OnlyOnce == "" {
			t.Errorf("%q may be remembered as %v without a destination", line, v.Remember)
		}
	}
	for _, line := range []string{"sh -c 'git push'", "git push; echo $(date) > $X", "CI=1 git push"} {
		if v := judge(line, topic, nil); v.OnlyOnce == "" && judge(line, topic, v.Remember).Outcome != Allow {
			t.Errorf("%v does not cover %q", v.Remember, line)
		}
	}
}
