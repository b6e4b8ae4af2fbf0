-- The runs that have not ended.
CREATE TABLE runs (
    id   TEXT PRIMARY KEY,
    body BLOB NOT NULL,
    mac  BLOB NOT NULL
) STRICT;
