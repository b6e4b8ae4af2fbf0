CREATE TABLE activity (
    position INTEGER PRIMARY KEY,
    record   BLOB NOT NULL, -- JSON, kept as it was hashed
    hash     BLOB NOT NULL,
    mac      BLOB NOT NULL  -- lets one row be checked without walking the chain
) STRICT;

-- The signed ends of the activity chain, written with each batch of records.
CREATE TABLE anchor (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    body BLOB NOT NULL
) STRICT;
