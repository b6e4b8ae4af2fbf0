package gatekeeper

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"

	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

// fingerprint stands for a call in an attempt's name. With files, it also covers what they hold now.
func fingerprint(call *reported.Call, files bool) []byte {
	if call == nil || call.Digest.IsZero() && call.Arguments == "" && call.Omitted == 0 && call.Changes == nil {
		return nil
	}
	bound := *call
	bound.Description, bound.Changes = "", slices.Clone(call.Changes)
	for i, change := range bound.Changes {
		if bound.Changes[i].Before = nil; files && change.Before != nil {
			bound.Changes[i].Before = &reported.File{Path: change.Before.Path, SHA256: change.Before.SHA256}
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
		switch read := c.verdictOn(seen); {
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
func (c *check) wantsCall() Verdict {
	verdict := Verdict{Status: WantsCall, Runs: c.byRules.Runs}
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
			view.AddScripts(c.Scripts, readable, c.Call == nil && len(c.byRules.Runs) > 0)
			return view
		})
	}
}

// boundFacts are the facts that a one-time yes rests on.
func (c *check) boundFacts() []any {
	grounds := []any{c.Pushes, c.byRules.Remember}
	for _, script := range c.Scripts {
		grounds = append(grounds, fmt.Sprintf("%#v", script))
	}
	for _, loss := range c.byRules.Losses {
		grounds = append(grounds, loss.Stamp, loss.NoCopy)
	}
	return grounds
}

// readableScripts judges a read of each script's file, since the asker can read its own request.
func (c *check) readableScripts() map[string]bool {
	readable, seen := map[string]bool{}, c.Seen
	for _, script := range c.Scripts {
		if path.IsAbs(script.File) {
			seen.Actions = []grants.Action{{Kind: grants.KindRead, Target: script.File, Dir: seen.Place.Root}}
			seen.Paths = map[string]string{script.File: script.Real}
			readable[script.File] = c.verdictOn(seen).Outcome == grants.Allow
		}
	}
	return readable
}
