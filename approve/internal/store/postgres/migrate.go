package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
)

// A released migration never changes. They are numbered from 1, with no gap.
//
//go:embed migrations/*.sql
var migrations embed.FS

func knownMigrations() []string {
	files, _ := fs.Glob(migrations, "migrations/*.sql") // only a bad pattern fails
	return files
}

// appliedMigrations refuses a database that a newer version has migrated.
func appliedMigrations(r reader) (int, error) {
	applied, err := one(all(r, pgx.RowTo[int], "SELECT coalesce(max(number), 0) FROM migrations"))
	if applied > len(knownMigrations()) {
		return 0, fmt.Errorf("a newer version of Assent wrote it (migration %d); upgrade Assent", applied)
	}
	return applied, unlessNew(err)
}

// migrate runs on the session that holds the lock, so never under a verifier that is leading.
func migrate(ctx context.Context, conn *pgx.Conn, applied int) error {
	for i, file := range knownMigrations()[applied:] {
		script, err := migrations.ReadFile(file)
		if err != nil {
			return err
		}
		// Statements that are sent as one text are one transaction.
		number := applied + i + 1
		if _, err := conn.Exec(ctx, fmt.Sprintf("CREATE TABLE IF NOT EXISTS migrations (number integer PRIMARY KEY); %s INSERT INTO migrations VALUES (%d)", script, number)); err != nil {
			return fmt.Errorf("migration %d: %w", number, err)
		}
	}
	return nil
}
