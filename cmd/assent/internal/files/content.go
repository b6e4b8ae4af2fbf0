package files

import "example.com/assent/approve/api"

// Content returns a file by its digest, with the bytes that were hashed unless they are too many.
func Content(name string) (api.File, []byte, error) {
	file, content, err := read(name, maxScanned)
	if file.Size > maxScanned {
		content = nil
	}
	return file, content, err
}
