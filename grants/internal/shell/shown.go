package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/grants/internal/paths"
)

// A file can be shown without being named: a listing hands its name to cat, or a program reads a whole folder.

const (
	greps    = "grep egrep fgrep zgrep rg ag ack"
	printers = greps + " cat tac bat batcat less more head tail nl pr rev sed awk gawk mawk perl jq yq cut sort uniq paste column strings od xxd hexdump base64"
	// hiddenNames stands in for what git ignores too, since that is where ignored secrets mostly are.
	hiddenNames = ".*"
)

// noteShown bounds, for each of c's files that is a folder or has no known name, the lines that c prints of it.
func (rec *recorder) noteShown(c *Command, s state) {
	program, args := c.Program(), c.Words[1:]
	if search, ok := c.wholeFolders(); ok {
		before := len(c.Files)
		rec.useAll(c, Mention, Known(search.Starts[:min(1, len(search.Starts))]...), false, s)
		for i := range c.Files[before:] {
			c.Files[before+i].Search = &search
		}
	}
	if !among(program, printers) || among(program, "sed perl") && hasOption(args, "i", "--in-place") {
		return
	}
	for _, file := range c.Files {
		if file.Real != "" || file.Use == Write || strings.Contains(file.Name, "/") && !strings.ContainsAny(path.Base(file.Name), "$(){}`%") {
			continue
		}
		for _, search := range slices.Concat(c.handed, rec.substituted) {
			if among(program, greps) {
				search.Lines = searchOf(program, args).Lines
			}
			file.Search = &search
			if !rec.charge(1) {
				c.Files = append(c.Files, file)
			}
		}
	}
}

// wholeFolders is for diff, and for git where it reads what it does not track.
func (c *Command) wholeFolders() (search Search, ok bool) {
	verb, args := gitVerb(c), c.Words[1:]
	if verb != "" {
		args = c.Words[gitSubcommand(c.Words)+1:]
	}
	switch {
	case c.Program() == "diff" && !hasOption(args, "q", "--brief") && hasOption(args, "r", "--recursive"),
		verb == "diff" && hasOption(args, "", "--no-index") && !hasOption(args, "", "--stat --name-only --name-status --quiet"):
		search = Search{Skips: texts(optionValues(args, "-x --exclude"))}
		return c.from(search, operands(args, "-x --exclude -U -I")), true
	case verb == "grep" && hasOption(args, "", "--no-index --untracked") && !hasOption(args, "lcq", "--files-with-matches --count --quiet"):
		if search = searchOf("grep", args); !hasOption(args, "", "--no-index --no-exclude-standard") {
			search.Skips = []string{hiddenNames}
		}
		return c.from(search, nil), true
	}
	return search, false
}

// from gives a search its starts, which are c's folder if it names none.
func (c *Command) from(search Search, starts []Word) Search {
	if len(starts) == 0 {
		starts = Known(".")
	}
	for _, start := range starts {
		if !start.Unknown && (c.Dir != "" || path.IsAbs(start.Text)) {
			search.Starts = append(search.Starts, path.Clean(paths.Join(c.Dir, start.Text)))
		}
	}
	return search
}

// noteNames remembers the names that a substitution prints, since any later unknown word may be one.
func (rec *recorder) noteNames(ran []*Command) {
	rec.substituted = append(rec.substituted, namesFrom(ran)...)
	rec.charge(len(rec.substituted))
}

// namesFrom bounds the files whose names the last of the commands prints.
func namesFrom(commands []*Command) (searches []Search) {
	if len(commands) == 0 || len(commands[len(commands)-1].Words) == 0 {
		return nil
	}
	c := commands[len(commands)-1]
	switch program, args := c.Program(), c.Words[1:]; {
	case program == "wc":
		return nil
	case program == "find" && !slices.Contains(optionValues(args, "-type"), Word{Text: "d"}):
		return []Search{c.from(findSearch(args), findStarts(args))}
	case among(program, "fd fdfind"):
		return []Search{c.fdSearch()}
	case program == "ls":
		search := Search{Depth: 1}
		if !hasOption(args, "aA", "--all --almost-all") {
			search.Skips = []string{hiddenNames}
		}
		return []Search{c.from(search, operands(args, ""))}
	case gitVerb(c) == "ls-files" && hasOption(args, "o", "--others"):
		var search Search
		if hasOption(args, "", "--exclude-standard") && !hasOption(args, "i", "--ignored") {
			search.Skips = []string{hiddenNames}
		}
		return []Search{c.from(search, operands(c.Words[gitSubcommand(c.Words)+1:], "-x --exclude"))}
	case among(program, greps) && len(c.Files) > 0:
		for _, file := range c.Files {
			if file.Search != nil {
				searches = append(searches, *file.Search)
			}
		}
		return searches
	case len(c.Runs) > 0 && !c.Runs[len(c.Runs)-1].Guess:
		return namesFrom(c.Runs)
	}
	return c.handed
}

func findSearch(args []Word) (search Search) {
	if depths := optionValues(args, "-maxdepth"); len(depths) == 1 {
		if depth, err := strconv.ParseUint(depths[0].Text, 10, 8); err == nil {
			search.Depth = uint8(depth)
		}
	}
	choices, bounds := 1, 0
	for i := 0; i+1 < len(args); i++ {
		test, value := args[i].Text, args[i+1]
		pruned := slices.Contains(args[i+2:min(i+5, len(args))], Word{Text: "-prune"})
		switch {
		case among(test, "-o -or") && !slices.Contains(args[max(i-1, 0):i], Word{Text: "-prune"}):
			choices++
		case !among(test, "-name -iname -path -ipath") || value.Unknown:
		case pruned || i > 0 && among(args[i-1].Text, "! -not"):
			search.Skips = append(search.Skips, skippedName(value.Text))
		case strings.HasSuffix(test, "name") || !strings.HasSuffix(value.Text, "*"):
			search.Only, bounds = append(search.Only, path.Base(value.Text)), bounds+1
		}
	}
	if negatesGroup := strings.Contains(spell(args), "'!' '('") || strings.Contains(spell(args), "-not '('"); bounds < choices || negatesGroup {
		search.Only = nil
	}
	return search
}

func (c *Command) fdSearch() (search Search) {
	args := c.Words[1:]
	if end := slices.IndexFunc(args, func(arg Word) bool { return among(arg.Text, "-x -X --exec --exec-batch") }); end >= 0 {
		args = args[:end]
	}
	for _, ending := range optionValues(args, "-e --extension") {
		search.Only = append(search.Only, "*."+ending.Text)
	}
	if search.Skips = texts(optionValues(args, "-E --exclude")); !hasOption(args, "Hu", "--hidden --unrestricted") {
		search.Skips = append(search.Skips, hiddenNames)
	}
	rest := operands(args, "-e --extension -E --exclude -t --type -d --max-depth")
	return c.from(search, rest[min(1, len(rest)):])
}

// skippedName is the name that a pattern such as */vendor/* leaves out.
func skippedName(pattern string) string {
	for _, ends := range [][2]string{{"**/", "/**"}, {"*/", "/*"}, {"./", "/"}} {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, ends[0]), ends[1])
	}
	return pattern
}
