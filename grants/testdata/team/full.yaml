version: 1
team: shop
envelope:
  seats: 4
  labs: [anthropic, openai]
  unattended: 24h
  actions: 20000
  spend: {day: 50, run: 12.50}
wrappers: ["uv run"]
hidden:
  openai: [contracts]
commands: [release]
defaults: {gemini: reviewer}
confirm: other-lab
decisions:
  review:
    who: all
    means: rounds
    decider: owner
    voices: [reviewer, "person:Kim"]
    stand_ins: [builder]
    floor: {voices: 1, labs: 1}
    within: 30m
    returns: 3
    fact: [go, test, ./...]
  speed: {trial: [[make, a], [make, b]]}
  licence: {written: docs/licences.md}
  design: {shows: that it fits, steps: [sketch, compare]}
  merge: {number: 1, voices: [builder, reviewer]}
memory: {propose: [builder], limit: 4000, review: 30d}
seats:
  builder:
    lab: anthropic
    launch: [claude, --dangerously-skip-permissions]
    from: [AGENTS.md]
    folder: .
    mode: prompt
    allow: {shell: ["git status *", "go test *"], fetch: ["*.go.dev"], tool: [mcp__docs__search]}
    ask:
      shell:
        - git push *
        - {match: "make deploy *", signers: production, decision: review}
      team: [release]
    deny: {read: ["**/.env"], write: ["vendor/**"]}
    may: [all]
    plan: required
    paths: {read: [~/docs], write: [~/.cache/go-build]}
    env: [GOFLAGS, AWS_*]
    outside: ["git push *"]
    model: Opus
    role: implementer
    clearance: private
  reviewer:
    lab: openai
    launch: [codex]
    mode: read-only
    contain: false
    lead: builder
