package grants

// presets tells of the layers below a seat's own rules. A preset both allows and
// restricts, so to gain one and to lose one may each allow more.
func (d *sentences) presets(name string, before, after Seat) {
	d.list(EffectWiden, without(after.Use, before.Use), "%s may now do without asking what these presets allow: %s", name)
	d.list(EffectWiden, without(before.Use, after.Use), "%s is no longer held to these presets: %s", name)
	for _, kind := range Kinds() {
		for _, from := range []struct {
			source        string
			before, after Rules
		}{{"your own settings", before.Imported.User, after.Imported.User}, {"the repository", before.Imported.Repository, after.Imported.Repository}} {
			if added := without(from.after[kind], from.before[kind]); len(added) > 0 {
				d.add(EffectWiden, "by rules that came from %s, %s may now %s, unless a preset or another rule asks or forbids", from.source, name, actionsInWords(kind, added))
			}
			if gone := without(from.before[kind], from.after[kind]); len(gone) > 0 {
				d.add(EffectNarrow, "%s loses the rule from %s that lets it %s", name, from.source, actionsInWords(kind, gone))
			}
		}
	}
}
