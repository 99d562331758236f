CREATE TABLE games (
    id           INTEGER PRIMARY KEY,
    -- The game's address on Lichess or Chess.com.
    url          TEXT,
    -- Names in lower case.
    white        TEXT NOT NULL,
    black        TEXT NOT NULL,
    white_rating INTEGER,
    black_rating INTEGER,
    result       TEXT,
    -- Seconds from 1970 to the start of the day, and from there to the first move.
    day          INTEGER,
    time_of_day  INTEGER,
    round        TEXT,
    speed        TEXT,
    opening      TEXT,
    -- UCI moves, separated by spaces.
    moves        TEXT NOT NULL,
    -- The fact: every column above is derived from it.
    pgn          TEXT NOT NULL
) STRICT;
CREATE INDEX games_by_url ON games (url);
CREATE INDEX games_by_players ON games (white, black, length(moves));

-- Each time the user's accounts change, a row is added.
CREATE TABLE players (
    id       INTEGER PRIMARY KEY,
    -- A JSON array of names.
    accounts TEXT NOT NULL
) STRICT;

CREATE TABLE evidence (
    id         INTEGER PRIMARY KEY,
    engine     TEXT NOT NULL,
    position   TEXT NOT NULL,
    played     TEXT NOT NULL,
    -- The UCI moves that it holds for, or '*' for any that lead to the position.
    history    TEXT NOT NULL,
    nodes      INTEGER NOT NULL,
    -- JSON: the best line and the played move's.
    comparison TEXT NOT NULL,
    UNIQUE (engine, position, played, history, nodes)
) STRICT;

-- The latest row for a move says whether it is played on purpose.
CREATE TABLE keepings (
    id       INTEGER PRIMARY KEY,
    account  TEXT NOT NULL,
    position TEXT NOT NULL,
    played   TEXT NOT NULL,
    kept     INTEGER NOT NULL,
    at       INTEGER NOT NULL
) STRICT;

-- The latest row of a name counts.
CREATE TABLE settings (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,
    -- JSON.
    value TEXT NOT NULL
) STRICT;

CREATE TABLE cards (
    id        INTEGER PRIMARY KEY,
    account   TEXT NOT NULL,
    position  TEXT NOT NULL,
    objective TEXT NOT NULL,
    answer    TEXT NOT NULL,
    -- JSON: the exercise and the mistake behind it.
    card      TEXT NOT NULL,
    -- JSON: the schedule that the card's events lead to.
    state     TEXT NOT NULL,
    UNIQUE (position, objective, answer, account)
) STRICT;

CREATE TABLE practice (
    id        INTEGER PRIMARY KEY,
    event_id  TEXT NOT NULL UNIQUE,
    card      INTEGER NOT NULL REFERENCES cards,
    -- JSON: what the player did, and when.
    event     TEXT NOT NULL,
    -- The fingerprint of the scheduler's settings at the time.
    scheduler TEXT NOT NULL
) STRICT;
CREATE INDEX practice_by_card ON practice (card);

-- Events that were taken back.
CREATE TABLE retractions (
    event_id TEXT PRIMARY KEY REFERENCES practice (event_id)
) STRICT;
