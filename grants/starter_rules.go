package grants

import "slices"

// StarterRules returns the lists of a first team file for a project of these kinds:
// "go", "node", "python", "rust" or "make". Everyday reading, building and testing is
// allowed; pushing, publishing, deploying, deleting and sudo are asked; credentials
// are denied. Whoever can write a test and run it can run anything, so these lists
// hold against mistakes only.
func StarterRules(kinds []string) (allow, ask, deny Rules, wrappers []string) {
	allowed, hosts := everydayCommands(), []string{"github.com", "raw.githubusercontent.com"}
	wrappers = []string{"timeout", "time", "env", "nice", "nohup", "xargs", "command", "{bash,sh} {-c,-lc}"}
	for _, kind := range [...]string{"go", "node", "python", "rust"} {
		if slices.Contains(kinds, kind) {
			commands, docs, runners := toolchain(kind)
			allowed, hosts, wrappers = append(allowed, commands...), append(hosts, docs...), append(wrappers, runners...)
		}
	}
	allow = Rules{KindShell: plainRules(allowed), KindFetch: plainRules(hosts)}
	ask = Rules{KindShell: plainRules(weightyCommands())}
	deny = Rules{KindRead: plainRules([]string{
		"**/.env", "**/.env.{local,production,*.local}",
		"~/.{ssh,aws,azure,gnupg,kube}/**", "~/.config/{gh,gcloud}/**",
		"~/.{netrc,npmrc,pypirc,git-credentials,docker/config.json,cargo/credentials.toml}",
		"~/.{claude/.credentials.json,codex/auth.json,gemini/oauth_creds.json}",
	})}
	return allow, ask, deny, wrappers
}

func plainRules(patterns []string) []Rule {
	rules := make([]Rule, len(patterns))
	for i, pattern := range patterns {
		rules[i].Match = pattern
	}
	return rules
}

// everydayTasks are the names that projects give to building and checking.
const everydayTasks = "{build,test,lint,check,fmt,format,typecheck,type-check,vet,generate,cover,bench,help}*"

func everydayCommands() []string {
	const gitReads = "status,diff,log,show,blame,grep,ls-files,rev-parse,branch"
	return []string{
		"{cd,pushd,popd,pwd,ls,tree,find,stat,file,du,df,which,type,basename,dirname,realpath,readlink} *",
		"{cat,head,tail,nl,wc,grep,egrep,rg,sed,awk,cut,tr,sort,uniq,comm,paste,column,diff,cmp,jq} *",
		"{echo,printf,test,[,true,false,:,read,set,unset,exit,return,break,continue,wait,sleep,seq,date} *",
		"{uname,whoami,id,nproc,ps,pgrep,lsof,kill,xxd,od,hexdump,strings,sha256sum,shasum,md5sum,base64,tac,yq} *",
		"{mkdir,mktemp,touch,tee,cp,mv,rm,rmdir,patch} *",
		"{python,python3} {-c,-,-V} *",
		"{python,python3}",
		"perl {-pi,-0pi,-i,-ne,-pe} *",
		"curl {http://localhost:*,http://127.0.0.1:*} *",
		"curl {-s,-sS,-sf,-fsS,-i,-I} {http://localhost:*,http://127.0.0.1:*} *",
		"chmod +x *",
		"* --version",
		"command -v *",
		"assent {status,explain,agree,verify,decide,memory} *",
		"git {" + gitReads + ",ls-tree,cat-file,rev-list,merge-base,describe,shortlog,reflog,check-ignore,config,show-ref,for-each-ref,diff-tree} *",
		"git {add,commit,checkout,switch,restore,stash,fetch,pull,merge,rebase,cherry-pick,revert,apply,mv,rm,reset,init,clone} *",
		"git -C * {" + gitReads + ",add,commit} *",
		"git --no-pager {" + gitReads + "} *",
		"git {remote,tag,worktree} {-v,-l,--list,list,get-url} *",
		"gh {pr,issue,run,repo,release,workflow,auth} {view,list,diff,checks,status,watch} *",
		"gh {api,search} *",
		"{make,just,task} " + everydayTasks + " *",
		"make",
		"{,./}scripts/" + everydayTasks + " *",
	}
}

func toolchain(kind string) (commands, docs, wrappers []string) {
	switch kind {
	case "go":
		return []string{
			"go {build,test,vet,run,fmt,generate,list,doc,env,version,mod,get,work,tool,install,clean} *",
			"{gofmt,goimports,gofumpt,golangci-lint,staticcheck,govulncheck} *",
		}, []string{"go.dev", "*.go.dev"}, nil
	case "node":
		const tools = "{tsc,tsx,ts-node,eslint,prettier,biome,oxlint,jest,vitest,mocha,playwright}"
		return []string{
			"{npm,pnpm,yarn,bun} {install,i,ci,add,remove,uninstall,ls,list,view,why,outdated,audit,-v} *",
			"{npm,pnpm,yarn,bun} " + everydayTasks + " *",
			"{npm,pnpm,yarn,bun} run " + everydayTasks + " *",
			"{npm,pnpm,yarn} {-r,-s,--silent,--filter=*} " + everydayTasks + " *",
			"{npm,pnpm,yarn} {--filter,-F,--prefix,--dir,-C,-w,workspace} * " + everydayTasks + " *",
			"{npm,pnpm,yarn} {--filter,-F,--prefix,--dir,-C,-w,workspace} * run " + everydayTasks + " *",
			"{next,vite,turbo,nx} " + everydayTasks + " *",
			"{pnpm,yarn} " + tools + " *",
			"{,node_modules/.bin/}" + tools + " *",
			"node *",
		}, []string{"nodejs.org", "developer.mozilla.org"}, []string{"npx", "bunx", "{npm,pnpm,yarn} exec"}
	case "python":
		const bin = "{,.venv/bin/,venv/bin/}"
		return []string{
			bin + "{python,python3,python3.*,pytest,ruff,mypy,pyright,black,isort,flake8,pylint,coverage,tox,pre-commit} *",
			bin + "{pip,pip3} {install,uninstall,list,show,freeze,check} *",
			"{uv,poetry} {sync,install,add,remove,lock,venv,pip,show,tree,build} *",
			"{source,.} *venv/bin/activate",
			"export PYTHONPATH=*",
		}, []string{"docs.python.org", "*.readthedocs.io"}, []string{"{uv,poetry,pdm,pipenv} run", "uvx"}
	case "rust":
		return []string{"cargo {build,test,check,clippy,fmt,run,doc,bench,add,tree,metadata,nextest} *"},
			[]string{"docs.rs", "doc.rust-lang.org"}, nil
	}
	return nil, nil, nil
}

func weightyCommands() []string {
	const ships = "{*deploy*,*publish*,release*,*:release,*-release,push*,*-push,*:push,upload*,ship}"
	return []string{
		"{sudo,doas,su} *",
		"{git,docker,podman} push *",
		"gh {pr,release,repo,workflow} {create,merge,upload,delete,run} *",
		"gh api {-X,-f,-F,--field,--raw-field,--input} *",
		"{npm,pnpm,yarn,bun,make,just,task,cargo,uv,poetry,pdm,hatch,flit,twine,setup.py,changeset,lerna} " + ships + " *",
		"{npm,pnpm,yarn,bun} run " + ships + " *",
		"{deploy,publish,release}{,.*,-*,_*} *",
		"{goreleaser,semantic-release,gh-pages,release-it} *",
		"go {run,tool} {*deploy*,*releas*,*publish*} *",
		"{tox,nox} " + ships + " *",
		"docker --push *",
		"vercel *",
		"{netlify,wrangler,fly,flyctl,firebase,serverless,cdk,mkdocs} *deploy* *",
		"{kubectl,helm,terraform,tofu,pulumi} {apply,delete,destroy,install,upgrade,up} *",
		"rm -r *",
		"git clean *",
		"git reset --hard *",
		"git branch -D *",
		"git stash {drop,clear} *",
	}
}
