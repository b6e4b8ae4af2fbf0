package shell

import (
	"path"
	"slices"
)

// rewriteHazards is for the programs beside sed that change files in place.
func (c *Command) rewriteHazards() []Hazard {
	switch program, args := c.Program(), c.Words[1:]; {
	case program == "sd":
		return c.overwriting(Edits, editedBySd(args))
	case program == "ruby" && slices.ContainsFunc(args, func(arg Word) bool { return among(arg.Text, "-i -pi -ni") }):
		return c.overwriting(Edits, operands(args, "-e -r -I"))
	case among(program, "jpegoptim svgo") && !hasOption(args, "odn", "--output --dest --noaction"),
		program == "exiftool" && hasOption(args, "", "-overwrite_original -overwrite_original_in_place"):
		return c.overwriting(Edits, operands(args, "-m --config"))
	case among(program, "ast-grep sg") && hasOption(args, "U", "--update-all"):
		return c.astGrepHazards()
	}
	return nil
}

func editedBySd(args []Word) []Word {
	if hasOption(args, "p", "--preview") {
		return nil
	}
	words := operands(args, "-f --flags -n --max-replacements")
	return words[min(2, len(words)):]
}

// astGrepHazards takes the files that are named and the data in the folders. Unless told otherwise,
// ast-grep leaves out what git ignores below the folder that it starts in.
func (c *Command) astGrepHazards() (hazards []Hazard) {
	args := c.Words[1:]
	names := operands(args, "-p --pattern -r --rewrite --rule -l --lang -c --config --globs --no-ignore --selector --strictness --inline-rules --filter -j --threads")
	if len(names) > 0 && among(names[0].Text, "run scan test") {
		names = names[1:]
	}
	seesAll := hasOption(args, "", "--no-ignore")
	if len(names) == 0 {
		names = Known(".")
	}
	ofCode := slices.ContainsFunc(optionValues(args, "-l --lang"), func(language Word) bool { return !among(language.Text, "json yaml yml html") })
	for _, name := range names {
		found := c.overwriting(Edits, []Word{name})
		if isFile := len(path.Ext(name.Text)) > 1; len(found) > 0 && !isFile {
			if ofCode || !seesAll && found[0].Args[0] == c.Dir {
				continue
			}
			found[0].Only, found[0].Perhaps = []string{"*.json", "*.yaml", "*.yml", "*.html"}, true
		}
		hazards = append(hazards, found...)
	}
	return hazards
}
