package stakes

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// unpacked lists the files that an archive would put into the folders. If it cannot
// be read, or is neither a zip nor a plain or gzipped tar, that may be anything in them.
func unpacked(ctx context.Context, archive string, folders []string) (targets []string) {
	names, err := members(ctx, archive)
	if err != nil {
		return folders
	}
	for _, folder := range folders {
		for _, name := range names {
			targets = append(targets, filepath.Join(folder, name))
		}
	}
	return targets
}

func members(ctx context.Context, archive string) (names []string, err error) {
	if info, err := os.Stat(archive); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrInvalid
	}
	file, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var stream io.Reader = buffered
	switch magic, _ := buffered.Peek(2); string(magic) {
	case "PK":
		return zipMembers(archive)
	case "\x1f\x8b":
		if stream, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	for entries := tar.NewReader(stream); ctx.Err() == nil && len(names) <= maxFiles; {
		switch entry, err := entries.Next(); {
		case errors.Is(err, io.EOF):
			return names, nil
		case err != nil:
			return nil, err
		case entry.Typeflag != tar.TypeDir:
			names = append(names, entry.Name)
		}
	}
	return nil, errTooMany
}

func zipMembers(archive string) (names []string, err error) {
	zipped, err := zip.OpenReader(archive)
	if err != nil {
		return nil, err
	}
	defer zipped.Close()
	for _, entry := range zipped.File {
		if !entry.FileInfo().IsDir() {
			names = append(names, entry.Name)
		}
	}
	return names, nil
}
