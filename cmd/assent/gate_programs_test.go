package main

import (
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// shopAfter is the project of consequences.sh, once a script has added to it.
func shopAfter(t *testing.T, script string) *harness.World {
	t.Helper()
	w := harness.Paired(t)
	w = w.In(filepath.Dir(w.Write("shop/assent.yaml",
		"version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], use: [everyday, node]}\n")))
	inShell(t, w, testdataText(t, "consequences.sh")+script)
	w.Signed("agree")
	return w
}

func TestPresetsGoByWhatAProgramOrBranchIs(t *testing.T) {
	t.Parallel()
	w := shopAfter(t, `
mkdir bin ../other
printf '\177ELF\0' | tee bin/tool >../other/tool
put bin/cli '#!/usr/bin/env python3'
put bin/ship "$(printf '#!/bin/sh\ngit push')"
git -C ../shop-wt -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m lone
git worktree remove ../shop-wt
`)
	expectCodes(t, w, map[string]int{
		"./bin/tool list": 0, "bin/cli list": 0, "~/.claude/skills/browse/dist/browse links": 0,
		"./bin/tool destroy": 4, "bin/cli sync https://example.org": 4, "./bin/ship": 4, "./bin/absent": 4, "../other/tool list": 4, "cp a bin/tool && ./bin/tool": 4,
		"../other/.claude/skills/browse/dist/browse links": 4,
		"git checkout -B topic main":                       4, "git switch -C topic": 4, "git branch -f topic main": 4, "git branch -M topic": 4,
		"git branch -M topic renamed": 0, "git branch -f fresh topic": 0,
	})
}

func TestOneYesCoversLoadingDotEnv(t *testing.T) {
	t.Parallel()
	w := shopAfter(t, "")
	check := func(line string) harness.Result {
		return w.Run("check", "--seat", "builder", "--no-wait", "shell", line)
	}
	noError(t, w.Owner.Approve(check("source .env && npm run docs").Exits(4).Link(), "Until revoked"))
	check("set -a; . ./.env; set +a; npm run build").Exits(0)
	check("export $(grep -v '^#' .env | xargs) && npm run build").Exits(0)
	check("source .env && npm run build:site").Exits(4)
	check("source .env.staging").Exits(4)
}

func expectCodes(t *testing.T, w *harness.World, codes map[string]int) {
	t.Helper()
	for line, code := range codes {
		if result := w.Run("explain", "--seat", "builder", "shell", line); result.Code != code {
			t.Errorf("%s: got %s", line, result)
		}
	}
}

func TestAHarmlessNameDoesNotVouchForAScript(t *testing.T) {
	t.Parallel()
	w := shopAfter(t, `
put scripts/list-stale.js 'await prisma.user.deleteMany()'
put scripts/validate.py 'subprocess.run(["git", "push"])'
put scripts/list-migrations.js 'console.log(fs.readdirSync("migrations"))'
`)
	expectCodes(t, w, map[string]int{
		"node scripts/list-stale.js": 4, "npx tsx scripts/list-stale.js --all": 4, "python3 scripts/validate.py": 4, "./scripts/validate.py": 4,
		"node scripts/list-migrations.js": 0, "node --check scripts/list-stale.js": 0, "node scripts/list-migrations.js --prod": 4,
		"sed -i s/a/b/ scripts/list-migrations.js && node scripts/list-migrations.js": 0,
	})
}

func TestOnlyIgnoredDataIsAtStakeInARebuildOrASparseCheckout(t *testing.T) {
	t.Parallel()
	w := shopAfter(t, "put apps/api/.env; put data/app")
	expectCodes(t, w, map[string]int{
		"git sparse-checkout set docs": 4, "git sparse-checkout set apps": 0, "git sparse-checkout add docs": 0,
		"cc -o data/app a.c": 0,
	})
}

func TestAYesForAProgramHoldsThroughoutTheProject(t *testing.T) {
	t.Parallel()
	w := shopAfter(t, "")
	check := func(line string) harness.Result {
		return w.Run("check", "--seat", "builder", "--no-wait", "shell", line)
	}
	noError(t, w.Owner.Approve(check("cd src && PATH=bin:$PATH frob list").Exits(4).Link(), "Until revoked, this program"))
	expectCodes(t, w, map[string]int{
		"frob show a": 0, "cd docs && frob -v": 0, "cd ../shop-wt && frob list": 0, "FROB_COLOR=1 frob list": 0, "PATH=/opt/frob/bin:$PATH frob list": 0,
		"cd .. && frob list": 4, "PATH=/tmp/a/bin:$PATH frob list": 4, "PATH=$OTHER:$PATH frob list": 4, "AWS_PROFILE=live frob list": 4,
		"NODE_OPTIONS=--require=a frob list": 4, "FROB_URL=https://example.org frob list": 4, "frob deploy": 4,
	})
}

func TestOnlyTheNamesInADotEnvPass(t *testing.T) {
	t.Parallel()
	w := shopAfter(t, `
put .env "$(printf '# Database settings\nNEXT_PUBLIC_SUPABASE_ANON_KEY=abcdefghijklmnopqrstuvwxyz')"
put .env.staging "$(printf 'KEY="first\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n"')"
put .env.development '# was sk-live_a1b2c3d4e5f6'
`)
	expectCodes(t, w, map[string]int{
		"cut -d= -f1 .env": 0, "grep -v '^#' .env 2>/dev/null | grep = | sed 's/=.*/=<set>/'": 0, "awk -F= '{print $1}' .env": 0, "grep -o '^[A-Z_]*=' .env": 0,
		"cut -d= -f1 .env.staging": 4, "cat .env.development | cut -d= -f1": 4, "cut -d= -f1 certs/server.key": 4,
		"cut -d= -f1,2 .env": 4, "cut -d= -f1 .env --complement": 4, "sed 's/=.*/=&/' .env": 4, "cat .env >&2 | cut -d= -f1": 4, "cat .env; echo | cut -d= -f1": 4,
		"grep -o '[a-z]*' .env | cut -d= -f1": 4, "cat .env | tee /dev/stderr | cut -d= -f1": 4, "cat .env | (head -1; cut -d= -f1)": 4,
		"cat .env | while read l; do echo $l; cut -d= -f1; done": 4, "cat .env | xargs cut -d= -f1": 4,
	})
}
