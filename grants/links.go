package grants

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// A rule on ~/.aws must also cover ~/dotfiles/aws, if the one is a link to the other.
// Only the policy knows which places matter and only the machine where they lead, so a
// verdict names the places, and the caller follows them.

// Limits on following the places that rules name.
const (
	maxPlaces  = 1000
	maxEntries = 200 // looked at directly inside each
)

// FollowLinks records where these places lead, and the links directly inside them.
// The places are those of [Verdict.Unfollowed]. With none, it says only that the
// caller is able to follow them.
func (o *Observation) FollowLinks(files fs.FS, places []string) {
	disk := paths.NewDisk(files)
	o.Links = map[string]string{}
	follow := func(place string) (real string, isDir bool) {
		name := o.placeName(place)
		real, isDir, ok := disk.Resolve(name)
		if o.Links[place] = ""; ok && real != name {
			o.Links[place] = real
		}
		return real, isDir
	}
	for _, place := range places[:min(len(places), maxPlaces)] {
		if real, isDir := follow(place); isDir {
			for _, entry := range disk.LinksIn(real, maxEntries) {
				// Workspaces link node_modules to the project's own sources, which a rule on it does not mean.
				if target, _ := follow(place + "/" + entry); paths.Within(o.Place.Root, real) && paths.Within(o.Place.Root, target) {
					o.Links[place+"/"+entry] = ""
				}
			}
		}
	}
}

func (o *Observation) placeName(place string) string {
	return path.Clean(o.fileName(Action{Target: place, Dir: o.Place.Root}))
}

// namedPlaces lists the folders and files that a seat's restrictions start from.
func namedPlaces(lists ...[]fileRule) []string {
	places := map[string]bool{}
	for _, rule := range slices.Concat(lists...) {
		for _, place := range rule.pattern.Places() {
			places[place] = true
		}
	}
	return slices.Sorted(maps.Keys(places))[:min(len(places), maxPlaces)]
}

// unfollowed reports whether the caller could have followed a place, and did not.
func (sc *scene) unfollowed() bool {
	return sc.seen.Links != nil && slices.ContainsFunc(sc.seat.places, func(place string) bool {
		_, followed := sc.seen.Links[place]
		return !followed
	})
}

// A link is a name that rules may speak of, and the real path that it leads to.
type link struct{ name, target string }

func (o *Observation) links() (links []link) {
	for place, target := range o.Links {
		if target != "" {
			links = append(links, link{o.placeName(place), target})
		}
	}
	slices.SortFunc(links, func(a, b link) int { return strings.Compare(a.name, b.name) })
	return links
}

// otherNames applies the restrictions to each name by which a link leads to the file.
// What they ask comes on top of what the file's own name earns.
func (j *judgement) otherNames(kind Kind, verb string, file shell.File) {
	for _, link := range j.links {
		if rel, inside := paths.Rel(link.target, file.Real); inside {
			j.forbidden(kind, verb, shell.File{Use: file.Use, Name: path.Join(link.name, rel), Real: file.Real})
		}
	}
}

// linkedInto reports whether a place that the rule covers really lies in dir.
func (sc *scene) linkedInto(rule fileRule, dir string) bool {
	return slices.ContainsFunc(sc.links, func(l link) bool {
		return paths.Within(dir, l.target) && (rule.pattern.Match(sc.anchors, l.name) || rule.pattern.Under(sc.anchors, l.name))
	})
}
