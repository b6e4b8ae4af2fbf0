package shown

import (
	"time"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/eras"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

// Clock asks whether a system clock that went back is right. The stamp is what an entry would get now.
func Clock(who string, c fold.Clock, stamp time.Time) display.Page {
	return display.Page{
		Title: "Go on although the clock went back",
		Facts: Facts(who, "The verifier", "From now on"),
		Notes: []display.Note{
			Warning("When this was asked, the verifier's clock showed %s. Sign only if that was the right time. Earlier it had shown %s.",
				c.SystemTime.UTC().Format(Minute), c.RecordTime.UTC().Format(Minute)),
			Widens("Checks are answered again."),
			Info("Nothing comes back that has run out or was revoked. What you approved for one use or a limited time ends, except pipelines' tokens. Agents must ask again, and everyone must sign in again."),
			Warning("Until about %s, the time inside new receipts is ahead. A deploy gate that limits a receipt's age refuses them at first, and later takes them for newer than they are. Meanwhile a recovery by paper key can take up to %s longer, and a replaced paper key can lapse that much sooner or later.",
				eras.Era{Began: c.SystemTime, Stamp: stamp}.CaughtUp().UTC().Format(Minute), grants.DurationInWords(stamp.Sub(c.SystemTime))),
			Info("If you decline and wait for %s, checks are answered again without any of this.", grants.DurationInWords(c.RecordTime.Sub(c.SystemTime))),
		},
	}
}
