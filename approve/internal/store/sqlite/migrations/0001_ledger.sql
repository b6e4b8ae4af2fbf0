CREATE TABLE entries (
    position  INTEGER PRIMARY KEY,
    time_ms   INTEGER NOT NULL,
    statement BLOB NOT NULL,
    proofs    BLOB NOT NULL -- a JSON array
) STRICT;

-- The signed head, written with each entry, so that a cut tail shows.
CREATE TABLE head (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    note TEXT NOT NULL
) STRICT;

CREATE TABLE attachments (
    digest  BLOB PRIMARY KEY,
    request TEXT, -- the open request that holds it; NULL once a statement that names it has landed
    salt    BLOB NOT NULL,
    data    BLOB NOT NULL
) STRICT;
CREATE INDEX attachments_by_request ON attachments (request) WHERE request IS NOT NULL;

CREATE TABLE requests (
    id        TEXT PRIMARY KEY,
    closed_ms INTEGER, -- NULL while it is open
    body      BLOB NOT NULL,
    mac       BLOB NOT NULL
) STRICT;
CREATE INDEX requests_by_closing ON requests (closed_ms);
