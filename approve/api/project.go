package api

import "example.com/assent/approve"

// A ProjectQuery names a project of the calling machine.
type ProjectQuery struct {
	Folder string `json:"folder" query:"folder"`
}

// A ProjectStanding says whether hooks must gate a folder.
type ProjectStanding struct {
	// Managed is set from a team's first agreement until the project's release.
	// Revoking or stopping the team does not clear it.
	Managed bool `json:"managed"`
	// Asked is set while a request about its team is open.
	Asked bool `json:"asked,omitempty"`
	// Release proves a release that no agreement has followed.
	Release *approve.Receipt `json:"release,omitempty"`
}

// Release asks to end a project's team and switch its hooks off.
type Release struct {
	Asking
	Folder string `json:"folder"`
}
