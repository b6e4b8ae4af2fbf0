package main

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"strings"
	"testing"
)

const fetchingTeam = workshopTeam + `  puller: {<<: *seat, outside: ["git fetch *", "git push *"]}
`

// withPrivateRemote gives the project an origin that wants the owner's password, and a colleague's clone beside it.
func withPrivateRemote(t *testing.T) (w workshop, address string) {
	w = newContainedWorkshop(t)
	w.Write("assent.yaml", fetchingTeam)
	w.Signed("agree")
	backend := &cgi.Handler{Path: w.shell("git --exec-path") + "/git-http-backend", Env: []string{"GIT_PROJECT_ROOT=" + w.Root, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "decoy" {
			out.Header().Set("WWW-Authenticate", "Basic")
			out.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(out, r)
	}))
	t.Cleanup(server.Close)
	w.Write("../home/.git-credentials", strings.Replace(server.URL, "//", "//ada:decoy@", 1)+"\n")
	address = server.URL + "/remote.git"
	w.shell(`git config --global credential.helper store; git commit -qam team; git clone -q --bare . ../remote.git; git clone -q ../remote.git ../colleague
		git remote add origin ` + address + `; git fetch -q; git branch -q -u origin/main
		cd ../colleague; echo news >news; git add news; git commit -qm news; git tag -am one v1; git push -q origin main main:feature v1`)
	return w, address
}

func TestContainedSeatFetchesFromTheOwnersRemotes(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w, address := withPrivateRemote(t)
	w.start("builder", "git fetch").Wait().Exits(128)
	w.start("builder", "assent exec -- git fetch").Wait().Refused("not_listed")
	w.start("puller", `set -e; git pull -q; cat news; git describe; git checkout -q feature; git remote get-url origin; ! grep -rs decoy ~/.git*`).
		Wait().Yes().Says("news\nv1\n" + address)
	w.shell("cd ../colleague; git commit -q --allow-empty -m later; git push -q origin main :feature")
	w.start("puller", "assent exec -- git fetch --prune origin && git log -1 --format=%s origin/main && ! git rev-parse -q --verify origin/feature").Wait().Yes().Says("later")
	w.shell("git fsck --strict; git remote add near ../remote.git")
	w.start("puller", "git fetch -q near && git rev-parse near/main").Wait().Yes()

	w.start("puller", "git push origin feature").Wait().Exits(128).Says("assent exec -- git push")
	w.start("puller", "git fetch --depth 1").Wait().Exits(128).Says("depth of the history")
	for _, chosen := range []string{
		"git fetch " + address, "git fetch ../colleague", "git fetch assent::../colleague",
		"git -c remote.own.url=../colleague -c remote.own.vcs=assent fetch own",
		"git init -q nested; cd nested; git remote add origin " + address + "; git fetch origin",
	} {
		w.start("puller", chosen).Wait().Exits(128)
	}
}

func TestARemoteThatASeatCouldHaveSetIsNotFetched(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w, address := withPrivateRemote(t)
	w.shell("rm -rf .git")
	w.start("puller", "git init -q; git remote add origin "+address).Wait().Yes()
	w.start("puller", "git fetch").Wait().Exits(128).Says("A seat could have set the address")
	w.shell("git config --global --add assent.remote " + address)
	w.start("puller", "git fetch -q && git log -1 --format=%s origin/main").Wait().Yes().Says("news")
}
