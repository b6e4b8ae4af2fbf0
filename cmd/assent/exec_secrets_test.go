package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func expectNotStored(t *testing.T, w *harness.World, secret string) {
	t.Helper()
	noError(t, filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds a secret: %.60q", path, data[bytes.Index(data, []byte(secret)):])
			}
		}
		return err
	}))
}

func TestExecHidesSecretsInItsArgumentsAndScripts(t *testing.T) {
	t.Parallel()
	needProgram(t, "make")
	w := harness.Paired(t)
	w.Write(".env", "STRIPE=opensesame1\n")
	w.Write("ship.sh", ". ./.env\nDB_PASSWORD=opensesame2\necho \"$STRIPE $DB_PASSWORD $*\"\n")
	w.Write("Makefile", "ship:\n\t@API_TOKEN=opensesame3 true\nlint:\n\ttrue\n")
	for _, c := range []struct {
		args         []string
		read, prints string
	}{
		{words("sh ship.sh --token opensesame4 prod"), ".env: such a file holds secrets", "opensesame1 opensesame2 --token opensesame4 prod\n"},
		{words("make ship"), "API_TOKEN=[hidden-secret-", ""},
		{words("echo postgres://app:opensesame5@db.example/shop --password=opensesame6"), "@db.example/shop", "postgres://app:opensesame5@db.example/shop --password=opensesame6\n"},
		{[]string{"sh", "-c", `echo -H 'Authorization: Bearer opensesame7' && echo done`}, "&& echo done", "-H Authorization: Bearer opensesame7\ndone\n"},
	} {
		p := w.Start(append([]string{"exec", "--reason", "with token=opensesame8", "--"}, c.args...)...)
		ownerReads(t, w, p.Link(), c.read, "neither shown nor stored", "!opensesame")
		noError(t, w.Owner.Approve(p.Link()))
		if ran := p.Wait().Yes(); ran.Stdout != c.prints {
			t.Errorf("want %q:\n%s", c.prints, ran)
		}
	}
	noError(t, w.Owner.Approve(w.Run(words("exec --no-wait -- true --token opensesame4")...).Exits(4).Link()))
	w.Run(words("exec --no-wait -- true --token opensesame9")...).Exits(4)
	w.Run(words("exec --no-wait -- true --token opensesame4")...).Yes()
	expectNotStored(t, w, "opensesame")
}
