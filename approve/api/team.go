package api

import (
	"example.com/assent/approve"
	"example.com/assent/grants"
)

// AgreeTeam asks for a team's agreement. The verifier derives the policy itself.
type AgreeTeam struct {
	Asking
	// Project is the absolute folder of the team file, in the main checkout.
	Project string `json:"project"`
	// File is the team file, byte for byte.
	File approve.Bytes `json:"file"`
	// From holds the files that seats start from, in the order of
	// [grants.Policy.FromFiles], with their paths under Project.
	From []File `json:"from,omitempty"`
}

// TeamAsked is what became of an AgreeTeam.
type TeamAsked struct {
	// Request is signed at once if the files are in force already, or if the
	// asking seat had the right to agree. It is empty for a proposal.
	Request Request `json:"request,omitzero"`
	// Right is the one that the seat used: "agree", "grant" or "create".
	Right string `json:"right,omitempty"`
	// Beyond says why a seat's change went to the owner instead.
	Beyond string `json:"beyond,omitempty"`
	// Proposal is set when the change waits for a second granting seat.
	Proposal *Proposal `json:"proposal,omitempty"`
}

// A Proposal is a granting seat's change that waits for a second one.
type Proposal struct {
	ID   approve.ID `json:"id"`
	Seat string     `json:"seat"`
	// Confirmers lists the seats that can confirm it.
	Confirmers []string `json:"confirmers"`
	// Shown is the difference as the verifier computed it.
	Shown Shown `json:"shown"`
}

// Proposals lists the proposals of a seat's team.
type Proposals struct {
	Proposals []Proposal `json:"proposals"`
}

// Confirm names a proposal by at least 8 digits of its id.
type Confirm struct {
	ID string `json:"id"`
}

// A TeamQuery names a team by its folder on the caller's machine.
type TeamQuery struct {
	Project string `json:"project" query:"project"`
}

// A TeamCommand is something that a seat wants to do to a team.
type TeamCommand struct {
	Project string `json:"project"`
	Command string `json:"command"`
}

// TeamProof holds the receipts that [approve.Authority.VerifyTeam] checks.
type TeamProof struct {
	Chain []approve.Receipt `json:"chain"`
}

// Stop names what to stop: a project's team, the teams of one name, or all on the machine.
type Stop struct {
	Project string `json:"project,omitempty"`
	Team    string `json:"team,omitempty"`
	All     bool   `json:"all,omitempty"`
}

// AllowCreate asks an owner to let one seat create teams.
type AllowCreate struct {
	Asking
	Project  string          `json:"project"`
	Seat     string          `json:"seat"`
	Ceilings grants.Ceilings `json:"ceilings"`
}
