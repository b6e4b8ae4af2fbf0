package shown

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// A Question is what the gate asks an owner about a seat's actions.
type Question struct {
	Who, Seat string
	// Root is the checkout that a yes holds in.
	Root string
	// OneRun is set if a one-time yes serves only the run that asks, and Scripts if the call runs scripts.
	OneRun, Scripts bool
	Verdict         grants.Verdict
	Call            *payload.View
	// Pushes says what each git push would send.
	Pushes []string
	// AnswersPrompts is set if a yes also answers the agent program's own prompt.
	AnswersPrompts bool
	// InWorktrees is set if a lasting yes holds in every checkout of the repository.
	InWorktrees bool
}

// Once is what the owner reads before permitting the actions once.
func (q Question) Once() display.Page {
	page := q.actions("Once, within an hour", false)
	page.Title = "Let " + q.Seat + " " + summarise(q.Call.Actions)
	if q.OneRun {
		page.Facts = append(page.Facts, display.Fact{Label: "Only for", Value: "The run or session that asks"})
	}
	page.Notes = append(page.Notes, q.Call.Once()...)
	if q.AnswersPrompts && !slices.ContainsFunc(q.Verdict.Remember, func(p grants.Permit) bool { return p.Scope == grants.ScopePrompt }) {
		page.Notes = append(page.Notes, display.Note{Tone: "info", Text: "If the agent program asks too, even to leave its sandbox for this call, this yes answers it."})
	}
	return page
}

// Lasting adds the rules that the signature puts in force.
func (q Question) Lasting(howLong string, rules []grants.Permit, everywhere bool) display.Page {
	page := q.actions(howLong, true)
	page.Title = "Let " + q.Seat + " " + deed(rules[0])
	if len(rules) > 1 {
		page.Title += fmt.Sprintf(", and %d more", len(rules)-1)
	}
	if everywhere {
		page.Title += ", in all projects"
		page.Facts[1].Value = "Every project on this machine"
		page.Facts = append(page.Facts, display.Fact{Label: "Asked in", Value: q.Root})
	} else if q.InWorktrees && slices.ContainsFunc(rules, func(rule grants.Permit) bool { return rule.Dir == "" }) {
		page.Facts = append(page.Facts, display.Fact{Label: "Also in", Value: "This repository's other git worktrees"})
	}
	page.Notes = slices.Concat([]display.Note{{Tone: "widen", Text: q.Seat + " may then do what these rules cover without asking, any number of times."}},
		q.widthNotes(rules, everywhere), payload.Lasting(rules), payload.LastingCommands(rules, q.Scripts), page.Notes)
	lines := RuleLines(rules)
	for i, rule := range rules {
		lines[i] += payload.Breadth(rule.Kind)
	}
	page.Blocks = append([]display.Block{{Title: "What you allow", Format: "code", Text: strings.Join(lines, "\n")}}, page.Blocks...)
	return page
}

func (q Question) actions(howLong string, lasts bool) display.Page {
	page := display.Page{Facts: Facts(q.Who, q.Root, howLong)}
	if dir := q.Call.Actions[0].Dir; dir != q.Root {
		page.Facts = append(page.Facts, display.Fact{Label: "Working in", Value: dir})
	}
	if q.Verdict.Signers != "" {
		page.Facts = append(page.Facts, display.Fact{Label: "Signing rule", Value: q.Verdict.Signers})
	}
	tone := "info"
	if q.Verdict.Careful {
		tone = "warn"
	}
	for _, question := range q.Verdict.Questions {
		if lasts && strings.Contains(question, "always asks") {
			question = "without this signature, " + question
		}
		page.Notes = append(page.Notes, display.Note{Tone: tone, Text: sentence(q.Call.Message(question))})
	}
	page.Notes = append(page.Notes, q.Call.Notes()...)
	for i, a := range q.Call.Actions {
		text := a.Target
		if a.Dir != q.Call.Actions[0].Dir {
			text += "\n(in " + a.Dir + ")"
		}
		if last := len(page.Blocks) - 1; i > 0 && a.Kind != grants.KindShell && a.Kind == q.Call.Actions[i-1].Kind {
			page.Blocks[last].Text += "\n" + text
			continue
		}
		_, heading := kindInWords(a.Kind)
		page.Blocks = append(page.Blocks, display.Block{Title: heading, Format: "code", Text: text})
	}
	if slices.ContainsFunc(q.Call.Actions, func(a grants.Action) bool { return a.Kind != grants.KindWrite }) {
		page.Blocks = append(page.Blocks, q.Call.Blocks...)
	} else {
		page.Blocks = slices.Concat(q.Call.Blocks, page.Blocks) // the change itself comes before the list of its files
	}
	notes, lost := q.losses(lasts)
	page.Notes, page.Blocks = append(page.Notes, notes...), append(page.Blocks, lost...)
	for _, push := range q.Pushes {
		page.Blocks = append(page.Blocks, display.Block{Title: "Push, as the machine reports it before the command runs", Format: "code", Text: new(secrets.Hider).Text(push)})
	}
	if strings.HasPrefix(q.Verdict.Rule, "ask.") {
		page.Blocks = append(page.Blocks, display.Block{Title: "A rule of the team file that asks this", Format: "detail", Text: q.Verdict.Rule})
	}
	return page
}

func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:] + "."
}

// summarise names actions in a title. Titles go into lists and notifications, so it is
// short and holds no secret; the blocks have the rest.
func summarise(actions []grants.Action) string {
	verb, _ := kindInWords(actions[0].Kind)
	if len(actions) > 1 {
		return fmt.Sprintf("take %d actions", len(actions))
	}
	return verb + " " + shorten(actions[0].Target)
}

func shorten(target string) string {
	if len(target) <= MaxTitleCommand && !strings.Contains(target, "\n") {
		return secrets.Redact(target)
	}
	line, _, _ := strings.Cut(secrets.Redact(strings.TrimSpace(target)), "\n")
	return strings.ToValidUTF8(line[:min(len(line), MaxTitleCommand)], "") + " …"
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
	case grants.KindConnect:
		return "connect to", "Host and port"
	case grants.KindTool:
		return "use", "Tool"
	}
	return "use the team command", "Team command"
}

// RuleLines states permits, one to a line.
func RuleLines(rules []grants.Permit) []string {
	lines := make([]string, len(rules))
	for i, rule := range rules {
		lines[i] = rule.String()
	}
	return lines
}
