package main

import (
	"strings"
	"testing"
)

var projectTasks = map[string]string{
	"package.json": `{"workspaces": ["apps/*", "libs/core/ui/*"], "scripts": {
		"build": "tsc", "docs": "typedoc", "deploy": "echo nothing", "git": "git", "loop": "npm run loop",
		"build:site": "tsc && git push origin main", "test:live": "npm run build:site",
		"prelint": "npm publish", "lint": "eslint .", "clean": "rm -rf dist", "reset": "rimraf data", "tuck": "mv data dist",
		"all": "run-s docs build:*", "stop-all": "frobnicate --hard"}}`,
	"apps/api/package.json":         `{"name": "api", "scripts": {"test": "vitest", "build": "npm publish"}}`,
	"libs/core/ui/kit/package.json": `{"name": "kit", "scripts": {"test": "git push"}}`,
	"Makefile": "OUT := dist\nGIT ?= git\ninclude more.mk\n\ntest: build ## then publish\n\t@npm run docs\nbuild:\n\t$(CC) -o $@ $$(ls src)\n" +
		"clean:\n\t-rm -rf $(OUT)\ntidy:\n\t$(GIT) push origin main\ncheck: test tidy\nagain:\n\t$(MAKE) tidy\nsend-%:\n\tnpm $*\n",
	"more.mk":          "fmt:\n\tcd src && \\\n\t  git restore .\n",
	"scripts/tidy.sh":  "#!/bin/bash\nset -euo pipefail\nROOT=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")/..\" && pwd)\"\nrm -rf \"$ROOT/dist\"\n\"${FORMAT:-prettier}\" --write src > \"$LOG\"\n",
	"scripts/check.sh": "npm test && npm publish\r\n",
	"scripts/outer.sh": "cd \"$(dirname \"$0\")\"\n./check.sh\n",
	"scripts/wipe.sh":  "rm -rf \"$1\"\n",
	"scripts/temp.sh":  "t=$(mktemp -d)\nfinish() { rm -rf \"$t\"; }\ntrap finish EXIT\ncp src/a.ts \"$t\"\n",
	"scripts/long.sh":  strings.Repeat("# a remark\n", 7000),
	"scripts/calls.sh": "sh scripts/long.sh\n",
	"scripts/get.sh":   "cat installer | sh\n",
}

func TestATaskIsJudgedByWhatItRuns(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, `, allow: {shell: ["npm run stop-all", "npm run test:live"]}, deny: {shell: ["frobnicate *"]}`)
	for name, text := range projectTasks {
		w.Write(name, text)
	}
	wantVerdicts(t, w, `
		allow npm run docs
		allow npm run deploy
		allow npm run loop
		allow npm run clean
		allow npm run git -- status
		allow npm --workspace apps/api test
		allow npm run test:live
		refuse npm run stop-all
		ask npm run build:site
		ask yarn test:live
		ask npm run lint
		ask npm run reset
		ask npm run all
		ask npm run git -- push
		ask npm run build -w api
		ask npm test --workspaces
		ask npm run tuck && npm run clean
		ask mv data dist; npm run clean
		ask echo '{}' > package.json && npm test
		ask cat > package.json <<'E'⏎{"scripts": {"test": "git push"}}⏎E⏎npm test
		allow cat > package.json <<'E'⏎{"scripts": {"test": "jest"}}⏎E⏎npm test
		allow make
		allow make test clean
		ask make clean OUT=data
		ask OUT=data make clean
		ask node --run build:site
		allow node --run docs
		ask npx nx run-many -t build
		ask make tidy
		ask make check
		ask make again
		ask make fmt
		ask make send-publish
		allow ./scripts/tidy.sh
		allow bash scripts/wipe.sh dist
		ask bash scripts/wipe.sh data
		ask ./scripts/check.sh
		ask ./scripts/check.sh --help
		ask sh scripts/outer.sh
		ask sh scripts/get.sh
		allow sh scripts/temp.sh
		ask sh scripts/calls.sh
		allow cat > new.sh <<'E'⏎ls⏎E⏎chmod +x new.sh; ./new.sh
		ask cat > scripts/tidy.sh <<'E'⏎git push⏎E⏎./scripts/tidy.sh`)
	link := w.Run("check", "--seat", "builder", "--no-wait", "shell", "npm run build:site").Exits(4).Link()
	ownerReads(t, w, link, "In what “npm run build:site” runs, “git push origin main” sends commits")
}
