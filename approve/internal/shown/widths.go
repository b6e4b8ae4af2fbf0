package shown

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/grants"
)

// Widths names the narrowest rules and the wider ones, for the owner to pick from.
func Widths(wider []grants.Permit) (narrow, wide string) {
	var found []grants.Permit
	for _, rule := range wider {
		if widthOf(rule).wide != "" {
			found = append(found, rule)
		}
	}
	if len(found) != 1 {
		return "Only these", "Others like them"
	}
	return widthOf(found[0]).narrow, widthOf(found[0]).wide
}

// A width has the words for one kind of wider rule.
type width struct{ narrow, wide, deed, limits string }

func widthOf(rule grants.Permit) width {
	switch scope, _ := rule.Scope.Cut(); scope {
	case grants.ScopeProgram:
		return width{"This command", "This program", "run " + rule.Match + " with any arguments",
			"This covers the program's other commands in " + cmp.Or(rule.Dir, "the project's folders") + " too, even one that destroys something. It does not cover what a rule or preset " +
				"asks about or forbids, or a command that looks as if it publishes, deploys or runs other code."}
	case grants.ScopeFolder:
		verb := "read"
		if rule.Kind == grants.KindWrite {
			verb = "write or remove"
		}
		return width{"This file", "This folder", verb + " the files in " + rule.Match,
			"This covers the folders inside it too. Other rules still ask or forbid. It does not cover files that usually hold secrets, or changes to protected files, such as agents' settings."}
	case grants.ScopeServer:
		return width{"This tool", "This server", "use any tool of the server " + rule.Match,
			"This covers the server's other tools too, even those that change or delete things, or are added later. The team file's other rules still ask or forbid."}
	case grants.ScopeBranches:
		return width{"This branch", "Any but the default branch", "run " + rule.Match,
			"This covers pushing any commits to those branches, new or old, whoever else works on them. It never covers force, deletion or tags."}
	case grants.ScopeSandbox:
		return width{"This call", "Any allowed call", "leave its program's sandbox for any allowed call",
			"Whenever the agent asks, any command or edit that the team file or a signature allows then runs outside the agent program's sandbox, with your network and all your files, also outside the project. " +
				"That includes scripts that the agent has written, and whatever it types into a running program. The program's other prompts about such a call are answered too. " +
				"The team file still asks or forbids, and so do the program's rule files on this machine."}
	}
	return width{}
}

// deed says in a title what a rule lets a seat do.
func deed(rule grants.Permit) string {
	if words := widthOf(rule).deed; words != "" {
		return shorten(words)
	}
	return summarise([]grants.Action{{Kind: rule.Kind, Target: rule.Match}}) + payload.Breadth(rule.Kind)
}

// widthNotes says where wider rules end.
func (q Question) widthNotes(rules []grants.Permit, everywhere bool) (notes []display.Note) {
	add := func(note display.Note) {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, rule := range rules {
		if limits := widthOf(rule).limits; limits != "" {
			add(Widens("%s", limits))
		}
		scope, despite := rule.Scope.Cut()
		if _, match, _ := strings.Cut(despite, " "); match != "" {
			add(Widens("The team file's ask rule %s then no longer asks about these. Its other ask rules still do.", match))
		}
		if q.AnswersPrompts && (scope == grants.ScopePush || scope == grants.ScopeBranches) {
			add(Widens("Such a push may also leave the agent program's sandbox, and the program's own rules no longer ask about it."))
		}
	}
	if everywhere {
		add(Widens("This holds for the seat named %s in every project on this machine, now or later, unless that project's own rules ask "+
			"or forbid, or it needs other signers. It holds only while this project's team does.", q.Seat))
	}
	return notes
}
