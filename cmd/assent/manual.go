//go:build manual

package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra/doc"
)

// Built with the tag "manual", the program writes its man pages into the folder
// that its argument names, and does nothing else. The renderer would slow the
// start of the real one.
func init() {
	root := (&app{stdout: os.Stdout, stderr: os.Stderr}).rootCommand()
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Assent " + version(), Manual: "Assent"}, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitFault)
	}
	os.Exit(exitYes)
}
