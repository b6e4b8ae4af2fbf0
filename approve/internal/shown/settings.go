package shown

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants/decisions"
)

// ActivityChange warns of what the activity log will no longer keep, or newly keep.
func ActivityChange(old, next fold.ActivitySet) (notes []display.Note) {
	switch next.Detail {
	case old.Detail:
	case chain.Counts:
		notes = append(notes, display.Note{Tone: "warn", Text: "You will see how many actions each seat took, and not what they were."})
	case chain.Metadata:
		notes = append(notes, display.Note{Tone: "warn", Text: "You will not see which commands, files and addresses agents used."})
	case chain.Full:
		notes = append(notes, display.Note{Tone: "warn", Text: "Commands will be stored almost as typed. Only what is clearly a password or key is left out, so others may be stored."})
	}
	if next.KeepSeconds < old.KeepSeconds {
		notes = append(notes, display.Note{Tone: "warn", Text: "Activity older than " + Days(next.KeepSeconds) + " is deleted at once, for good."})
	}
	return notes
}

// FromTo gives a setting, with its earlier value if that differs.
func FromTo(old, next string) string {
	if old == next {
		return next
	}
	return next + " (was " + old + ")"
}

// Days spells a number of seconds as days.
func Days(seconds int64) string {
	if days := float64(seconds) / (24 * time.Hour).Seconds(); days != 1 {
		return fmt.Sprintf("%.6g days", days)
	}
	return "1 day"
}

// Channel describes a new destination for notifications.
func Channel(who, name, protocol, address string) display.Page {
	page := display.Page{
		Title: "Send notifications to “" + name + "”",
		Facts: append(Facts(who, readableAddress(protocol, address), "Until an owner removes it"), display.Fact{Label: "By", Value: protocol}),
		Notes: []display.Note{{Tone: "widen", Text: "Whoever reads there learns of every request and change, with the names of machines, teams and files. They get no file contents or commands, and cannot approve."}},
	}
	if protocol != "push" && strings.HasPrefix(strings.ToLower(address), "http:") {
		page.Notes = append(page.Notes, display.Note{Tone: "warn", Text: "The address is not https, so the network on the way can read the messages too."})
	}
	return page
}

// readableAddress leaves out a user name, which could be made to look like the host.
func readableAddress(protocol, written string) string {
	address, err := url.Parse(written)
	if err != nil {
		return written
	}
	if protocol == "push" {
		return "A browser, through " + address.Host
	}
	address.User = nil
	return address.String()
}

// DecisionRuleChanges says how the owner-wide decision rules would change.
func DecisionRuleChanges(before, after map[string]decisions.Rule) (notes []display.Note) {
	kinds := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		old, had := before[kind]
		switch rule, has := after[kind]; {
		case !has:
			notes = append(notes, display.Note{Tone: "warn", Text: fmt.Sprintf("%s has no rule any more. It was: %s.", kind, old)})
		case !had:
			notes = append(notes, display.Note{Tone: "warn", Text: fmt.Sprintf("%s gets a rule: %s.", kind, rule)})
		case old.String() != rule.String():
			notes = append(notes, display.Note{Tone: "warn", Text: fmt.Sprintf("%s becomes: %s. It was: %s.", kind, rule, old)})
		}
	}
	return notes
}
