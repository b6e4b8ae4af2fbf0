package outside

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/push"
	"example.com/assent/cmd/assent/internal/seattest"
)

// newSeat makes a repository with one commit on the remote and one more to push, and goes there.
func newSeat(t *testing.T) (seat Seat, folder string) {
	home := seattest.Home(t)
	folder = filepath.Join(home, "shop")
	seattest.Shell(t, home, `git init -q --bare remote.git; git init -q shop; cd shop; git remote add origin ../remote.git
		git commit -q --allow-empty -m first; git push -q origin main; git commit -q --allow-empty -m second`)
	repo, err := gitcmd.Find(t.Context(), folder)
	seattest.Must(t, err)
	t.Chdir(folder)
	return Seat{Repository: repo, Writable: []string{folder}, Scratch: home}, folder
}

func prepare(t *testing.T, seat Seat, line string) (*Job, error) {
	request, err := Gather(t.Context(), strings.Fields(line), io.Discard)
	if err != nil {
		return nil, err
	}
	job, err := Prepare(t.Context(), seat, request)
	if err == nil {
		t.Cleanup(job.Close)
	}
	return job, err
}

func mustPrepare(t *testing.T, seat Seat, line string, shown ...string) *Job {
	t.Helper()
	job, err := prepare(t, seat, line)
	seattest.Must(t, err)
	for _, want := range shown {
		if got := fmt.Sprint(job.Facts, job.Texts); !strings.Contains(got, want) {
			t.Errorf("%s does not show %q: %s", line, want, got)
		}
	}
	return job
}

func mustRun(t *testing.T, job *Job) string {
	t.Helper()
	out, err := job.Command(t.Context()).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestPushSendsWhatWasShownAndRunsNothingOfTheSeats(t *testing.T) {
	seat, folder := newSeat(t)
	commit := seattest.Shell(t, folder, `git update-ref refs/remotes/origin/main HEAD
		printf '#!/bin/sh\ntouch ~/ran\n' >.git/hooks/pre-push; chmod +x .git/hooks/pre-push
		git config remote.origin.receivepack 'touch ~/ran; git-receive-pack'; git config remote.origin.uploadpack 'touch ~/ran; git-upload-pack'
		git rev-parse HEAD`)
	job := mustPrepare(t, seat, "git push", seat.Scratch+"/remote.git", "refs/heads/main to "+commit, "refs/heads/main: 1 ", "second")
	seattest.Shell(t, folder, `git commit -q --allow-empty -m third; git init -q --bare ../other.git; git remote set-url origin ../other.git`)
	mustRun(t, job)
	if got := seattest.Shell(t, folder, "git -C ../remote.git rev-parse main; git -C ../other.git for-each-ref"); got != commit {
		t.Errorf("the remotes have %q, want only %s", got, commit)
	}
	if seattest.Exists(seat.Scratch, "ran") || job.Tracking["refs/remotes/origin/main"] != commit {
		t.Errorf("a program of the seat's ran, or tracking is %v", job.Tracking)
	}
}

func TestFormsOfPush(t *testing.T) {
	seat, folder := newSeat(t)
	seattest.Shell(t, folder, "git tag -a v1 -m one; git tag v2; git branch topic")
	for _, step := range [][2]string{
		{"git push -u origin topic", "Sets refs/heads/topic"},
		{"git push origin HEAD:review v1", "Sets refs/tags/v1"},
		{"git push --tags", "Sets refs/tags/v2"},
		{"git push --force origin HEAD~1:topic", "by force"},
		{"git push --force-with-lease origin main", "by force, in place of"},
		{"git push origin --delete review", "Deletes refs/heads/review"},
		{"git push origin HEAD:refs/tags/v0", "Sets refs/tags/v0"},
		{"git push -qf origin HEAD~1:v0", "Sets refs/tags/v0"},
		{"git push origin --delete v0", "Deletes refs/tags/v0"},
		{"git push ../remote.git main:direct", "the remote may have"},
	} {
		mustRun(t, mustPrepare(t, seat, step[0], step[1]))
	}
	got := seattest.Shell(t, folder, "git -C ../remote.git for-each-ref --format='%(refname:short)=%(subject)' | xargs")
	if want := "direct=second main=second topic=first v1=one v2=second"; got != want {
		t.Errorf("the remote has %s, want %s", got, want)
	}
}

func TestPushFromAShallowClone(t *testing.T) {
	seat, folder := newSeat(t)
	seattest.Shell(t, folder, `git push -q origin main; git fetch -q --depth 1 "file://$HOME/remote.git" main; git commit -q --allow-empty -m third; test -f .git/shallow`)
	mustRun(t, mustPrepare(t, seat, "git push", "third"))
}

func TestWhatCannotBeBoundIsRefused(t *testing.T) {
	seat, folder := newSeat(t)
	seattest.Shell(t, folder, `git init -q --bare inner.git; echo true >deploy.sh; chmod +x deploy.sh; ln -s shop ../alias; touch .npmrc`)
	for line, want := range map[string]string{
		"git push --force-with-lease=main:x":   "cannot be bound",
		"git push -- --exec=x main":            "cannot be bound",
		"git push --mirror":                    "cannot be bound",
		"git push --receive-pack=x origin":     "cannot be bound",
		"git push origin refs/*:refs/*":        "cannot be bound",
		"git -c a.b=c push":                    "only `git push`",
		"git push nowhere":                     "no remote",
		"git push origin missing":              "not a branch",
		"git push origin HEAD~1":               "which branch",
		"git push ./inner.git main":            "a seat can write",
		"./deploy.sh":                          "the seat could have written",
		folder + "/deploy.sh":                  "the seat could have written",
		"sh deploy.sh":                         "the seat could have written",
		"cat " + folder + "/deploy.sh":         "could change after",
		"cat ../shop/deploy.sh":                "could change after",
		"cat " + seat.Scratch + "/alias/later": "could change after",
		"cat -f" + seat.Scratch + "/./shop/x":  "could change after",
		"true --notes=.git/config":             "settings",
		"true .npmrc":                          "settings",
		"git push origin --delete typo":        "no branch or tag",
		"git push ../remote.git :main":         "write refs/heads/main",
		"tar cf - ./":                          "is a folder",
		"true publish":                         "pack it first",
		"npm publish --workspaces":             "cannot be bound",
	} {
		if _, err := prepare(t, seat, line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
	seattest.Write(t, folder, ".git/objects/info/alternates", seat.Scratch+"/remote.git/objects\n")
	if _, err := prepare(t, seat, "git push"); err == nil || !strings.Contains(err.Error(), "borrows") {
		t.Errorf("borrowed objects: %v", err)
	}
	seattest.Shell(t, folder, "git init -q lib")
	t.Chdir("lib")
	if _, err := prepare(t, seat, "git push"); err == nil || !strings.Contains(err.Error(), "own checkout") {
		t.Errorf("a nested repository: %v", err)
	}
}

func TestAFileThatLeavesIsShownWithoutItsSecrets(t *testing.T) {
	seat, folder := newSeat(t)
	seattest.Write(t, folder, "prod.env", "STRIPE=hunter2\n", "app.yaml", "password: hunter2\n")
	if job := mustPrepare(t, seat, "cat prod.env app.yaml", "prod.env, 15 bytes", "password: [hidden"); strings.Contains(fmt.Sprint(job.Binds()), "hunter2") {
		t.Errorf("the owner reads %v", job.Binds())
	}
}

func TestOtherCommandsGetOnlyCopiesOfNamedFiles(t *testing.T) {
	seat, folder := newSeat(t)
	seattest.Write(t, folder, "dist/notes.txt", "signed", "settings", "the seat's")
	cat, list := mustPrepare(t, seat, "cat dist/notes.txt", "dist/notes.txt, 6 bytes, SHA-256 ", "signed"), mustPrepare(t, seat, "ls -A")
	seattest.Write(t, folder, "dist/notes.txt", "changed")
	if got := mustRun(t, cat) + mustRun(t, list); got != "signed" {
		t.Errorf("got %q", got)
	}
}

func TestPublishSendsThePackedFileWithoutScripts(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	seat, folder := newSeat(t)
	received := make(chan string, 1)
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Attachments map[string]struct{ Data []byte } `json:"_attachments"`
		}
		if r.Method != http.MethodPut || r.Header.Get("Authorization") != "Bearer decoy" || json.NewDecoder(r.Body).Decode(&body) != nil {
			w.WriteHeader(http.StatusNotFound)
		}
		for _, file := range body.Attachments {
			received <- describe(file.Data)
		}
		fmt.Fprint(w, "{}")
	}))
	defer registry.Close()
	seattest.Write(t, seat.Scratch, ".npmrc", strings.TrimPrefix(registry.URL, "http:")+"/:_authToken=decoy\naccess=public\ntag=beta\n")
	t.Setenv("npm_config_userconfig", filepath.Join(seat.Scratch, ".npmrc"))
	t.Setenv("npm_config_registry", registry.URL)
	seattest.Write(t, folder, "index.js", "1", "package.json",
		`{"name":"@decoy/shop","version":"1.2.3","scripts":{"prepublishOnly":"echo >>built.js","publish":"touch ~/ran"}}`)
	job := mustPrepare(t, seat, "npm publish --tag next", "@decoy/shop@1.2.3", registry.URL, "Tag next", "Access public", "package/index.js", "package/built.js")
	mustPrepare(t, seat, "npm publish --ignore-scripts", "Tag beta")
	if got := seattest.Shell(t, folder, "grep -c '' built.js"); got != "1" {
		t.Errorf("prepublishOnly ran %s times", got)
	}
	seattest.Write(t, folder, "index.js", "2")
	mustRun(t, job)
	if sent := <-received; !strings.Contains(fmt.Sprint(job.Facts), sent) || seattest.Exists(seat.Scratch, "ran") {
		t.Errorf("a script ran, or the registry got %s after %v", sent, job.Facts)
	}

	seattest.Shell(t, folder, `mkdir package; echo '{"name":"a","version":"1.0.0","publishConfig":{"proxy":"x"}}' >package/package.json; tar czf a.tgz package`)
	if _, err := prepare(t, seat, "npm publish a.tgz"); err == nil || !strings.Contains(err.Error(), "publishConfig.proxy") {
		t.Errorf("a package that configures npm: %v", err)
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"push -u origin +a:b", "push --exec=x", "--tag next dir", "--tag", "--access=public a b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		if push, err := admitPush(push.Line{Remote: args[0], Refspecs: args[1:]}); err == nil && strings.Contains(" "+push.remote+" "+strings.Join(push.refspecs, " "), " -") {
			t.Errorf("an option passed for a name: %+v", push)
		}
		if source, _, err := parsePublish(args); err == nil && strings.HasPrefix(source, "-") {
			t.Errorf("an option passed for a package: %q", source)
		}
		for _, name := range namedFiles(args) {
			if !filepath.IsLocal(name) {
				t.Errorf("%q would be copied out of the private folder", name)
			}
		}
	})
}

func FuzzManifest(f *testing.F) {
	for _, seed := range []string{`{"name":"@a/b","version":"1"}`, "\ufeff" + `{"name":"a","version":"1","publishConfig":{"tag":"x"}}`, `{"name":"a=b/c","version":""}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var m manifest
		if m.parse(data) == nil && strings.Contains(m.name, "=") {
			t.Errorf("the scope of %q would set another of npm's options", m.name)
		}
	})
}
