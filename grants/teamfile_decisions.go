package grants

import (
	"strings"

	"example.com/assent/grants/decisions"
	"example.com/assent/grants/internal/yamltree"
	"example.com/assent/grants/memory"
)

const exampleDecisions = "decisions: {release: {voices: [reviewer], decider: owner}}"

// ParseDecisions reads a file that holds only "decisions", as an owner's rules
// for every team do. Every error is a *FileError.
func ParseDecisions(file []byte) (map[string]decisions.Rule, error) {
	return parseFile(file, readDecisionRules)
}

func readDecisionRules(root yamlNode) (map[string]decisions.Rule, *yamltree.Error) {
	var r fileReader
	var rules map[string]decisions.Rule
	r.Fields(root, exampleDecisions, []yamlField{{Key: "decisions", Read: func(n yamlNode) { rules = r.decisions(n, nil) }}})
	r.Require(root, "the file", "decisions", "{release: {decider: owner}}")
	if r.Err != nil {
		return nil, r.Err
	}
	return rules, nil
}

// DecisionSeats returns the seats as package decisions takes them.
func (p Policy) DecisionSeats() map[string]decisions.Seat {
	seats := make(map[string]decisions.Seat, len(p.Seats))
	for name, s := range p.Seats {
		seats[name] = decisions.Seat{Lab: s.Lab, Model: s.Model, Lead: s.Lead, From: s.From, May: s.May}
	}
	return seats
}

func (r *fileReader) decisions(n yamlNode, seats map[string]decisions.Seat) (rules map[string]decisions.Rule) {
	for _, entry := range r.Entries(n, exampleDecisions) {
		rule := r.decisionRule(entry)
		if err := rule.Validate(entry.Key, seats); err != nil {
			r.Fail(entry, "Change the rule; docs/decisions.md lists its keys.", "the decision %q: %v", entry.Key, err)
		}
		if rules == nil {
			rules = map[string]decisions.Rule{}
		}
		rules[entry.Key] = rule.Resolved()
	}
	return rules
}

func (r *fileReader) decisionRule(entry yamlNode) (d decisions.Rule) {
	r.Fields(entry, "{voices: [reviewer], decider: owner}", []yamlField{
		into("who", &d.Who, r.Name),
		into("number", &d.Number, r.count),
		into("means", &d.Means, r.Name),
		into("decider", &d.Decider, r.voter),
		into("voices", &d.Voices, listOf(r, r.voter)),
		into("stand_ins", &d.StandIns, listOf(r, r.voter)),
		{Key: "floor", Read: func(n yamlNode) {
			r.Fields(n, "floor: {voices: 2, labs: 2}", []yamlField{into("voices", &d.Floor.Voices, r.count), into("labs", &d.Floor.Labs, r.count)})
		}},
		into("within", &d.Within, r.Seconds),
		into("returns", &d.Returns, r.count),
		into("fact", &d.Fact, r.argv),
		into("trial", &d.Trial, r.commandLines),
		into("written", &d.Written, r.projectFile),
		into("shows", &d.Shows, r.Line),
		into("steps", &d.Steps, listOf(r, r.Line)),
	})
	return d
}

func (r *fileReader) count(n yamlNode) int { return int(r.Count(n)) }

// voter reads a seat's name, "owner" or "person:NAME".
func (r *fileReader) voter(n yamlNode) string {
	if kind, name, ok := strings.Cut(r.Line(n), ":"); ok && strings.EqualFold(kind, "person") {
		return "person:" + strings.TrimSpace(name)
	}
	return r.Name(n)
}

func (r *fileReader) commandLines(n yamlNode) (commands [][]string) {
	if n.Kind != yamltree.List {
		r.Fail(n, "Write it as trial: [[make, a], [make, b]].", "%s needs a list of commands", n.Key)
	}
	for _, command := range n.Children {
		command.Key = n.Key
		commands = append(commands, r.argv(command))
	}
	return commands
}

func (r *fileReader) memory(n yamlNode, seats []string) (s memory.Settings) {
	proposer := func(n yamlNode) string {
		if n.Text == "*" {
			return n.Text
		}
		return r.seatName(n, seats)
	}
	r.Fields(n, "memory: {propose: [builder]}", []yamlField{
		{Key: "propose", Read: func(n yamlNode) {
			if n.Kind == yamltree.Null {
				r.Fail(n, `Write [] for no seat or ["*"] for every seat.`, `an empty "propose" could mean no seat or every seat`)
			}
			s.Propose = append([]string{}, listOf(r, proposer)(n)...)
		}},
		into("limit", &s.Limit, r.count),
		into("review", &s.Review, r.Seconds),
	})
	if err := s.Validate(seats); err != nil {
		r.Fail(n, "Change the value, or leave its key out for the default.", "memory: %v", err)
	}
	return s.Resolved()
}
