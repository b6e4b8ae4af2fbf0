package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/workers"
	"example.com/assent/approve/server/internal/relay/ntfy"
)

const (
	maxAttachments = 3
	// maxPlainParts is how many plain messages may stand in for an attachment that the relay has no room for.
	maxPlainParts = 16
	// A relay that finds requests too fast takes another every 5 to 10 seconds.
	slowDown    = 6 * time.Second
	maxAttempts = 4
)

var (
	errTooLarge = &api.Error{Message: "this is too large to pass through the relay", Next: "Ask for fewer or smaller files at a time."}
	errNoRoom   = &api.Error{
		Message: "the relay did not take an answer of this size",
		Next:    "The public one has room again within three hours. On your own ntfy server, set base-url and attachment-cache-dir.",
	}
)

// send posts an answer whose ration has been taken.
func (r *Relay) send(ctx context.Context, l *letter, to sender, a answer) {
	r.addHead(ctx, l, &a)
	a.Now = r.config.Now().UnixMilli()
	data, err := l.sealAnswer(a)
	var trouble *api.Error
	switch large := len(data) > ntfy.MaxPlain; {
	case err != nil || len(data) > maxAttachments*ntfy.MaxBytes:
		trouble = errTooLarge
	case large && !r.ration.takeBytes(r.config.Now(), to, len(data)):
		trouble = errRationed
	default:
		if refusal, refused := errors.AsType[*ntfy.Refusal](r.post(ctx, l, data, ntfy.MaxBytes)); refused && large && !refusal.TooFast() {
			trouble = r.sendPlain(ctx, l, to, data)
		}
	}
	if trouble != nil {
		r.sendTrouble(ctx, l, trouble)
	}
}

// sendPlain keeps the start page, and so revoking, from resting on attachments, whose room others can use up.
func (r *Relay) sendPlain(ctx context.Context, l *letter, to sender, data []byte) *api.Error {
	if len(data) > maxPlainParts*ntfy.MaxPlain {
		return errNoRoom
	}
	for range (len(data) - 1) / ntfy.MaxPlain {
		if !r.ration.take(r.config.Now(), to) {
			return errRationed
		}
	}
	_ = r.post(ctx, l, data, ntfy.MaxPlain) // it keeps its own failure for State
	return nil
}

// tell says why a letter gets no answer, while there is a ration for saying so. Its calls never run.
func (r *Relay) tell(ctx context.Context, l *letter, trouble *api.Error) {
	if now := r.config.Now(); r.ration.take(now, sender{class: notices}) {
		r.journal.add(now, l.id())
		r.journal.add(now, l.id()+" last")
		r.jobs.Go(func() { r.sendTrouble(ctx, l, trouble) })
	}
}

func (r *Relay) sendTrouble(ctx context.Context, l *letter, trouble *api.Error) {
	r.config.Log.Warn("a page got no answer through the relay", "cause", trouble.Message)
	if data, err := l.sealAnswer(answer{Now: r.config.Now().UnixMilli(), Trouble: trouble, Last: true}); err == nil {
		_ = r.post(ctx, l, data, ntfy.MaxPlain) // it keeps its own failure for State
	}
}

func (r *Relay) post(ctx context.Context, l *letter, data []byte, partSize int) (err error) {
	defer r.recount.Ring()
	parts, name := slices.Collect(slices.Chunk(data, partSize)), l.id()+"."+seal.RandomID()
	for i := 0; i < len(parts) && err == nil; i++ {
		err = r.postPart(ctx, l.Reply, fmt.Sprintf("%s.%d.%d", name, i, len(parts)), parts[i])
	}
	if ctx.Err() == nil {
		r.health.posted(r.config.Now(), err)
	}
	return err
}

func (r *Relay) postPart(ctx context.Context, topic, label string, part []byte) error {
	for attempt := 1; ; attempt++ {
		err := r.ntfy.Post(ctx, topic, label, part)
		switch refusal, refused := errors.AsType[*ntfy.Refusal](err); {
		case !refused || attempt == maxAttempts:
			return err
		case refusal.TooFast():
			workers.Wait(ctx, slowDown, nil, nil)
		// An ntfy without a cache file fails a request now and then, when two come together.
		case refusal.Status == http.StatusInternalServerError:
			workers.Wait(ctx, firstRetry, nil, nil)
		default:
			return err
		}
	}
}
