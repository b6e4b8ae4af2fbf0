package objects

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
)

// Many small objects go into packs, where each does not take a block. The others get a file each, which is cheap to prune.
const (
	WorthAPack    = 200      // objects
	largestPacked = 1 << 20  // bytes of an object
	largestPack   = 32 << 20 // bytes, held in memory
	mostDrafts    = 64       // open files
	indexedSize   = 48       // bytes for each object beside a pack, at most
)

// A Writer adds objects to the store, as long as the disk has room.
type Writer struct {
	db       *DB
	packing  bool
	spare    int64
	added    map[ID]bool
	compress map[Kind]*zlib.Writer
	drafts   map[ID]*os.File
	pack     bytes.Buffer
	packed   int
}

// NewWriter is for about count objects. It leaves spare bytes beside the reserve. Close it in any case.
func (db *DB) NewWriter(count int, spare int64) *Writer {
	blobs, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)     // the level is valid
	trees, _ := zlib.NewWriterLevel(nil, zlib.NoCompression) // they are mostly hashes
	return &Writer{db: db, packing: count >= WorthAPack, spare: spare, added: map[ID]bool{}, compress: map[Kind]*zlib.Writer{Blob: blobs, Tree: trees}, drafts: map[ID]*os.File{}}
}

// Add stores an object, by the next flush at the latest. name is for errors.
func (w *Writer) Add(ctx context.Context, name string, k Kind, id ID, content []byte) error {
	if w.added[id] {
		return nil
	}
	w.added[id] = true
	if !w.packing || len(content) > largestPacked {
		return w.addLoose(name, k, id, content)
	}
	// The entry starts with the kind and the size's low four bits, then the rest of the size.
	first := k.number<<4 | byte(len(content)&15)
	w.pack.Write(binary.AppendUvarint([]byte{0x80 | first}, uint64(len(content)>>4)))
	w.deflate(k, &w.pack, content)
	if w.packed++; w.pack.Len() > largestPack {
		return w.Flush(ctx)
	}
	return nil
}

func (w *Writer) deflate(k Kind, to *bytes.Buffer, parts ...[]byte) {
	w.compress[k].Reset(to)
	for _, part := range parts {
		_, _ = w.compress[k].Write(part) // a buffer does not fail
	}
	_ = w.compress[k].Close()
}

func (w *Writer) addLoose(name string, k Kind, id ID, content []byte) error {
	var data bytes.Buffer
	w.deflate(k, &data, k.header(len(content)), content)
	if err := w.db.checkFits(name, int64(data.Len())+w.spare); err != nil {
		return err
	}
	dir := filepath.Join(w.db.git.Dir, "objects", id.String()[:2])
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "tmp_obj_") // git prunes what is left under such a name
	if err != nil {
		return err
	}
	w.drafts[id] = draft
	if _, err = data.WriteTo(draft); err != nil || len(w.drafts) < mostDrafts {
		return err
	}
	return w.storeDrafts()
}

// storeDrafts names the drafts once they are on the disk. An object that a power cut had emptied would pass
// for stored ever after. The disk takes them together, which is little slower than one.
func (w *Writer) storeDrafts() error {
	defer w.Close()
	failures := make(chan error)
	for id, draft := range w.drafts {
		go func() {
			err := draft.Sync()
			if err == nil {
				err = os.Rename(draft.Name(), filepath.Join(filepath.Dir(draft.Name()), id.String()[2:]))
			}
			failures <- err
		}()
	}
	var first error
	for range w.drafts {
		first = cmp.Or(first, <-failures)
	}
	return first
}

// Close gives up what has not been flushed.
func (w *Writer) Close() {
	for _, draft := range w.drafts {
		draft.Close()
	}
	clear(w.drafts)
}

// Flush stores all that has been added.
func (w *Writer) Flush(ctx context.Context) error {
	if err := w.storeDrafts(); err != nil || w.packed == 0 {
		return err
	}
	if err := w.db.checkFits(w.db.folder, int64(w.pack.Len()+indexedSize*w.packed)+w.spare); err != nil {
		return err
	}
	header := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(w.packed))
	pack := string(header) + w.pack.String() + string(w.db.sum(header, w.pack.Bytes()))
	w.pack.Reset()
	w.packed = 0
	_, err := w.db.git.Feed(ctx, pack, "index-pack", "--stdin")
	return err
}
