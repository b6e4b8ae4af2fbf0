package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

// startShell runs a shell script in a world's folder.
func startShell(t *testing.T, w *harness.World, script string) *harness.Process {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = w.Dir
	command.Env = append([]string{"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.org", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.org"}, w.Env...)
	return harness.Launch(t, command)
}

// releaseWorld has a repository with one commit, and a trust file outside it.
func releaseWorld(t *testing.T, w *harness.World) (commit, trust string) {
	t.Helper()
	made := startShell(t, w, `git init -q -b main; git commit -q --allow-empty -m "Fix the till"; assent trust export > ../trust.json; git rev-parse HEAD`).Wait().Yes()
	return strings.TrimSpace(made.Stdout), filepath.Join(w.Root, "trust.json")
}

// ciRunner is a machine with nothing but a pipeline's token and the trust file.
func ciRunner(t *testing.T, w *harness.World, trust string) *harness.World {
	t.Helper()
	token := strings.TrimSpace(w.Signed("pipeline-token", "deploy", "--for", "production").Stdout)
	return w.With("ASSENT_HOME="+t.TempDir(), "ASSENT_VERIFIER="+w.Origin, "ASSENT_TOKEN="+token, "ASSENT_TRUST="+trust)
}

func shippedExample(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "docs", "examples", name))
	noError(t, err)
	return path
}

func TestACommitsReceipt(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	commit, trust := releaseWorld(t, w)
	w.Signed(words("agree --commit HEAD --for staging --receipt r.json")...).Says("Fix the till")
	gate := w.With("ASSENT_HOME=" + t.TempDir())
	check := func(flags string) harness.Result {
		return gate.Run(words("receipt verify r.json --trust " + trust + " " + flags)...)
	}
	staging := "--commit " + commit + " --for staging"

	check(staging + " --max-age 1h").Yes().Says("not that it is still in force")
	check("--commit " + commit + " --for production").Refused("unsigned").Says(`for "staging"`)
	check("--commit " + strings.Repeat("0", 40) + " --for staging").Refused("changed")
	check("--file " + trust).Refused("unsigned")
	check(staging + " --max-age 1ms").Refused("expired")

	// A stand-in that replays the receipt itself has recorded no spending.
	liar := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { http.ServeFile(out, r, filepath.Join(w.Dir, "r.json")) }))
	defer liar.Close()
	check(staging + " --online --verifier " + strings.Replace(liar.URL, "127.0.0.1", "localhost", 1)).Refused("unverifiable")

	check(staging + " --online").Yes().Says("now spent")
	check(staging + " --online").Refused("expired").Says("has been used")

	w.Signed(words("agree --commit HEAD --for staging --receipt r.json")...)
	noError(t, w.Owner.Revoke("Release commit"))
	check(staging).Yes()
	check(staging + " --online").Refused("revoked")
	w.Stop()
	check(staging + " --online").Refused("unreachable")
}

func TestAReceiptCarriesItsQuorum(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	bo, cy := addPhone(t, w, words("devices invite Bo"), w.Owner), addPhone(t, w, words("devices invite Cy"), w.Owner)
	startShell(t, w, `git init -q; git commit -q --allow-empty -m first`).Wait().Yes()
	early := w.Start(words("agree --commit HEAD --for production")...)
	early.Link()
	w.Signed(words("rules set release --need 2 --of Ada,Bo,Cy --for Production --asker-counts=false")...)
	early.Wait().Refused("stale").Says("signing rule")

	commit, trust := releaseWorld(t, w)
	agree := w.Start(words("agree --commit HEAD --for production --receipt r.json")...)
	wantRefusal(t, w.Owner.Approve(agree.Link()), approve.Denied, "does not count")
	noError(t, bo.Approve(agree.Link()))
	noError(t, cy.Approve(agree.Link()))
	agree.Wait().Yes()
	verify := words("receipt verify r.json --trust " + trust + " --commit " + commit + " --for production")
	w.Run(verify...).Yes().Says("signed by Bo, Cy")

	data, err := os.ReadFile(filepath.Join(w.Dir, "r.json"))
	noError(t, err)
	receipt, err := approve.ParseReceipt(data)
	noError(t, err)
	receipt.Proofs[1] = receipt.Proofs[0]
	data, err = json.Marshal(receipt)
	noError(t, err)
	w.Write("r.json", string(data))
	w.Run(verify...).Refused("unverifiable")
}

func TestThePreReceiveHook(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	_, trust := releaseWorld(t, w)
	sh := func(script string) harness.Result { return startShell(t, w, script).Wait() }
	sh(`git init -q --bare ../server.git; git remote add origin ../server.git; cd ../server.git
		cp ` + shippedExample(t, "pre-receive") + ` hooks/; git config assent.trust ` + trust + `; git config assent.verifier ` + w.Origin).Yes()
	const push = `git push origin main "+$(git hash-object -w r.json):refs/receipts/$(git rev-parse HEAD)"`

	sh(`git push origin main:draft`).Yes()
	sh(`git push origin main`).Exits(1).Says("needs a receipt")
	w.Signed(words("agree --commit HEAD --for staging --receipt r.json")...)
	sh(push).Exits(1).Says(`not for "production"`)
	w.Signed(words("agree --commit HEAD --for production --receipt r.json")...)
	sh(push).Yes()

	// The last commit's receipt does nothing for the next, and the branch cannot go back.
	sh(`git commit -q --allow-empty -m more; ` + push).Exits(1).Says("does not hold")
	w.Signed(words("agree --commit HEAD --for production --receipt r.json")...)
	sh(push).Yes()
	sh(`git push --force origin HEAD~1:main`).Exits(1).Says("only moves forward")
	sh(`git replace HEAD~1 "$(git commit-tree -p HEAD -m graft 'HEAD^{tree}')"; git push -q origin 'refs/replace/*'
		git --no-replace-objects push --force origin HEAD~1:main`).Exits(1).Says("only moves forward")
	sh(`git push origin :main`).Exits(1).Says("cannot be deleted")
}

func TestTheCIStep(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	_, trust := releaseWorld(t, w)
	runner, step := ciRunner(t, w, trust), shippedExample(t, "ci-step")
	deployed := filepath.Join(w.Dir, "deployed")

	declined := startShell(t, runner, step+` production sh -c 'echo >> deployed'`)
	noError(t, w.Owner.Decline(declined.Link()))
	declined.Wait().Refused("declined")
	signed := startShell(t, runner, step+` production sh -c 'echo >> deployed'`)
	noError(t, w.Owner.Approve(signed.Link()))
	signed.Wait().Yes().Says("The pipeline deploy")
	if runs := countLines(t, deployed); runs != 1 {
		t.Fatalf("deployed %d times", runs)
	}
	startShell(t, runner, `cp ../trust.json .; ASSENT_TRUST=trust.json `+step+` production true`).Wait().Exits(3).Says("inside the checkout")

	// The token can only ask, and only for its audiences.
	w.Write("a.md", "text")
	id := w.Signed("agree", "a.md", "--json").JSON()["statement"].(string)
	runner.Run(words("agree --commit HEAD --for staging")...).Refused("not_listed")
	for _, command := range []string{"agree a.md", "status", "revoke a.md", "pair", "exec -- true", "pipeline-token more --for production", "receipt show " + id} {
		runner.Run(words(command)...).Refused("denied")
	}
	noError(t, w.Owner.Revoke("pipeline"))
	runner.Run(words("agree --commit HEAD --for production")...).Refused("revoked")
}

func TestOnlyAReceiptsHolderCanSpendIt(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	request, err := c.AgreeCommit(t.Context(), api.AgreeCommit{Commit: strings.Repeat("a", 40), Audience: "production"})
	noError(t, err)
	reader := harness.NewPhone(t, w.Origin)
	view, err := reader.Read(request.URL)
	noError(t, err)
	noError(t, w.Owner.Approve(request.URL))
	err = reader.Send("/v1/receipt/redeem", "", api.Redeem{Statement: view.Options[0].Statement, Nonce: make([]byte, 32)}, new(approve.Receipt))
	wantRefusal(t, err, approve.Unsigned, "no such agreement")

	staging, err := c.NewPipeline(t.Context(), api.NewPipeline{Name: "ci", Audiences: []string{"staging"}, Days: 1})
	noError(t, err)
	noError(t, w.Owner.Approve(staging.Request.URL))
	w.With("ASSENT_TOKEN="+staging.Token).Run("receipt", "show", request.ID).Refused("denied").Says("its own targets")

	receipt, err := c.Receipt(t.Context(), api.Target{ID: request.ID})
	noError(t, err)
	authority, err := c.Authority(t.Context())
	noError(t, err)
	noError(t, client.Redeem(t.Context(), w.Origin, authority.Trust(), receipt))
}
