version: 1
team: shop
envelope: {seats: 4, actions: 20000}
seats:
  builder:
    lab: anthropic
    launch: [claude]
    from: [AGENTS.md]
    allow: {shell: ["go test *", "git {status,diff} *"], fetch: ["*.go.dev"]}
    ask: {shell: ["git push *"]}
    deny: {read: ["**/.env"]}
    may: [stop]
  reviewer: {lab: openai, launch: [codex], mode: read-only}
decisions:
  release: {voices: [reviewer], number: 1, decider: owner}
