CREATE TABLE searches (
    -- SHA-256 of the engine and the request.
    fingerprint BLOB PRIMARY KEY,
    -- JSON: the evaluations, best first.
    lines       TEXT NOT NULL
) STRICT;
