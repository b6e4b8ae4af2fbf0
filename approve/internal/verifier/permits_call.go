package verifier

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/grants"
)

func checkCall(in api.Check) error {
	size := 0
	if in.Call != nil {
		size = len(in.Call.Arguments)
		for _, change := range in.Call.Changes {
			if size += change.Size(); change.Before != nil && change.Before.Text != nil {
				size += len(*change.Before.Text)
			}
			if !slices.ContainsFunc(in.Seen.Actions, func(a grants.Action) bool { return a.Kind == grants.KindWrite && a.Target == change.Target }) {
				return api.Invalid("Give each change the target of its write.", "the call changes %.200q, which no action writes", change.Target)
			}
		}
	}
	if size > api.MaxCallText || len(in.Arguments) > api.MaxLoggedArguments {
		return api.Invalid("Send the call's digest, and the size of what is left out.",
			"a call has at most %d MiB of text, and its arguments for the log %d KiB", api.MaxCallText>>20, api.MaxLoggedArguments>>10)
	}
	return checkScripts(in.Scripts)
}

// fingerprint stands for a call in a try. With files, it also covers what they hold now.
func fingerprint(call *api.Call, files bool) []byte {
	if call == nil || call.Digest.IsZero() && call.Arguments == "" && call.Omitted == 0 && call.Changes == nil {
		return nil
	}
	bound := *call
	bound.Description, bound.Changes = "", slices.Clone(call.Changes)
	for i, change := range bound.Changes {
		if bound.Changes[i].Before = nil; files && change.Before != nil {
			bound.Changes[i].Before = &api.File{Path: change.Before.Path, SHA256: change.Before.SHA256}
		}
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(bound) // neither side can fail
	return hash.Sum(nil)
}

// access judges a read of each file that the actions write.
func (c *check) access() map[string]payload.Access {
	access, seen := map[string]payload.Access{}, c.Seen
	for _, a := range c.Seen.Actions {
		if a.Kind != grants.KindWrite {
			continue
		}
		seen.Actions = []grants.Action{{Kind: grants.KindRead, Target: a.Target, Dir: a.Dir}}
		switch read := c.rejudge(seen); {
		case read.Outcome == grants.Allow:
			access[a.Target] = payload.Readable
		case read.Careful, read.Outcome == grants.Refuse:
			access[a.Target] = payload.Secret
		default:
			access[a.Target] = payload.Unread
		}
	}
	return access
}

// wantsCall asks for the call, and names the files whose text is to stay on the machine.
func (c *check) wantsCall() api.Verdict {
	verdict := api.Verdict{Status: api.WantsCall, Runs: c.judged.Runs}
	for target, access := range c.access() {
		if access != payload.Readable {
			verdict.Hidden = append(verdict.Hidden, target)
		}
	}
	slices.Sort(verdict.Hidden)
	return verdict
}

// prepareView leaves the work for later, since a diff can be slow and needs no lock.
func (c *check) prepareView() {
	if c.view == nil {
		access, readable := c.access(), c.readableScripts()
		c.view = sync.OnceValue(func() *payload.View {
			view := payload.Show(c.Seen.Actions, c.Call, access, c.Reason)
			view.AddScripts(c.Scripts, readable, c.Call == nil && len(c.judged.Runs) > 0)
			return view
		})
	}
}
