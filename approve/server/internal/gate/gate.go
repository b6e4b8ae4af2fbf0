package gate

import (
	"context"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/verifier"
	"example.com/assent/approve/reported"
)

// Report takes a machine's word on what a session of an agent program has used and changed.
func (h *Handlers) Report(_ context.Context, caller callers.Caller, in reported.Report) (api.ReportResult, error) {
	counted, err := h.Gatekeeper.Report(h.Reports, caller, in)
	return api.ReportResult{Counted: counted}, err
}

// Envelopes says how much each of the machine's teams has used.
func (h *Handlers) Envelopes(v *ledger.View, caller callers.Caller, _ struct{}) ([]api.Envelope, error) {
	used, err := h.Gatekeeper.Envelopes(v, caller)
	envelopes := make([]api.Envelope, len(used))
	for i, e := range used {
		envelopes[i] = api.Envelope(e)
	}
	return envelopes, err
}

// Team proves the agreement in force for a project, back to a person's signature.
func (h *Handlers) Team(_ context.Context, caller callers.Caller, in api.TeamQuery) (api.TeamProof, error) {
	receipts, err := h.ProveTeam(caller, in.Project)
	return api.TeamProof{Chain: receipts}, err
}

// Spend uses up a command's grant. Of any number of callers, one succeeds.
func (h *Handlers) Spend(_ context.Context, caller callers.Caller, in api.Spend) (api.Spent, error) {
	receipt, command, err := h.SpendCommand(caller, in.Nonce)
	return api.Spent{Receipt: receipt, Command: command}, err
}

// Redeem answers a gate that holds a receipt. For a commit it spends the grant, and
// returns the receipt of that spending; for files it returns their own receipt under the present head.
func (h *Handlers) Redeem(_ context.Context, _ callers.Caller, in api.Redeem) (approve.Receipt, error) {
	return h.Verifier.Redeem(in.Statement, in.Proofs, in.Nonce)
}

// Receipt proves the newest grant that a target names, whether or not it is in force.
func (h *Handlers) Receipt(v *ledger.View, caller callers.Caller, in api.Target) (approve.Receipt, error) {
	return h.Verifier.Receipt(v, caller, verifier.Target(in))
}

// Revoke takes a grant back on the word of its machine. No limit applies.
func (h *Handlers) Revoke(u *ledger.Update, caller callers.Caller, in api.Target) (api.TakenBack, error) {
	taken, err := h.Verifier.Revoke(u, caller, verifier.Target(in))
	return api.TakenBack(taken), err
}

// Stop halts teams on the word of their machine, or of a seat that may stop its own.
func (h *Handlers) Stop(u *ledger.Update, caller callers.Caller, in api.Stop) (api.TakenBack, error) {
	taken, err := h.Verifier.Stop(u, caller, verifier.Teams{Project: in.Project, Team: in.Team, All: in.All})
	return api.TakenBack(taken), err
}
