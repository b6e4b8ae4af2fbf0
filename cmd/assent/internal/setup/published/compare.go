package published

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/assent/ui"
)

const (
	// editionFile holds a checksum of the other files. It tells a page that is out of date from one that was edited.
	editionFile = "edition.txt"
	fetchers    = 8
	lookAgain   = 3 * time.Second
)

// Files returns what is to be published, by name.
func Files(relay string) (map[string][]byte, error) {
	files, err := ui.Export(relay)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(sum, "%x %s\n", sha256.Sum256(files[name]), name)
	}
	files[editionFile] = fmt.Appendf(nil, "%x\n", sum.Sum(nil))
	return files, nil
}

// A Difference is how a published page departs from this program's.
type Difference struct {
	// Files are changed or missing.
	Files []string
	// OtherEdition is only what the page says of itself.
	OtherEdition bool
}

// Compare fetches each of the page's files. It cannot see further files, nor what the host sends to others.
func Compare(ctx context.Context, page, relay string) (Difference, error) {
	files, err := Files(relay)
	if err != nil {
		return Difference{}, err
	}
	// Hosts do not serve names that begin with a dot.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name[0] == '.' })
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	same, turns := make([]bool, len(names)), make(chan struct{}, fetchers)
	var group sync.WaitGroup
	for i, name := range names {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			content, err := fetch(ctx, page+strings.TrimSuffix(name, "index.html"))
			if same[i] = err == nil && content == string(files[name]); err != nil && !errors.Is(err, errMissing) {
				fail(fmt.Errorf("%s cannot be read: %w", page+name, err))
			}
		})
	}
	group.Wait()
	var difference Difference
	for i, name := range names {
		if !same[i] && name == editionFile {
			difference.OtherEdition = true
		} else if !same[i] {
			difference.Files = append(difference.Files, name)
		}
	}
	return difference, context.Cause(ctx)
}

// Await waits until a host serves this program's page. If ctx ends first, it returns what was last wrong.
func Await(ctx context.Context, page, relay string) error {
	files, err := Files(relay)
	for err == nil {
		wrong := whyNotServed(ctx, page, relay, string(files[editionFile]))
		if wrong == nil {
			break
		}
		select {
		case <-ctx.Done():
			return wrong
		case <-time.After(lookAgain):
		}
	}
	return err
}

// whyNotServed looks at one file before it looks at all.
func whyNotServed(ctx context.Context, page, relay, edition string) error {
	if served, err := fetch(ctx, page+editionFile); err != nil {
		return err
	} else if served != edition {
		return errors.New("its host still serves the earlier page")
	}
	difference, err := Compare(ctx, page, relay)
	if err == nil && len(difference.Files) > 0 {
		return fmt.Errorf("its host serves another %s", difference.Files[0])
	}
	return err
}
