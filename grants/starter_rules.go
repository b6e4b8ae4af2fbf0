package grants

import "slices"

// StarterRules returns the lists of a first team file for a project of these kinds:
// "go", "node", "python", "rust" or "make". Everyday reading, building and testing is
// allowed; pushing, publishing, deploying, deleting and sudo are asked; credentials
// are denied. Whoever can write a test and run it can run anything, so these lists
// hold against mistakes only.
func StarterRules(kinds []string) (allow, ask, deny Rules, wrappers []string) {
	allowed, hosts := everydayCommands(), []string{"github.com", "raw.githubusercontent.com"}
	wrappers = []string{"timeout", "time", "/usr/bin/time", "env", "nice", "nohup", "xargs", "command", "{,/bin/,/usr/bin/}{bash,sh,zsh} {-c,-lc}"}
	for _, kind := range [...]string{"go", "node", "python", "rust"} {
		if slices.Contains(kinds, kind) {
			commands, docs, runners := toolchain(kind)
			allowed, hosts, wrappers = append(allowed, commands...), append(hosts, docs...), append(wrappers, runners...)
		}
	}
	allow = Rules{KindShell: plainRules(allowed), KindFetch: plainRules(hosts)}
	ask = Rules{KindShell: plainRules(commandsThatAsk())}
	deny = Rules{KindRead: plainRules(credentialFiles())}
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
const everydayTasks = "{build*,*test*,*lint*,*check*,fmt*,format*,type*,gen*,cover*,bench*,e2e*,vet,verify,tidy,clean,all,ci,dev,start,help}"

func everydayCommands() []string {
	const git = "status,diff,log,show,blame,grep,ls-*,rev-*,branch,add,commit,checkout,stash,fetch"
	return []string{
		"{cd,pushd,popd,pwd,ls,tree,find,fd,stat,file,du,df,which,whereis,type,basename,dirname,realpath,readlink} *",
		"{cat,less,head,tail,tac,nl,wc,grep,egrep,rg,sed,awk,cut,tr,sort,uniq,comm,paste,column,diff,cmp,jq,yq} *",
		"{echo,printf,test,[,true,false,:,read,set,unset,exit,return,break,continue,wait,sleep,seq,date,jobs,trap} *",
		"{uname,hostname,whoami,id,nproc,free,ulimit,printenv,ps,top,pgrep,lsof,ss,netstat,kill,pkill,shellcheck} *",
		"{mkdir,mktemp,touch,tee,cp,mv,ln,rm,rmdir,chmod,patch,tar,gzip,unzip,xxd,od,hexdump,strings,sha256sum,shasum,md5sum,base64} *",
		"{python,python3,perl} *",
		"{env,make}",
		"curl localhost *",
		"* --version",
		"command -v *",
		"export PATH=*",
		"assent {status,explain,agree,verify,decide,memory} *",
		"git {" + git + ",cat-file,describe,shortlog,reflog,config} *",
		"git {switch,restore,pull,merge*,rebase,cherry*,revert,apply,mv,rm,reset,init,clone,tag,remote,worktree} *",
		"git {bisect,submodule,check-*,show-*,diff-*,for-each-ref,symbolic-ref,range-diff,format-patch} *",
		"git -C * {" + git + ",restore,remote,merge*,rebase,apply} *",
		"git --no-pager {" + git + "} *",
		"git -c user.* -c user.* commit *",
		"{gh,glab} * {view,list,diff,checks,checkout,status,watch,download,trace} *",
		"gh {api,search} *",
		"docker {ps,images,logs,inspect,version,info} *",
		"docker compose {ps,logs,config,build} *",
		"{make,just,task} " + everydayTasks + " *",
		"make {-j*,-s,-n} {build,test,lint,check}* *",
		"make -C * {build,test,lint,check}* *",
		"*/{build,test,lint,check,verify,run*test}* *",
		"{bash,sh} {,*/}{build,test,lint,check,verify,run*test}* *",
		"bash -n *",
	}
}

func toolchain(kind string) (commands, docs, wrappers []string) {
	const bin = "{,*/bin/}"
	switch kind {
	case "go":
		return []string{
			bin + "go {build,test,vet,run,fmt,fix,generate,list,doc,env,version,mod,get,work,tool,install,clean,help} *",
			bin + "{gofmt,goimports,gofumpt,golangci-lint,staticcheck,govulncheck,gopls,gotestsum,mockgen,benchstat} *",
			"{,./}bin/* *",
		}, []string{"go.dev", "*.go.dev"}, nil
	case "node":
		const npm, tools = "{npm,pnpm,yarn,bun} ", "{tsc,tsx,tsup,ts-node,esbuild,eslint,prettier,biome,oxlint,jest,vitest,mocha,playwright}"
		const scoped = npm + "{--filter,-F,--prefix,--dir,--cwd,-C,-w,workspace} * "
		const tasks = "{build,test,lint,check,type}* *"
		return []string{
			npm + "{install,i,t,add,remove,uninstall,up,update,dedupe,rebuild,init,pack,ls,list,view,info,why,explain,outdated,audit,-v} *",
			npm + everydayTasks + " *",
			npm + "run " + everydayTasks + " *",
			npm + "{-r,-s,-w,--silent,--filter=*} " + tasks,
			npm + "{run,-r,-s,-w} {run,-r,-s,--silent} " + tasks,
			scoped + "{build*,test*,lint*,check*,type*,dev,add,install} *",
			scoped + "{run,exec} {build,test,lint,check,type,tsc,vitest,jest,eslint,playwright}* *",
			"{next,vite,turbo,nx,prisma} {build,dev,test,lint,format,generate,validate} *",
			"turbo run " + tasks,
			"{pnpm,yarn} turbo run " + tasks,
			"{pnpm,yarn} " + tools + " *",
			npm + "run " + tools + " *",
			"{,*/.bin/}" + tools + " *",
			"{node,nvm,corepack} *",
			"{source,.} */nvm.sh",
			"yarn",
		}, []string{"nodejs.org", "developer.mozilla.org"}, []string{"npx", "bunx", "{npm,pnpm,yarn} exec"}
	case "python":
		return []string{
			bin + "{python,python3,python3.*,pytest,ruff,mypy,pyright,black,isort,flake8,pylint,coverage,tox,nox} *",
			"{pre-commit,pip-compile,sphinx-build,uvicorn,./*.py,deactivate} *",
			bin + "{pip,pip3} {install,uninstall,list,show,freeze,check,index,download} *",
			"{uv,poetry,conda,hatch} {sync,install,add,remove,lock,venv,env,pip,python,show,list,tree,check,build,test,activate} *",
			"{source,.} */{activate,conda.sh} *",
			"{twine,mkdocs} {check,build} *",
			"export PYTHONPATH=*",
		}, []string{"docs.python.org", "*.readthedocs.io"}, []string{"{uv,poetry,pdm,pipenv,hatch} run", "uvx"}
	case "rust":
		return []string{"cargo {build,test,check,clippy,fmt,run,doc,bench,add,tree,metadata,nextest} *"},
			[]string{"docs.rs", "doc.rust-lang.org"}, nil
	}
	return nil, nil, nil
}

func commandsThatAsk() []string {
	const ships = "{*deploy*,*publish*,release*,*:release*,*-release*,push*,*:push,*-push,*_push,*:push:*,*-push-*,upload*,*:upload*,ship,*-ship}"
	return []string{
		"{sudo,doas,su} *",
		"git push *",
		"{gh,glab} {pr,mr,release,repo,gist,workflow,run} {create,merge,upload,delete,run,rerun} *",
		"gh api {-X,-f,-F,--field,--raw-field,--input} *",
		"{npm,pnpm,yarn,bun,make,just,task,cargo,uv,poetry,tox,nox} " + ships + " *",
		"{npm,pnpm,yarn,bun} run " + ships + " *",
		// Any program may be a wrapper, so these catch a subcommand as well as a script.
		"{,*-,*:,*.,*_and_,make_,run_,do_,build_,prod_}{deploy,publish,release}{,.*,-*,_*} *",
		"{,*-,*:,*_and_,run_,do_,build_,docker_,s3_}{push,upload}{,.sh,.py,.js,.mjs,.ts,.go,-*,_*} *",
		"{deploy,publish}{prod,stag}* *",
		"{*.sh,docker} {--push,--publish,--deploy,--release} *",
		"make {PUSH,PUBLISH,DEPLOY}=* *",
		"{goreleaser,ko,semantic_release,gh-pages,np,vercel,awscli} *",
		"{kubectl,helm,terraform,tofu,pulumi,railway} {apply,delete,destroy,install,upgrade,up,set,push} *",
		"rm -r *",
		"git rm -r *",
		"git clean *",
		"git reset --hard *",
		"git branch -D *",
		"git stash {drop,clear} *",
		"git worktree remove --force *",
	}
}

func credentialFiles() []string {
	return []string{
		"**/.env", "**/.env.{local,production,*.local}",
		"~/.{ssh,aws,azure,gnupg,kube}/**", "~/.config/{gh,gcloud}/**",
		"~/.{netrc,npmrc,pypirc,git-credentials,docker/config.json,cargo/credentials.toml}",
		"~/.{claude/.credentials.json,codex/auth.json,gemini/oauth_creds.json}",
	}
}
