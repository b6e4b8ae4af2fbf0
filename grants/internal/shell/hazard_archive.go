package shell

import (
	"path"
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
		args = dashed(args)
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
	h.Kind, h.Args, h.Perhaps = Replaces, h.Reach[:len(h.Args)], true
	if from := (&Command{Dir: c.Dir}).removal(archives); len(archives) > 0 && len(from.Args) > 0 && !from.Unknown {
		h.Archive = from.Reach[0]
	}
	return []Hazard{h}
}

// dashed gives tar's first word the dash that it may leave out.
func dashed(args []Word) []Word {
	if len(args) > 0 && !isOption(args[0]) {
		return append(Known("-"+args[0].Text), args[1:]...)
	}
	return args
}

// tarOptions leaves out the values, whose letters are no options.
func tarOptions(args []Word) []Word { return withoutValues(withoutValues(dashed(args), "-C"), "-f") }

// compressHazards is for gzip and its kin, which replace a file only when forced.
func (c *Command) compressHazards() []Hazard {
	args := c.Words[1:]
	if !hasOption(args, "f", "--force") || hasOption(args, "ctl", "--stdout --test --list") {
		return nil
	}
	targets := optionValues(args, "-o")
	if len(targets) == 0 {
		for _, name := range operands(args, "-S -T") {
			targets = append(targets, c.compressedName(name))
		}
	}
	h := c.removal(targets)
	h.Kind, h.Args = Replaces, h.Reach[:len(h.Args)]
	return []Hazard{h}
}

// compressedName is the name that gzip or its kin gives to what it makes of a file.
func (c *Command) compressedName(name Word) Word {
	program, args := c.Program(), c.Words[1:]
	switch ending := path.Ext(name.Text); {
	case !strings.Contains(program, "un") && !hasOption(args, "d", "--decompress --uncompress"):
		name.Text += map[string]string{"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}[program]
	case among(ending, ".tgz .tbz .tbz2 .txz .tzst"):
		name.Text = strings.TrimSuffix(name.Text, ending) + ".tar"
	default:
		name.Text = strings.TrimSuffix(name.Text, ending)
	}
	return name
}

// archivedAway is for tar --remove-files.
func (c *Command) archivedAway() Hazard {
	args := withoutExclusions("tar", dashed(c.Words[1:]))
	archives := append(clusterValues(args, "cruvzjJap", "f"), optionValues(args, "--file")...)
	names := slices.DeleteFunc(operands(args, "-C --directory"), func(name Word) bool { return slices.Contains(archives, name) })
	folders := optionValues(args, "-C --directory")
	for i, name := range names {
		if len(folders) == 1 && !path.IsAbs(name.Text) {
			names[i] = Word{Text: path.Join(folders[0].Text, name.Text), Unknown: name.Unknown || folders[0].Unknown}
		}
	}
	h := c.removal(names)
	h.Unknown = h.Unknown || len(folders) > 1 || len(optionValues(args, "-T --files-from")) > 0
	return h
}
