package gatekeeper

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/grants"
)

// checkCoverage refuses a place that the team does not cover. A team for each repository below
// its folder never stands in for a project's own, whatever the machine has marked.
func (c *check) checkCoverage(v *ledger.View) error {
	place := &c.Seen.Place
	verify := func(folder string) string {
		return "Ask the owner: assent verify " + grants.ShellLine(path.Join(folder, grants.FileName))
	}
	switch {
	case !c.policy.EachRepository && place.Repository != "":
		return approve.Stale.Refuse(verify(place.Project), "the team %s now covers one project, and this machine has not noticed", c.policy.Team)
	case !c.policy.EachRepository:
		return nil
	case !c.asker.Claimed:
		// A run keeps to the checkout that it was started in.
		if place.Repository = place.Root; place.Root == place.Project {
			place.Repository = ""
		}
	case place.Repository == "":
	case !agreed.IsPath(place.Repository) || !isBelow(place.Project, place.Repository) || place.Root != place.Repository && !slices.Contains(place.Worktrees, place.Root):
		return approve.Unsigned.Refuse("Work in a repository below it, or in a worktree that git lists.", "the team %s covers only the repositories below %s", c.policy.Team, place.Project)
	}
	folders := []string{place.Repository, place.Root}
	for _, action := range c.Seen.Actions {
		folders = append(folders, action.Dir)
	}
	for _, start := range slices.Compact(folders) {
		for folder := path.Clean(start); isBelow(place.Project, folder); folder = path.Dir(folder) {
			if own, _ := v.ProjectStanding(c.asker.Machine, folder); own == nil {
				continue
			}
			if _, _, ended := agreed.Team(v, c.asker.Machine, folder); ended != nil {
				return ended
			}
			if start == place.Repository || start == place.Root {
				return approve.Stale.Refuse(verify(folder), "%s has a team of its own, and this machine has not noticed", folder)
			}
		}
	}
	return nil
}

func isBelow(folder, name string) bool {
	return name != folder && strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}
