package overview

import (
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/server/internal/answer"
)

// Clock asks an owner to let the verifier go on although its system clock went back.
func (h *Handlers) Clock(u *ledger.Update, caller callers.Caller, in api.Asking) (api.Request, error) {
	return answer.Request(h.AskAboutClock(u, caller, requests.Asking(in)))
}
