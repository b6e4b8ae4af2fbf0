package sqlite

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A released migration never changes. Its name starts with its number.
//
//go:embed migrations/*.sql
var migrations embed.FS

// additions are tables that an earlier version can ignore. A migration would keep it
// from checking the database, since it refuses a number that it does not know.
//
//go:embed additions.sql
var additions string

type migration struct {
	number int
	file   string
}

func knownMigrations() ([]migration, error) {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	known := make([]migration, len(files))
	for i, file := range files {
		digits, _, _ := strings.Cut(file.Name(), "_")
		if known[i].number, err = strconv.Atoi(digits); err != nil {
			return nil, err
		}
		known[i].file = "migrations/" + file.Name()
	}
	return known, nil
}

// appliedMigrations refuses a database that a newer version has migrated.
func appliedMigrations(db querier) ([]int, error) {
	known, err := knownMigrations()
	if err != nil {
		return nil, err
	}
	rows, err := db.Query("SELECT number FROM migrations")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var applied []int
	for rows.Next() {
		var number int
		if err := rows.Scan(&number); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(known, func(m migration) bool { return m.number == number }) {
			return nil, fmt.Errorf("a newer version of Assent wrote it (migration %d); upgrade Assent", number)
		}
		applied = append(applied, number)
	}
	return applied, rows.Err()
}

func migrate(t transaction) error {
	if err := t.exec("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY) STRICT"); err != nil {
		return err
	}
	applied, err := appliedMigrations(t.tx)
	if err != nil {
		return err
	}
	known, err := knownMigrations()
	if err != nil {
		return err
	}
	for _, m := range known {
		if slices.Contains(applied, m.number) {
			continue
		}
		script, err := migrations.ReadFile(m.file)
		if err != nil {
			return err
		}
		if err := t.exec(string(script)); err != nil {
			return fmt.Errorf("migration %d: %w", m.number, err)
		}
		if err := t.exec("INSERT INTO migrations VALUES (?)", m.number); err != nil {
			return err
		}
	}
	return t.exec(additions)
}
