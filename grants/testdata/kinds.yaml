# The team that kinds.tsv is judged against.
version: 1
team: kinds
wrappers: [timeout, xargs, env, uv run, bash -c]
hidden: {openai: [~/private]}
seats:
  builder:
    lab: anthropic
    launch: [sh]
    from: [docs/AGENTS.md, CLAUDE.md]
    allow:
      shell:
        - "git {status,add,commit,diff,config,rebase,checkout} *"
        - "{cat,cd,pushd,popd,echo,grep,ls,tee,cp,mv,ln,rm,sed,find,pytest,mkdir,true,false,exit,break,read,pwd,mktemp,curl} *"
        - "go test *"
        - "make"
        - "npm run test:* *"
        - "DRY_RUN=1 ./ship *"
        - "scripts/* *"
        - "nice -n 5 make all"
        - "export *"
      write: ["~/notes/**", "**/*.md"]
      fetch: ["*.go.dev", "github.com/golang/*", "localhost:3000"]
      tool: ["mcp__docs__*"]
    ask:
      shell: ["git push *"]
      write: ["migrations/**"]
    deny:
      shell: ["rm -rf *", "git commit --no-verify *"]
      read: ["**/.env", "~/.ssh/**", "*.pem"]
      write: ["vendor"]
      fetch: ["bad.example"]
      tool: ["mcp__docs__delete*"]
    may: [stop]
  free:
    lab: openai
    launch: [sh]
    mode: danger-full-access
    ask:
      shell: ["git push *", "npm publish *", "make deploy *", "curl -X POST *", "kubectl -n prod delete *"]
    deny:
      shell: ["git push --force *", "git push origin main *", "rm -rf ~", "terraform destroy *"]
      read: ["**/.env", "~/.ssh/**"]
  boxed: {lab: google, launch: [sh], mode: allow}
  writer:
    lab: google
    launch: [sh]
    mode: workspace-write
    folder: src
    allow: {shell: ["echo *", "git *"]}
    deny: {shell: ["git push *"]}
  reader: {lab: google, launch: [sh], mode: read-only, allow: {shell: ["{cat,sed,echo} *"]}}
  planner: {lab: google, launch: [sh], plan: required, allow: {shell: ["{echo,mkdir} *"]}}
