-- With games and keepings, all that a repertoire is folded from.
-- Here and in cards, the account '' is the library's first player, before any game has named them.
CREATE TABLE book_events (
    id         INTEGER PRIMARY KEY,
    account    TEXT NOT NULL,
    at         INTEGER NOT NULL,
    -- JSON.
    fact       TEXT NOT NULL,
    -- The release that wrote it, and the row of settings with the thresholds of the time.
    release    TEXT NOT NULL,
    thresholds INTEGER REFERENCES settings
) STRICT;

-- Games up to this time came with the account's first import, and raise no question.
CREATE TABLE inbox_starts (
    account TEXT PRIMARY KEY,
    at      INTEGER NOT NULL
) STRICT;
INSERT INTO inbox_starts
    SELECT account, max(coalesce(day + coalesce(time_of_day, 0), 0))
    FROM (SELECT white AS account, day, time_of_day FROM games
          UNION ALL SELECT black, day, time_of_day FROM games)
    WHERE account IN (SELECT lower(value) FROM players, json_each(players.accounts))
    GROUP BY account;

-- Games against Tabiya. A row is rewritten until its game is over, and then joins games.
CREATE TABLE sparring (
    account    TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    -- JSON.
    game       TEXT NOT NULL,
    PRIMARY KEY (account, started_at)
) STRICT;
