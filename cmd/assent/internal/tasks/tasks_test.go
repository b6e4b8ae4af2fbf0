package tasks

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func project(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"deploy.sh":             "#!/bin/sh\n(cd tools && python3 x.py)\n./deploy.sh again\n",
		"plain.sh":              "echo hello\n",
		"key.sh":                "echo\nKEY=ghp_" + strings.Repeat("aB3x", 9) + "\n",
		"tools/x.py":            "print(1)\n",
		"package.json":          `{"scripts":{"predeploy":"echo 1","deploy":"sh plain.sh","postdeploy":"echo 3","test":"jest","all":"npm test"}}`,
		"apps/web/package.json": `{"name":"web","scripts":{"deploy":"vercel"}}`,
		"Makefile":              "DB := dev\nbuild:\n\tgo build\nreset: stop\n\t@./plain.sh $(DB)\nstop:\n\techo stop\n",
		"justfile":              "wipe env:\n  python tools/x.py\n",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFind(t *testing.T) {
	dir := project(t)
	const deploy = "predeploy, deploy, postdeploy in package.json; plain.sh"
	for line, want := range map[string]string{
		"./deploy.sh":                     "deploy.sh; x.py",
		"bash -euo pipefail plain.sh":     "plain.sh",
		"source plain.sh":                 "plain.sh",
		". ./plain.sh":                    "plain.sh",
		"sh -c ./plain.sh":                "plain.sh",
		"env A=b/c timeout 5 ./plain.sh":  "plain.sh",
		"env -C tools python3.12 -u x.py": "x.py",
		"uv run tools/x.py":               "tools/x.py",
		"python -m tools.x":               "tools/x.py",
		"npm run deploy":                  deploy,
		"pnpm deploy":                     "",
		"yarn deploy":                     deploy,
		"bun run deploy":                  deploy,
		"bun tools/x.py":                  "tools/x.py",
		"npm --prefix tools run deploy":   deploy,
		"npm run all":                     "all in package.json; test in package.json",
		"pnpm --filter web run deploy":    "deploy in package.json",
		"npm run nothing":                 "nothing in package.json (the package has no such script)",
		"make -j 4 reset":                 "Makefile, without the rules that reset does not name; plain.sh",
		"make":                            "Makefile",
		"make -C tools reset":             "Makefile (it does not exist yet)",
		"just wipe prod":                  "justfile; tools/x.py",
		"sh key.sh":                       "key.sh (line 2 seems to hold a secret)",
		"sh pipe":                         "pipe (it is not an ordinary file)",
		"./missing.sh":                    "missing.sh (it does not exist yet)",
		"python -c pass plain.sh":         "",
		"sudo cat ./plain.sh":             "",
		"/bin/ls plain.sh":                "",
		"npm install":                     "",
	} {
		var got []string
		for _, script := range Find(dir, strings.Fields(line)) {
			if script.Withheld != "" {
				script.Title += " (" + script.Withheld + script.Text + ")"
			}
			got = append(got, script.Title)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAMakefileIsShownInPartAndBoundWhole(t *testing.T) {
	dir := project(t)
	before := Find(dir, []string{"make", "reset"})[0]
	const want = "DB := dev\nreset: stop\n\t@./plain.sh $(DB)\nstop:\n\techo stop\n"
	if before.Text != want {
		t.Errorf("got %q", before.Text)
	}
	if err := os.WriteFile(before.File, []byte(want+"other:\n\ttrue\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if after := Find(dir, []string{"make", "reset"})[0]; after.Text != want || after.Digest == before.Digest {
		t.Errorf("got %+v", after)
	}
}
