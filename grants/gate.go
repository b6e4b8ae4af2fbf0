package grants

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// These bound the actions that are judged together, and so how long a verdict takes.
const (
	maxActions   = 1000
	maxLines     = 4
	maxWorktrees = 200
	maxName      = 4096 // bytes in a path or folder
)

// Gate judges actions against one policy. It is safe for concurrent use.
type Gate struct {
	policy   Policy
	from     []string
	wrappers []*shell.Rule
	seats    map[string]*seatGate
	broken   error
	// signed holds the *shell.Rule of each permit's pattern that has been tried.
	signed sync.Map
}

// signedRule is shell.ParseRule for the pattern of a permit, which is tried at many checks.
func (g *Gate) signedRule(pattern string) (*shell.Rule, error) {
	if rule, known := g.signed.Load(pattern); known {
		return rule.(*shell.Rule), nil
	}
	rule, err := shell.ParseRule(pattern)
	if err == nil {
		g.signed.Store(pattern, rule)
	}
	return rule, err
}

type seatGate struct {
	Seat
	name             string
	allow, ask, deny *list
	outside          *list
	imported         *list
	presets          *presetGate // nil if it uses none
	askToLetter      *list       // under Semantics, set if an ask rule means more than its letter
	hidden           []fileRule
	places           []string // where its restrictions on files start
}

// NewGate compiles a policy. If it cannot be read, the gate refuses everything and says why.
func NewGate(policy Policy) *Gate {
	g := &Gate{policy: policy, from: policy.FromFiles(), seats: map[string]*seatGate{}}
	g.broken = g.compile()
	return g
}

func (g *Gate) compile() (err error) {
	if !g.policy.KnownSemantics() {
		return fmt.Errorf("it was agreed under matching semantics %d, and this version has %d", g.policy.Semantics, SemanticsPresets)
	}
	for _, wrapper := range g.policy.Wrappers {
		rule, err := shell.ParseRule(wrapper)
		if err != nil {
			return fmt.Errorf("wrapper %q: %w", wrapper, err)
		}
		g.wrappers = append(g.wrappers, rule)
	}
	for name, seat := range g.policy.Seats {
		s := &seatGate{Seat: seat, name: name}
		if err := cmp.Or(s.compileLists(g.policy.Semantics), s.compileLayers(g.policy)); err != nil {
			return err
		}
		if s.outside, err = compileList("outside", Rules{KindShell: plainRules(seat.Outside)}); err != nil {
			return err
		}
		for _, folder := range g.policy.Hidden[seat.Lab] {
			// The final slash keeps a bare name from matching in every folder.
			pattern, err := paths.Compile(folder+"/", true)
			if err != nil {
				return fmt.Errorf("hidden folder %q: %w", folder, err)
			}
			s.hidden = append(s.hidden, fileRule{Rule{Match: folder}, pattern})
		}
		s.places = namedPlaces(s.hidden, s.deny.files[KindRead], s.deny.files[KindWrite], s.ask.files[KindRead], s.ask.files[KindWrite])
		if s.presets != nil {
			s.places = append(s.places, without(namedPlaces(s.presets.credentials), s.places)...)
		}
		g.seats[name] = s
	}
	return nil
}

func (s *seatGate) compileLists(semantics int) error {
	var errs [4]error
	s.deny, errs[0] = compileAsMeant("deny", s.Deny)
	s.ask, errs[1] = compileAsMeant("ask", s.Ask)
	if semantics >= SemanticsAsMeant {
		s.allow, errs[2] = compileAsMeant("allow", s.Allow)
		return cmp.Or(errs[:]...)
	}
	s.allow, errs[2] = compileList("allow", s.Allow.withoutIdle())
	if len(s.Ask.readAnew(true)) > 0 {
		s.askToLetter, errs[3] = compileList("ask", s.Ask)
	}
	return cmp.Or(errs[:]...)
}

// Judge gives one verdict on all the observed actions: the strictest that any part earns.
func (g *Gate) Judge(seat string, seen Observation, situation Situation) Verdict {
	if g.policy.EachRepository {
		seen.Place.Project = cmp.Or(seen.Place.Repository, seen.Place.Project)
	}
	s := g.seats[strings.ToLower(seat)]
	verdict := g.judgeAs(seat, s, seen, situation)
	if s == nil || s.askToLetter == nil || verdict.Outcome == Refuse {
		return verdict
	}
	// An ask rule that matches can take the place of a refusal, and that needs a new signature.
	toLetter := *s
	toLetter.ask = s.askToLetter
	signed := g.judgeAs(seat, &toLetter, seen, situation)
	if signed.Outcome == Refuse || signed.Outcome == Ask && verdict.Outcome == Allow && len(verdict.Used) == 0 {
		return signed
	}
	return verdict
}

func (g *Gate) judgeAs(seat string, s *seatGate, seen Observation, situation Situation) Verdict {
	var j judgement
	j.gate, j.seat, j.seen, j.situation = g, s, &seen, situation
	j.verdict.Outcome = Allow
	j.anchors = paths.Anchors{Root: seen.Place.Root, Home: seen.Place.Home}
	j.links = seen.links()
	switch {
	case g.broken != nil:
		j.refuse(reasonUnreadable, "", "the agreed policy cannot be applied: "+g.broken.Error())
		j.verdict.Next = "Mend the team file if need be, and run `assent agree`."
	case j.seat == nil:
		j.refuse(reasonUnknownSeat, "", fmt.Sprintf("team %s has no seat %q", g.policy.Team, seat))
		j.verdict.Next = "Name one of: " + strings.Join(g.policy.SeatNames(), ", ") + "."
	default:
		if err := seen.Check(); err != nil {
			j.refuse(reasonUnreadable, "", err.Error())
			j.verdict.Next = "Correct the action and try again."
			break
		}
		for _, action := range seen.Actions {
			j.judge(action)
		}
	}
	return j.finish()
}

// Check says why the observation cannot be judged.
func (o Observation) Check() error {
	if len(o.Actions) == 0 || len(o.Actions) > maxActions {
		return fmt.Errorf("a check takes from 1 to %d actions, not %d", maxActions, len(o.Actions))
	}
	if len(o.Place.Worktrees) > maxWorktrees {
		return fmt.Errorf("a check names at most %d git worktrees", maxWorktrees)
	}
	if len(o.links()) > maxPlaces {
		return fmt.Errorf("a check names at most %d links in the places that rules name", maxPlaces)
	}
	size, lines := 0, 0
	for _, action := range o.Actions {
		if size += len(action.Target); action.Kind == KindShell {
			lines++
		}
		switch {
		case !slices.Contains(Kinds(), action.Kind) && !action.Kind.Connects():
			return fmt.Errorf("%q is not a kind of action: use shell, read, write, fetch, tool or team", action.Kind)
		case strings.TrimSpace(action.Target) == "":
			return fmt.Errorf("the %s action has no target", action.Kind)
		case len(action.Target) > shell.MaxLength:
			return fmt.Errorf("the %s action is longer than %d bytes", action.Kind, shell.MaxLength)
		case size > shell.MaxLength || lines > maxLines:
			return fmt.Errorf("a check takes at most %d command lines, and %d bytes of targets in all", maxLines, shell.MaxLength)
		case len(action.Dir) > maxName || len(action.Target) > maxName && (action.Kind == KindRead || action.Kind == KindWrite):
			return fmt.Errorf("the %s action has a path longer than %d bytes", action.Kind, maxName)
		case !utf8.ValidString(action.Target+action.Dir) || strings.ContainsRune(action.Target, 0):
			return fmt.Errorf("the %s action holds a NUL or is not UTF-8 text", action.Kind)
		case !path.IsAbs(action.Dir) || !path.IsAbs(o.Place.Root):
			return fmt.Errorf("the %s action does not say which folder it is in", action.Kind)
		}
	}
	return nil
}

func (j *judgement) judge(action Action) {
	j.action, j.outer = action, nil
	switch action.Kind {
	case KindShell:
		j.shellLine(j.seen.analyse(action, replay{j.seen}))
	case KindRead, KindWrite:
		j.fileAction(action)
	case KindFetch:
		j.fetch(strings.TrimSpace(action.Target))
	case KindConnect, KindConnectWithKey:
		j.connect(action)
	case KindTool:
		j.tool(action.Target)
	case KindTeam:
		j.teamCommand(strings.ToLower(strings.Fields(action.Target)[0]))
	}
}

func (j *judgement) tool(name string) {
	subject := "the tool " + name
	caught := j.caught(KindTool, subject, j.seat.deny.named(KindTool, name), j.seat.ask.named(KindTool, name), j.whole())
	if !caught && !j.listed(KindTool, j.seat.allow.named(KindTool, name)) && !j.toolBelow(name) {
		j.unlisted(subject, Permit{Kind: KindTool, Match: name}, name)
	}
}

func (j *judgement) teamCommand(name string) {
	subject := "the team command " + name
	switch {
	case j.caught(KindTeam, subject, j.seat.deny.named(KindTeam, name), j.seat.ask.named(KindTeam, name), j.whole()):
	case j.seat.Holds(name):
		j.allowedBy(`may "` + name + `"`)
	default:
		j.refuse(reasonNotListed, "may", subject+" is not in the seat's may list, and no mode gives one")
		j.verdict.Next = "Ask an owner to run it, or to add it to may in the team file and run `assent agree`."
	}
}
