package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/harness"
)

// A claudeSession calls the hook as Claude Code would, and writes its transcript.
type claudeSession struct {
	*testing.T
	w     *harness.World
	turns []string
}

func (s *claudeSession) transcript() string { return filepath.Join(s.w.Root, "one.jsonl") }

func (s *claudeSession) uses(model string, outputTokens int) {
	s.turns = append(s.turns, fmt.Sprintf(`{"timestamp":%q,"message":{"id":"m%d","model":%q,"usage":{"output_tokens":%d}}}`+"\n",
		time.Now().Format(time.RFC3339), len(s.turns), model, outputTokens))
	if err := os.WriteFile(s.transcript(), []byte(strings.Join(s.turns, "")), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s *claudeSession) calls(event, command string) *harness.Process {
	cmd := s.w.Command("hook", "claude")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"one","transcript_path":%q,"cwd":%q,"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":%q}}`,
		s.transcript(), s.w.Dir, event, command))
	return harness.Launch(s, cmd)
}

func (s *claudeSession) runs(command, reply string) {
	s.Helper()
	hookReplied(s.T, s.calls("PreToolUse", command), reply)
}

// worksADay has two questions signed by approve, and one declined.
func (s *claudeSession) worksADay(approve, decline func(link string)) {
	s.uses("claude-sonnet-4-5", 100_000)
	s.runs("touch listed", standsAside)
	s.runs("touch denied", hookDenies("denied"))
	for _, question := range []struct {
		command string
		answer  func(string)
	}{{"terraform plan", approve}, {"terraform plan -no-color", approve}, {"mkdir asked", decline}} {
		asking := s.calls("PreToolUse", question.command)
		question.answer(asking.Link())
		asking.Wait().Yes()
	}
	commit := exec.Command("sh", "-ec", "git init -q; git add .; git -c user.name=A -c user.email=a@example.com commit -qm 'Add the team'; touch notes.md")
	if commit.Dir = s.w.Dir; commit.Run() != nil {
		s.Fatal("git failed")
	}
	s.uses("model-of-tomorrow", 500)
	hookReplied(s.T, s.calls("Stop", ""), standsAside)
}

func summaryOf(t *testing.T, w *harness.World) (summary api.Summary) {
	t.Helper()
	if err := json.Unmarshal([]byte(w.Run("summary", "--since", "yesterday", "--json").Yes().Stdout), &summary); err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestSummaryTellsOfTheDay(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	w.Run("summary").Yes().Says("No agent has worked")
	s := &claudeSession{T: t, w: w}
	s.worksADay(func(link string) { approveLink(t, w, link) }, func(link string) { _ = w.Owner.Decline(link) })

	got := summaryOf(t, w).Totals
	want := api.Totals{
		Allowed: 3, Refused: 1, Asked: 3, Signed: 2, Declined: 1, WaitedSeconds: got.WaitedSeconds, Commits: 1, FilesChanged: 2,
		Tokens: reported.Tokens{Output: 100_500}, TotalTokens: 100_500, Cost: 1_500_000, UnpricedTokens: 500,
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	t.Log(w.Run("summary", "--since", "yesterday").Yes().Says("builder in Claude Code", "Let builder run mkdir asked", "the team file forbids", "Add the team",
		"assent.yaml, notes.md", "model-of-tomorrow: 500 tokens, no price known", "$1.50", "2 times in shop", "Until revoked", "terraform plan *").Stdout)

	// The advice is true.
	asking := s.calls("PreToolUse", "terraform plan")
	approveLink(t, w, asking.Link(), "Until revoked")
	asking.Wait().Yes()
	s.runs("terraform plan -no-color", hookAllows)
	w.Run("summary", "--since", "yesterday").Yes().Says("You have since allowed this")

	for prices, says := range map[string]string{"model-of-tomorrow: {input: 1, output: 1000}": "100,500 tokens, $2.00", "model-of-tomorrow: 5": "prices.yaml in the verifier's folder is faulty"} {
		if err := os.WriteFile(filepath.Join(w.Home, "verifier", "prices.yaml"), []byte(prices), 0o600); err != nil {
			t.Fatal(err)
		}
		w.Run("summary", "--since", "yesterday").Yes().Says(says)
	}

	w.Run("stop").Yes()
	s.runs("touch listed", hookDenies("stopped"))
	hookReplied(t, s.calls("Stop", ""), standsAside)
	w.Run("log", "--team", "SHOP", "--seat", "Builder", "--result", "Refused", "--run", "one", "--since", "yesterday").Yes().
		Says(`shell touch denied  (rule: deny.shell "touch denied"`, "request: Let builder run mkdir asked", "(stopped)  shell touch listed")
}

func TestTokensCountTowardSpendOnlyWhereAgreed(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", hookedTeam+"envelope: {spend: 1}\n")
	w.Signed("agree")
	s := &claudeSession{T: t, w: w}
	s.uses("claude-sonnet-4-5", 100_000)
	s.runs("touch listed", standsAside)
	w.Run("status").Yes().Says("spend per day: not measured")

	w.Write("assent.yaml", hookedTeam+"envelope: {spend: {day: 2, tokens: true}}\n")
	agreeing := w.Start("agree")
	if text := w.Owner.Text(agreeing.Link()); !strings.Contains(text, "cost of tokens counts toward the limit") {
		t.Errorf("the owner reads: %s", text)
	}
	approveLink(t, w, agreeing.Link())
	agreeing.Wait().Yes()
	summaryOf(t, w)
	summaryOf(t, w)
	w.Run("status").Yes().Says("spend per day: 1.50 of 2.00")

	s.uses("claude-sonnet-4-5", 40_000)
	held := s.calls("PreToolUse", "touch listed")
	if text := w.Owner.Text(held.Link()); !strings.Contains(text, "2.10 of 2.00") {
		t.Errorf("the owner reads: %s", text)
	}
	approveLink(t, w, held.Link())
	hookReplied(t, held, standsAside)
	s.uses("claude-sonnet-4-5", 10_000)
	s.runs("touch listed", standsAside)
	w.Run("status").Yes().Says("spend per day: 0.15 of 2.00")
}

func TestPageShowsTheDayAndKeepsTheLogsFilters(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", hookedTeam)
	agreeInBrowser(w, phone, "assent.yaml")
	s := &claudeSession{T: t, w: w}
	s.worksADay(phone.Approve, func(link string) {
		phone.Open(link)
		phone.Click("Decline")
	})
	phone.SignIn(w.Origin)
	phone.WaitFor("What your agents asked")
	phone.Open(w.Origin + "/#today")
	phone.Click("Since yesterday")
	phone.WaitFor("2 signed, 1 declined", "$1.50", "500 tokens unpriced", "Tokens by day", "terraform plan *", "each machine's own report")
	phone.WaitUntil(`location.hash === "#today?since=yesterday" && document.querySelector(".periods [aria-current]").text === "Since yesterday" && (document.querySelector(".session").open = true)`)
	phone.WaitFor("Let builder run mkdir asked", "Add the team", "no price known")
	phone.Screenshot("today")
	phone.WaitUntil(`(document.querySelector(".chart").scrollIntoView(), true)`)
	phone.Screenshot("today-chart")
	phone.WaitUntil(`(document.querySelector(".session").scrollIntoView(), true)`)
	phone.Screenshot("today-session")

	phone.Click("See this session in the log")
	phone.WaitFor("run one")
	phone.Click("Today")
	phone.WaitFor("since today")
	phone.Click("Filter")
	phone.Fill("Team", "SHOP")
	phone.Click("Show")
	phone.WaitFor("team SHOP")
	phone.WaitUntil(`(window.old = true, setTimeout(() => location.reload()), true)`)
	phone.WaitUntil(`!window.old`)
	phone.WaitFor("since today, team SHOP, run one", "touch denied", "deny.shell", "request: Let builder run mkdir asked")
	phone.Screenshot("log-today")

	phone.Open(w.Origin + "/#log?result=bogus")
	phone.WaitFor("is not a result", "Show all")
	phone.WaitGone("touch denied")
	phone.WaitGone("Live")
}
