package push

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

const (
	// plainOptions change neither what is sent, nor where, nor what runs.
	plainOptions = "-u --set-upstream -q --quiet -v --verbose -n --dry-run --progress --no-progress --porcelain --atomic " +
		"--verify --no-follow-tags --thin --no-thin -4 -6 --ipv4 --ipv6"
	maxRefspecs = 20

	notKnown = "where it goes is not known"
	changed  = "another command in the line could change where it goes"
)

// A plan is what one push would do.
type plan struct {
	grants.Push
	git      gitcmd.Git
	settings settings
	options  []string
	current  string // the branch that is checked out by then; empty if none is

	remote           string
	urls, branches   []string
	shown            []string // what changes on the remote, in words
	revisions        []string // what goes there
	missing          []string // sources that do not exist
	usesUnsureBranch bool
	unfit            string
}

func (p *plan) unfitIf(condition bool, why string) {
	if condition && p.unfit == "" {
		p.unfit = why
	}
}

func (p *plan) has(options string) bool {
	return slices.ContainsFunc(p.options, func(option string) bool { return among(option, options) })
}

// workOut returns false if there is no repository.
func (p *plan) workOut(ctx context.Context) bool {
	_, notRepository := p.git.Output(ctx, "rev-parse", "--git-dir")
	var err error
	if p.settings, err = readSettings(ctx, p.git, p.Settings); cmp.Or(notRepository, err) != nil {
		return false
	}
	operands := p.readArgs()
	p.findBranch(ctx)
	if len(operands) > 0 {
		p.remote, operands = operands[0], operands[1:]
	}
	p.findRemote(ctx)
	p.weighOptions()
	switch mode, configured := p.settings.last("push.default"), p.settings.all("remote."+p.remote+".push"); {
	case p.has("--all --branches --mirror") || p.settings.on("remote."+p.remote+".mirror") ||
		len(operands)+len(configured) == 0 && mode == "matching" && !p.has("--tags"):
		p.every("every branch", "--branches")
	case len(operands) > 0:
		p.addAll(ctx, operands, true)
	case p.has("--tags"):
	case len(configured) > 0:
		p.addAll(ctx, configured, false)
	case p.followsUpstream():
		p.add(ctx, "HEAD:"+p.upstream(p.current), false)
	default:
		p.add(ctx, "HEAD", false)
	}
	if p.has("--tags --mirror") {
		p.every("every tag", "--tags")
	}
	p.unfitIf(p.Unsure || p.usesUnsureBranch, changed)
	return true
}

var cluster = regexp.MustCompile(`^-[uqvnfd46]{2,}$`)

func (p *plan) readArgs() (operands []string) {
	for i := 0; i < len(p.Args); i++ {
		arg := p.Args[i]
		name, value, attached := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return append(operands, p.Args[i+1:]...)
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case cluster.MatchString(arg):
			for _, letter := range arg[1:] {
				p.options = append(p.options, "-"+string(letter))
			}
		default:
			if !attached && among(name, "-o --push-option --receive-pack --exec --repo --recurse-submodules") && i+1 < len(p.Args) {
				i++
				value = p.Args[i]
			}
			if name == "--repo" {
				p.remote = value
			} else {
				p.options = append(p.options, name)
			}
		}
	}
	return operands
}

func (p *plan) weighOptions() {
	p.unfitIf(p.has("-f --force --force-with-lease"), "it forces")
	p.unfitIf(p.has("-d --delete --prune"), "it deletes")
	p.unfitIf(p.has("--tags --follow-tags") || p.settings.on("push.followtags") && !p.has("--no-follow-tags"), "it may send tags")
	for _, option := range p.options {
		p.unfitIf(!among(option, plainOptions), "it has the option "+option[:min(len(option), 40)])
	}
	for _, setting := range p.Settings {
		p.unfitIf(!routing.MatchString(setting), "it changes a setting of git's that may do more than choose where it goes")
	}
	for _, name := range []string{"remote." + p.remote + ".receivepack", "remote." + p.remote + ".vcs", "push.pushoption", "push.recursesubmodules"} {
		p.unfitIf(p.settings.on(name), "git's setting "+name+" has it do more than push")
	}
	p.unfitIf(p.settings.on("submodule.recurse") && p.settings.last("push.recursesubmodules") == "", "git's setting submodule.recurse has it push submodules too")
}

// fullName is the reference that a name stands for; empty if none, or several.
func (p *plan) fullName(ctx context.Context, name string) string {
	full, _ := p.git.Output(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name)
	return full
}

func (p *plan) findBranch(ctx context.Context) {
	head, _ := p.git.Output(ctx, "symbolic-ref", "--quiet", "HEAD") // none when detached
	p.current = strings.TrimPrefix(head, "refs/heads/")
	if p.Branch != "" {
		p.current = p.Branch
		// Otherwise the name is a file's, a commit's or a remote branch's.
		p.BranchUnsure = p.BranchUnsure || p.From == "" && p.fullName(ctx, p.Branch) != "refs/heads/"+p.Branch
	}
	if p.Branch != "" || p.BranchUnsure {
		p.Unsure = p.Unsure || slices.ContainsFunc(p.settings, func(s [2]string) bool { return strings.HasPrefix(s[0], "includeif.onbranch:") })
	}
}

func (p *plan) findRemote(ctx context.Context) {
	if p.remote == "" {
		branch := "branch." + p.current
		p.remote = cmp.Or(p.settings.last(branch+".pushremote"), p.settings.last("remote.pushdefault"), p.settings.last(branch+".remote"), p.soleRemote())
		// A new branch may take its remote from where it starts.
		inherits := p.From != "" && (p.From != "HEAD" || among(p.settings.last("branch.autosetupmerge"), "always inherit"))
		p.usesUnsureBranch = p.BranchUnsure || inherits
	}
	for _, address := range p.settings.pushURLs(p.remote) {
		if before, _, isURL := strings.Cut(address, ":"); !isURL || strings.Contains(before, "/") {
			address = p.folder(ctx, address)
		}
		address = withoutLogin(address)
		p.unfitIf(strings.Contains(address, "::"), "its address names a program to run")
		p.unfitIf(secrets.Redact(address) != address, "its address holds a secret")
		p.urls = append(p.urls, address)
	}
}

func (p *plan) soleRemote() string {
	var names []string
	for _, setting := range p.settings {
		if rest, ok := strings.CutPrefix(setting[0], "remote."); ok && strings.Contains(rest, ".") {
			names = append(names, rest[:strings.LastIndexByte(rest, '.')])
		}
	}
	if slices.Sort(names); len(slices.Compact(names)) == 1 {
		return names[0]
	}
	return "origin"
}

// folder gives a remote on this machine the one name that it has from everywhere.
func (p *plan) folder(ctx context.Context, address string) string {
	full := address
	if !filepath.IsAbs(address) {
		top, _ := p.git.Output(ctx, "rev-parse", "--show-toplevel") // none in a bare repository
		full = cmp.Or(top, p.Dir) + "/" + address
	}
	real, err := filepath.EvalSymlinks(full)
	if p.unfitIf(err != nil || address == "", notKnown); err != nil {
		return address
	}
	return real
}

func (p *plan) followsUpstream() bool {
	return among(p.settings.last("push.default"), "upstream tracking")
}

// upstream is the branch's own name if it has none.
func (p *plan) upstream(branch string) string {
	p.usesUnsureBranch = p.usesUnsureBranch || p.BranchUnsure || branch == p.Branch && p.From != ""
	merges := p.settings.all("branch." + branch + ".merge")
	p.unfitIf(len(merges) > 1, notKnown)
	return cmp.Or(p.settings.last("branch."+branch+".merge"), "refs/heads/"+branch)
}

func (p *plan) every(what, revisions string) {
	p.unfitIf(true, "it sends "+what)
	p.shown, p.revisions = append(p.shown, what), append(p.revisions, revisions)
}

func (p *plan) addAll(ctx context.Context, refspecs []string, typed bool) {
	for _, refspec := range refspecs[:min(len(refspecs), maxRefspecs)] {
		p.add(ctx, refspec, typed)
	}
	if len(refspecs) > maxRefspecs {
		p.unfitIf(true, "it names too many branches")
		p.shown = append(p.shown, "and more")
	}
}

// add follows one refspec. Git's settings may complete one that was typed.
func (p *plan) add(ctx context.Context, refspec string, typed bool) {
	refspec, forced := strings.CutPrefix(refspec, "+")
	p.unfitIf(forced, "it forces")
	source, target, hasTarget := strings.Cut(refspec, ":")
	switch {
	case refspec == ":":
		p.every("every branch", "--branches")
		return
	case strings.Contains(refspec, "*"):
		p.every("all that matches "+refspec, "--glob="+source)
		return
	case source == "" || p.has("-d --delete"):
		p.unfitIf(true, "it deletes")
		p.shown = append(p.shown, strings.TrimPrefix(cmp.Or(target, source), "refs/heads/")+" (deleted)")
		return
	}
	ref, isHead := p.addSource(ctx, source), source == "HEAD" || source == "@"
	if !hasTarget {
		p.usesUnsureBranch = p.usesUnsureBranch || p.BranchUnsure && (isHead || strings.Contains(source, "@"))
		if target = cmp.Or(ref, source); typed && !isHead {
			target = p.mapped(target)
		}
	}
	if !strings.HasPrefix(target, "refs/") {
		// Git looks such a name up on the remote, where it may be a tag's.
		isTag := strings.HasPrefix(ref, "refs/tags/") || p.fullName(ctx, "refs/tags/"+target) != ""
		p.unfitIf(isTag, "it may send tags")
		p.unfitIf(!strings.HasPrefix(ref, "refs/heads/") || ambiguous.MatchString(target), notKnown)
		target = "refs/heads/" + target
	}
	branch, isBranch := strings.CutPrefix(target, "refs/heads/")
	p.unfitIf(strings.HasPrefix(target, "refs/tags/"), "it may send tags")
	p.unfitIf(!isBranch || branch == "" || !hasTarget && !isHead && !strings.HasSuffix("/"+ref, "/"+source), notKnown)
	p.shown, p.branches = append(p.shown, branch), append(p.branches, branch)
}

var ambiguous = regexp.MustCompile(`^(HEAD$|heads/|tags/|remotes/)`)

// addSource notes what a source sends, and returns its reference, if it is one.
func (p *plan) addSource(ctx context.Context, source string) (ref string) {
	revision := source
	if isHead := source == "HEAD" || source == "@"; p.current != "" && (isHead || p.From != "" && strings.TrimPrefix(source, "refs/heads/") == p.Branch) {
		ref, revision = "refs/heads/"+p.current, cmp.Or(p.From, p.Branch, "HEAD")
	} else if !isHead {
		ref = p.fullName(ctx, source)
	}
	if commit, err := p.git.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision); err == nil {
		p.revisions = append(p.revisions, commit)
	} else {
		p.missing = append(p.missing, revision)
	}
	return ref
}

// mapped is where git sends a reference that is named without a target.
func (p *plan) mapped(ref string) string {
	for _, configured := range p.settings.all("remote." + p.remote + ".push") {
		configured, forced := strings.CutPrefix(configured, "+")
		source, target, hasTarget := strings.Cut(configured, ":")
		start, end, isPattern := strings.Cut(source, "*")
		middle, starts := strings.CutPrefix(ref, start)
		middle, ends := strings.CutSuffix(middle, end)
		p.unfitIf(strings.HasPrefix(source, "^"), notKnown)
		if hasTarget && (source == ref || isPattern && starts && ends) {
			p.unfitIf(forced, "it forces")
			return strings.Replace(target, "*", middle, 1)
		}
	}
	if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch && p.followsUpstream() {
		return p.upstream(branch)
	}
	return ref
}
