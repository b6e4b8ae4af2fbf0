package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// save stores the sorted files of dir, and returns those that it could. It notes in snap what a tree cannot say.
// It reads every file whose stamp is not known: the folder's own index could be forged, or speak of filtered text.
func (s *Store) save(ctx context.Context, dir string, files listing, known stamps, snap *Snapshot) (listing, error) {
	var buffer []byte
	in := cursor{top: dir}
	defer in.close()
	// each reads the files that it is given, and leaves without an object those that cannot be read.
	each := func(todo []*file, use func(*file) error) error {
		s.progress.begin(len(todo))
		for _, f := range todo {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			s.progress.step()
			content, err := in.content(f, buffer)
			if f.object = ""; err == nil {
				buffer, f.object = content, s.objects.Name(objects.Blob, content)
				if err := use(f); err != nil {
					return err
				}
			} else if errors.Is(err, fs.ErrPermission) || errors.Is(err, errUnsuitable) || errors.Is(err, unix.ENAMETOOLONG) {
				snap.Skipped = append(snap.Skipped, f.name)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("cannot read %q: %w", f.name, err)
			}
		}
		return nil
	}
	var changed []*file
	for i := range files {
		if files[i].object = known[files[i].stamp]; files[i].object == "" {
			changed = append(changed, &files[i])
		}
	}
	var ids []objects.ID
	if err := each(changed, func(f *file) error { ids = append(ids, f.object); return nil }); err != nil {
		return nil, err
	}
	spare := overhead(files)
	missing, err := s.objects.Missing(ctx, ids)
	if err == nil && len(missing) >= objects.WorthAPack {
		s.objects.Borrow(ctx, missing, spare)
		missing, err = s.objects.Missing(ctx, ids)
	}
	if err != nil {
		return nil, err
	}
	w := s.objects.NewWriter(len(missing), spare)
	defer w.Close()
	changed = slices.DeleteFunc(changed, func(f *file) bool { return !missing[f.object] })
	if err := each(changed, func(f *file) error { return w.Add(ctx, f.name, objects.Blob, f.object, buffer) }); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f file) bool { return f.object == "" })
	for _, f := range files {
		if f.mode.IsRegular() && f.mode != 0o644 && f.mode != 0o755 {
			snap.Modes[f.name] = f.mode
		}
	}
	return files, w.Flush(ctx)
}

// overhead estimates what a snapshot needs besides its files and folders: the stamps and its record.
func overhead(files []file) int64 {
	size := 16 * objects.Block
	for _, f := range files {
		size += len(f.name) + 80
	}
	return int64(size)
}
