package grants

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
)

// Ceilings bound the teams that a seat holding the right "create" may agree to.
// Their JSON form is signed.
type Ceilings struct {
	// Teams is how many may be created under one signature, in all.
	Teams int `json:"teams"`
	// Under lists the absolute folders that their projects must lie in.
	Under []string `json:"under"`
	// Launch lists the exact commands that their seats may start as.
	Launch [][]string `json:"launch"`
	// Start says whether the creating seat may start their seats.
	Start bool `json:"start"`
	// LeadGrant says whether one seat of each team may hold the right "grant".
	LeadGrant bool `json:"lead_grant"`
}

// A Creation is a first agreement that a seat of another team wants to give a project.
type Creation struct {
	Ceilings Ceilings
	// Seat is the creating seat, of the team Creator, whose project is CreatorFolder.
	Seat          string
	Creator       Policy
	CreatorFolder string
	// Policy is the new team, and Folder its project.
	Policy Policy
	Folder string
	// Created counts the teams already created under these ceilings.
	Created int
}

// Check says why the creation is the owner's to sign, or returns nil. Beside the
// ceilings, no new seat may hold more than the creating seat, and the new team no
// more than the creating team.
func (c Creation) Check() error {
	creator, exists := c.Creator.Seats[c.Seat]
	switch {
	case !exists:
		return fmt.Errorf("%s is no seat of its team any more", c.Seat)
	case c.Created >= c.Ceilings.Teams:
		return fmt.Errorf("%s has created all %d teams that it may", c.Seat, c.Ceilings.Teams)
	case !path.IsAbs(c.Folder) || c.Folder != path.Clean(c.Folder) || !slices.ContainsFunc(c.Ceilings.Under, c.liesUnder):
		return fmt.Errorf("%s may create teams only under %s", c.Seat, inWords(mapEach(c.Ceilings.Under, quoteIfOdd)))
	}
	if err := c.checkTeam(); err != nil {
		return err
	}
	granting := 0
	for _, name := range c.Policy.SeatNames() {
		seat := c.Policy.Seats[name]
		if seat.Holds(RightGrant) {
			if granting++; !c.Ceilings.LeadGrant || granting > 1 || seat.Lead != "" {
				return fmt.Errorf("the ceilings do not let %s hold %s", name, RightGrant)
			}
		}
		if err := c.checkSeat(name, seat, creator); err != nil {
			return err
		}
	}
	return c.Policy.checkEnvelope()
}

func (c Creation) liesUnder(folder string) bool {
	return strings.HasPrefix(c.Folder, strings.TrimSuffix(folder, "/")+"/")
}

func (c Creation) checkTeam() error {
	limit, team := c.Creator, c.Policy
	if !reflect.DeepEqual(limit.Decisions, team.Decisions) {
		return errors.New("the new team must have the decision rules of the creating team")
	}
	if team.EachRepository {
		return errors.New("only an owner agrees to a team that covers every repository below a folder")
	}
	if team.Semantics > max(limit.Semantics, Semantics) || len(changedPresets(limit, team)) > 0 {
		return errors.New("the new team's rules would be matched in a way that may allow more than the creating team's")
	}
	var changes sentences
	changes.envelope(limit.Envelope, team.Envelope)
	changes.wrappers(limit.Wrappers, team.Wrappers)
	limit.Hidden = map[string][]string{}
	for lab, folders := range c.Creator.Hidden {
		limit.Hidden[lab] = mapEach(folders, func(folder string) string {
			if path.IsAbs(folder) || strings.HasPrefix(folder, "~/") {
				return folder
			}
			return path.Join(c.CreatorFolder, folder)
		})
	}
	// The creator names the labs of the new seats, so what is hidden from it is hidden from them all.
	own := limit.Hidden[c.Creator.Seats[c.Seat].Lab]
	for _, seat := range team.Seats {
		limit.Hidden[seat.Lab] = append(without(limit.Hidden[seat.Lab], own), own...)
	}
	changes.hidden(limit, team)
	if change := changes.firstNotNarrow(); change != nil {
		return fmt.Errorf("the new team would hold more than the creating team: %s", change.Text)
	}
	return nil
}

func (c Creation) checkSeat(name string, seat, creator Seat) error {
	if !slices.ContainsFunc(c.Ceilings.Launch, func(launch []string) bool { return slices.Equal(launch, seat.Launch) }) {
		return fmt.Errorf("%s starts as %s, which is not a launch command of the ceilings", name, argvInWords(seat.Launch))
	}
	if path.IsAbs(seat.Folder) || strings.HasPrefix(seat.Folder, "~") || climbs(seat.Folder) {
		return fmt.Errorf("%s would work outside the new project", name)
	}
	// The same relative path names another place from another project.
	places := slices.Concat(seat.Paths.Read, seat.Paths.Write)
	allow := seat.Allow
	if c.Policy.Semantics >= SemanticsAsMeant {
		allow = allow.asMeant(false)
	}
	imported := seat.Imported.all().asMeant(false)
	for _, rule := range slices.Concat(allow[KindRead], allow[KindWrite], imported[KindRead], imported[KindWrite]) {
		places = append(places, rule.Match)
	}
	if slices.ContainsFunc(places, climbs) {
		return fmt.Errorf("%s has a path that climbs out of the new project", name)
	}
	if seat.Network != nil && seat.Lab != creator.Lab {
		return fmt.Errorf("%s would use the owner's key for another lab than %s does", name, c.Seat)
	}
	// What the seat is, as against what it holds, is the creator's to choose.
	creator.Lab, creator.Launch, creator.Folder, creator.From = seat.Lab, seat.Launch, seat.Folder, seat.From
	creator.Model, creator.Role, creator.Lead = seat.Model, seat.Role, seat.Lead
	if seat.Plan != "" {
		creator.Plan = seat.Plan
	}
	seat.May = without(seat.May, []string{RightGrant})
	var changes sentences
	changes.seat(name, creator, seat)
	if change := changes.firstNotNarrow(); change != nil {
		return fmt.Errorf("a new seat would hold more than %s: %s", c.Seat, change.Text)
	}
	return nil
}

func climbs(place string) bool { return strings.Contains(place, "..") }
