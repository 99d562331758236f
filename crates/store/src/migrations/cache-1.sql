CREATE TABLE searches (
    -- SHA-256 of the engine and the request.
    fingerprint BLOB PRIMARY KEY,
    -- JSON: the evaluations, best first.
    lines       TEXT NOT NULL
) STRICT;

CREATE TABLE replies (
    -- The service and all that was asked of it.
    request TEXT PRIMARY KEY,
    -- JSON: the explorer's statistics, or the cloud's lines.
    reply   TEXT NOT NULL
) STRICT;
