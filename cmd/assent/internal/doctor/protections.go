// Package doctor finds out, by trying, what Assent protects on this machine now.
//
// Probes gather facts, and pure functions turn the facts into findings. Where a
// fact cannot be had, the finding is the weaker one.
package doctor

import (
	"cmp"
	"strings"
)

// What a protection holds against.
const (
	Mistake = "mistake"
	Attempt = "attempt"
)

// Protection says what one of Assent's promises holds against, why, and the one
// step that would strengthen it.
type Protection struct {
	Name    string `json:"protection"`
	Title   string `json:"title"`
	Against string `json:"against"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// Gap is a way around a protection, and the step that closes it. The zero Gap is none.
type Gap struct{ Why, Next string }

// Gaps are what the probes found.
type Gaps struct {
	// Root is a way for this account to become root, which reaches everything here.
	Root Gap
	// Ledger is a way to the verifier, its page and its database.
	Ledger Gap
	// Checker and Trust are ways to change the assent binary and the trust file.
	Checker, Trust Gap
	Passkey        Gap
	// Containment is an agent that is, or would be, not contained.
	Containment Gap
	// Network is a contained seat whose network is, or would be, open.
	Network Gap
}

// Protections rates every protection.
func Protections(g Gaps) []Protection {
	return []Protection{
		rate("signature", "A yes cannot be forged; what you read is what you sign",
			cmp.Or(g.Ledger, g.Root, g.Trust, g.Checker, g.Passkey),
			"The verifier, the trust file and this program are out of this account's reach, and no passkey syncs. This assumes that it has been so since pairing."),
		rate("revocation", "A revocation stays", g.Ledger,
			"The signed record is out of this account's reach."),
		rate("seat", "Which seat spoke", g.Containment,
			"Every agreed seat is contained and no other agent program was found running. It holds while you start agents with `assent run` only."),
		rate("files", "Files and credentials outside the work folder", g.Containment,
			"Seats started with `assent run` are contained. That covers direct access, not the network or what you later run yourself. "+
				"A trial could not read a masked file. Masks cover what deny.read names, but not git's history, and a later file only after a moment."),
		rate("network", "Which hosts a seat reaches, and the lab's key", cmp.Or(g.Containment, g.Network),
			"A trial seat reached only what its list named, and never held the lab's key. Any allowed host can carry data out, and a subscription's sign-in file is inside."),
		rate("lists", "Command lists, protected files in the work folder, reported spend",
			Gap{"An allowed command can run code that the agent wrote.", "Check a receipt where the result arrives, with `assent receipt verify`."}, ""),
	}
}

func rate(name, title string, gap Gap, holds string) Protection {
	if gap == (Gap{}) {
		return Protection{Name: name, Title: title, Against: Attempt, Message: holds}
	}
	return Protection{Name: name, Title: title, Against: Mistake, Message: gap.Why, Next: gap.Next}
}

// Seats is what is known of the agents on this machine.
type Seats struct {
	// Sandbox is why no seat can be fully contained here.
	Sandbox Gap
	// Known says that the verifier gave the agreed seats. Uncontained names those
	// of them whose agreement switches containment off.
	Known       bool
	Agreed      int
	Uncontained []string
	// Open names the contained ones whose agreement has no network list.
	Open []string
	// Loose describes seats and agent programs at work outside containment.
	Loose []string
}

// Gap finds the first reason why not every agent is contained.
func (s Seats) Gap() Gap {
	switch {
	case s.Sandbox != Gap{}:
		return s.Sandbox
	case !s.Known:
		return Gap{"The agreed seats are unknown, because the verifier did not give them.", "Mend the verifier, and run `assent doctor` again."}
	case s.Agreed == 0:
		return Gap{"No team is in force, so no agent is contained.", "Run `assent init` in a project, and start agents with `assent run SEAT`."}
	case len(s.Uncontained) > 0:
		return Gap{"These seats are agreed without containment: " + strings.Join(s.Uncontained, ", ") + ".",
			"Remove `contain: false` and the mode danger-full-access from the team file, and run `assent agree`."}
	case len(s.Loose) > 0:
		return Gap{"These agents are, or lately were, at work outside containment: " + strings.Join(s.Loose, ", ") + ".",
			"End them, and start agents with `assent run SEAT`."}
	}
	return Gap{}
}
