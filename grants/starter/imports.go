package starter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/assent/grants"
	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/permissions"
	"example.com/assent/grants/secrets"
)

// What is brought along stays within these, so that the team file stays within its own limits.
const (
	maxImportedBytes = 80 << 10
	bytesAroundRule  = 24
	maxListEntries   = 1000
)

// Settings is a file of Claude Code's permissions, Codex's rules or Gemini CLI's policies.
type Settings struct {
	Name string
	Text []byte
	// InRepository is set if the file lies in the project, where others may have written it.
	InRepository bool
}

// IsSettings reports whether a file is one of the kinds of [Settings], by its name or its text.
func IsSettings(name string, text []byte) bool { return permissions.Recognises(name, text) }

// Import tells what a first team file takes from one of the project's Settings.
type Import struct {
	Name string
	// Carried counts the rules that the team file has, or does not need.
	Carried int
	// Left has a line on each other rule.
	Left []string
	// Unread says why no rule of the file could be read.
	Unread error
}

// Imports tells what [File] and [FromTeamCLI] bring along, file by file.
func Imports(p Project) []Import { return bringAlong(p.Settings).report }

type imports struct {
	ask, deny, user, repository grants.Rules
	report                      []Import
	bytes                       int
}

func bringAlong(files []Settings) *imports {
	all := &imports{ask: grants.Rules{}, deny: grants.Rules{}, user: grants.Rules{}, repository: grants.Rules{}, report: make([]Import, len(files))}
	rules := make([][]permissions.Rule, len(files))
	for i, file := range files {
		all.report[i].Name = file.Name
		rules[i], all.report[i].Unread = permissions.Read(file.Name, file.Text, file.InRepository)
	}
	// What restricts comes first, so that room runs out for allow rules.
	for _, list := range []string{permissions.Deny, "", permissions.Ask, permissions.Allow} {
		for i, file := range files {
			for _, rule := range rules[i] {
				if rule.List == list {
					all.carry(rule, file.InRepository, &all.report[i])
				}
			}
		}
	}
	return all
}

func (all *imports) carry(rule permissions.Rule, inRepository bool, report *Import) {
	list := all.user
	switch {
	case rule.List == permissions.Deny:
		list = all.deny
	case rule.List == permissions.Ask:
		list = all.ask
	case inRepository:
		list = all.repository
	}
	name := cmp.Or(rule.List, "the rule")
	// A saved command often holds a token, which must reach neither the team file nor the terminal.
	if _, kind, found := secrets.Find([]byte(rule.Text)); found {
		report.Left = append(report.Left, fmt.Sprintf("%s (not shown): it holds what looks like a secret (%s)", name, kind))
		return
	}
	why := rule.Left
	for _, pattern := range rule.Patterns {
		why = cmp.Or(why, all.add(list, rule.List, pattern))
	}
	if why == "" {
		report.Carried++
		return
	}
	report.Left = append(report.Left, fmt.Sprintf("%s %s: %s", name, shortened(rule.Text, 200), printable(why)))
}

// add puts a pattern on a list, or says why it cannot.
func (all *imports) add(list grants.Rules, name string, pattern dialect.Pattern) (why string) {
	kind, rule := grants.Kind(pattern.Kind), grants.Rule{Match: pattern.Match}
	if slices.Contains(list[kind], rule) {
		return ""
	}
	alone := fmt.Appendf(nil, "{version: 1, team: t, seats: {s: {lab: l, launch: [x], %s: {%s: [%s]}}}}", name, kind, scalar(rule.Match))
	policy, err := grants.Parse(alone)
	if invalid, ok := errors.AsType[*grants.FileError](err); ok {
		return "a team file cannot hold it: " + shortened(invalid.Message, 200)
	}
	if _, _, found := secrets.Find(alone); found || len(policy.Warnings()) > 0 {
		return "a team file cannot hold it as it is written"
	}
	if all.bytes += len(scalar(rule.Match)) + bytesAroundRule; all.bytes > maxImportedBytes || len(list[kind]) == maxListEntries {
		return "the team file has no room for more"
	}
	list[kind] = append(list[kind], rule)
	return ""
}
