-- Notes for people to read. Nothing is decided by them.
CREATE TABLE key_use (
    key     TEXT PRIMARY KEY,
    time_ms INTEGER NOT NULL,
    synced  INTEGER NOT NULL
) STRICT;
