package store

import "example.com/assent/approve"

// Hold stores an attachment for as long as a request is open.
func (t Tx) Hold(request string, a approve.Attachment) error {
	digest := a.Digest()
	return t.exec("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", digest[:], request, []byte(a.Salt), append([]byte{}, a.Data...))
}

// Keep makes a held attachment outlast its request.
func (t Tx) Keep(digest approve.Digest) error {
	return t.exec("UPDATE attachments SET request = NULL WHERE digest = ?", digest[:])
}

// Release deletes the attachments that a request still holds.
func (t Tx) Release(request string) error {
	return t.exec("DELETE FROM attachments WHERE request = ?", request)
}

// Attachment returns what is stored under a digest.
func (s *Store) Attachment(digest approve.Digest) (approve.Attachment, error) {
	var salt, data []byte
	err := s.readers.QueryRow("SELECT salt, data FROM attachments WHERE digest = ?", digest[:]).Scan(&salt, &data)
	return approve.Attachment{Salt: salt, Data: data}, notFound(err)
}
