package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

// files notes the files that a command's arguments name.
func (rec *recorder) files(c *Command, s state) {
	program, args := c.Program(), c.Words[1:]
	if strings.Contains(c.Words[0].Text, "/") {
		rec.mention(c, c.Words[:1], s)
	}
	switch program {
	case "echo", "printf", "test", "[", "basename", "dirname", "which", "type", "tr", "git", "eval", "alias", "trap":
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		rec.search(c, s)
	case "sed", "awk", "gawk", "mawk", "jq", "yq", "perl":
		rec.filter(c, s)
	case "ls", "stat", "du":
		rec.listed(c, operands(args, "-c --format -I"), s)
	case "find":
		rec.findFiles(c, s)
	case "gh", "glab":
		rec.mention(c, operands(args, "-t --title -b --body -m --message -n --notes -q --jq -S --search"), s)
		rec.mention(c, optionValues(args, "--body-file --input"), s)
	case "cp", "mv", "ln", "install", "rsync":
		rec.transfer(c, s)
	case "tee", "touch", "mkdir", "truncate":
		rec.useAll(c, Write, operands(args, "-m -s -r -d -t"), false, s)
	case "rm", "rmdir", "unlink", "shred":
		rec.useAll(c, Write, operands(args, ""), true, s)
	case "chmod", "chown", "chgrp":
		files := operands(args, "")
		if !hasOption(args, "rwx", "--reference") {
			files = files[min(1, len(files)):]
		}
		rec.useAll(c, Write, files, hasOption(args, "R", "--recursive"), s)
	default:
		if among(program, "tar zip") {
			args = withoutExclusions(program, args)
		}
		rec.mention(c, args, s)
		if among(program, "tar zip scp") {
			rec.useAll(c, Mention, operands(args, "-C"), true, s)
		}
		rec.useAll(c, Write, outputs(program, args), false, s)
		if among(program, "curl wget") {
			c.URLs = append(c.URLs, bareAddresses(args)...)
		}
	}
}

// listed notes what a program only looks at from outside: that reads a folder, but not a file.
func (rec *recorder) listed(c *Command, names []Word, s state) {
	rec.useAll(c, Mention, names, true, s)
	c.Files = slices.DeleteFunc(c.Files, func(f File) bool { return !f.Tree })
	for i := range c.Files {
		c.Files[i].Tree = false
	}
}

// withoutExclusions drops the names that an archiver is told to leave out.
func withoutExclusions(program string, args []Word) (rest []Word) {
	excluding := false
	for _, arg := range args {
		if isOption(arg) {
			excluding = arg.Text == "--exclude" || program == "zip" && arg.Text == "-x"
		} else if excluding {
			excluding = program == "zip" // it takes a list
			continue
		}
		rest = append(rest, arg)
	}
	return rest
}

// withStems adds to name patterns what they match at the least: .env for .env*.
func withStems(patterns []Word) []Word {
	for _, pattern := range patterns {
		if stem := strings.Trim(pattern.Text, "*"); stem != pattern.Text {
			patterns = append(patterns, Word{Text: stem, Unknown: pattern.Unknown})
		}
	}
	return patterns
}

// outputs returns the arguments that say where a program writes.
func outputs(program string, args []Word) []Word {
	switch program {
	case "sort", "go", "gcc", "cc", "clang", "tree":
		return optionValues(args, "-o --output -coverprofile")
	case "curl":
		return slices.DeleteFunc(append(clusterValues(args, curlFlags, "oDc"), optionValues(args, "--output --dump-header --cookie-jar")...),
			func(file Word) bool { return file.Text == "-" })
	case "wget":
		return optionValues(args, "-O --output-document -P")
	case "unzip":
		return optionValues(args, "-d")
	case "tar":
		if hasOption(args, "x", "--extract") || len(args) > 0 && strings.HasPrefix(args[0].Text, "x") {
			return optionValues(args, "-C --directory")
		}
		if len(args) > 1 && !isOption(args[0]) {
			args = append(Known("-"+args[0].Text), args[1:]...)
		}
		if hasOption(args, "cru", "--create") {
			return slices.DeleteFunc(append(clusterValues(args, "cruvzjJap", "f"), optionValues(args, "--file")...),
				func(file Word) bool { return file.Text == "-" })
		}
	case "sd":
		return editedBySd(args)
	case "uniq", "xxd":
		files := operands(args, "-f -s -w -l -c -g")
		return files[min(1, len(files)):]
	case "patch", "gzip", "gunzip", "ed", "ex", "vi", "vim", "nano", "sponge":
		return operands(args, "-i -c -p")
	case "prettier", "gofmt", "goimports", "gofumpt":
		if hasOption(args, "w", "--write") {
			return slices.DeleteFunc(operands(args, "--config --ignore-path -r -local"), func(file Word) bool { return file.Unknown })
		}
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg.Text, "of="); ok {
				return []Word{{Text: file, Unknown: arg.Unknown}}
			}
		}
	}
	return nil
}

func (rec *recorder) patch(c *Command, s state) {
	text := rec.input.text
	if len(c.Words) == 2 {
		text = &c.Words[1]
	}
	if text == nil || text.Unknown || len(c.Words) > 2 {
		c.doubt("which files the patch changes cannot be known without running it")
		return
	}
	files, err := PatchFiles(text.Text)
	if err != nil {
		c.doubt(err.Error())
		return
	}
	for _, file := range files {
		before := len(c.Files)
		rec.use(c, Write, Word{Text: file}, false, s)
		switch has := func(verb string) bool { return strings.Contains(text.Text, "*** "+verb+": "+file+"\n") }; {
		case has("Add File"), has("Move to"):
			setFate(c.Files[before:], Rewrites)
		case has("Delete File"):
			setFate(c.Files[before:], Removes)
		}
	}
	if !strings.Contains(c.Words[0].Text, "/") && len(c.Env) == 0 {
		c.Words = nil // it is its writes, and needs no shell rule
	}
}

const searchValued = "-d -e --regexp -f --file -g --glob -t --type -A -B -C -m --context --after-context --before-context --max-count --include --exclude --exclude-dir"

// searched returns the files and folders among the arguments of grep and its kin.
func searched(args []Word) []Word {
	files := operands(args, searchValued)
	if len(optionValues(args, "-e --regexp -f --file")) == 0 && !hasOption(args, "", "--files") {
		files = files[min(1, len(files)):]
	}
	return files
}

func (rec *recorder) search(c *Command, s state) {
	args := c.Words[1:]
	files := searched(args)
	recursive := !strings.HasSuffix(c.Program(), "grep") || hasOption(args, "rR", "--recursive --dereference-recursive") ||
		slices.Contains(optionValues(args, "-d --directories"), Word{Text: "recurse"})
	if recursive && len(files) == 0 && !c.Fed {
		files = Known(".")
	}
	rec.useAll(c, Mention, files, recursive, s)
	if recursive {
		search := searchOf(c.Program(), args)
		for i, file := range c.Files {
			if file.Tree {
				search.Starts = []string{file.Real}
				c.Files[i].Search = new(search)
			}
		}
	}
	rec.mention(c, optionValues(args, "-f --file"), s)
	if !hasOption(args, "", "--files") {
		rec.mention(c, withStems(slices.DeleteFunc(optionValues(args, "--include -g --glob"), func(glob Word) bool { return strings.HasPrefix(glob.Text, "!") })), s)
	}
}

// filter handles the programs that take a script and then files.
func (rec *recorder) filter(c *Command, s state) {
	program, args := c.Program(), c.Words[1:]
	if program == "yq" && len(args) > 0 && among(args[0].Text, "e eval ea eval-all") {
		args = args[1:]
	}
	if program == "jq" {
		args = withoutNamedValues(args)
	}
	scriptOptions := "-f --file --from-file"
	if among(program, "sed perl") {
		scriptOptions += " -e --expression -pe -ne -pie -ie"
	}
	files := slices.DeleteFunc(operands(args, scriptOptions+" -F -v"), func(file Word) bool { return file.Text == "" })
	if len(optionValues(args, scriptOptions)) == 0 && len(files) > 0 {
		if program == "perl" {
			rec.mention(c, files[:1], s)
		}
		files = files[1:]
	}
	rec.mention(c, slices.Concat(files, optionValues(args, "-f --file --from-file")), s)
	if program != "jq" && hasOption(args, "i", "--in-place --inplace") {
		rec.useAll(c, Write, files, false, s)
	}
}

// withoutNamedValues drops each --arg NAME VALUE of jq.
func withoutNamedValues(args []Word) (rest []Word) {
	for at := 0; at < len(args); at++ {
		if among(args[at].Text, "--arg --argjson") {
			at += 2
		} else {
			rest = append(rest, args[at])
		}
	}
	return rest
}

// transfer handles the programs that take sources and then a destination.
func (rec *recorder) transfer(c *Command, s state) {
	program, args := c.Program(), c.Words[1:]
	// In "cp -rt FOLDER", the last letter takes the folder.
	if at := slices.IndexFunc(args, func(arg Word) bool {
		return isOption(arg) && len(arg.Text) > 2 && strings.TrimLeft(arg.Text[1:], "aRrfinpsuv") == "t"
	}); at >= 0 && program != "rsync" {
		args = slices.Concat(args[:at], Known(strings.TrimSuffix(args[at].Text, "t"), "-t"), args[at+1:])
	}
	sources := operands(args, "-t --target-directory -m -o -g -S -e --exclude --include")
	targets := optionValues(args, "-t --target-directory")
	if len(targets) == 0 || program == "rsync" {
		if program == "ln" && len(sources) == 1 {
			sources = append(sources, Word{Text: "."})
		}
		last := max(len(sources)-1, 0)
		sources, targets = sources[:last], sources[last:]
	}
	rec.useAll(c, Mention, sources, program != "ln", s)
	if program == "mv" || program == "ln" && !hasOption(args, "s", "--symbolic") {
		rec.useAll(c, Write, sources, true, s)
	}
	before := len(c.Files)
	for _, target := range targets {
		if len(sources) == 0 || !rec.isFolder(target, s) || hasOption(args, "T", "") {
			rec.use(c, Write, target, true, s)
			continue
		}
		for _, source := range sources {
			rec.use(c, Write, Word{Text: target.Text + "/" + path.Base(source.Text), Unknown: source.Unknown}, true, s)
		}
	}
	if program == "ln" {
		for _, link := range c.Files[before:] {
			rec.links = append(rec.links, link.Real)
			rec.charge(len(rec.links))
		}
	}
}

func (rec *recorder) isFolder(word Word, s state) bool {
	if word.Unknown || s.dir() == "" && !path.IsAbs(word.Text) {
		return false
	}
	_, isDir, _ := rec.host.Resolve(paths.Join(s.dir(), word.Text))
	return isDir || strings.HasSuffix(word.Text, "/")
}
