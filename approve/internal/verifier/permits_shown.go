package verifier

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// showOnce is what the owner reads before permitting the actions once.
func (c *check) showOnce(who string) api.Shown {
	shown := c.showActions(who, "Once, within an hour")
	shown.Title = "Let " + c.asker.Seat + " " + summarise(c.view().Actions)
	if c.asker.Run != "" || c.Run != "" {
		shown.Facts = append(shown.Facts, api.Fact{Label: "Only for", Value: "The run or session that asks"})
	}
	shown.Notes = append(shown.Notes, c.view().Once()...)
	return shown
}

// showLasting adds the rules that the signature puts in force.
func (c *check) showLasting(who, howLong string) api.Shown {
	shown, rules := c.showActions(who, howLong), c.judged.Remember
	first := rules[0]
	shown.Title = "Let " + c.asker.Seat + " " + summarise([]grants.Action{{Kind: first.Kind, Target: first.Match}}) + payload.Breadth(first.Kind)
	if len(rules) > 1 {
		shown.Title += fmt.Sprintf(", and %d more", len(rules)-1)
	}
	shown.Notes = slices.Concat([]api.Note{{Tone: "widen", Text: c.asker.Seat + " may then do what these rules cover without asking, any number of times."}},
		payload.Lasting(rules), payload.LastingCommands(rules, len(c.Scripts) > 0), shown.Notes)
	lines := ruleLines(rules)
	for i, rule := range rules {
		lines[i] += payload.Breadth(rule.Kind)
	}
	shown.Blocks = append([]api.Block{{Title: "Rules that you sign", Format: "code", Text: strings.Join(lines, "\n")}}, shown.Blocks...)
	return shown
}

func (c *check) showActions(who, howLong string) api.Shown {
	shown := api.Shown{Facts: facts(who, c.Seen.Place.Root, howLong)}
	if dir := c.Seen.Actions[0].Dir; dir != c.Seen.Place.Root {
		shown.Facts = append(shown.Facts, api.Fact{Label: "Working in", Value: dir})
	}
	if c.judged.Signers != "" {
		shown.Facts = append(shown.Facts, api.Fact{Label: "Signing rule", Value: c.judged.Signers})
	}
	tone := "info"
	if c.judged.Careful {
		tone = "warn"
	}
	for _, question := range c.judged.Questions {
		shown.Notes = append(shown.Notes, api.Note{Tone: tone, Text: "Asked because " + c.view().Message(question) + "."})
	}
	shown.Notes = append(shown.Notes, c.view().Notes()...)
	for i, a := range c.view().Actions {
		text := a.Target
		if a.Dir != c.Seen.Actions[0].Dir {
			text += "\n(in " + a.Dir + ")"
		}
		if last := len(shown.Blocks) - 1; i > 0 && a.Kind != grants.KindShell && a.Kind == c.Seen.Actions[i-1].Kind {
			shown.Blocks[last].Text += "\n" + text
			continue
		}
		_, heading := kindInWords(a.Kind)
		shown.Blocks = append(shown.Blocks, api.Block{Title: heading, Format: "code", Text: text})
	}
	shown.Blocks = append(shown.Blocks, c.view().Blocks...)
	for _, push := range c.Pushes {
		shown.Blocks = append(shown.Blocks, api.Block{Title: "Push, as the machine reports it before the command runs", Format: "code", Text: new(secrets.Hider).Text(push)})
	}
	return shown
}

// summarise names actions in a title. Titles go into lists and notifications, so it is
// short and holds no secret; the blocks have the rest.
func summarise(actions []grants.Action) string {
	verb, _ := kindInWords(actions[0].Kind)
	target := actions[0].Target
	switch {
	case len(actions) > 1:
		return fmt.Sprintf("take %d actions", len(actions))
	case len(target) <= maxTitleCommand && !strings.Contains(target, "\n"):
		return verb + " " + secrets.Redact(target)
	}
	line, _, _ := strings.Cut(secrets.Redact(strings.TrimSpace(target)), "\n")
	return verb + " " + strings.ToValidUTF8(line[:min(len(line), maxTitleCommand)], "") + " …"
}

func kindInWords(kind grants.Kind) (verb, heading string) {
	switch kind {
	case grants.KindShell:
		return "run", "Command"
	case grants.KindRead:
		return "read", "Read"
	case grants.KindWrite:
		return "write", "Write"
	case grants.KindFetch:
		return "fetch", "Fetch"
	case grants.KindTool:
		return "use", "Tool"
	}
	return "use the team command", "Team command"
}

func ruleLines(rules []grants.Permit) []string {
	lines := make([]string, len(rules))
	for i, rule := range rules {
		lines[i] = rule.String()
	}
	return lines
}
