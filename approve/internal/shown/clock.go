package shown

import (
	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

// Clock asks whether a system clock that went back is right.
func Clock(who string, c fold.Clock) approve.Shown {
	lead := c.RecordTime.Sub(c.SystemTime)
	return approve.Shown{
		Title: "Go on although the clock went back",
		Facts: Facts(who, "The verifier", "Until the clock has caught up"),
		Notes: []approve.Note{
			Warning("When this was asked, the verifier's clock showed %s. Sign only if that was the right time. Earlier it had shown %s.",
				c.SystemTime.UTC().Format(Minute), c.RecordTime.UTC().Format(Minute)),
			Widens("Checks are answered again."),
			Info("Nothing comes back that has run out or was revoked. Commands and actions that you approved for one use or a limited time end, and agents must ask again."),
			Warning("The verifier's own time never goes back. It stays %s ahead at first, and gives up about 14 minutes a day. Until it has caught up, the times on requests and receipts are ahead, and a deploy gate that limits a receipt's age refuses new ones.",
				grants.DurationInWords(lead)),
			Info("If you decline and wait for %s, checks are answered again without any of this.", grants.DurationInWords(lead)),
		},
	}
}
