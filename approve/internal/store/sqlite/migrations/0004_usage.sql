-- What each team has used of its envelope, by day and by run.
CREATE TABLE usage (
    key        TEXT PRIMARY KEY,
    actions    INTEGER NOT NULL,
    spend      INTEGER NOT NULL, -- millionths
    updated_ms INTEGER NOT NULL,
    mac        BLOB NOT NULL
) STRICT, WITHOUT ROWID;
