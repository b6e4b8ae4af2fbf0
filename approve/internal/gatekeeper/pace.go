package gatekeeper

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
)

// A seat may leave so many questions unanswered within the window.
const (
	maxUnanswered = 20
	floodWindow   = 5 * time.Minute
)

type seatKey struct{ machine, project, seat string }

func seatKeyOf(team *fold.Grant, asker approve.Asker) seatKey {
	return seatKey{asker.Machine, team.Subjects[0].Name, asker.Seat}
}

// openPaced opens a seat's request. Joining one that is open is free.
func (k *Gatekeeper) openPaced(u *ledger.Update, c *check, a requests.Ask) error {
	if !k.requests.IsOpen(u, c.asker.Machine, a.Question) {
		if err := k.checkPace(u, c); err != nil {
			return err
		}
	}
	asked, err := k.requests.Open(u, a)
	if key := seatKeyOf(c.team, c.asker); err == nil && !asked.Joined {
		k.unanswered[key] = append(k.unanswered[key], u.Now())
	}
	c.asked = &asked
	return err
}

// checkPace slows a seat whose questions the owner is not saying yes to.
func (k *Gatekeeper) checkPace(u *ledger.Update, c *check) error {
	key, now := seatKeyOf(c.team, c.asker), u.Now()
	recent := slices.DeleteFunc(k.unanswered[key], func(asked time.Time) bool { return now.Sub(asked) >= floodWindow })
	if k.unanswered[key] = recent; len(recent) < maxUnanswered {
		return nil
	}
	wait := recent[0].Add(floodWindow).Sub(now).Truncate(time.Second) + time.Second
	return approve.Denied.Refuse("Go on with work that is on the list, and try again in "+shown.Span(wait)+" or once the owner has signed one.",
		"%s is asking too often: %d of its questions in the last %.0f minutes have had no yes", c.asker.Seat, len(recent), floodWindow.Minutes())
}

func (k *Gatekeeper) noteAnswer(u *ledger.Update, e *fold.Entry) {
	team := e.Via
	if e.Kind == approve.KindTeam && !e.Signers.Told {
		team = e.ID
	} else if e.Kind != fold.KindPermit && e.Kind != fold.KindRenewal {
		return
	}
	if key := seatKeyOf(u.Grant(team), e.Asker); len(k.unanswered[key]) > 0 {
		k.unanswered[key] = k.unanswered[key][1:]
	}
}
