package snapshot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/atomicfile"
	"example.com/assent/cmd/assent/internal/gitcmd"
)

// A Tip is a branch or stash whose commits were copied, since nothing else in its repository held them.
type Tip struct {
	Checkout string `json:"checkout"`
	Commit   string `json:"commit"`
	// Name is the branch to make for it, or the stash's message.
	Name  string `json:"name"`
	Stash bool   `json:"stash,omitempty"`
	// Objects lists, for Copy, what to save. The rest is held by the repository's other branches.
	Objects string `json:"-"`
}

func (t Tip) String() string {
	if t.Stash {
		return "the stash “" + t.Name + "”"
	}
	return "the branch " + t.Name
}

func (s *Store) packPath(id string, tip int) string {
	return filepath.Join(s.dir, fmt.Sprintf("%s.%d.pack", id, tip))
}

func (s *Store) savePacks(ctx context.Context, id string, tips []Tip) error {
	for i, tip := range tips {
		command := gitcmd.Git{Dir: tip.Checkout}.Command(ctx, "pack-objects", "--stdout", "--quiet")
		command.Stdin = strings.NewReader(tip.Objects + "\n")
		pack, err := command.Output()
		if err == nil {
			err = s.objects.CheckRoom(s.dir, len(pack))
		}
		if err == nil {
			err = atomicfile.Write(s.packPath(id, i), pack, 0o600)
		}
		if err != nil {
			return fmt.Errorf("cannot copy %s: %w", tip, err)
		}
	}
	return nil
}

func (s *Store) dropPacks(id string) {
	for i := 0; ; i++ {
		if os.Remove(s.packPath(id, i)) != nil {
			return
		}
	}
}

// missingTips lists the snapshot's tips that no branch, tag or stash holds now.
func missingTips(ctx context.Context, snap Snapshot) []Tip {
	if snap.Part == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(snap.Part.Tips), func(tip Tip) bool {
		git := gitcmd.Git{Dir: tip.Checkout}
		if tip.Stash {
			stashes, _ := git.Output(ctx, "stash", "list", "--no-show-signature", "--format=%H")
			return strings.Contains(stashes, tip.Commit)
		}
		// It fails if the commit is gone.
		holder, _ := git.Output(ctx, "for-each-ref", "--count=1", "--contains", tip.Commit, "refs/heads", "refs/tags", "refs/remotes")
		return holder != ""
	})
}

// RestoreTips puts a plan's branches and stashes back, the oldest stash first. It moves no branch that exists.
func (s *Store) RestoreTips(ctx context.Context, plan Plan) error {
	for _, tip := range slices.Backward(plan.Tips) {
		git, put := gitcmd.Git{Dir: tip.Checkout}, []string{"branch", "--", tip.Name, tip.Commit}
		if tip.Stash {
			put = []string{"stash", "store", "--message", tip.Name, tip.Commit}
		}
		pack, err := os.ReadFile(s.packPath(plan.Target.ID, slices.Index(plan.Target.Part.Tips, tip)))
		if err == nil {
			_, err = git.Feed(ctx, string(pack), "unpack-objects", "-q")
		}
		if err == nil {
			_, err = git.Output(ctx, put...)
		}
		if err != nil {
			return fmt.Errorf("cannot put back %s, at %.12s: %w", tip, tip.Commit, err)
		}
	}
	return nil
}
