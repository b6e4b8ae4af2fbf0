package effects

import (
	"embed"
	"strings"
)

//go:embed tables
var tables embed.FS

// Entries returns the tables with these names, in the form that Compile reads and a policy holds.
// In a file, a line of names is followed by its rows, indented.
func Entries(names ...string) (entries []string) {
	for _, name := range names {
		text, err := tables.ReadFile("tables/" + name + ".txt")
		if err != nil {
			panic(err) // the names are constants
		}
		joint := ""
		for line := range strings.Lines(string(text)) {
			switch words := strings.Join(strings.Fields(line), " "); {
			case words == "" || words[0] == '#':
			case line[0] != ' ':
				entries, joint = append(entries, words), " = "
			default:
				entries[len(entries)-1] += joint + words
				joint = "; "
			}
		}
	}
	return entries
}
