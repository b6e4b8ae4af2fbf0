//go:build agents

package agenttest

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Models lists the models that the program comes with. Of Codex's it keeps one for each
// set of tool settings, and of Gemini CLI's one for each of its two sets of tools.
func (a *Agent) Models(t *testing.T) []string {
	t.Helper()
	switch a.Program {
	case "claude":
		return []string{"default", "opus", "sonnet", "haiku"}
	case "gemini":
		return []string{"gemini-3.8-flash", "gemini-2.5-pro"}
	}
	args, _ := a.launch("")
	cmd := exec.CommandContext(t.Context(), args[0], "debug", "models", "--bundled")
	cmd.Env = append(cmd.Environ(), "HOME="+a.Home)
	var catalog struct{ Models []object }
	data, err := cmd.Output()
	if err != nil || json.Unmarshal(data, &catalog) != nil || len(catalog.Models) == 0 {
		t.Fatalf("Codex did not list its models: %v", err)
	}
	var models, seen []string
	aboutTools := regexp.MustCompile(`tool|shell|multi_agent_version|lite`)
	for _, model := range catalog.Models {
		settings := object{}
		for key, value := range model {
			if aboutTools.MatchString(key) {
				settings[key] = value
			}
		}
		if !slices.Contains(seen, encode(settings)) {
			models, seen = append(models, fmt.Sprint(model["slug"])), append(seen, encode(settings))
		}
	}
	return models
}

// WithModel returns a copy that runs the named model.
func (a Agent) WithModel(model string) *Agent {
	a.Through = func(launch []string) []string {
		if a.Program == "codex" {
			launch[slices.Index(launch, `model="mock"`)] = fmt.Sprintf("model=%q", model)
			return launch
		}
		if i := slices.Index(launch, "-m"); i >= 0 {
			launch = slices.Delete(launch, i, i+2)
		}
		return append(launch, "--model", model)
	}
	return &a
}

// Script is Codex's call that runs JavaScript, in which its current models call most tools.
func Script(code string) Call { return Call{scriptTool, object{"code": code}} }

type offer struct {
	Name, Type           string
	Tools                []offer
	FunctionDeclarations []offer
}

func (o offer) names(namespace string) (names []string) {
	inner := slices.Concat(o.Tools, o.FunctionDeclarations)
	if len(inner) == 0 {
		if o.Name == "" {
			return []string{o.Type}
		}
		return []string{namespace + o.Name}
	}
	if o.Name != "" && o.Name != "functions" {
		namespace = o.Name + "__"
	}
	for _, tool := range inner {
		names = append(names, tool.names(namespace)...)
	}
	return names
}

// Offered runs a session, and lists the tools that the model could call, as NAME or NAMESPACE__NAME.
func (a Agent) Offered(t *testing.T, dir string) []string {
	t.Helper()
	var calls []Call
	switch a.Program {
	case "claude":
		// Otherwise most are declared only once the model has searched for them.
		a.Env = append(slices.Clone(a.Env), "ENABLE_TOOL_SEARCH=false")
	case "codex":
		calls = append(calls, Script(`text(ALL_TOOLS.map(tool => "offered:" + tool.name).join(" "))`))
	}
	told := a.Run(t, dir, calls...)
	var request struct{ Tools, Input []offer }
	if err := json.Unmarshal([]byte(told), &request); err != nil {
		t.Fatal(err)
	}
	for _, item := range request.Input {
		request.Tools = append(request.Tools, item.Tools...)
	}
	names := offer{Tools: request.Tools}.names("")
	inScripts := regexp.MustCompile(`offered:([\w.-]+)`).FindAllStringSubmatch(told, -1)
	if slices.Contains(names, scriptTool) && len(inScripts) == 0 {
		t.Fatalf("the script listed no tools: …%s", told[max(0, strings.LastIndex(told, "offered:")):])
	}
	for _, match := range inScripts {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
