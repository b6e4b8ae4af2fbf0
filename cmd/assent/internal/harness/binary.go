// Package harness runs the real binary for tests, with a verifier of its own and
// a phone that signs with a software passkey. The product never imports it.
package harness

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

var binary string

// Binary returns the path of the assent program that Main built.
func Binary() string { return binary }

// Main builds the program, with the race detector if the tests have it, and runs the tests.
// Under -short it builds nothing, and the tests that would drive the program skip.
func Main(m *testing.M) int {
	flag.Parse()
	// A test that runs itself again under another account cannot build there.
	if binary = os.Getenv("ASSENT_TEST_BINARY"); binary != "" || testing.Short() {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "assent-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		// Some tests run the program under another account.
		err = os.Chmod(dir, 0o755)
	}
	if err == nil {
		binary = filepath.Join(dir, "assent")
		err = build()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "building assent:", err)
		return 1
	}
	return m.Run()
}

func skipIfShort(t T) {
	if test, ok := t.(testing.TB); ok && testing.Short() {
		test.Skip("-short leaves out the tests that drive the binary")
	}
}

func build() error {
	args := []string{"build", "-o", binary, "-ldflags=-s -w"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	command := exec.Command("go", append(args, "example.com/assent/cmd/assent")...)
	command.Stderr = os.Stderr
	return command.Run()
}
