package grants

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/yamltree"
	"example.com/assent/grants/memory"
)

const exampleSeats = "{builder: {lab: anthropic, launch: [claude]}}"

// builtInCommands are the team commands that "all" stands for today.
func builtInCommands() []string {
	return []string{RightAgree, "decide", "revoke", "run", "stop", "undo"}
}

func planFile(seat string) string { return "plans/" + seat + ".md" }

// seats reads every seat and returns their names in the order of the file.
func (r *fileReader) seats(n yamlNode) (order []string) {
	entries := r.Entries(n, "seats: "+exampleSeats)
	if len(entries) == 0 || len(entries) > maxSeats {
		r.Fail(n, "Write it as seats: "+exampleSeats+".", "a team has from 1 to %d seats, not %d", maxSeats, len(entries))
		return nil
	}
	for _, entry := range entries {
		order = append(order, r.KeyName(entry))
	}
	for i, entry := range entries {
		r.policy.Seats[order[i]] = r.seat(entry, order)
		if limit := r.policy.Envelope.Seats; limit > 0 && i >= limit {
			r.Fail(entry, "Remove a seat, or raise envelope.seats.", "the file has %d seats, and envelope.seats allows %d", len(entries), limit)
		}
	}
	return order
}

func (r *fileReader) seat(entry yamlNode, names []string) Seat {
	s := Seat{Folder: ".", Mode: ModePrompt, Contain: true, Clearance: memory.Public}
	r.Fields(entry, "{lab: anthropic, launch: [claude]}", []yamlField{
		into("lab", &s.Lab, r.lab),
		into("launch", &s.Launch, r.argv),
		into("from", &s.From, listOf(r, r.projectFile)),
		into("folder", &s.Folder, r.place),
		into("mode", &s.Mode, r.mode),
		into("use", &s.Use, r.use),
		into("imported", &s.Imported, r.imported),
		into("allow", &s.Allow, r.rules),
		into("ask", &s.Ask, r.rules),
		into("deny", &s.Deny, r.rules),
		{Key: "prompts", Read: func(n yamlNode) {
			if r.Choice(n, "desk", string(PromptsPhone)) == string(PromptsPhone) {
				s.Prompts = PromptsPhone
			}
		}},
		into("may", &s.May, r.may),
		{Key: "plan", Read: func(n yamlNode) {
			if r.Choice(n, "required", "optional") == "required" {
				s.Plan = planFile(entry.Key)
			}
		}},
		into("contain", &s.Contain, r.Bool),
		into("paths", &s.Paths, r.paths),
		into("env", &s.Env, listOf(r, r.variable)),
		{Key: "network", Read: func(yamlNode) {}}, // both are read last, since they depend on others
		{Key: "ports", Read: func(yamlNode) {}},
		into("outside", &s.Outside, listOf(r, func(n yamlNode) string { return r.pattern(KindShell, n) })),
		into("model", &s.Model, r.Line),
		{Key: "lead", Read: func(n yamlNode) {
			if s.Lead = r.seatName(n, names); s.Lead == entry.Key {
				r.Fail(n, "Name another seat, or remove the line.", "a seat cannot be its own lead")
			}
		}},
		{Key: "role", Read: func(n yamlNode) { s.Role = strings.ToLower(r.Line(n)) }},
		{Key: "clearance", Read: func(n yamlNode) { s.Clearance = r.Choice(n, memory.Public, memory.Private) }},
	})
	owner := fmt.Sprintf("the seat %q", entry.Key)
	r.Require(entry, owner, "lab", "anthropic")
	r.Require(entry, owner, "launch", "[claude]")
	if s.Mode == ModeFullAccess {
		if n, stated := entry.Get("contain"); stated && s.Contain {
			r.Fail(n, "Use mode: allow for a contained seat that is asked nothing.", "the mode %s is never contained", ModeFullAccess)
		}
		s.Contain = false
	}
	s.Network = r.network(entry, s)
	// Not for every seat: a file that says none of this keeps the policy that earlier versions derive.
	s.Fetches = s.Contain && (s.Network != nil || slices.ContainsFunc(s.Outside, namesFetch))
	return s
}

func (r *fileReader) seatName(n yamlNode, names []string) string {
	name := r.Name(n)
	if !slices.Contains(names, name) {
		r.Fail(n, yamltree.Suggest(name, names), "there is no seat %q", name)
	}
	return name
}

func (r *fileReader) lab(n yamlNode) string {
	lab := r.Name(n)
	if labs := r.policy.Envelope.Labs; len(labs) > 0 && !slices.Contains(labs, lab) {
		r.Fail(n, yamltree.Suggest(lab, labs)+" Or add it to envelope.labs.", "the lab %q is not listed under envelope.labs", lab)
	}
	return lab
}

func (r *fileReader) mode(n yamlNode) Mode {
	return Mode(r.Choice(n, string(ModeReadOnly), string(ModeWorkspaceWrite), string(ModePrompt), string(ModeAllow), string(ModeFullAccess)))
}

// argv takes a command written as one line only if no shell is needed to split it.
func (r *fileReader) argv(n yamlNode) (words []string) {
	const next = `Write one word an entry, such as [go, test, ./...], or [sh, -c, "..."] for a shell.`
	if n.Kind == yamltree.Scalar {
		line := r.Line(n)
		if strings.ContainsAny(line, "\"'\\$`|&;<>()*?~,") {
			r.Fail(n, next, "no shell reads %s, so %q has no single meaning", n.Key, line)
		}
		words = strings.Fields(line)
	} else {
		for _, item := range r.Items(n) {
			words = append(words, r.Verbatim(item))
		}
	}
	switch {
	case len(words) == 0 || strings.TrimSpace(words[0]) == "":
		r.Fail(n, next, "%s names no program", n.Key)
	case strings.Contains(words[0], "="):
		r.Fail(n, "To set a variable, start with env: [env, NAME=value, claude].", "%q is not a program", words[0])
	case strings.Contains(words[0], " -") || strings.Contains(words[0], " ") && !strings.Contains(words[0], "/"):
		r.Fail(n, next, "%q would be started as one program name", words[0])
	}
	return words
}

func (r *fileReader) may(n yamlNode) (rights []string) {
	commands := append(builtInCommands(), r.policy.Commands...)
	known := append(slices.Clone(commands), RightGrant, RightAccept, "all")
	for _, item := range r.Items(n) {
		switch name := r.Name(item); {
		case name == "all":
			rights = append(rights, commands...)
		case name == "create":
			r.Fail(item, "An owner gives it with assent allow-create.", "create is given per machine, not in a team file")
		case slices.Contains(known, name):
			rights = append(rights, name)
		default:
			r.Fail(item, yamltree.Suggest(name, known)+" A project's own commands go under commands.", "%q is not a team command or right", name)
		}
	}
	slices.Sort(rights)
	return slices.Compact(rights)
}

func (r *fileReader) paths(n yamlNode) (p Paths) {
	r.Fields(n, "paths: {read: [~/docs], write: [../shared-output]}", []yamlField{
		into("read", &p.Read, listOf(r, r.place)),
		into("write", &p.Write, listOf(r, r.place)),
	})
	return p
}

// place reads a file or folder that may be anywhere.
func (r *fileReader) place(n yamlNode) string {
	text := r.Line(n)
	r.checkPath(n, text)
	if strings.ContainsAny(text, "*?") {
		r.Fail(n, "Name each file or folder in full.", "%q is a pattern, and only rules take one", text)
	}
	if rest, inHome := strings.CutPrefix(text+"/", "~/"); inHome {
		return "~/" + strings.TrimPrefix(path.Clean("/"+rest), "/")
	}
	if cleaned := path.Clean(text); !strings.HasPrefix(cleaned, "~") {
		return cleaned
	}
	r.Fail(n, "Write its full path.", "%q could be taken for the home folder", text)
	return ""
}

func (r *fileReader) checkPath(n yamlNode, text string) {
	switch {
	case strings.Contains(text, `\`):
		r.Fail(n, "Separate folders with /.", "%q has a backslash", text)
	case strings.HasPrefix(text, "$") || strings.Contains(text, "${"):
		r.Fail(n, "Write ~/ for the home folder, or the full path.", "%q has a variable, and none is expanded", text)
	case strings.HasPrefix(text, "~") && (!strings.HasPrefix(text+"/", "~/") || strings.Contains(text+"/", "/../")):
		r.Fail(n, "Write the full path.", "%q is not under the home folder", text)
	}
}

func (r *fileReader) projectFile(n yamlNode) string {
	file := r.place(n)
	if file == "." || path.IsAbs(file) || strings.HasPrefix(file, "~") || strings.HasPrefix(file+"/", "../") {
		r.Fail(n, "Name a file relative to the team file, such as AGENTS.md.", "%q is not a file inside the project", n.Text)
	}
	if file == FileName {
		r.Fail(n, "Remove it from the list.", "the team file is always signed, and cannot be named here")
	}
	return file
}

func (r *fileReader) variable(n yamlNode) string {
	if n.Kind == yamltree.Map {
		r.Fail(n, "List names only, such as env: [GOFLAGS]; the values come from your environment.", "env sets no values")
	}
	text := r.Line(n)
	name := strings.TrimSuffix(text, "*")
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		r.Fail(n, "List names only, such as GOFLAGS or AWS_*; the values come from your environment.", "env has an entry that is not a variable's name")
	}
	return text
}
