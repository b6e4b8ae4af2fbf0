// Package shell works out what a command line would do, without running it.
//
// [Analyse] knows nothing of any policy, so it asks the same questions of its
// [Host] wherever it runs. That lets one machine record the answers and another
// repeat the analysis from the record.
package shell

import (
	"path"
	"strings"
)

// Limits on one analysis. Going over any of them is a doubt, never a pass.
const (
	MaxLength    = 1 << 20 // bytes in a command line
	maxParsed    = 1 << 17 // bytes parsed: as much as Linux lets "bash -c" be given
	maxSteps     = 5000    // statements and commands followed
	maxWords     = 30000   // words expanded, and other work counted as words
	maxDepth     = 64      // nested statements, functions and wrappers
	maxValue     = 1 << 16 // bytes in a variable's value
	maxUnrolled  = 100     // loop items followed one by one
	maxNames     = 256     // variables and functions remembered
	bytesPerWord = 64      // how long text counts against maxWords
	maxDirs      = 4       // folders the shell might be in
)

// Host answers questions about the machine that the command would run on.
type Host interface {
	// Resolve follows the links in an absolute path.
	Resolve(name string) (real string, isDir, ok bool)
	// Glob expands a wildcard from dir.
	Glob(dir, pattern string) (matches []string, ok bool)
}

// Start is where a command line begins.
type Start struct {
	Dir, Root, Home, Temp, State string
	// GitAlias, if set, returns what git's alias of that name stands for in a folder, or "".
	GitAlias func(dir, name string) string
}

// Word is one argument after expansion.
type Word struct {
	// Text is the value, with the source text in place of any unknown part.
	Text string
	// Unknown words depend on something that only running would tell.
	Unknown bool
	// Prefix is how an unknown word is known to begin.
	Prefix string
	// Splits is set if an unknown word may become any number of words.
	Splits bool
	// wildcard is set if the word is one that matches no file yet.
	wildcard string
	// under is set if the word stands for any of the files below this folder.
	under string
	// fromHome spells a path under the home folder with a leading ~.
	fromHome string
}

// Command is a simple command and all that follows from it. One without words
// groups others, or holds a redirection.
type Command struct {
	// Env lists the leading assignments that could change what runs.
	Env   []Word
	Words []Word
	// vars lists every assignment made for this command, harmless or not.
	vars []Word
	// leading lists the assignments written before it, harmless or not.
	leading []Word
	// exported is set if the line changed the environment before it.
	exported bool
	// steered is set if its own arguments make assignments that could change what runs.
	steered bool
	// after lists the git checkouts that have succeeded whenever this command runs.
	after []*Command
	// aliasFor is the one of Runs that a git alias stands for.
	aliasFor *Command
	// inputFile is the file that it is fed, if that is known.
	inputFile string
	// lister is the search that hands it names of files, if that is known.
	lister *Command
	// source is the command whose lines it is piped, as they are, and which prints them nowhere else.
	source *Command
	// handed bounds the files whose names may be in its input. splitsNames is set if xargs cuts them at spaces.
	handed      []Search
	splitsNames bool
	// listedAs is the variable that holds those names, as it is spelt, if a loop hands them on.
	listedAs string
	// unordered is set on a whole line whose commands may run in another order than they are listed.
	unordered bool
	// Dir is the folder it runs in, or empty if that is not certain.
	Dir string
	// Runs lists the commands that this one starts.
	Runs []*Command
	// Offset is the place among its parent's words where this command begins.
	Offset int
	// Guess is set if the parent is not known to run this command, but might.
	Guess bool
	// Setting is set for the export of a variable that could change what runs.
	Setting bool
	// Fed is set if it reads a pipe, a file or a here-document.
	Fed bool
	// Input is its here-document or here-string, if it has one.
	Input *Word
	// Implied is what it seems to do beyond Files and Runs, such as the writes in the code that it is given.
	// It is kept apart since only presets go by it.
	Implied []*Command
	// Code, for an interpreter, is its words and the code that the line gives it, less what does not run or is Implied.
	Code string
	// Built is set if the line has just compiled its program.
	Built bool
	Files []File
	URLs  []string
	// Doubts say what cannot be known without running it.
	Doubts []string
}

// Use is the way a command uses a file.
type Use int

// The uses of a file. An argument that may or may not be opened is a Mention.
const (
	Mention Use = iota
	Read
	Write
)

// File is a file that a command uses.
type File struct {
	Use Use
	// Name is the absolute path as written, and Real the path after links. If Real
	// is empty the file is unknown, and Name is the word that stands for it.
	Name, Real string
	// Tree is set if the use reaches all that is under a folder.
	Tree bool
	// Fate is Rewrites, Replaces or Removes where a redirection or a patch leaves nothing of the file's text.
	Fate string
	// Program is the one whose arguments name it. Unshown is set if that prints none of its text.
	Program string
	Unshown bool
	// NewRemote is set for git's settings, if all that they gain is a remote.
	NewRemote bool
	// Among is set if the file is unknown, and is one of those that a search finds and the program edits in place.
	Among *Listing
	// Swept is set if the file is unknown, and is one of those that find names for removal.
	Swept *Listing
	// Search bounds the lines that the program prints, of a folder or of a file whose name a listing gives it.
	Search *Search
}

// Program is the name of the command's program, without its folder.
func (c *Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return programName(c.Words[0])
}

func programName(word Word) string {
	if word.Unknown || word.Text == "" {
		return ""
	}
	return strings.ToLower(path.Base(word.Text))
}

// String spells the command so that a shell would read the same words.
func (c *Command) String() string {
	return strings.TrimSpace(spell(c.Env) + " " + spell(c.Words))
}

// Exactly is String with the harmless assignments too: they change no program, but may choose what it works on.
func (c *Command) Exactly() string {
	return strings.TrimSpace(spell(c.leading) + " " + spell(c.Words))
}

// Literal reports whether Exactly and Dir say all that the command is given.
func (c *Command) Literal() bool {
	return !c.Fed && !c.exported && c.Dir != "" && len(c.Words) > 0 && (c.Setting || allKnown(c.leading) && allKnown(c.Words))
}

// Variables lists the assignments made for the command that may change what it does.
func (c *Command) Variables() []Word {
	if c.steered {
		return c.vars
	}
	return c.Env
}

// InCode reports whether the command stands for a call in a short program, such as one given to python -c.
func (c *Command) InCode() bool { return c.Guess && c.Program() == "call" }

func (c *Command) doubt(why string) {
	c.Doubts = append(c.Doubts, why)
}

func allKnown(words []Word) bool {
	for _, word := range words {
		if word.Unknown {
			return false
		}
	}
	return true
}

func spell(words []Word) string {
	spelt := make([]string, len(words))
	for i, word := range words {
		spelt[i] = word.Text
		// Signed permits hold this spelling, so it quotes less than Quote would, and must not change.
		if !word.Unknown && (word.Text == "" || strings.ContainsAny(word.Text, " \t\r\n'\"\\$`*?[]{}()<>|&;#~!")) {
			spelt[i] = Quote(word.Text)
		}
	}
	return strings.Join(spelt, " ")
}

// Known turns plain arguments into words.
func Known(args ...string) []Word {
	words := make([]Word, len(args))
	for i, arg := range args {
		words[i].Text = arg
	}
	return words
}

// among reports whether name is one of the space-separated names in list.
func among(name, list string) bool {
	if name == "" || strings.Contains(name, " ") {
		return false
	}
	for from := 0; ; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
}
