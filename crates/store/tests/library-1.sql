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
INSERT INTO "cards" VALUES(1,'novice','rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq -','avoid_mate','e2e4','{"exercise":{"position":{"start":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","moves":["f2f3","e7e5"]},"best":{"score":{"cp":-21},"line":["e2e4","g8f6"],"depth":5,"nodes":1000,"source":"local"},"known":[{"score":{"mate":-1},"line":["g2g4","d8h4"],"depth":127,"nodes":253,"source":"local"}],"confidence":"confirmed","objective":"avoid_mate","acceptable_loss":2.0,"minimum_loss":5.0,"opening":{"full_moves":5,"minimum_loss":10.0,"mates_only":true},"engine":{"name":"Tabiya 0.1.0 net fca0","threads":1,"hash_mb":16,"resets":true},"quick_nodes":1000,"confirmation_nodes":1000,"verification_nodes":null},"answer":"e2e4","mistake":"g2g4","games":1,"themes":["allowed_mate"],"explanation":null,"provisional":false}','{"version":"fsrs6_v1","memory":{"stability_days":0.212,"difficulty":6.4133,"last_review_at":1800000000},"due_at":1800086400,"reviews":1,"lapses":1,"parameters_id":"52a40583da50fccd7f74713543634fe6d25d945fb675a384cdde9053faf9ee67","origin":"new","legacy":null}');
INSERT INTO "practice" VALUES(1,'1800000000-f9174d8d9a1af543',1,'{"id":"1800000000-f9174d8d9a1af543","at":1800000000,"action":{"answer":{"answer":null,"grade":"incorrect","hinted":false,"unseen":false,"milliseconds":0}}}','1c9d7ea47ae0d063d602cc50e4ee0a3a305b96b999f10f77be1e27b085de7100');
INSERT INTO "practice" VALUES(2,'1800000000-5f5594e367d2c3fa',1,'{"id":"1800000000-5f5594e367d2c3fa","at":1800000000,"action":"hint"}','1c9d7ea47ae0d063d602cc50e4ee0a3a305b96b999f10f77be1e27b085de7100');
INSERT INTO "practice" VALUES(3,'1800000000-bcaac7fd535e835b',1,'{"id":"1800000000-bcaac7fd535e835b","at":1800000000,"action":{"answer":{"answer":"g2g4","grade":"incorrect","hinted":true,"unseen":false,"milliseconds":0}}}','1c9d7ea47ae0d063d602cc50e4ee0a3a305b96b999f10f77be1e27b085de7100');
INSERT INTO "retractions" VALUES('1800000000-f9174d8d9a1af543');
INSERT INTO "settings" VALUES(1,'analysis','[{"name":"Tabiya 0.1.0 net fca0","threads":1,"hash_mb":16,"resets":true},{"full_moves":15,"minimum_loss":5.0,"opening":{"full_moves":5,"minimum_loss":10.0,"mates_only":true},"habits":true,"certain_loss":15.0,"initial_nodes":500,"confirmation_nodes":1000,"verification_nodes":null,"cloud_min_depth":null}]');
INSERT INTO "settings" VALUES(9,'accounts','[{"site":"lichess","name":"Novice","from":0,"next":1711324800001,"has_caught_up":true,"tags":{}}]');
CREATE INDEX games_by_url ON games (url);
CREATE INDEX games_by_players ON games (white, black, length(moves));
COMMIT;
