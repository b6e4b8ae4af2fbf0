package sqlite

import (
	"errors"
	"fmt"
	"os"
	"time"
)

// A Label is what a backup holds beside the database.
type Label struct {
	Time time.Time
	Keys []byte
}

// Copy writes one snapshot of the database at from into the empty file at to,
// even while a verifier is writing.
func Copy(from, to string) error {
	if _, err := os.Stat(from); err != nil {
		return err
	}
	db, err := open(from, "mode=ro")
	if err != nil {
		return err
	}
	_, err = db.Exec("VACUUM INTO ?", to)
	return errors.Join(err, db.Close())
}

// PutLabel turns a copy of the database into a backup.
func PutLabel(path string, label Label) error {
	db, err := open(path, "_synchronous=FULL")
	if err != nil {
		return err
	}
	_, err = db.Exec(`CREATE TABLE backup (version INTEGER NOT NULL, time_ms INTEGER NOT NULL, keys BLOB NOT NULL) STRICT;
		INSERT INTO backup VALUES (1, ?, ?)`, label.Time.UnixMilli(), label.Keys)
	return errors.Join(err, db.Close())
}

// TakeLabel turns a copy of a backup into a database again. What was waiting
// when the backup was made is dropped: it may have been answered since.
func TakeLabel(path string) (Label, error) {
	db, err := open(path, "_synchronous=FULL")
	if err != nil {
		return Label{}, err
	}
	defer db.Close()
	var label Label
	var ms int64
	if err := db.QueryRow("SELECT time_ms, keys FROM backup WHERE version = 1").Scan(&ms, &label.Keys); err != nil {
		return Label{}, fmt.Errorf("it is not a backup that this version of Assent can read: %w", err)
	}
	label.Time = time.UnixMilli(ms).UTC()
	_, err = db.Exec("DROP TABLE backup; DELETE FROM requests; DELETE FROM attachments WHERE request IS NOT NULL")
	return label, err
}
