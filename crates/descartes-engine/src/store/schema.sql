-- Long texts (contexts, and sources that were read), zlib-compressed and kept once.
CREATE TABLE texts (
    id   INTEGER PRIMARY KEY,
    size INTEGER NOT NULL, -- in bytes, before compression
    body BLOB NOT NULL
) STRICT;
CREATE INDEX texts_by_size ON texts (size);

CREATE TABLE runs (
    id             TEXT PRIMARY KEY,
    created        INTEGER NOT NULL DEFAULT (unixepoch()),
    updated        INTEGER NOT NULL DEFAULT (unixepoch()),
    replay_version INTEGER NOT NULL,
    context        INTEGER NOT NULL REFERENCES texts,
    setup          TEXT NOT NULL, -- JSON
    report         TEXT           -- JSON; null unless the run is finished
) STRICT;

-- Each run's log, which only grows.
CREATE TABLE inputs (
    run      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL, -- from 0, with no gaps
    text     INTEGER REFERENCES texts,
    json     TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT;
