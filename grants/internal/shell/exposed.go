package shell

import (
	"path"
	"slices"
	"strings"
)

// implyExposure notes as read what c lets others see: a folder that it serves, or variables for another's image.
func (w *walker) implyExposure(c *Command, s state) {
	if image, ok := c.imageRun(); ok && w.isForeign(image) {
		for _, file := range optionValues(c.Words[1:], "--env-file") {
			w.implyFile(c, Mention, "", file.Text, s)
		}
	}
	server := c.launched()
	folders, addresses, ok := server.served()
	if !ok || hasOption(c.Words[1:], "", "--help --version -h") {
		return
	}
	if len(folders) == 0 {
		folders = Known(".")
		if server.Program() == "http-server" && w.isFolder(Word{Text: "public"}, s) {
			folders = Known("public")
		}
	}
	reader := &Command{}
	w.use(reader, Mention, folders[0], true, s)
	if len(reader.Files) == 0 || reader.Files[0].Real == "" {
		return
	}
	if !slices.ContainsFunc(addresses, onThisMachine) {
		reader.Files[0].Search = &Search{Starts: []string{reader.Files[0].Real}}
	}
	c.Implied = append(c.Implied, reader)
}

// launched returns the package's program that npx or its kin starts, or else c.
func (c *Command) launched() *Command {
	args := c.Words[1:]
	if among(c.Program(), "npm pnpm yarn bun") && len(args) > 0 && among(args[0].Text, "exec dlx x") {
		args = args[1:]
	} else if !among(c.Program(), "npx pnpx bunx") {
		return c
	}
	at := slices.IndexFunc(args, func(arg Word) bool { return !isOption(arg) && arg.Text != "--" })
	if at < 0 {
		return c
	}
	name, _, _ := strings.Cut(args[at].Text, "@")
	return &Command{Words: slices.Concat(Known(name), args[at+1:])}
}

// served returns the folder and the address that a plain file server is given. Without an address, it listens on all.
func (c *Command) served() (folders, addresses []Word, ok bool) {
	switch program, args := c.Program(), c.Words[1:]; {
	case isPython(program) && slices.ContainsFunc(optionValues(args, "-m"), func(module Word) bool { return among(module.Text, "http.server SimpleHTTPServer") }):
		return optionValues(args, "-d --directory"), optionValues(args, "-b --bind"), true
	case program == "serve":
		return operands(args, "-l --listen -p -c --config --ssl-cert --ssl-key"), optionValues(args, "-l --listen"), true
	case program == "http-server":
		return operands(args, "-p --port -a -c -e --ext -P --proxy -C --cert -K --key -t"), optionValues(args, "-a"), true
	case program == "php" && len(optionValues(args, "-S")) > 0:
		return optionValues(args, "-t"), optionValues(args, "-S"), true
	}
	return nil, nil, false
}

func onThisMachine(address Word) bool {
	address.Text = strings.TrimPrefix(address.Text, "tcp://")
	return address.Text == "::1" || isLoopback(address) && !strings.HasPrefix(address.Text, "0.0.0.0") // to a listener, that is every address
}

// imageRun returns the image of which c makes a container.
func (c *Command) imageRun() (image Word, ok bool) {
	if !among(c.Program(), "docker podman nerdctl") {
		return image, false
	}
	args := c.Words[1:]
	if len(args) > 0 && args[0].Text == "container" {
		args = args[1:]
	}
	if len(args) == 0 || !among(args[0].Text, "run create") {
		return image, false
	}
	// Nearly all of its many options take a value.
	const bare = "--rm --detach --init --interactive --tty --privileged --read-only --publish-all --quiet --no-healthcheck --oom-kill-disable --replace"
	for at := 1; at < len(args); at++ {
		switch text := args[at].Text; {
		case !isOption(args[at]):
			return args[at], true
		case strings.HasPrefix(text, "--") && !strings.Contains(text, "=") && !among(text, bare),
			!strings.HasPrefix(text, "--") && len(strings.TrimLeft(text[1:], "ditPq")) == 1:
			at++
		}
	}
	return image, false
}

// isForeign reports whether an image is from some account or registry, and is neither named after
// the project nor built by the line. A bare name is a local build or one of Docker's official images.
func (w *walker) isForeign(image Word) bool {
	name := strings.ToLower(image.Text)
	if !strings.Contains(name, "/") || onThisMachine(Word{Text: path.Dir(name)}) || strings.HasSuffix(path.Dir(name), "library") ||
		strings.HasPrefix(path.Base(name), strings.ToLower(path.Base(w.start.Root))) {
		return false
	}
	return w.charge(len(w.into.Runs)/50) || !slices.ContainsFunc(w.into.Runs, func(earlier *Command) bool {
		return slices.Contains(earlier.Words, Word{Text: "build"}) && slices.Contains(optionValues(earlier.Words[1:], "-t --tag"), image)
	})
}
