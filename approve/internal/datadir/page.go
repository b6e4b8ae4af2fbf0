package datadir

import (
	"errors"
	"io/fs"

	"example.com/assent/approve/internal/ledger"
)

// pageFile holds the address of a page on a static host, so that a restore's link can lead there.
const pageFile = "page"

func rememberPage(files ledger.Files, page string) error {
	known, err := files.Read(pageFile)
	if string(known) == page && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return nil
	}
	return files.Write(pageFile, []byte(page), true)
}

func rememberedPage(dir string) string {
	page, _ := ledger.Folder{Path: dir}.Read(pageFile)
	return string(page)
}
