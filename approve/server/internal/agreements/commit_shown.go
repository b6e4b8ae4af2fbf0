package agreements

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants/secrets"
)

// showCommit describes a commit to one who signed these before it, newest first.
func showCommit(who string, in api.AgreeCommit, signed []string) display.Page {
	page := display.Page{
		Title: fmt.Sprintf("Release commit %s to %s", in.Commit[:12], in.Audience),
		Facts: append(shown.Facts(who, in.Audience, "Once, where the gate checks online; otherwise as long as the gate accepts"), display.Fact{Label: "Commit", Value: in.Commit}),
		Notes: []display.Note{shown.Warning("You sign the commit's id, which covers its files and its whole history. What the files hold is not shown here.")},
	}
	notes, lists := commitReport(in, signed)
	page.Notes, page.Blocks = append(page.Notes, notes...), lists
	if in.Object != "" {
		headers, message, _ := strings.Cut(in.Object, "\n\n")
		page.Blocks = slices.Concat([]display.Block{{Title: "Its message", Format: "text", Text: message}}, lists, []display.Block{{Title: "Its parents and author", Format: "code", Text: headers}})
	}
	return page
}

func commitReport(in api.AgreeCommit, signed []string) (notes []display.Note, lists []display.Block) {
	note := func(tone, format string, args ...any) {
		notes = append(notes, display.Note{Tone: tone, Text: fmt.Sprintf(format, args...)})
	}
	if len(signed) == 0 {
		note("info", "No earlier commit is signed for %s, so there is nothing to compare with.", in.Audience)
	} else if signed[0] == in.Commit {
		note("info", "This same commit was the last one signed for %s.", in.Audience)
		return notes, nil
	} else {
		note("info", "The last commit signed for %s, leaving out any that were revoked, is %s.", in.Audience, signed[0][:12])
	}
	report := in.Report
	switch {
	case report == nil:
		note("warn", "The machine that asks sent no list of commits or changed files.")
		return notes, nil
	case report.Base != "" && !slices.Contains(signed, report.Base):
		note("warn", "The machine that asks compared it with a commit that is not among those last signed for %s, so its lists are left out.", in.Audience)
		return notes, nil
	case report.Base == "" && len(signed) > 0:
		note("warn", "The machine that asks did not compare it with that commit, which its repository may lack. What has changed since is not shown.")
	case report.Base != "" && report.Base != signed[0]:
		note("warn", "The machine that asks compared it with %s, which was signed earlier, and not with the last one.", report.Base[:12])
	}
	note("info", "The machine that asks reported the lists. Assent cannot check them.")
	if report.Shallow {
		note("warn", "The machine that asks has only part of the history (a shallow clone), so its lists of commits may be wrong or incomplete.")
	}
	if report.Base == "" {
		return notes, []display.Block{listed("Commits in its history", report.Added)}
	}
	base := report.Base[:12]
	lists = []display.Block{listed("Commits since "+base, report.Added)}
	if len(report.Dropped.Lines) > 0 {
		note("warn", "By that machine's report, this commit does not build on %s: it goes back, or is on another line of history.", base)
		lists = append(lists, listed("Commits of "+base+" that this one lacks", report.Dropped))
	}
	return notes, append(lists, listed("Files changed since "+base, report.Files))
}

func listed(title string, list api.Listing) display.Block {
	var lines []string
	for _, line := range list.Lines {
		lines = append(lines, secrets.Redact(line))
	}
	if list.More > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more, not shown", list.More))
	} else if lines == nil {
		lines = []string{"None"}
	}
	return display.Block{Title: fmt.Sprintf("%s, as the machine reports (%d)", title, len(list.Lines)+list.More), Format: "code", Text: strings.Join(lines, "\n")}
}
