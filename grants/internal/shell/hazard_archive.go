package shell

import (
	"slices"
	"strings"
)

// unpackHazards is for tar and unzip, which replace what lies where they unpack.
func (c *Command) unpackHazards() []Hazard {
	args := c.Words[1:]
	var archives, folders []Word
	if c.Program() == "unzip" {
		// Without -o it asks before it replaces a file.
		if !hasOption(withoutValues(args, "-d"), "o", "") || hasOption(withoutValues(args, "-d"), "lptcZ", "") {
			return nil
		}
		if folders = optionValues(args, "-d"); !hasOption(args, "j", "") {
			archives = operands(args, "-d -P")
		}
	} else {
		if len(args) > 0 && !isOption(args[0]) {
			args = append(Known("-"+args[0].Text), args[1:]...)
		}
		letters := withoutValues(args, "-C")
		if !hasOption(letters, "x", "--extract --get") || hasOption(letters, "kO", "--keep-old-files --skip-old-files --to-stdout") {
			return nil
		}
		renames := slices.ContainsFunc(args, func(arg Word) bool {
			return strings.HasPrefix(arg.Text, "--strip") || strings.HasPrefix(arg.Text, "--transform") || strings.HasPrefix(arg.Text, "--xform")
		})
		if folders = optionValues(args, "-C --directory"); !renames {
			archives = append(clusterValues(args, "xvzjJapmo", "f"), optionValues(args, "--file")...)
		}
	}
	if len(folders) == 0 {
		folders = Known(".")
	}
	h := c.removal(folders)
	h.Kind, h.Args, h.Unpacks = Replaces, h.Reach[:len(h.Args)], true
	if from := (&Command{Dir: c.Dir}).removal(archives); len(archives) > 0 && len(from.Args) > 0 && !from.Unknown {
		h.Archive = from.Reach[0]
	}
	return []Hazard{h}
}
