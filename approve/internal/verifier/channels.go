package verifier

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/outbox"
)

const (
	maxChannels    = 32
	maxChannelName = 64 // characters

	// Tests are rationed, or they could use up a channel's daily allowance.
	testBurst = 10
	testEvery = 10 * time.Minute
)

// AddChannel asks an owner to send notifications to a destination.
func (v *Verifier) AddChannel(_ context.Context, caller Caller, in api.AddChannel) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.outbox.courier == nil {
		return api.Request{}, errNoCourier()
	}
	if err := v.outbox.courier.Check(in.Destination); err != nil {
		return api.Request{}, api.Invalid("See `assent notify add --help`.", "%v", err)
	}
	fallback := in.Type
	if key, known := v.state.Authority().Key(caller.Token); known && in.Type == channelPush {
		fallback = key.Name // so that the owner finds a lost phone's channel
	}
	name, err := newChannelName(v.signedChannels(), strings.TrimSpace(in.Name), fallback)
	if err != nil {
		return api.Request{}, err
	}
	target, err := attachJSON(in.Destination)
	if err != nil {
		return api.Request{}, err
	}
	content := fold.ChannelAdd{Type: in.Type, Target: target.Digest()}
	if in.Type == channelPush {
		content.Person = caller.Person
	}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{{
		Kind: fold.KindChannelAdd, Subjects: []approve.Subject{v.state.Subject(fold.SubjectChannel, "", name)},
		Content: content, Attachments: []approve.Attachment{target}, Shown: showChannel(v.describeAsker(caller.asker()), name, in.Destination),
	}}})
}

func errNoCourier() error {
	return approve.Denied.Refuse("Run the verifier with `assent serve`.", "this verifier was started without a way to send notifications")
}

// newChannelName refuses a name that is taken, so that adding never redirects a channel.
func newChannelName(taken map[string]*fold.Grant, name, fallback string) (string, error) {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	switch {
	case len(taken) >= maxChannels:
		return "", api.Invalid("Remove one first.", "there are at most %d channels", maxChannels)
	case utf8.RuneCountInString(name) > maxChannelName || strings.ContainsFunc(name, unprintable):
		return "", api.Invalid("Choose another name.", "a channel's name has at most %d characters, all of them printable", maxChannelName)
	case taken[name] != nil:
		return "", api.Invalid("Choose another name, or remove that channel first.", "there is already a channel called %q", name)
	}
	name = cmp.Or(name, fallback)
	for n := 2; taken[name] != nil; n++ {
		name = fmt.Sprintf("%s-%d", fallback, n)
	}
	return name, nil
}

func showChannel(who, name string, to api.Destination) api.Shown {
	shown := api.Shown{
		Title: "Send notifications to “" + name + "”",
		Facts: append(facts(who, readableAddress(to), "Until an owner removes it"), api.Fact{Label: "By", Value: to.Type}),
		Notes: []api.Note{{Tone: "widen", Text: "Whoever reads there learns of every request and change, with the names of machines, teams and files. They get no file contents or commands, and cannot approve."}},
	}
	if to.Type != channelPush && strings.HasPrefix(strings.ToLower(to.URL), "http:") {
		shown.Notes = append(shown.Notes, api.Note{Tone: "warn", Text: "The address is not https, so the network on the way can read the messages too."})
	}
	return shown
}

// readableAddress leaves out a user name, which could be made to look like the host.
func readableAddress(to api.Destination) string {
	address, err := url.Parse(to.URL)
	if err != nil {
		return to.URL
	}
	if to.Type == channelPush {
		return "A browser, through " + address.Host
	}
	address.User = nil
	return address.String()
}

// RemoveChannel asks an owner to end a channel. That is not doing less: it would silence them.
func (v *Verifier) RemoveChannel(_ context.Context, caller Caller, in api.NamedChannel) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.signedChannels()[in.Name] == nil {
		return api.Request{}, errNoChannel(in.Name)
	}
	note := api.Note{Tone: "warn", Text: "No working channel is left after this. You will hear of nothing unless you open the page."}
	if slices.ContainsFunc(v.outbox.listChannels(), func(c channel) bool { return c.Name != in.Name && !c.Removed && c.Error == "" }) {
		note = api.Note{Tone: "info", Text: "Your other channels go on."}
	}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Question: "remove channel " + in.Name, Options: []draft{{
		Kind: fold.KindChannelRemove, Subjects: []approve.Subject{v.state.Subject(fold.SubjectChannel, "", in.Name)}, Content: fold.ChannelRemove{},
		Shown: api.Shown{
			Title: "Stop notifications to “" + in.Name + "”",
			Facts: facts(v.describeAsker(caller.asker()), "Every machine", "Until it is added again"), Notes: []api.Note{note},
		},
	}}})
}

func errNoChannel(name string) error {
	return api.Invalid("`assent notify list` shows the channels.", "there is no channel called %q", name)
}

// Channels lists the channels. Only an owner on the page learns where they lead.
func (v *Verifier) Channels(_ context.Context, caller Caller, _ struct{}) (api.Channels, error) {
	v.mu.RLock()
	person, _ := v.state.Authority().Person(caller.Person)
	v.mu.RUnlock()
	backlog, err := v.store.Backlog()
	list := api.Channels{Channels: []api.Channel{}, PushKey: v.outbox.pushKey.String()}
	for _, c := range v.channelsNamed("") {
		listed := c.describe(backlog[c.id()])
		var to api.Destination
		if caller.Role == Session && person.Role == approve.Owner && v.attachedJSON(c.Target, &to) == nil {
			listed.URL = to.URL
		}
		list.Channels = append(list.Channels, listed)
	}
	return list, err
}

// channelsNamed returns the channel with a name, or without one all of them. It needs no lock.
func (v *Verifier) channelsNamed(name string) []channel {
	channels := slices.DeleteFunc(v.outbox.listChannels(), func(c channel) bool { return c.Removed || name != "" && c.Name != name })
	slices.SortFunc(channels, func(a, b channel) int { return cmp.Compare(a.Name, b.Name) })
	return channels
}

func (c *channel) describe(waiting int) api.Channel {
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
func (v *Verifier) TestChannels(ctx context.Context, caller Caller, in api.NamedChannel) (api.Channels, error) {
	v.mu.RLock()
	m := v.stamped(outbox.Message{
		Event: eventTest, Title: "Test from Assent", Body: v.describeAsker(caller.asker()) + " tested this channel.", Path: "/",
	}, v.state.Head())
	v.mu.RUnlock()
	channels := v.channelsNamed(in.Name)
	switch {
	case v.outbox.courier == nil:
		return api.Channels{}, errNoCourier()
	case len(channels) == 0 && in.Name != "":
		return api.Channels{}, errNoChannel(in.Name)
	case caller.Role != Session && !v.outbox.tests.Allow():
		return api.Channels{}, &api.Error{
			Status: http.StatusTooManyRequests, Reason: approve.Denied, Next: "Wait ten minutes, or test on the page.",
			Message: "machines may test 10 times, and then once every ten minutes",
		}
	}
	var sending sync.WaitGroup
	for _, c := range channels {
		sending.Go(func() { v.sendTo(c, m) })
	}
	sending.Wait()
	defer v.deliverSoon()
	if err := v.store.WriteLight(v.saveChannels); err != nil {
		return api.Channels{}, notWritten(err)
	}
	list, err := v.Channels(ctx, caller, struct{}{})
	list.Channels = slices.DeleteFunc(list.Channels, func(c api.Channel) bool { return in.Name != "" && c.Name != in.Name })
	return list, err
}
