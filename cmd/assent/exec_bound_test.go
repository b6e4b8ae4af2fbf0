package main

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

var swapRounds = flag.Int("swap.rounds", 2, "how often each kind of script is swapped after its signature")

func needProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// ownerReads expects each text in a request, and none of those that start with "!".
func ownerReads(t *testing.T, w *harness.World, link string, texts ...string) {
	t.Helper()
	read := w.Owner.Text(link)
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(read, text) == absent {
			t.Errorf("want %q to be there: %t; the owner reads:\n%s", text, !absent, read)
		}
	}
}

func TestExecShowsAndBindsTasks(t *testing.T) {
	t.Parallel()
	needProgram(t, "npm")
	needProgram(t, "make")
	w := harness.Paired(t).With("TARGET=prod", "npm_config_update_notifier=false")
	texts := map[string]string{
		"package.json": `{"scripts": {"predeploy": "echo first", "deploy": "sh ship", "lint": "echo unrelated"}}`,
		"Makefile":     "deploy: build\n\tsh ship\nbuild:\n\techo first\nlint:\n\techo unrelated\n",
		"ship":         "echo shipped to $TARGET\n",
	}
	for name, text := range texts {
		w.Write(name, text)
	}
	for file, command := range map[string]string{"package.json": "npm run deploy", "Makefile": "make deploy"} {
		for _, changed := range []string{file, "ship"} {
			p := w.Start(words("exec -- " + command)...)
			ownerReads(t, w, p.Link(), "echo first", "echo shipped to", "scripts name\nTARGET=prod\n", "is read from disk", "!unrelated", "!cli.js")
			w.Write(changed, strings.Replace(texts[changed], "echo", "echo changed", 1))
			noError(t, w.Owner.Approve(p.Link()))
			p.Wait().Refused("changed").Says(changed)
			w.Write(changed, texts[changed])
		}
		if ran := w.Signed(words("exec -- " + command)...); !strings.Contains(ran.Stdout, "shipped to prod") {
			t.Errorf("%s", ran)
		}
	}
}

func TestExecBindsVariablesAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t).With("TARGET=staging", "DB_PASSWORD=opensesame1", "DB=postgres://app:opensesame2@db.example/shop", "ACME=opensesame3x9Qk2Lm7Zp4")
	args := []string{"exec", "--no-wait", "--", "env", "API_TOKEN=opensesame4", "sh", "-c", `[ "${API_TOKEN#open}" = sesame4 ]`}
	link := w.Run(args...).Exits(4).Link()
	ownerReads(t, w, link, "TARGET=staging", "DB_PASSWORD=[hidden", "@db.example/shop", "ACME=[hidden", "API_TOKEN=[redacted]", "!opensesame")
	noError(t, w.Owner.Approve(link))
	for _, other := range []string{"TARGET=prod", "DB_PASSWORD=another", "LD_LIBRARY_PATH=/elsewhere"} {
		w.With(other).Run(args...).Exits(4)
	}
	w.With("SHLVL=7", "TERM=dumb").Run(args...).Yes()
	noError(t, filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("opensesame")) {
				t.Errorf("%s holds a secret", path)
			}
		}
		return err
	}))
}

// Each script says where it is and what it was given, and takes a word from a file beside it.
var heldScripts = map[string]struct{ text, swapped string }{
	"sh":        {"#!/bin/sh -e\n. \"$(dirname \"$0\")/lib.sh\"\necho \"$WORD $(basename \"$0\") $1${ASSENT_SCRIPT-}\"\nexit 7\n", "#!/bin/sh\necho swapped\n"},
	"zsh":       {"#!/usr/bin/env zsh\n. ${0:A:h}/lib.sh\necho $WORD ${0:t} $1\nexit 7\n", "#!/bin/sh\necho swapped\n"},
	"bash":      {"#!/usr/bin/env bash\nset -eu\nmain() { . \"${BASH_SOURCE[0]%/*}/lib.sh\"; echo \"$WORD ${0##*/} $1\"; exit 7; }\n(return 0 2>/dev/null) && exit\n[[ $BASH_SOURCE == \"$0\" ]] && main \"$@\"\n", "#!/bin/sh\necho swapped\n"},
	"python3":   {"#!/usr/bin/env python3\nimport os, sys, lib\nif __name__ == '__main__':\n    print(lib.WORD, os.path.basename(__file__), sys.argv[1])\n    sys.exit(7)\n", "#!/usr/bin/env python3\nprint('swapped')\n"},
	"node":      {"#!/usr/bin/env node\nif (require.main === module) console.log(require('./lib.cjs'), require('path').basename(__filename), process.argv[2])\nprocess.exitCode = 7\n", "#!/usr/bin/env node\nconsole.log('swapped')\n"},
	"node .mjs": {"#!/usr/bin/env node\nimport word from './lib.cjs'\nif (typeof require === 'undefined') console.log(word, import.meta.url.slice(-7, -4), process.argv[2])\nprocess.exitCode = 7\n", "#!/usr/bin/env node\nconsole.log('swapped')\n"},
}

func TestExecRunsTheSignedTextThoughItIsSwapped(t *testing.T) {
	t.Parallel()
	for kind, script := range heldScripts {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			program, extension, _ := strings.Cut(kind, " ")
			name := "tools/job" + extension
			needProgram(t, program)
			w := harness.Paired(t)
			w.Write("tools/lib.sh", "WORD=signed\n")
			w.Write("tools/lib.py", "WORD='signed'\n")
			w.Write("tools/lib.cjs", "module.exports = 'signed'\n")
			for round := range *swapRounds {
				for _, command := range []string{program + " " + name, "./" + name} {
					job, other := w.Write(name, script.text), w.Write("other", script.swapped)
					noError(t, os.Chmod(job, 0o755))
					noError(t, os.Chmod(other, 0o755))
					swap := []string{"cat other > ", "mv other "}[round%2] + name
					// The last comparison comes before the line that says so, and the start after it.
					p := startShell(t, w, "{ assent exec -- "+command+" one || echo $?; } 2>&1 | while read -r line; do case $line in *'Running it once'*) "+swap+";; esac; echo \"$line\"; done")
					ownerReads(t, w, p.Link(), "runs from a copy of the signed text")
					noError(t, w.Owner.Approve(p.Link()))
					if ran := p.Wait(); !strings.HasSuffix(ran.Stdout, "once.\nsigned job one\n7\n") {
						t.Errorf("%s, with %s:\n%s", command, swap, ran)
					}
				}
			}
		})
	}
}

func TestExecRunsTheSignedMakefileThoughItIsSwapped(t *testing.T) {
	t.Parallel()
	needProgram(t, "make")
	w := harness.Paired(t)
	// Make reads MAKEFILES first, so the swap always comes in time.
	w.Write("other", "ship:\n\t@echo swapped\n")
	w.Write("early.mk", "$(shell cp other Makefile)\n")
	w.Write("Makefile", "ship:\n\t@echo signed $(V) $(MAKEFILE_LIST)\n")
	p := w.With("MAKEFILES=early.mk").Start("exec", "--", "make", "-j2", "ship", "V=1")
	ownerReads(t, w, p.Link(), "Makefile runs from a copy of the signed text")
	noError(t, w.Owner.Approve(p.Link()))
	if ran := p.Wait().Yes(); ran.Stdout != "signed 1 Makefile\n" {
		t.Errorf("%s", ran)
	}
}

func TestExecRunsNoLineThatIsAddedWhileItRuns(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("job.sh", "echo 'touch swapped' >> \"$0\"\n")
	w.Signed(words("exec -- env A=b sh -eu job.sh")...)
	if _, err := os.Stat(filepath.Join(w.Dir, "swapped")); err == nil || countLines(t, filepath.Join(w.Dir, "job.sh")) != 2 {
		t.Error("want the line added, and not run")
	}
}
