-- What machines have reported of each agent session.
CREATE TABLE IF NOT EXISTS reports (
    id         TEXT PRIMARY KEY,
    updated_ms INTEGER NOT NULL,
    body       BLOB NOT NULL,
    mac        BLOB NOT NULL
) STRICT;

CREATE INDEX IF NOT EXISTS reports_by_time ON reports (updated_ms);
