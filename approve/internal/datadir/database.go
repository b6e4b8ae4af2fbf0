package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/postgres"
	"example.com/assent/approve/internal/store/sqlite"
)

// urlFile holds the URL of a folder's PostgreSQL database. It lies with the keys, since it may hold a password.
const urlFile = "database"

// IsShared reports whether a folder's records are in PostgreSQL.
func IsShared(dir string) bool { return exists(filepath.Join(dir, urlFile)) }

func connect(ctx context.Context, dir string) (*postgres.Database, error) {
	url, err := ledger.Folder{Path: dir}.Read(urlFile)
	if err != nil {
		return nil, err
	}
	return postgres.Connect(ctx, strings.TrimSpace(string(url)), secretIn(dir))
}

func secretIn(dir string) postgres.Secret {
	return func() (seal.Key, error) { return ledger.ReadSecret(ledger.Folder{Path: dir}) }
}

// UseDatabase says where a stopped verifier's records are from now on. It copies
// none, so it refuses a folder that has some of its own.
func UseDatabase(dir, url string) error {
	if known, err := (ledger.Folder{Path: dir}).Read(urlFile); err == nil && string(known) == url {
		return nil
	}
	folder, err := takeStopped(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if !IsShared(dir) {
		if head, err := checkOwn(dir); head.Size > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return problem.Invalid("Move them first, with `assent move URL`.", "the verifier in %s has records of its own, in SQLite", dir)
		}
	}
	database, err := postgres.Connect(context.Background(), url, secretIn(dir))
	if err != nil {
		return err
	}
	database.Close()
	return ledger.Folder{Path: dir}.Write(urlFile, []byte(url), true)
}

// checkOwn verifies the ledger in a folder's SQLite file.
func checkOwn(dir string) (approve.Head, error) {
	records, err := sqlite.OpenReadOnly(filepath.Join(dir, databaseFile))
	if err != nil {
		return approve.Head{}, err
	}
	defer records.Close()
	return check(records, dir)
}

func check(records store.Snapshots, dir string) (approve.Head, error) {
	keys, err := ledger.Folder{Path: dir}.Read(ledger.KeyFile)
	if err != nil {
		return approve.Head{}, fmt.Errorf("the verifier's keys cannot be read: %v", err) //nolint:errorlint // missing keys are not a missing database
	}
	return ledger.CheckCopy(records, keys)
}

// Read calls use with a folder's records, wherever they are. A verifier may be running.
func Read(dir string, use func(store.Snapshots) error) error {
	if IsShared(dir) {
		database, err := connect(context.Background(), dir)
		if err != nil {
			return err
		}
		defer database.Close()
		return use(database)
	}
	records, err := sqlite.OpenReadOnly(filepath.Join(dir, databaseFile))
	if err != nil {
		return err
	}
	defer records.Close()
	return use(records)
}

// copyOut writes one snapshot of a folder's records into an empty file, as SQLite. A verifier may be running.
func copyOut(dir, path string) error {
	if !IsShared(dir) {
		return sqlite.Copy(filepath.Join(dir, databaseFile), path)
	}
	database, err := connect(context.Background(), dir)
	if err != nil {
		return err
	}
	defer database.Close()
	return database.Dump(func(dump store.Dump) error { return sqlite.Fill(path, dump) })
}

// leadAlone keeps every verifier from leading until the store is closed.
func leadAlone(database *postgres.Database) (*postgres.Store, error) {
	records, err := database.Lead()
	if errors.Is(err, postgres.ErrLed) {
		return nil, problem.Invalid("Stop every verifier that uses it, then try again.", "a verifier is running on the database %s", database)
	}
	return records, err
}

// copyIn replaces the rows in PostgreSQL by those of a folder's SQLite file, which it first brings up to date.
func copyIn(records *postgres.Store, dir string) error {
	key, err := secretIn(dir)()
	if err != nil {
		return err
	}
	own, err := sqlite.Open(filepath.Join(dir, databaseFile))
	if err != nil {
		return err
	}
	return errors.Join(own.Dump(func(dump store.Dump) error { return records.Replace(dump, key) }), own.Close())
}

// Move copies a stopped verifier's records into an empty PostgreSQL database, verifies
// them there, and only then makes the folder use it. It returns where the SQLite file is kept.
func Move(dir, url string) (head approve.Head, aside string, err error) {
	folder, err := takeStopped(dir)
	if err != nil {
		return head, "", err
	}
	defer folder.Close()
	if IsShared(dir) {
		return head, "", problem.Invalid("To change to another database, use `assent backup` and `assent restore --database`.", "the verifier's records are in PostgreSQL already")
	}
	if head, err = checkOwn(dir); errors.Is(err, fs.ErrNotExist) || err == nil && head.Size == 0 {
		return head, "", problem.Invalid("Start with `assent serve --database URL`.", "there are no records in %s to move", dir)
	} else if err != nil {
		return head, "", err
	}
	if err := fillEmpty(url, dir, head); err != nil {
		return head, "", err
	}
	if err := (ledger.Folder{Path: dir}).Write(urlFile, []byte(url), true); err != nil {
		return head, "", err
	}
	if aside, err = os.MkdirTemp(dir, "before-move-"); err == nil {
		err = moveFiles(dir, aside, databaseFiles)
	}
	return head, aside, err
}

func fillEmpty(url, dir string, head approve.Head) error {
	database, err := postgres.Connect(context.Background(), url, secretIn(dir))
	if err != nil {
		return err
	}
	defer database.Close()
	records, err := leadAlone(database)
	if err != nil {
		return err
	}
	defer records.Close()
	// A move that was cut short has left the very same entries.
	if there, err := check(records, dir); err != nil || there.Size > 0 && there != head {
		return errors.Join(problem.Invalid("Give an empty database.", "the database %s holds other records, or cannot be read", database), err)
	}
	if err := copyIn(records, dir); err != nil {
		return fmt.Errorf("copying the records: %w", err)
	}
	there, err := check(records, dir)
	if err == nil && there != head {
		return fmt.Errorf("the copy has %d entries, and the signed record %d", there.Size, head.Size)
	}
	return err
}
