package histories

import (
	"strings"
	"testing"
	"testing/synctest"

	"example.com/assent/approve/api"
)

func TestASeatReadsNothingOfAnotherTeam(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, ada := paired(t)
		type probe struct {
			path string
			body any
		}
		probes, tokens := map[string][]probe{}, map[string]string{}
		for _, project := range []string{"/shop", "/shop/inner", "/shopping"} {
			agree := api.AgreeTeam{Project: project, File: []byte(strings.Replace(teamFile, "shop", strings.ReplaceAll(project[1:], "/", "-"), 1))}
			asked := must[api.TeamAsked](v, v.machine, "/v1/team", agree).Request
			v.approve(asked, ada)
			agreement := v.outcome(asked).Statement
			seat := "Bearer " + must[api.StartedRun](v, v.machine, "/v1/runs", api.StartRun{Project: project, Checkout: project, Seat: "builder", Agreement: agreement}).Token
			plan := theFile
			plan.Path = project + "/plan.md"
			file := must[api.Request](v, v.machine, "/v1/agreements", api.Agree{Files: []api.File{plan}})
			command := must[api.Request](v, seat, "/v1/commands", api.Exec{Nonce: nonce(), Command: theCommand})
			v.approve(file, ada)
			v.approve(command, ada)
			tokens[project], probes[project] = seat, []probe{
				{"/v1/team?project=" + project, nil}, {"/v1/team", agree},
				{"/v1/receipt?path=" + project + "/assent.yaml", nil}, {"/v1/receipt?id=" + agreement.String(), nil},
				{"/v1/receipt?path=" + plan.Path, nil}, {"/v1/receipt?id=" + file.ID, nil}, {"/v1/receipt?id=" + command.ID, nil},
				{"/v1/verify", api.Verify{Files: []api.File{plan}}}, {"/v1/agreements", api.Agree{Files: []api.File{plan}}},
			}
		}
		for project, all := range probes {
			for _, p := range all {
				must[struct{}](v, v.machine, p.path, p.body)
				for own, seat := range tokens {
					if _, err := call[struct{}](v, seat, p.path, p.body); (err == nil) != (own == project) || err != nil && !strings.Contains(err.Error(), "another team") {
						t.Errorf("a seat of %s asks %s about %s: %v", own, p.path, project, err)
					}
				}
			}
		}
	})
}
