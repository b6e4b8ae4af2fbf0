package grants

import (
	"strings"

	"example.com/assent/grants/internal/effects"
)

// PresetNames lists the names that "use" takes.
func PresetNames() []string {
	return []string{"everyday", "go", "java", "node", "python", "ruby", "rust"}
}

// builtInPreset is what one of PresetNames stands for in this version.
func builtInPreset(name string) Preset {
	language := func(title, rebuilt, hosts string) Preset {
		return Preset{
			Free: []string{title + " tools"}, Programs: effects.Entries(name),
			Rebuilt: strings.Fields(rebuilt), Allow: Rules{KindFetch: plainRules(strings.Fields(hosts))}, Registries: overTLS(registriesOf(name)),
		}
	}
	switch name {
	case "go":
		return language("Go", "bin vendor", "go.dev *.go.dev golang.org proxy.golang.org")
	case "java":
		return language("Java", "target .gradle .kotlin", "docs.oracle.com docs.gradle.org maven.apache.org docs.spring.io kotlinlang.org repo1.maven.org")
	case "node":
		return language("Node", ".next .nuxt .output .svelte-kit .astro .angular .turbo .nx .vite .parcel-cache .docusaurus .expo .nyc_output "+
			".eslintcache storybook-static playwright-report test-results",
			"nodejs.org *.npmjs.com registry.npmjs.org www.typescriptlang.org react.dev nextjs.org vite.dev vitest.dev vuejs.org svelte.dev "+
				"tailwindcss.com playwright.dev eslint.org pnpm.io bun.sh")
	case "python":
		return language("Python", ".venv venv .tox .nox .mypy_cache .ruff_cache .hypothesis .eggs .coverage htmlcov",
			"docs.python.org peps.python.org pypi.org docs.astral.sh docs.pytest.org docs.djangoproject.com fastapi.tiangolo.com docs.pydantic.dev")
	case "ruby":
		return language("Ruby", ".yardoc _site .jekyll-cache", "rubygems.org docs.ruby-lang.org *.rubyonrails.org")
	case "rust":
		return language("Rust", "target", "docs.rs doc.rust-lang.org crates.io")
	}
	return everydayPreset()
}

func registriesOf(language string) string {
	return map[string]string{
		"go":     "proxy.golang.org sum.golang.org",
		"java":   "repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org",
		"node":   "registry.npmjs.org registry.yarnpkg.com",
		"python": "pypi.org files.pythonhosted.org",
		"ruby":   "rubygems.org index.rubygems.org",
		"rust":   "index.crates.io static.crates.io",
	}[language]
}

func overTLS(hosts string) []string {
	return mapEach(strings.Fields(hosts), func(host string) string { return host + ":443" })
}

func everydayPreset() Preset {
	return Preset{
		Free: []string{"reading and searching", "editing work files", "building, testing and running the project's code", "local git", "web search and well-known documentation"},
		Asks: []string{
			"losing uncommitted work or ignored data", "pushing, publishing and deploying", changingTheMachine,
			"reading secrets such as .env", stoppingByName, "changing what agents are told", anythingUnknown,
		},
		Never:    []string{"reading your credentials, such as ~/.ssh and ~/.aws"},
		Programs: effects.Entries("shell", "git", "services", "toolchains", "utilities"),
		Rebuilt:  strings.Fields("build dist out coverage .cache node_modules __pycache__ .pytest_cache *.log *.pyc *.pid *.tmp *.o *.class *.tsbuildinfo *.egg-info .DS_Store"),
		Credentials: []string{
			"~/.{ssh,aws,azure,gnupg,kube,oci,password-store}/**", "~/.config/{gh,glab-cli,gcloud,op,doctl,rclone,sops,stripe,hub,netlify,configstore}/**",
			"~/.{terraform.d/credentials.tfrc.json,terraformrc,fly/config.yml,wrangler/config/*,cache/huggingface/token,kaggle/kaggle.json}",
			"~/.{netrc,npmrc,pypirc,pgpass,my.cnf,git-credentials,vault-token,docker/config.json,cargo/credentials.toml,gem/credentials}",
			"~/.{claude/.credentials.json,codex/auth.json,gemini/oauth_creds.json}", "~/Library/Keychains/**", "~/.local/share/keyrings/**",
		},
		Secrets: []string{
			".env", ".env{.,-,_}*", ".envrc", ".dev.vars*", "{prod,production,staging,secret,secrets,local,dev}.env", "*.{key,p12,pfx,jks,keystore,tfstate,tfvars}",
			"*{key,priv,private}*.pem", "id_{rsa,ed25519,ecdsa,dsa}", "{,.}{secret,secrets,credentials}.{json,yaml,yml,toml}", "*service{-,_,}account*.json",
			"client_secret*.json", ".{netrc,pgpass,pypirc,git-credentials}", "kubeconfig", "/proc/*/environ", "/etc/shadow", "~/.*_history",
			"~/.m2/settings.xml", "~/.gradle/gradle.properties",
		},
		Samples: []string{
			"*.{example,sample,template,dist,defaults,schema,pub}", ".env*{example,sample,template}*", ".env.d.ts", "**/.env/{bin,lib}",
			"*pub*.{key,pem}", "~/.ssh/known_hosts",
		},
		Instructions: []string{
			"{CLAUDE,CLAUDE.local,AGENTS,AGENTS.override,GEMINI}.md", ".cursorrules", "**/.{claude,cursor}/rules", "**/.github/copilot-instructions.md",
			"**/.vscode/mcp.json", "**/.{husky,githooks,git-hooks,lefthook}", "**/*hooks/{pre,post}-{commit,push,merge,checkout,rebase}", "**/*hooks/*commit-msg",
		},
		Labs: map[string][]string{
			"anthropic": overTLS("api.anthropic.com claude.ai console.anthropic.com platform.claude.com"),
			"openai":    overTLS("api.openai.com auth.openai.com chatgpt.com"),
			"google":    overTLS("generativelanguage.googleapis.com cloudcode-pa.googleapis.com oauth2.googleapis.com"),
			"cursor":    overTLS("*.cursor.sh"),
		},
		Telemetry: strings.Fields("statsig.anthropic.com http-intake.logs.*datadoghq.com *.ingest.*sentry.io ab.chatgpt.com play.googleapis.com"),
		Allow: Rules{
			KindRead:  plainRules([]string{"/**"}),
			KindWrite: plainRules([]string{"~/.claude/projects/*/memory/**", "~/.claude/{plans,todos,tasks}/**", "~/.codex/memories/**", "~/.gemini/tmp/**", "~/.cursor/plans/**"}),
			KindFetch: plainRules(strings.Fields("localhost 127.0.0.1 github.com api.github.com docs.github.com raw.githubusercontent.com stackoverflow.com " +
				"developer.mozilla.org en.wikipedia.org *.readthedocs.io docs.docker.com kubernetes.io git-scm.com www.postgresql.org " +
				"docs.anthropic.com docs.claude.com code.claude.com developers.openai.com")),
			KindTool: plainRules(strings.Fields("WebSearch web_search google_web_search Skill LSP EnterWorktree ReadMcpResourceTool read_mcp_resource")),
		},
	}
}
