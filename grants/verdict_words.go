package grants

import "strings"

// whyAsked says that an ask rule caught the subject. The rule's own text is in [Verdict.Rule].
func (fo *focus) whyAsked(kind Kind, rule Rule, subject string) string {
	switch {
	case kind != KindShell || rule.Match != "git push *":
		return "the team file always asks about " + subject
	case subject == quoted(fo.action.Target):
		return "pushing always asks"
	}
	return "pushing always asks (" + subject + ")"
}

// whyDenied names the rule, unless it is a pattern of choices that would bury the sentence.
func whyDenied(subject, cited string) string {
	if list, _, _ := strings.Cut(cited, " "); strings.Contains(cited, "{") {
		cited = "a rule under " + list
	}
	return "the team file forbids " + subject + " (" + cited + ")"
}

// whyUnsure says that a rule of the list may catch the subject.
func whyUnsure(l *list, subject string) string {
	verb := "asks about "
	if l.name == "deny" {
		verb = "forbids "
	}
	return "whether the team file " + verb + subject + " cannot be known without running it"
}

// quoted sets a command apart in a sentence, which a page shows as well as a terminal.
func quoted(command string) string { return "“" + command + "”" }
