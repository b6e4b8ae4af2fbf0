package grants

import (
	"slices"

	"example.com/assent/grants/internal/yamltree"
)

// use reads a seat's presets, and writes each out into the policy.
func (r *fileReader) use(n yamlNode) (names []string) {
	for _, item := range r.Items(n) {
		name := r.Name(item)
		if !slices.Contains(PresetNames(), name) {
			r.Fail(item, yamltree.Suggest(name, PresetNames()), "there is no preset %q", name)
			continue
		}
		if r.policy.Presets == nil {
			r.policy.Presets = map[string]Preset{}
		}
		if _, written := r.policy.Presets[name]; !written {
			r.policy.Presets[name] = builtInPreset(name)
		}
		names = append(names, name)
	}
	if len(names) > 0 && !slices.Contains(names, "everyday") {
		r.Fail(n, "Add it, as in use: [everyday, "+names[0]+"].", "the preset %s builds on everyday", names[0])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *fileReader) imported(n yamlNode) (i Imported) {
	allowed := func(n yamlNode) Rules {
		n.Key = "allow"
		rules := r.rules(n)
		if hasCondition(Seat{Allow: rules}) {
			r.Fail(n, "Move the rule to allow.", "an imported rule cannot wait for a decision")
		}
		return rules
	}
	r.Fields(n, `imported: {user: {shell: ["terraform plan *"]}}`, []yamlField{into("user", &i.User, allowed), into("repository", &i.Repository, allowed)})
	return i
}
