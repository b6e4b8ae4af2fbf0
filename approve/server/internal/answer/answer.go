// Package answer turns a request into the bodies that its asker and the page are sent.
package answer

import (
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/requests"
)

// Request returns a request as its asker sees it.
func Request(s requests.Status, err error) (api.Request, error) {
	if err != nil {
		return api.Request{}, err
	}
	return ForAsker(s), nil
}

// ForAsker is Request where nothing can have failed.
func ForAsker(s requests.Status) api.Request {
	out := api.Request{
		ID: s.ID, State: s.State, Kind: s.Kind, Title: s.Title, URL: s.Link, Deadline: s.Deadline, Progress: s.Progress,
		SignedBy: s.SignedBy, Need: s.Need, Statement: s.Landed, Refusal: s.Refusal, Fingerprint: s.Fingerprint(), Shown: Shown(s.Shown), Joined: s.Joined,
	}
	if s.Late {
		out.Title = ""
	}
	return out
}
