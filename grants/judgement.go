package grants

import (
	"slices"
	"strings"
)

// maxListed bounds the rules and questions that one verdict spells out.
const maxListed = 50

// judgement gathers the verdict while the parts of an action are judged.
type judgement struct {
	focus
	usesFiles bool
	// underExec is set within "assent exec", which asks the owner by itself.
	underExec bool
	// muted is set while the presets have nothing to say; see accountsFor.
	muted    bool
	handedOn int
	looking

	lines       []*line
	pushPermits []Permit // those that the pushes asked about need
	widths      widths

	verdict Verdict
	allowed []string // the rules that allowed a part
}

func (j *judgement) finish() Verdict {
	if j.situation.Prompt && j.verdict.Outcome != Refuse {
		j.programPrompts()
	}
	v := j.verdict
	v.Wanted, v.Losses, v.KeepCopy = j.wanted, j.lost, j.keepsCopy
	if v.Outcome != Refuse && j.usesFiles && j.unfollowed() {
		return Verdict{
			Outcome: Refuse, Reason: reasonUnreadable, Unfollowed: j.seat.places,
			Message: "where the places that the rules name lead was not found out", Next: "Follow their links, and check again.",
		}
	}
	switch v.Outcome {
	case Refuse:
		if v.Reason == reasonDenied {
			j.wanted = nil // no fact could lift it
		}
		return Verdict{Outcome: Refuse, Wanted: j.wanted, Reason: v.Reason, Message: v.Message, Next: v.Next, Rule: v.Rule, AwaitsPlan: v.AwaitsPlan, Decision: v.Decision}
	case Ask:
		v.Message, v.Runs = strings.Join(v.Questions, "; "), j.askedRuns()
		if v.Signers != "" {
			v.Remember = j.wholeFor(v.Signers)
		} else {
			v.Wider = j.widths.offer()
		}
	case Allow:
		v.Rule = strings.Join(j.allowed, ", ")
		if v.Rule == "" {
			v.Rule = "no rule needed"
		}
	}
	return v
}

// wholeFor is all that the people of a signing rule can permit: the actions as they
// were typed. They need not be owners, so they sign no pattern.
func (j *judgement) wholeFor(signers string) (permits []Permit) {
	for _, j.action = range j.seen.Actions {
		permit := j.whole()
		permit.Signers = signers
		permits = append(permits, permit)
	}
	for _, permit := range j.pushPermits {
		permit.Signers = signers
		permits = append(permits, permit)
	}
	return permits
}

func (j *judgement) allowedBy(rule string) {
	if len(j.allowed) < maxListed && !slices.Contains(j.allowed, rule) {
		j.allowed = append(j.allowed, rule)
	}
}

// refuse keeps the first refusal, unless a denial follows a weaker one.
func (j *judgement) refuse(reason, rule, message string) {
	if j.verdict.Outcome == Refuse && (reason != reasonDenied || j.verdict.Reason == reasonDenied) {
		return
	}
	j.verdict = Verdict{Outcome: Refuse, Reason: reason, Rule: rule, Message: message}
	j.verdict.Next = "Do the work another way, or ask an owner to change the team file and run `assent agree`."
}

// ask puts a question, unless a permit already answers it.
func (j *judgement) ask(rule, question, signers string, remember Permit) {
	if j.verdict.Outcome != Refuse && !j.askOfPush(rule, question, signers, remember) && !j.answered(signers, remember) && !j.answeredWidely(rule, signers, remember) {
		j.put(rule, question, signers, remember)
	}
}

func (j *judgement) answered(signers string, remember Permit) bool {
	whole := j.whole()
	remember.Signers, whole.Signers = signers, signers
	return j.permitted([]string{remember.Match, whole.Match}, func(p Permit) bool {
		if signers == "" {
			p.Signers = ""
		}
		return p.Scope != ScopePattern && (p == remember || p == whole)
	})
}

func (j *judgement) put(rule, question, signers string, remember Permit) {
	v := &j.verdict
	if v.Outcome == Refuse {
		return
	}
	j.noteAsked()
	if signers != "" && v.Signers != "" && signers != v.Signers {
		j.refuse(reasonNotListed, rule, "one part needs the signers "+v.Signers+" and another "+signers)
		j.verdict.Next = "Run the parts one at a time."
		return
	}
	if signers != "" {
		v.Signers = signers
	}
	if careful := rule != j.mode(); v.Outcome == Allow || careful && !v.Careful {
		v.Outcome, v.Rule, v.Careful = Ask, rule, careful
	}
	if len(v.Questions) < maxListed && !slices.Contains(v.Questions, question) {
		v.Questions = append(v.Questions, question)
	}
	j.remember(remember)
	j.offerWider(rule, remember)
}

func (j *judgement) remember(permit Permit) {
	v, whole := &j.verdict, j.whole()
	permit.Signers = ""
	// The action as it was typed answers neither for where it pushes nor to the agent program.
	apart := func(p Permit) bool { return p.Scope == ScopePush || p.Scope == ScopePrompt }
	if slices.Contains(v.Remember, whole) && !apart(permit) || slices.Contains(v.Remember, permit) {
		return
	}
	if len(v.Remember) >= maxListed && j.action.Kind == KindShell && !apart(permit) {
		permit = whole
	}
	if permit == whole && len(j.seen.Actions) == 1 {
		v.Remember = slices.DeleteFunc(v.Remember, func(p Permit) bool { return !apart(p) })
	}
	v.Remember = append(v.Remember, permit)
}

// permitted relies on the first permit that covers accepts. keys must hold the key of each such permit.
func (j *judgement) permitted(keys []string, covers func(Permit) bool) bool {
	at := j.situation.first(keys, covers)
	if at < 0 {
		return false
	}
	if !slices.Contains(j.verdict.Used, at) {
		j.verdict.Used = append(j.verdict.Used, at)
		j.allowedBy("the signature for " + j.situation.Permits[at].String())
	}
	return true
}

// caught applies the deny and ask rules that matched, and reports whether any did.
func (j *judgement) caught(kind Kind, subject string, denied, asked []Rule, remember Permit) bool {
	for _, rule := range denied {
		cited := j.seat.deny.cite(kind, rule)
		j.refuse(reasonDenied, cited, whyDenied(subject, cited))
	}
	for _, rule := range asked {
		if cited := j.seat.ask.cite(kind, rule); j.decided(rule, cited) {
			j.ask(cited, j.whyAsked(kind, rule, subject), rule.Signers, remember)
		}
	}
	return len(denied)+len(asked) > 0
}

// listed applies the allow rules that matched, and reports whether any did.
func (j *judgement) listed(kind Kind, rules []Rule) bool {
	for i, rule := range rules {
		if cited := j.seat.allow.cite(kind, rule); j.decided(rule, cited) && i == 0 {
			j.allowedBy(cited)
		}
	}
	return len(rules) > 0
}

// decided refuses unless the decision that a rule requires has closed with a yes.
func (j *judgement) decided(rule Rule, cited string) bool {
	if rule.Decision == "" || j.situation.Decided != nil && j.situation.Decided(rule.Decision) {
		return true
	}
	if j.verdict.Outcome != Refuse {
		j.refuse(reasonUnsigned, cited, cited+" needs a "+rule.Decision+" decision that closed with a yes on the current commit, with no tracked file changed since")
		j.verdict.Decision, j.verdict.Next = rule.Decision, "Commit any changes, open one with `assent decide open "+rule.Decision+"`, and try again when it has closed with a yes."
	}
	return false
}

// unlisted lets the mode decide what no rule covers. A pattern permit of the same kind covers it if it is one of matches.
func (j *judgement) unlisted(subject string, remember Permit, matches ...string) {
	switch {
	case j.allowsAnything():
		j.allowedBy(j.mode())
	case j.asksNothing():
		j.refuse(reasonNotListed, j.mode(), subject+" is not on this agent's lists, and it cannot ask for more ("+j.mode()+")")
	case len(matches) > 0 && j.permitted(matches, func(p Permit) bool {
		return p.Scope == ScopePattern && p.Kind == remember.Kind && slices.Contains(matches, p.Match)
	}):
	default:
		j.ask(j.mode(), "no rule allows "+subject+" yet", "", remember)
	}
}

// doubt asks in every mode that asks at all.
func (j *judgement) doubt(why string) {
	j.doubtFor("", why)
}

func (j *judgement) doubtFor(signers, why string) {
	if !j.asksNothing() {
		j.ask("cannot be known", why, signers, j.whole())
		return
	}
	if j.verdict.Outcome != Refuse {
		j.refuse(reasonNotListed, j.mode(), why+", and this agent cannot ask for more ("+j.mode()+")")
		j.verdict.Next = "Spell the command out, without variables or substitutions in that place."
	}
}
