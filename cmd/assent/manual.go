//go:build manual

package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra/doc"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
)

// Built with the tag "manual", the program writes its man pages into the folder
// that its argument names, and does nothing else. The renderer would slow the
// start of the real one.
func init() {
	root := rootCommand(&cli.App{Stdout: os.Stdout, Stderr: os.Stderr})
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Assent " + version(), Manual: "Assent"}, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exit.Fault)
	}
	os.Exit(exit.Yes)
}
