package service

import (
	"os"
	"slices"
	"strings"
)

// carriedNames are what the verifier needs to dial out. A service manager starts it without the shell's variables.
var carriedNames = []string{
	"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR", "ASSENT_PUSH_CONTACT",
}

type variable struct{ name, value string }

func carriedVariables() (set []variable) {
	for _, name := range carriedNames {
		if value := os.Getenv(name); value != "" && !InAgentsShell() {
			set = append(set, variable{name, value})
		}
	}
	return set
}

func (v variable) holdsPassword() bool {
	return strings.HasSuffix(strings.ToUpper(v.name), "_PROXY") && strings.Contains(v.value, "@")
}

// agentMarks are set by agent programs and seats for the commands that they run.
var agentMarks = []string{"CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "GEMINI_CLI", "CURSOR_AGENT", "ASSENT_SEAT_TOKEN"}

// InAgentsShell reports whether an agent seems to have started this process. It holds against a mistake.
func InAgentsShell() bool {
	return slices.ContainsFunc(agentMarks, func(name string) bool { return os.Getenv(name) != "" })
}

// detachedEnvironment has only what a verifier needs. From an agent's shell it takes
// nothing, since a proxy or a certificate of the agent's choosing would see every notification.
func detachedEnvironment(home string) []string {
	environment := []string{"ASSENT_HOME=" + home}
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		needed := slices.Contains(carriedNames, name) || slices.Contains([]string{"HOME", "TZ", "TMPDIR", "ASSENT_DATABASE"}, name) || strings.HasPrefix(name, "PG")
		if needed && !InAgentsShell() {
			environment = append(environment, setting)
		}
	}
	return environment
}
