CREATE TABLE outbox (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL, -- the digest of the attachment with its address
    rank    INTEGER NOT NULL,
    body    BLOB NOT NULL,
    mac     BLOB NOT NULL
) STRICT;
CREATE INDEX outbox_by_channel ON outbox (channel, rank, id);

-- How delivery is going. It also says whom to tell when the ledger cannot.
CREATE TABLE channels (
    channel TEXT PRIMARY KEY,
    body    BLOB NOT NULL,
    mac     BLOB NOT NULL
) STRICT;
