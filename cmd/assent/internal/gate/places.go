package gate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/atomicfile"
)

// The places that a seat's rules name are kept between checks, to save a round trip.
// The list is only a hint: the verifier asks again for any that is missing.

func placesFile(in api.Check) string {
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", in.Seen.Place.Project, in.Seat, in.Program))
	return filepath.Join(in.Seen.Place.State, "places", fmt.Sprintf("%x", name[:16]))
}

func recallPlaces(in api.Check) []string {
	text, _ := os.ReadFile(placesFile(in))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 })
}

// keepPlaces does nothing for a contained seat, which has no state folder to write to.
func keepPlaces(in api.Check, places []string) {
	if file := placesFile(in); filepath.IsAbs(file) {
		_ = os.Mkdir(filepath.Dir(file), 0o700)
		_ = atomicfile.Write(file, []byte(strings.Join(places, "\x00")), 0o600)
	}
}
