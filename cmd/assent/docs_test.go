package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/harness"
)

const repository = "../.."

// repositoryFiles returns the text of each file whose name ends so.
func repositoryFiles(t *testing.T, suffix string) map[string]string {
	texts := map[string]string{}
	noError(t, filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || entry.Name() == "testdata" || entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case strings.HasSuffix(path, suffix):
			text, err := os.ReadFile(path)
			texts[path] = string(text)
			return err
		}
		return nil
	}))
	return texts
}

func hasHeading(page, anchor string) bool {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages := repositoryFiles(t, ".md")
	for path, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasHeading(pages[target], link[2]) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
		for _, image := range regexp.MustCompile(`<img src="([^"]*)"`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), image[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	t.Parallel()
	docs := filepath.Join(repository, "docs") + "/"
	pages := repositoryFiles(t, ".md")
	for path := range pages {
		if name, inDocs := strings.CutPrefix(path, docs); inDocs && name != "README.md" && !strings.Contains(pages[docs+"README.md"], "]("+name+")") {
			t.Errorf("docs/README.md does not list %s", name)
		}
	}
}

func TestTheControlsNameCodeAndTestsThatExist(t *testing.T) {
	t.Parallel()
	var tests strings.Builder
	for _, text := range repositoryFiles(t, "_test.go") {
		tests.WriteString(text)
	}
	page, err := os.ReadFile(filepath.Join(repository, "docs", "security.md"))
	noError(t, err)
	_, controls, _ := strings.Cut(string(page), "## Controls")
	controls, _, _ = strings.Cut(controls, "\n## ")
	named := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(controls, -1)
	if len(named) == 0 {
		t.Fatal("the table of controls is gone")
	}
	for _, name := range named {
		if _, err := os.Stat(filepath.Join(repository, name[1])); err != nil && !strings.Contains(tests.String(), "func "+name[1]+"(") {
			t.Errorf("%s is neither a path nor a test", name[1])
		}
	}
}

func TestEveryCommandIsExplained(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(repository, "docs", "commands.md"))
	noError(t, err)
	var walk func(*cobra.Command)
	walk = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			if command.Hidden {
				continue
			}
			if command.Short == "" || command.Example == "" && !command.HasSubCommands() {
				t.Errorf("%s has no summary or no example", command.CommandPath())
			}
			if !parent.HasParent() && !regexp.MustCompile("`"+command.Name()+"[` ]").Match(page) {
				t.Errorf("commands.md lacks %s", command.Name())
			}
			walk(command)
		}
	}
	walk(rootCommand(&cli.App{Stdout: os.Stdout, Stderr: os.Stderr}))
}

func TestTheBinaryHoldsNoSoftwarePasskey(t *testing.T) {
	t.Parallel()
	packages := harness.Launch(t, exec.Command("go", "list", "-deps", ".")).Wait().Yes().Says("example.com/assent/webauthn\n")
	for name := range strings.Lines(packages.Stdout) {
		if name = strings.TrimSpace(name); name == "testing" || strings.HasPrefix(name, "example.com/") && (strings.HasSuffix(name, "test") || strings.HasSuffix(name, "harness")) {
			t.Errorf("the binary contains %s", name)
		}
	}
}
