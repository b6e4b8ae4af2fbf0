package grants

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/yamltree"
)

// FileName is the name of a team file.
const FileName = "assent.yaml"

// MaxFileBytes is the size of the largest team file that Parse reads.
const MaxFileBytes = yamltree.MaxBytes

const (
	maxSeats     = 100
	maxTeamName  = 64
	maxFromFiles = 99
)

// FileError says what is wrong on one line of a team file, and what to do about it.
type FileError struct {
	Line    int
	Message string
	Next    string
}

func (e *FileError) Error() string {
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Parse reads a team file. A file that could be read in two ways is refused.
// Every error is a *FileError.
func Parse(file []byte) (Policy, error) { return parseFile(file, readPolicy) }

// parseFile reads a file's tree with read, and names the cause of a failure as well as it can.
func parseFile[T any](file []byte, read func(yamlNode) (T, *yamltree.Error)) (T, error) {
	value, err := yamltree.ReadWith(file, read)
	if err != nil {
		return value, (*FileError)(err)
	}
	return value, nil
}

func readPolicy(root yamlNode) (Policy, *yamltree.Error) {
	r := fileReader{policy: Policy{Semantics: Semantics, Confirm: ConfirmNone, Seats: map[string]Seat{}}}
	r.readTeam(root)
	if r.Err != nil {
		return Policy{}, r.Err
	}
	// A file that needs no new number keeps the policy that earlier versions derive.
	if len(r.policy.widenedAsMeant()) > 0 {
		r.policy.Semantics = SemanticsAsMeant
	}
	if r.policy.hasLayers() {
		r.policy.Semantics = SemanticsPresets
	}
	return r.policy, nil
}

// FileText returns a team file as Parse sees it: UTF-8 with plain line ends.
func FileText(file []byte) (string, error) {
	text, err := yamltree.Text(file)
	if err != nil {
		return "", (*FileError)(err)
	}
	return text, nil
}

type (
	yamlNode  = yamltree.Node
	yamlField = yamltree.Field
)

// fileReader fills a policy from the tree of a team file.
type fileReader struct {
	yamltree.Reader
	policy Policy
}

// into makes the field that stores what read returns.
func into[T any](key string, target *T, read func(yamlNode) T) yamlField {
	return yamlField{Key: key, Read: func(n yamlNode) { *target = read(n) }}
}

// listOf turns a reader of one entry into a reader of a list.
func listOf[T comparable](r *fileReader, read func(yamlNode) T) func(yamlNode) []T {
	return func(n yamlNode) []T { return yamltree.Each(&r.Reader, n, read) }
}

func (r *fileReader) readTeam(root yamlNode) {
	r.checkRoot(root)
	// Keys that start with x- only hold anchors.
	root.Children = slices.DeleteFunc(root.Children, func(n yamlNode) bool { return strings.HasPrefix(n.Key, "x-") })
	p := &r.policy
	var seats, defaults, hidden, decisionRules, memorySettings yamlNode
	later := func(n yamlNode) yamlNode { return n }
	r.Fields(root, "version: 1", []yamlField{
		{Key: "version", Read: func(yamlNode) {}},
		into("team", &p.Team, r.teamName),
		{Key: "covers", Read: func(n yamlNode) { p.EachRepository = r.Choice(n, "project", "repositories") == "repositories" }},
		into("envelope", &p.Envelope, r.envelope),
		into("wrappers", &p.Wrappers, listOf(r, r.wrapper)),
		into("hidden", &hidden, later),
		into("commands", &p.Commands, listOf(r, r.command)),
		into("defaults", &defaults, later),
		into("confirm", &p.Confirm, r.confirm),
		into("decisions", &decisionRules, later),
		into("memory", &memorySettings, later),
		into("seats", &seats, later),
	})
	r.Require(root, "the file", "version", "1")
	r.Require(root, "the file", "team", "shop")
	r.Require(root, "the file", "seats", exampleSeats)
	order := r.seats(seats)
	if len(p.FromFiles()) > maxFromFiles {
		r.Fail(seats, "Name fewer files under from.", "the seats start from more than %d files", maxFromFiles)
	}
	if len(p.FromFiles()) > 0 && p.EachRepository {
		r.Fail(seats, "Remove from. The presets ask before an agent changes its instructions.", "a team that covers many repositories cannot be signed with the files of one")
	}
	r.hidden(hidden)
	r.defaults(defaults, order)
	p.Decisions = r.decisions(decisionRules, p.DecisionSeats())
	p.Memory = r.memory(memorySettings, order)
}

// checkRoot comes first, so that a file of another kind or version is not
// reported by its unknown keys.
func (r *fileReader) checkRoot(root yamlNode) {
	if root.Kind != yamltree.Map {
		r.Fail(root, "A team file starts with version: 1. Run assent init to write one.", "the file has no keys")
	}
	_, hasFormat := root.Get("format")
	if project, hasProject := root.Get("project"); hasFormat && hasProject {
		r.Fail(project, "Convert it with assent init --from FILE.", "this is a TeamCLI team file")
	}
	if n, ok := root.Get("version"); ok {
		if version := r.Line(n); version != "1" && version != "1.0" {
			r.Fail(n, "Write version: 1, or upgrade Assent.", "this Assent reads version 1 of the team file, not %q", version)
		}
	}
}

func (r *fileReader) teamName(n yamlNode) string {
	name := r.Line(n)
	if len([]rune(name)) > maxTeamName || strings.HasPrefix(name, "-") {
		r.Fail(n, fmt.Sprintf("Use up to %d characters, and do not start with a dash.", maxTeamName), "%q is not a team name", name)
	}
	return name
}

func (r *fileReader) envelope(n yamlNode) (e Envelope) {
	r.Fields(n, "envelope: {seats: 4, unattended: 24h}", []yamlField{
		into("seats", &e.Seats, r.count),
		{Key: "labs", Read: func(n yamlNode) {
			if e.Labs = listOf(r, r.Name)(n); len(e.Labs) == 0 {
				r.Fail(n, "Name the labs, or leave the key out for any lab.", `an empty "labs" could mean no lab or any lab`)
			}
		}},
		into("unattended", &e.Unattended, r.Seconds),
		{Key: "actions", Read: func(n yamlNode) { e.Actions = r.limit(n, r.Count) }},
		{Key: "spend", Read: func(n yamlNode) { e.Spend, e.CountsTokens = r.spend(n) }},
	})
	slices.Sort(e.Labs)
	return e
}

func (r *fileReader) spend(n yamlNode) (l Limit, tokens bool) {
	if l = r.limit(n, r.Millionths, into("tokens", &tokens, r.Bool)); tokens && l == (Limit{}) {
		r.Fail(n, "Write it like this: spend: {day: 20, tokens: true}", "tokens need a limit to count toward")
	}
	return l, tokens
}

func (r *fileReader) limit(n yamlNode, amount func(yamlNode) int64, more ...yamlField) (l Limit) {
	if n.Kind != yamltree.Map {
		return Limit{Day: amount(n)}
	}
	r.Fields(n, "{day: 100, run: 20}", append([]yamlField{into("day", &l.Day, amount), into("run", &l.Run, amount)}, more...))
	return l
}

func (r *fileReader) wrapper(n yamlNode) string {
	words := strings.Fields(r.Line(n))
	if len(words) > 1 && words[len(words)-1] == "*" {
		words = words[:len(words)-1]
	}
	wrapper := strings.Join(words, " ")
	if strings.ContainsAny(wrapper, "|&;<>()$`") || wrapper == "*" {
		r.Fail(n, `Name the words that come before the wrapped command, such as "uv run".`, "%q is not a wrapper", wrapper)
	}
	r.checkReadable(KindShell, n, wrapper)
	return wrapper
}

func (r *fileReader) command(n yamlNode) string {
	name := r.Name(n)
	if slices.Contains(append(builtInCommands(), RightGrant, RightAccept, "all", "create"), name) {
		r.Fail(n, "Choose another name, or remove it.", "%q is built in and cannot be declared", name)
	}
	return name
}

func (r *fileReader) confirm(n yamlNode) Confirm {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		return ConfirmSecondSeat
	case "false", "no", "off":
		return ConfirmNone
	}
	return Confirm(r.Choice(n, string(ConfirmNone), string(ConfirmSecondSeat), string(ConfirmOtherLab)))
}

// hidden refuses a near miss of a lab in the file, which would hide nothing from it.
func (r *fileReader) hidden(n yamlNode) {
	labs := slices.Clone(r.policy.Envelope.Labs)
	for _, name := range r.policy.SeatNames() {
		labs = append(labs, r.policy.Seats[name].Lab)
	}
	for _, entry := range r.Entries(n, "hidden: {openai: [private]}") {
		lab := r.KeyName(entry)
		if near, ok := yamltree.Nearest(lab, labs); ok && !slices.Contains(labs, lab) {
			r.Fail(entry, fmt.Sprintf("Did you mean %q? If not, name both under envelope.labs.", near), "no seat is from the lab %q", lab)
		}
		if folders := listOf(r, r.hiddenFolder)(entry); len(folders) > 0 {
			if r.policy.Hidden == nil {
				r.policy.Hidden = map[string][]string{}
			}
			r.policy.Hidden[lab] = folders
		}
	}
}

func (r *fileReader) hiddenFolder(n yamlNode) string {
	folder := r.place(n)
	if strings.ContainsAny(folder, "[{") {
		r.Fail(n, "Hide the folder above it.", "%q could be a folder's name or a pattern", folder)
	}
	return folder
}

// defaults gives each agent program the seat that the file names, else the first
// that launches it, else the only one.
func (r *fileReader) defaults(n yamlNode, order []string) {
	chosen := map[string]string{}
	var fields []yamlField
	for _, program := range []string{"claude", "codex", "cursor", "gemini"} {
		first := slices.IndexFunc(order, func(name string) bool { return launchedProgram(r.policy.Seats[name].Launch) == program })
		if first >= 0 || len(order) == 1 {
			chosen[program] = order[max(first, 0)]
		}
		fields = append(fields, yamlField{Key: program, Read: func(n yamlNode) { chosen[program] = r.seatName(n, order) }})
	}
	r.Fields(n, "defaults: {claude: builder}", fields)
	if len(chosen) > 0 {
		r.policy.Defaults = chosen
	}
}

// launchedProgram finds the agent program in a command, also behind env or npx.
func launchedProgram(launch []string) string {
	for _, word := range launch {
		name, _, _ := strings.Cut(path.Base(word), "@")
		switch name {
		case "claude", "claude-code", "codex", "cursor", "cursor-agent", "gemini", "gemini-cli":
			program, _, _ := strings.Cut(name, "-")
			return program
		}
	}
	return ""
}
