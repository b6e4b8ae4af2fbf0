package grants

import (
	"fmt"
	"testing"
)

// withFindings judges a line as a caller does who answers each look that is wanted.
func withFindings(t *testing.T, line string, situation Situation, answer func(Look) Finding) Verdict {
	t.Helper()
	gate, seen := NewGate(parsed(t, teamWith(ModePrompt, "use: [everyday, node]"))), observed(t, shopRoot, KindShell, line)
	for {
		verdict := gate.Judge("builder", seen, situation)
		if len(verdict.Wanted) == 0 || answer == nil {
			return verdict
		}
		for _, look := range verdict.Wanted {
			seen.Learn(shopDisk(shopRoot), look, answer(look))
		}
	}
}

func TestALookWithoutAnAnswerNeverAllows(t *testing.T) {
	for _, line := range []string{"rm -rf dist", "git restore src", "echo x > a.txt", "cp a b", "git stash drop", "npm run docs", "make tidy"} {
		for want, answer := range map[Outcome][]func(Look) Finding{
			Ask:   {nil, func(Look) Finding { return Finding{Unknown: "git failed"} }},
			Allow: {func(Look) Finding { return Finding{} }},
		} {
			for i, finds := range answer {
				if got := withFindings(t, line, Situation{}, finds).Outcome; got != want {
					t.Errorf("%s with answer %d: got %s, want %s", line, i, got, want)
				}
			}
		}
	}
}

func TestAContainedSeatIsPromisedNoCopy(t *testing.T) {
	for state, want := range map[string]Outcome{StakeUntracked: Allow, StakeIgnored: Ask} {
		got := withFindings(t, "rm a.txt", Situation{Contained: true}, func(Look) Finding {
			return Finding{Stamp: "x", Count: 1, Files: []Stake{{Path: shopRoot + "/a.txt", State: state, Named: true}}}
		})
		if got.Outcome != want || got.KeepCopy || want == Ask && got.Losses[0].NoCopy == "" {
			t.Errorf("%s: got %+v", state, got)
		}
	}
}

func TestTasksAreFollowedToTheStatedDepth(t *testing.T) {
	for depth, want := range map[int]Outcome{maxTaskDepth: Allow, maxTaskDepth + 1: Ask} {
		level := 0
		got := withFindings(t, "npm run t0", Situation{}, func(Look) Finding {
			text := "ls"
			if level++; level < depth {
				text = fmt.Sprint("npm run t", level)
			}
			return Finding{Tasks: []TaskText{{File: shopRoot + "/package.json", Dir: shopRoot, Text: text}}}
		})
		if got.Outcome != want {
			t.Errorf("%d deep: got %s, want %s", depth, got.Outcome, want)
		}
	}
}
