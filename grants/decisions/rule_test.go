package decisions

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestRulesThatAreRefused(t *testing.T) {
	for _, c := range []struct{ kind, rule, want string }{
		{"Release", `{}`, "a kind of decision"},
		{"k", `{"who":"most","voices":["a1"]}`, "who is one"},
		{"k", `{"means":"luck"}`, "means is fact"},
		{"k", `{"voices":["nobody"]}`, "not a seat"},
		{"k", `{"voices":["a1"],"stand_ins":["a1"]}`, "named twice"},
		{"k", `{"who":"one","voices":["a1"]}`, "asks nobody"},
		{"k", `{"who":"all"}`, "needs voters"},
		{"k", `{"number":3,"voices":["a1","b1"]}`, "from 1 to 2"},
		{"k", `{"number":2,"voices":["a1","a2"]}`, "seats of one lab count as one"},
		{"k", `{"number":2,"voices":["a1","lead"],"decider":"lead"}`, "decider is not counted"},
		{"k", `{"voices":["a1","owner"],"decider":"lead","floor":{"labs":2}}`, "needs 2 labs"},
		{"k", `{"means":"fact"}`, "needs a command"},
		{"k", `{"trial":[["one"]]}`, "two or more"},
		{"k", `{"written":"../rules.md"}`, "inside the project"},
		{"k", `{"shows":"that it is fast"}`, "needs shows and steps"},
		{"k", `{"means":"owner","decider":"lead"}`, "needs a person"},
		{"k", `{"means":"rounds"}`, "needs voters"},
		{"k", `{"voices":["a1"],"within":-1}`, "within must be"},
		{"grant", `{"decider":"lead"}`, "cannot ask less"},
		{"grant", `{"decider":"person:x"}`, "cannot ask less"},
		{"memory", `{"decider":"a1"}`, "cannot ask less"},
	} {
		t.Run(c.kind+c.rule, func(t *testing.T) {
			var rule Rule
			if err := json.Unmarshal([]byte(c.rule), &rule); err != nil {
				t.Fatal(err)
			}
			wantError(t, rule.Validate(c.kind, team()), c.want)
		})
	}
}

func TestDefaultsAreWrittenOutOnce(t *testing.T) {
	for want, rule := range map[string]Rule{
		"one owner":       {},
		"one hearing":     {Decider: "lead"},
		"one fact":        {Fact: []string{"make"}},
		"one trial":       {Trial: [][]string{{"a"}, {"b"}}},
		"one rule":        {Written: "RULES.md"},
		"one project":     {Shows: "x", Steps: []string{"y"}},
		"all vote":        {Voices: voices("a1 b1")},
		"number vote":     {Voices: voices("a1 b1"), Number: 2},
		"consult hearing": {Voices: voices("a1"), Who: "consult"},
		"consult rounds":  {Voices: voices("a1"), Means: "rounds"},
	} {
		got := rule.Resolved()
		if err := got.Validate("memory", team()); err != nil || got.Who+" "+got.Means != want || !reflect.DeepEqual(got, got.Resolved()) {
			t.Errorf("want %s, got %+v: %v", want, got, err)
		}
	}
}

func TestRuleIsNeverSetByTheProducer(t *testing.T) {
	for producer, setter := range map[string]string{"builder": "builder", "person:o1": "person:o1", "owner": "person:o1"} {
		rule := &SetRule{SetBy: []Actor{actor(setter)}}
		_, err := Open(Opening{Kind: "k", State: stateA, Producer: producer}, rule, team(), Stamp{By: actor("machine:m")})
		wantError(t, err, "own work")
	}
}

func TestOwnerWideRuleCannotAskLessOfATeam(t *testing.T) {
	rule := Rule{Decider: "a1"}
	if err := rule.Validate("memory", nil); err != nil {
		t.Fatal(err)
	}
	_, err := Open(Opening{Kind: "memory", State: stateA, Producer: "builder"}, set(rule), team(), Stamp{By: actor("builder")})
	wantError(t, err, "cannot ask less")
}

func TestRuleAndSeatsAreFixedAtOpening(t *testing.T) {
	rule, seats := set(Rule{Voices: voices("peer a1 b1"), Number: 2, Decider: "lead"}), team()
	tb := openOn(t, "k", rule, "builder", seats)
	rule.Number, seats["peer"] = 1, Seat{Lab: "z"}
	tb.say(Yes, "peer a1")
	tb.say(No, "b1")
	tb.refuses("lead", tb.closing(Yes), "needed 2, counted 1")
}

func TestSeatCannotPassItsWorkOffAsAnothers(t *testing.T) {
	opening, rule := Opening{Kind: "k", State: stateA, Producer: "a1"}, set(Rule{Voices: voices("peer"), Decider: "lead"})
	_, err := Open(opening, rule, team(), Stamp{By: actor("builder")})
	wantError(t, err, "own work only")
	if _, err := Open(opening, rule, team(), Stamp{By: actor("lead")}); err != nil {
		t.Fatal(err)
	}
}

func TestWithNoRuleTheHolderOfTheRightDecides(t *testing.T) {
	for _, c := range []struct {
		kind, producer string
		closer         Actor
		want           bool
	}{
		{"release", "builder", actor("lead"), true},
		{"memory", "builder", actor("lead"), true},
		{"grant", "builder", actor("person:o1"), true},
		{"grant", "builder", actor("lead"), false},
		{"design", "builder", actor("lead"), false},
		{"release", "builder", actor("a1"), false},
		{"release", "builder", actor("person:x"), false},
		{"release", "builder", Actor{Name: "lead", Claimed: true}, false},
		{"release", "lead", actor("lead"), false},
	} {
		tb := openOn(t, c.kind, nil, c.producer, team())
		if _, err := tb.d.Apply(tb.closing(Yes), Stamp{By: c.closer}); (err == nil) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
