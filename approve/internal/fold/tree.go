package fold

import (
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"example.com/assent/approve"
)

// tree holds the Merkle tree's hashes in tlog's storage order.
type tree []tlog.Hash

func (t tree) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		if index >= int64(len(t)) {
			return nil, fmt.Errorf("the tree has no hash %d", index)
		}
		hashes[i] = t[index]
	}
	return hashes, nil
}

// with returns the tree with one more leaf, and its root. It may write into t's
// spare capacity, which no reader of t looks at.
func (t tree) with(size int64, leaf approve.Digest) (tree, approve.Digest, error) {
	added, err := tlog.StoredHashesForRecordHash(size, tlog.Hash(leaf), t)
	if err != nil {
		return nil, approve.Digest{}, err
	}
	t = append(t, added...)
	root, err := tlog.TreeHash(size+1, t)
	return t, approve.Digest(root), err
}

// A history is the ledger's head, and the hashes under it.
type history struct {
	tree tree
	head approve.Head
}

// Had reports whether the ledger once had this size and root.
func (h *history) Had(head approve.Head) bool {
	if head.Size <= 0 || head.Size > h.head.Size {
		return head.Size == 0 && head.Root.IsZero()
	}
	if head.Size == h.head.Size {
		return head.Root == h.head.Root
	}
	root, err := tlog.TreeHash(head.Size, h.tree)
	return err == nil && approve.Digest(root) == head.Root
}

// Holds reports whether this very entry is in the ledger at its position.
func (h *history) Holds(entry approve.Entry) bool {
	return 0 <= entry.Position && entry.Position < h.head.Size &&
		approve.Digest(h.tree[tlog.StoredHashIndex(0, entry.Position)]) == entry.Leaf()
}

// Inclusion proves that the entry at a position lies under the head.
func (h *history) Inclusion(position int64) ([]approve.Digest, error) {
	proof, err := tlog.ProveRecord(h.head.Size, position, h.tree)
	return digests(proof), err
}

// Consistency proves that the head continues the ledger as it was at a size.
func (h *history) Consistency(size int64) ([]approve.Digest, error) {
	proof, err := tlog.ProveTree(h.head.Size, size, h.tree)
	return digests(proof), err
}

func digests(hashes []tlog.Hash) []approve.Digest {
	converted := make([]approve.Digest, len(hashes))
	for i, h := range hashes {
		converted[i] = approve.Digest(h)
	}
	return converted
}

// Head returns the ledger's head.
func (h *history) Head() approve.Head { return h.head }
