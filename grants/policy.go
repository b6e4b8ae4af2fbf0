// Package grants says what a team of agents is allowed to do.
//
// An owner writes a team file, assent.yaml. Reading it gives a [Policy], in
// which every default and shorthand is written out. The policy is what the
// owner signs and what every action is judged against, so a later version of
// Assent cannot change the meaning of an agreement by changing a default.
//
// The package does no I/O: time, file contents and resolved paths are handed in.
package grants

import (
	"maps"
	"slices"
	"strings"

	"example.com/assent/grants/decisions"
	"example.com/assent/grants/memory"
)

// Semantics numbers the way a policy is matched against actions. A version that
// would allow more under the same policy takes a new number, and so needs a new
// signature. This is the first number; see also [SemanticsAsMeant].
const Semantics = 1

// Policy is a resolved team file. Its JSON form is signed. Names of seats, labs,
// commands and signing rules are in lower case. Paths use forward slashes and are
// relative to the project folder, absolute, or start with "~/".
type Policy struct {
	Semantics int      `json:"semantics"`
	Team      string   `json:"team"`
	Envelope  Envelope `json:"envelope"`
	// EachRepository makes the team cover every git repository below its folder, each as a project by itself.
	EachRepository bool `json:"each_repository,omitzero"`
	// Wrappers are command prefixes, such as "uv run", that allow rules see through.
	Wrappers []string `json:"wrappers,omitempty"`
	// Hidden maps a lab to the folders that none of its seats may read or write.
	Hidden map[string][]string `json:"hidden,omitempty"`
	// Commands are the team commands that the project declares beside the built-in ones.
	Commands []string `json:"commands,omitempty"`
	// Defaults maps an agent program to the seat its hook uses when none is named.
	Defaults map[string]string `json:"defaults,omitempty"`
	Confirm  Confirm           `json:"confirm"`
	// Decisions maps a kind of decision to its rule.
	Decisions map[string]decisions.Rule `json:"decisions,omitempty"`
	Memory    memory.Settings           `json:"memory"`
	Seats     map[string]Seat           `json:"seats"`
	// Presets has, by name, those that the seats use.
	Presets map[string]Preset `json:"presets,omitempty"`
}

// Seat looks a seat up by name, in any letter case.
func (p Policy) Seat(name string) (Seat, bool) {
	seat, ok := p.Seats[strings.ToLower(name)]
	return seat, ok
}

// SeatNames lists the seats in alphabetical order.
func (p Policy) SeatNames() []string {
	return slices.Sorted(maps.Keys(p.Seats))
}

// FromFiles lists, sorted and once each, the files that any seat is started from.
func (p Policy) FromFiles() []string {
	var files []string
	for _, seat := range p.Seats {
		files = append(files, seat.From...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Envelope bounds the whole team. A zero or empty field sets no bound.
type Envelope struct {
	Seats int      `json:"seats,omitempty"`
	Labs  []string `json:"labs,omitempty"`
	// Unattended is how many seconds the team may work after an owner last signed.
	Unattended int64 `json:"unattended,omitempty"`
	Actions    Limit `json:"actions,omitzero"`
	// Spend is in millionths of the currency that callers report in.
	Spend Limit `json:"spend,omitzero"`
	// CountsTokens adds to the spend, in US dollars, the cost of the tokens that machines report.
	CountsTokens bool `json:"counts_tokens,omitzero"`
}

// Limit bounds a count per day and per run. Zero sets no bound.
type Limit struct {
	Day int64 `json:"day,omitempty"`
	Run int64 `json:"run,omitempty"`
}

// Confirm says who must confirm a change that a granting seat makes.
type Confirm string

// The values of Confirm, from the least demanding to the most.
const (
	ConfirmNone       Confirm = "none"
	ConfirmSecondSeat Confirm = "second-seat"
	ConfirmOtherLab   Confirm = "other-lab"
)

// Seat is one agent's place in a team.
type Seat struct {
	Lab    string   `json:"lab"`
	Launch []string `json:"launch"`
	// From lists the project files that the seat is started from. They are signed with the team.
	From []string `json:"from,omitempty"`
	// Folder is where the seat works; "." is the project folder.
	Folder string `json:"folder"`
	Mode   Mode   `json:"mode"`
	Allow  Rules  `json:"allow,omitzero"`
	Ask    Rules  `json:"ask,omitzero"`
	Deny   Rules  `json:"deny,omitzero"`
	// Use names the seat's presets, sorted.
	Use      []string `json:"use,omitempty"`
	Imported Imported `json:"imported,omitzero"`
	Prompts  Prompts  `json:"prompts,omitempty"`
	// May lists team commands and rights, sorted, with "all" written out.
	May []string `json:"may,omitempty"`
	// Plan, when set, is the project file that must be agreed before the seat writes any other.
	Plan string `json:"plan,omitempty"`
	// Contain is false for "contain: false" and in the mode danger-full-access.
	Contain bool `json:"contain"`
	// Paths and Env add to what a contained run can reach and inherits.
	Paths Paths    `json:"paths,omitzero"`
	Env   []string `json:"env,omitempty"`
	// Network is nil if the seat's network is open.
	Network *Network `json:"network,omitzero"`
	// Fetches lets a contained seat fetch from the owner's remotes with the owner's credentials, unasked.
	Fetches bool `json:"fetches,omitzero"`
	// Outside lists shell patterns that the supervisor runs outside containment, once per signature.
	Outside []string `json:"outside,omitempty"`
	Model   string   `json:"model,omitempty"`
	// Lead names the seat that this one takes its work from.
	Lead string `json:"lead,omitempty"`
	Role string `json:"role,omitempty"`
	// Clearance is "public" or "private": which memory entries the seat may see.
	Clearance string `json:"clearance"`
}

// Holds reports whether the seat's "may" list has this team command or right.
func (s Seat) Holds(right string) bool {
	return slices.Contains(s.May, right)
}

// Rights that a "may" list can give. "all" includes neither RightGrant nor RightAccept.
const (
	RightAgree  = "agree"  // agree to one more copy of an existing seat
	RightGrant  = "grant"  // be a second owner of the team
	RightAccept = "accept" // accept memory entries
)

// Paths are the places, beside its folder, that a contained seat can reach.
type Paths struct {
	Read  []string `json:"read,omitempty"`
	Write []string `json:"write,omitempty"`
}

// Mode decides the actions that no rule covers.
type Mode string

// The modes, from the one that allows least to the one that allows most.
const (
	ModeReadOnly       Mode = "read-only"
	ModeWorkspaceWrite Mode = "workspace-write"
	ModePrompt         Mode = "prompt"
	ModeAllow          Mode = "allow"
	ModeFullAccess     Mode = "danger-full-access"
)

// Kind is a kind of action.
type Kind string

// The kinds of action.
const (
	KindShell Kind = "shell"
	KindRead  Kind = "read"
	KindWrite Kind = "write"
	KindFetch Kind = "fetch"
	KindTool  Kind = "tool"
	KindTeam  Kind = "team"
)

// Kinds lists every kind of action.
func Kinds() []Kind {
	return []Kind{KindShell, KindRead, KindWrite, KindFetch, KindTool, KindTeam}
}

// Rules is an allow, ask or deny list by kind of action. An allow list has no
// KindTeam rules: only "may" gives a team command.
type Rules map[Kind][]Rule

// Rule is one line of a list. In the team file it is a pattern, or a map such as
// {match: "make deploy *", signers: production, decision: review}.
type Rule struct {
	Match string `json:"match"`
	// Signers names the signing rule (N of M people) that answers this ask rule.
	Signers string `json:"signers,omitempty"`
	// Decision is a kind of decision that must have closed with a yes on the current
	// commit before this allow or ask rule lets the action through.
	Decision string `json:"decision,omitempty"`
}
