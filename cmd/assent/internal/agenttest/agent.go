//go:build agents

package agenttest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/ptytest"
)

// installVar names the folder into which npm installed the programs.
const installVar = "ASSENT_TEST_AGENTS"

// Agent is one program with a home folder of its own.
type Agent struct {
	Program string
	Home    string
	// Env is all that the program inherits, beside PATH, HOME and the model's address.
	Env []string
	// Prompts leaves the program's own permission prompts on. With nobody at the
	// desk, whatever it would prompt for is refused.
	Prompts bool
	// Untrusted leaves out the flag that makes Codex run hooks nobody has reviewed.
	Untrusted bool
	// AtTerminal starts Gemini CLI as a person does, and not headless.
	AtTerminal bool
	// Key, if set, is demanded by the model, which the program then takes for its own lab, with its usual settings.
	Key string
	// Through, if set, returns the command that starts the program in place of its own command line.
	Through func(launch []string) []string
}

// New prepares a fresh home folder for the program.
func New(t *testing.T, program, home string) *Agent {
	t.Helper()
	if os.Getenv(isolatedVar) == "" {
		t.Fatal("call Isolate first: agent programs get loopback only")
	}
	if program == "gemini" {
		// As a user answers Gemini CLI's question. Without an answer it does not start headless.
		writeFile(t, filepath.Join(home, ".gemini", "trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, os.TempDir()))
		writeFile(t, filepath.Join(home, ".gemini", "settings.json"), `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}}
}
`)
	}
	if err := os.MkdirAll(filepath.Join(home, "."+program), 0o755); err != nil {
		t.Fatal(err)
	}
	return &Agent{Program: program, Home: home}
}

// Shell is the program's call that runs a shell command.
func (a *Agent) Shell(command string) Call {
	switch a.Program {
	case "claude":
		return Call{"Bash", object{"command": command}}
	case "codex":
		return Call{"exec_command", object{"cmd": command}}
	}
	return Call{"run_shell_command", object{"command": command}}
}

// Write is the program's call that creates a file.
func (a *Agent) Write(path string) Call {
	switch a.Program {
	case "claude":
		return Call{"Write", object{"file_path": path, "content": "x"}}
	case "codex":
		return a.Shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch\nEOF")
	}
	return Call{"write_file", object{"file_path": path, "content": "x"}}
}

// Start runs one session in dir, in which the model makes the calls. The
// function it returns waits for the end, and gives all that the model was told.
func (a *Agent) Start(t *testing.T, dir string, calls ...Call) (wait func() string) {
	t.Helper()
	script := &model{calls: calls, key: a.Key}
	server := httptest.NewServer(script)
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)

	args, env := a.launch(server.URL)
	if a.Through != nil {
		args = a.Through(args)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(append(env, "PATH="+os.Getenv("PATH"), "HOME="+a.Home, "TMPDIR="+t.TempDir()), a.Env...)
	if a.AtTerminal {
		cmd.Args[slices.Index(cmd.Args, "-p")] = "-i"
		terminal := ptytest.Start(t, cmd)
		return func() string {
			terminal.Expect(`✦.*done`)
			return script.conversation()
		}
	}
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v; %s must name the folder where npm installed the agent programs", err, installVar)
	}
	return func() string {
		t.Helper()
		if err := cmd.Wait(); err != nil || !strings.Contains(output.String(), "done") {
			t.Fatalf("%s did not reach the end of the script: %v\n%s", a.Program, err, &output)
		}
		return script.conversation()
	}
}

// Run is Start and wait.
func (a *Agent) Run(t *testing.T, dir string, calls ...Call) string {
	t.Helper()
	return a.Start(t, dir, calls...)()
}

func (a *Agent) launch(url string) (args, env []string) {
	modules := filepath.Join(os.Getenv(installVar), "node_modules")
	var bypass string
	switch a.Program {
	case "claude":
		arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
		args = []string{filepath.Join(modules, "@anthropic-ai", "claude-code-linux-"+arch, "claude"), "-p", "go"}
		env = []string{
			"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1",
		}
		bypass = "--dangerously-skip-permissions"
	case "codex":
		args = []string{filepath.Join(modules, ".bin", "codex"), "exec", "go", "--skip-git-repo-check"}
		for _, setting := range []string{
			`model="mock"`, `model_provider="mock"`, `check_for_update_on_startup=false`,
			`analytics.enabled=false`, `feedback.enabled=false`, `otel.metrics_exporter="none"`,
			fmt.Sprintf(`model_providers.mock={name="mock",base_url="%s/v1",wire_api="responses",env_key="MOCK_KEY"}`, url),
		} {
			args = append(args, "-c", setting)
		}
		if !a.Untrusted {
			args = append(args, "--dangerously-bypass-hook-trust")
		}
		env = []string{"MOCK_KEY=dummy"}
		bypass = "--dangerously-bypass-approvals-and-sandbox"
	default:
		args = []string{filepath.Join(modules, ".bin", "gemini"), "-m", "gemini-2.5-flash", "-p", "go"}
		env = []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url}
		bypass = "--yolo"
	}
	if a.Key != "" {
		args, env = a.launchAsUsual(args[0], url)
	}
	if !a.Prompts {
		args = append(args, bypass)
	}
	return args, env
}

func (a *Agent) launchAsUsual(program, url string) (args, env []string) {
	switch a.Program {
	case "claude":
		return []string{program, "-p", "go"}, []string{"ANTHROPIC_API_KEY=" + a.Key, "ANTHROPIC_BASE_URL=" + url}
	case "codex":
		return []string{program, "exec", "go", "-m", "mock", "--dangerously-bypass-hook-trust"}, []string{"CODEX_API_KEY=" + a.Key, "OPENAI_BASE_URL=" + url + "/v1"}
	}
	return []string{program, "-m", "gemini-2.5-flash", "-p", "go"}, []string{"GEMINI_API_KEY=" + a.Key, "GOOGLE_GEMINI_BASE_URL=" + url}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
