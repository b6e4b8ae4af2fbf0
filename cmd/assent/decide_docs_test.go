package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"example.com/assent/cmd/assent/internal/harness"
)

// commitEverything commits the project as it is, and returns the commit.
func commitEverything(t *testing.T, w *harness.World) string {
	t.Helper()
	git := exec.Command("sh", "-ec", "git init -q; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm work --allow-empty; git rev-parse HEAD")
	git.Dir, git.Env = w.Dir, w.Env
	out, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

var shortID = regexp.MustCompile(`\b[0-9a-f]{12}\b`)

// TestExamplesOfDecisionsAndMemory runs each page's transcript under its team
// file. The page's one id stands for the first that a command prints in its place.
func TestExamplesOfDecisionsAndMemory(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"decisions", "memory"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile("../../docs/" + page + ".md")
			if err != nil {
				t.Fatal(err)
			}
			fenced := func(language string) string {
				return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(string(text))[1]
			}
			w := harness.Paired(t)
			w.Write("assent.yaml", fenced("yaml"))
			w.Write("test.sh", "echo passed\n")
			commitEverything(t, w)
			w.Signed("agree")
			playTranscript(t, w, fenced("console"))
		})
	}
}

func playTranscript(t *testing.T, w *harness.World, transcript string) {
	printed, actual := shortID.FindString(transcript), ""
	var last harness.Result
	for line := range strings.Lines(transcript) {
		if actual == "" && strings.Contains(line, printed) {
			actual = shortID.FindString(last.Stdout)
		}
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), printed, actual)
		seat, command, isCommand := strings.Cut(line, "$ assent ")
		if !isCommand {
			last.Says(line)
			continue
		}
		command, signed := strings.CutSuffix(command, " # sign on the phone")
		args, err := shell.Fields(command, nil)
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case signed:
			last = w.Signed(args...)
		case seat != "":
			last = w.Seat(seat).Run(args...)
		default:
			last = w.Run(args...)
		}
		if !strings.Contains(last.Stderr, "Refused") {
			last.Yes()
		}
	}
}
