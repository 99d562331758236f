-- A library as release 0.1.0 wrote it. Never edit this: every later release must open it whole.
PRAGMA application_id = 1415668300;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE evidence (
    id         INTEGER PRIMARY KEY,
    engine     TEXT NOT NULL,
    position   TEXT NOT NULL,
    played     TEXT NOT NULL,
    history    TEXT NOT NULL,
    nodes      INTEGER NOT NULL,
    comparison TEXT NOT NULL,
    UNIQUE (engine, position, played, history, nodes)
) STRICT;
INSERT INTO "evidence" VALUES(1,'Tabiya 0.1.0 net 2daf; threads 1; hash 16; reset','rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq -','g2g4','*',500,'{"best":{"score":{"cp":-78},"line":["c2c4","f8c5"],"depth":4,"nodes":500,"source":"local"},"played":{"score":{"mate":-1},"line":["g2g4","d8h4"],"depth":127,"nodes":322,"source":"local"},"confidence":"unverified"}');
INSERT INTO "evidence" VALUES(2,'Tabiya 0.1.0 net 2daf; threads 1; hash 16; reset','rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq -','g2g4','*',1000,'{"best":{"score":{"cp":-81},"line":["c2c4","d8h4","g2g3","h4c4","b1a3","f8a3","b2a3"],"depth":6,"nodes":1000,"source":"local"},"played":{"score":{"mate":-1},"line":["g2g4","d8h4"],"depth":127,"nodes":322,"source":"local"},"confidence":"unverified"}');
CREATE TABLE games (
    id           INTEGER PRIMARY KEY,
    url          TEXT,
    white        TEXT NOT NULL,
    black        TEXT NOT NULL,
    white_rating INTEGER,
    black_rating INTEGER,
    result       TEXT,
    day          INTEGER,
    time_of_day  INTEGER,
    round        TEXT,
    speed        TEXT,
    opening      TEXT,
    moves        TEXT NOT NULL,
    pgn          TEXT NOT NULL
) STRICT;
INSERT INTO "games" VALUES(1,'https://lichess.org/abcd1234','novice','rival',900,NULL,'0-1',1711324800,NULL,NULL,'blitz','Barnes Opening: Fool''s Mate','f2f3 e7e5 g2g4 d8h4','[Site "https://lichess.org/abcd1234"]
[White "Novice"]
[Black "Rival"]
[WhiteElo "900"]
[Date "2024.03.25"]
[TimeControl "300+3"]
[Result "0-1"]

1. f3 { [%clk 0:05:00] } 1... e5 2. g4 Qh4# 0-1

');
CREATE TABLE keepings (
    id       INTEGER PRIMARY KEY,
    account  TEXT NOT NULL,
    position TEXT NOT NULL,
    played   TEXT NOT NULL,
    kept     INTEGER NOT NULL,
    at       INTEGER NOT NULL
) STRICT;
INSERT INTO "keepings" VALUES(1,'novice','rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -','f2f3',1,1798191449);
CREATE TABLE players (
    id       INTEGER PRIMARY KEY,
    accounts TEXT NOT NULL
) STRICT;
INSERT INTO "players" VALUES(1,'["Novice"]');
CREATE TABLE settings (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,
    value TEXT NOT NULL
) STRICT;
CREATE TABLE cards (
    id        INTEGER PRIMARY KEY,
    account   TEXT NOT NULL,
    position  TEXT NOT NULL,
    objective TEXT NOT NULL,
    answer    TEXT NOT NULL,
    card      TEXT NOT NULL,
    state     TEXT NOT NULL,
    UNIQUE (position, objective, answer, account)
) STRICT;
CREATE TABLE practice (
    id        INTEGER PRIMARY KEY,
    event_id  TEXT NOT NULL UNIQUE,
    card      INTEGER NOT NULL REFERENCES cards,
    event     TEXT NOT NULL,
    scheduler TEXT NOT NULL
) STRICT;
CREATE INDEX practice_by_card ON practice (card);
CREATE TABLE retractions (
    event_id TEXT PRIMARY KEY REFERENCES practice (event_id)
) STRICT;
CREATE INDEX games_by_url ON games (url);
CREATE INDEX games_by_players ON games (white, black, length(moves));
COMMIT;
