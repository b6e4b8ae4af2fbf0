package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
)

// release is set by the linker in a packaged build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func versionCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  assent version --json",
		Args:    cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			v := command.Root().Version
			a.Emit(cli.Object{"version": v, "go": runtime.Version(), "os": runtime.GOOS, "arch": runtime.GOARCH})
			a.Print("assent %s (%s, %s/%s)", v, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
