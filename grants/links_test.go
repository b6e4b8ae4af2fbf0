package grants

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestARuleCoversWhereItsPlaceLeads(t *testing.T) {
	policy, err := Parse([]byte(`
version: 1
team: shop
hidden: {openai: [~/Private]}
seats:
  free:
    lab: openai
    launch: [sh]
    mode: danger-full-access
    ask: {write: ["~/.config/gh/**"]}
    deny: {read: ["~/.aws/**", "~/.ssh", ".env", "~/.{kube,docker/config.json}"], write: ["node_modules/**", "prod/*.yml"]}
  writer: {lab: google, launch: [sh], mode: workspace-write, ask: {write: ["~/.config/gh/**"]}}
`))
	if err != nil {
		t.Fatal(err)
	}
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	disk := fstest.MapFS{
		"home/dev/.aws": link("dotfiles/aws"), "home/dev/dotfiles/aws/credentials": {}, "home/dev/dotfiles/vimrc": {},
		"home/dev/.ssh/id": link("../keys/id"), "home/dev/keys/id": {}, "home/dev/.config": link("dotfiles/config"), "home/dev/dotfiles/config/gh/hosts": {},
		"home/dev/.kube/config": link("../dotfiles/kube"), "home/dev/.docker/config.json": link("../dotfiles/docker.json"),
		"home/dev/.claude/settings.json": link("../dotfiles/claude.json"), "home/dev/shop/.claude/skills": link("../ai/skills"), "home/dev/shop/ai/skills/a": {},
		"home/dev/Private": link("/mnt/private"), "mnt/private/diary": {},
		"home/dev/shop/.env": link("../vault/shop"), "home/dev/shop/prod": link("deploy/live"), "home/dev/shop/deploy/live/a.yml": {},
		"home/dev/shop/node_modules/cart": link("../packages/cart"), "home/dev/shop/packages/cart/a.js": {},
	}
	gate := NewGate(policy)
	for _, c := range []gateCase{
		{Refuse, "free", KindShell, "cat ~/dotfiles/aws/credentials"},
		{Refuse, "free", KindRead, "~/keys/id"},
		{Refuse, "free", KindRead, "/mnt/private/diary"},
		{Refuse, "free", KindRead, "../vault/shop"},
		{Refuse, "free", KindWrite, "deploy/live/a.yml"},
		{Refuse, "free", KindShell, "rm -r deploy"},
		{Ask, "free", KindShell, "grep -r key ~/dotfiles"},
		{Ask, "free", KindWrite, "~/dotfiles/config/gh/hosts"},
		{Refuse, "writer", KindWrite, "~/dotfiles/config/gh/hosts"},
		{Refuse, "free", KindRead, "~/dotfiles/kube"},
		{Refuse, "free", KindRead, "~/dotfiles/docker.json"},
		{Ask, "free", KindShell, "grep -r auth ~/.docker"},
		{Ask, "free", KindWrite, "~/dotfiles/claude.json"},
		{Ask, "writer", KindWrite, "ai/skills/ship/SKILL.md"},
		{Ask, "free", KindShell, "mv ai old"},
		{Allow, "writer", KindWrite, "ai/notes.md"},
		{Allow, "free", KindRead, "~/dotfiles/vimrc"},
		{Allow, "free", KindWrite, "deploy/live/notes.md"},
		{Allow, "free", KindWrite, "packages/cart/a.js"},
	} {
		seen := Observe(shopPlace(shopRoot), disk, Action{Kind: c.kind, Target: c.target, Dir: shopRoot})
		seen.FollowLinks(disk, nil)
		v := gate.Judge(c.seat, seen, Situation{})
		if v.Outcome != Refuse {
			t.Errorf("%q: %s before any link was followed", c.target, v.Outcome)
		}
		seen.FollowLinks(disk, v.Unfollowed)
		if v = gate.Judge(c.seat, seen, Situation{}); v.Outcome != c.want || v.Unfollowed != nil {
			t.Errorf("%s %q: got %s (%s), want %s", c.seat, c.target, v.Outcome, v.Message, c.want)
		}
	}
}
