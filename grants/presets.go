package grants

import (
	"maps"
	"reflect"
	"slices"
)

// SemanticsPresets is the number of a policy with presets or imported rules. It reads
// lists as [SemanticsAsMeant] does, and adds the layers below a seat's own rules.
const SemanticsPresets = 3

// Preset is what a name under "use" stands for. A policy holds it written out, so a
// version with other presets changes no agreement. A seat's own rules beat all of it.
type Preset struct {
	// Free, Asks and Never sum it up for an owner, each as a list of phrases.
	Free  []string `json:"free,omitempty"`
	Asks  []string `json:"asks,omitempty"`
	Never []string `json:"never,omitempty"`
	// Programs says what programs' subcommands do, in the format that docs/presets.md describes.
	Programs []string `json:"programs,omitempty"`
	// Rebuilt names the folders that a build or an install makes again.
	Rebuilt []string `json:"rebuilt,omitempty"`
	// Reading Credentials is refused and reading Secrets is asked, unless they are Samples. All are path patterns.
	Credentials []string `json:"credentials,omitempty"`
	Secrets     []string `json:"secrets,omitempty"`
	Samples     []string `json:"samples,omitempty"`
	// Instructions are files that tell agents what to do. Writing one is asked.
	Instructions []string `json:"instructions,omitempty"`
	// A closed network lets through Registries, and the hosts that Labs has for the seat's lab.
	// It refuses Telemetry without a question.
	Registries []string            `json:"registries,omitempty"`
	Labs       map[string][]string `json:"labs,omitempty"`
	Telemetry  []string            `json:"telemetry,omitempty"`
	// Allow has the files, hosts and tools that need no question.
	Allow Rules `json:"allow,omitzero"`
}

// Imported holds allow rules that were brought along from agent programs' own settings.
// They cover only what no preset asks about or refuses.
type Imported struct {
	// User came from the user's own settings, and Repository with the repository.
	User       Rules `json:"user,omitzero"`
	Repository Rules `json:"repository,omitzero"`
}

func (i Imported) all() Rules {
	all := Rules{}
	for _, kind := range Kinds() {
		all[kind] = slices.Concat(i.User[kind], i.Repository[kind])
	}
	return all
}

// PresetsOf joins the presets that a seat uses into one.
func (p Policy) PresetsOf(seat Seat) Preset {
	all := Preset{Allow: Rules{}, Labs: map[string][]string{}}
	for _, name := range seat.Use {
		next := p.Presets[name]
		for to, from := range map[*[]string][]string{
			&all.Free: next.Free, &all.Asks: next.Asks, &all.Never: next.Never, &all.Programs: next.Programs, &all.Rebuilt: next.Rebuilt,
			&all.Credentials: next.Credentials, &all.Secrets: next.Secrets, &all.Samples: next.Samples, &all.Instructions: next.Instructions,
			&all.Registries: next.Registries, &all.Telemetry: next.Telemetry,
		} {
			*to = append(*to, without(from, *to)...)
		}
		maps.Copy(all.Labs, next.Labs)
		for kind, rules := range next.Allow {
			all.Allow[kind] = append(all.Allow[kind], rules...)
		}
	}
	return all
}

// The phrases of [Preset.Asks] that a seat's mode or network can make untrue.
const (
	anythingUnknown    = "anything unknown"
	changingTheMachine = "changing a database or this machine"
	stoppingByName     = "stopping programs by name"
)

// AskPhrases returns the presets' phrases for what is asked, as they hold for the seat.
func (s Seat) AskPhrases(presets Preset) []string {
	asks := mapEach(presets.Asks, func(phrase string) string {
		if phrase == anythingUnknown && s.Contain && (s.Mode == ModeAllow || s.Network != nil) {
			return phrase + ", unless sandboxed"
		}
		if s.sealed() && phrase == changingTheMachine {
			return "changing a database or, unless sandboxed, this machine"
		}
		if s.sealed() && phrase == stoppingByName {
			return phrase + ", unless sandboxed"
		}
		return phrase
	})
	if s.Network != nil {
		asks = append(asks, "connecting to an unlisted host, while sandboxed")
	}
	return asks
}

func (p Policy) hasLayers() bool {
	for _, seat := range p.Seats {
		if len(seat.Use)+len(seat.Imported.User)+len(seat.Imported.Repository) > 0 {
			return true
		}
	}
	return p.EachRepository
}

// WithSemanticsOf returns the policy with its rules matched, and its presets filled, as those
// of an agreed policy are. Only a person's signature moves a team to newer ones.
func (p Policy) WithSemanticsOf(agreed Policy) Policy {
	if !p.hasLayers() || agreed.Semantics >= SemanticsPresets {
		p.Semantics = agreed.Semantics
	}
	p.Presets = maps.Clone(p.Presets)
	for name := range p.Presets {
		if preset, ok := agreed.Presets[name]; ok {
			p.Presets[name] = preset
		}
	}
	return p
}

// changedPresets names the presets that both policies have, with other contents.
func changedPresets(before, after Policy) []string {
	return slices.DeleteFunc(keysOfBoth(after.Presets, nil), func(name string) bool {
		old, had := before.Presets[name]
		return !had || reflect.DeepEqual(old, after.Presets[name])
	})
}
