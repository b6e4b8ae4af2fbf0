package channels

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
)

const (
	maxChannels    = 32
	maxChannelName = 64 // characters

	// Tests are rationed, or they could use up a channel's daily allowance.
	testBurst = 10
	testEvery = 10 * time.Minute
)

// AddChannel asks an owner to send notifications to a destination.
func (h *Handlers) AddChannel(u *ledger.Update, caller callers.Caller, in api.AddChannel) (api.Request, error) {
	if h.check == nil {
		return api.Request{}, errNoCourier()
	}
	if err := h.check(in.Destination); err != nil {
		return api.Request{}, problem.Invalid("See `assent notify add --help`.", "%v", err)
	}
	fallback := in.Type
	if key, known := u.Authority().Key(caller.Token); known && in.Type == "push" {
		fallback = key.Name // so that the owner finds a lost phone's channel
	}
	name, err := newChannelName(outbox.Signed(u.State), strings.TrimSpace(in.Name), fallback)
	if err != nil {
		return api.Request{}, err
	}
	target, err := ledger.AttachJSON(in.Destination)
	if err != nil {
		return api.Request{}, err
	}
	content := fold.ChannelAdd{Type: in.Type, Target: target.Digest()}
	if in.Type == "push" {
		content.Person = caller.Person
	}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(ledger.Draft{
		Kind: fold.KindChannelAdd, Subjects: []approve.Subject{u.Subject(fold.SubjectChannel, "", name)},
		Content: content, Attachments: []approve.Attachment{target}, Shown: shown.Channel(shown.Asker(u.Authority(), caller.Asker()), name, in.Type, in.URL),
	})}))
}

func errNoCourier() error {
	return approve.Denied.Refuse("Run the verifier with `assent serve`.", "this verifier was started without a way to send notifications")
}

// newChannelName refuses a name that is taken, so that adding never redirects a channel.
func newChannelName(taken map[string]*fold.Grant, name, fallback string) (string, error) {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	switch {
	case len(taken) >= maxChannels:
		return "", problem.Invalid("Remove one first.", "there are at most %d channels", maxChannels)
	case utf8.RuneCountInString(name) > maxChannelName || strings.ContainsFunc(name, unprintable):
		return "", problem.Invalid("Choose another name.", "a channel's name has at most %d characters, all of them printable", maxChannelName)
	case taken[name] != nil:
		return "", problem.Invalid("Choose another name, or remove that channel first.", "there is already a channel called %q", name)
	}
	name = cmp.Or(name, fallback)
	for n := 2; taken[name] != nil; n++ {
		name = fmt.Sprintf("%s-%d", fallback, n)
	}
	return name, nil
}

// RemoveChannel asks an owner to end a channel. That is not doing less: it would silence them.
func (h *Handlers) RemoveChannel(u *ledger.Update, caller callers.Caller, in api.NamedChannel) (api.Request, error) {
	if outbox.Signed(u.State)[in.Name] == nil {
		return api.Request{}, errNoChannel(in.Name)
	}
	note := display.Note{Tone: "warn", Text: "No working channel is left after this. You will hear of nothing unless you open the page."}
	if slices.ContainsFunc(h.Outbox.Channels(""), func(c outbox.Channel) bool { return c.Name != in.Name && c.Error == "" }) {
		note = display.Note{Tone: "info", Text: "Your other channels go on."}
	}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Question: "remove channel " + in.Name, Choices: requests.Only(ledger.Draft{
		Kind: fold.KindChannelRemove, Subjects: []approve.Subject{u.Subject(fold.SubjectChannel, "", in.Name)}, Content: fold.ChannelRemove{},
		Shown: display.Page{
			Title: "Stop notifications to “" + in.Name + "”",
			Facts: shown.Facts(shown.Asker(u.Authority(), caller.Asker()), "Every machine", "Until it is added again"), Notes: []display.Note{note},
		},
	})}))
}

func errNoChannel(name string) error {
	return problem.Invalid("`assent notify list` shows the channels.", "there is no channel called %q", name)
}

// Channels lists the channels. Only an owner on the page learns where they lead.
func (h *Handlers) Channels(v *ledger.View, caller callers.Caller, _ struct{}) (api.Channels, error) {
	person, _ := v.Authority().Person(caller.Person)
	pushKey, err := h.PushKey.Bytes()
	if err != nil {
		return api.Channels{}, err
	}
	backlog, err := h.Outbox.Backlog()
	list := api.Channels{Channels: []api.Channel{}, PushKey: approve.Bytes(pushKey).String()}
	for _, c := range h.Outbox.Channels("") {
		listed := describe(c, backlog[c.ID()])
		var to api.Destination
		if caller.Role == callers.Session && person.Role == approve.Owner && h.Ledger.ReadJSON(c.Target, &to) == nil {
			listed.URL = to.URL
		}
		list.Channels = append(list.Channels, listed)
	}
	return list, err
}

func describe(c outbox.Channel, waiting int) api.Channel {
	listed := api.Channel{Name: c.Name, Type: c.Type, State: "ok", Added: c.Added, Delivered: c.Delivered, Waiting: waiting, Error: c.Error, Since: c.Since}
	if c.Gone {
		listed.State = "gone"
	} else if c.Failures > 0 {
		listed.State = "failing"
	}
	if listed.State == "failing" && waiting > 0 {
		listed.Retry = c.Next
	}
	return listed
}

// TestChannels sends a message at once, past the outbox, and says how each channel took it.
func (h *Handlers) TestChannels(ctx context.Context, caller callers.Caller, in api.NamedChannel) (api.Channels, error) {
	channels := h.Outbox.Channels(in.Name)
	switch {
	case h.check == nil:
		return api.Channels{}, errNoCourier()
	case len(channels) == 0 && in.Name != "":
		return api.Channels{}, errNoChannel(in.Name)
	case caller.Role != callers.Session && !h.tests.Allow():
		return api.Channels{}, problem.OverLimit("Wait ten minutes, or test on the page.", "machines may test 10 times, and then once every ten minutes")
	}
	if err := h.Outbox.Test(ctx, channels, caller.Asker()); err != nil {
		return api.Channels{}, err
	}
	list, err := ledger.Read(h.Ledger, func(v *ledger.View) (api.Channels, error) { return h.Channels(v, caller, struct{}{}) })
	list.Channels = slices.DeleteFunc(list.Channels, func(c api.Channel) bool { return in.Name != "" && c.Name != in.Name })
	return list, err
}
