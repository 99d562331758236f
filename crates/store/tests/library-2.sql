-- A library in format 2. Never edit this: every later release must open it whole.
PRAGMA application_id = 1415668300;
PRAGMA user_version = 2;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE book_events (
    id         INTEGER PRIMARY KEY,
    account    TEXT NOT NULL,
    at         INTEGER NOT NULL,
    fact       TEXT NOT NULL,
    release    TEXT NOT NULL,
    thresholds INTEGER REFERENCES settings
) STRICT;
INSERT INTO "book_events" VALUES(1,'me',1742904000,'{"decision":{"position":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -","played":"b1c3","game_at":1742428800,"choice":"keep"}}','0.1.0',1);
INSERT INTO "book_events" VALUES(2,'me',1742904000,'{"decision":{"position":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -","played":"b1c3","game_at":1742515200,"choice":"keep"}}','0.1.0',1);
INSERT INTO "book_events" VALUES(3,'me',1742904000,'{"assessment":{"position":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -","comparison":{"best":{"score":{"cp":27},"line":["g1f3","g8f6","f3e5","f6e4"],"depth":4,"nodes":1060,"source":"local"},"played":{"score":{"cp":27},"line":["g1f3","g8f6","f3e5","f6e4"],"depth":4,"nodes":1060,"source":"local"},"confidence":"unverified"},"engine":"Tabiya 0.1.0 net fca0","is_audit":true,"trend":{"win_points":null,"plays":3}}}','0.1.0',1);
INSERT INTO "book_events" VALUES(4,'me',1742904000,'{"assessment":{"position":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -","comparison":{"best":{"score":{"cp":27},"line":["g1f3","g8f6","f3e5","f6e4"],"depth":4,"nodes":1060,"source":"local"},"played":{"score":{"cp":-3},"line":["b1c3","b8c6"],"depth":4,"nodes":1060,"source":"local"},"confidence":"unverified"},"engine":"Tabiya 0.1.0 net fca0","is_audit":true,"trend":{"win_points":null,"plays":2}}}','0.1.0',1);
INSERT INTO "book_events" VALUES(5,'me',1742904000,'{"assessment":{"position":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -","comparison":{"best":{"score":{"cp":31},"line":["e2e4","e7e5","g1f3","b8c6","f1b5","g8f6","e1g1","f8c5","d2d3","d7d6","b5c6","b7c6"],"depth":15,"nodes":100000,"source":"local"},"played":{"score":{"cp":31},"line":["e2e4","e7e5","g1f3","b8c6","f1b5","g8f6","e1g1","f8c5","d2d3","d7d6","b5c6","b7c6"],"depth":15,"nodes":100000,"source":"local"},"confidence":"unverified"},"engine":"Tabiya 0.1.0 net fca0","is_audit":false,"trend":null}}','0.1.0',1);
INSERT INTO "book_events" VALUES(6,'me',1742904000,'{"assessment":{"position":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -","comparison":{"best":{"score":{"cp":22},"line":["d2d4","d7d5","c2c4","d5c4"],"depth":4,"nodes":503,"source":"local"},"played":{"score":{"cp":22},"line":["e2e4"],"depth":4,"nodes":89,"source":"local"},"confidence":"unverified"},"engine":"Tabiya 0.1.0 net fca0","is_audit":true,"trend":null}}','0.1.0',1);
INSERT INTO "book_events" VALUES(7,'me',1742904000,'{"reverse":{"position":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -","challenger":"b1c3","incumbent":"g1f3"}}','0.1.0',1);
INSERT INTO "book_events" VALUES(8,'me',1742904000,'{"adopt":{"color":"black","steps":[{"ply":0,"move":"e2e4"},{"ply":1,"move":"e7e6","note":"The French."},{"ply":2,"move":"d2d4"},{"ply":3,"move":"d7d5"}],"overrules":true}}','0.1.0',1);
INSERT INTO "book_events" VALUES(9,'me',1742904000,'{"pin":["e2e4","c7c5","c2c3"]}','0.1.0',1);
INSERT INTO "book_events" VALUES(10,'me',1742904000,'{"note":{"color":"white","line":["e2e4","c7c5","c2c3"],"text":"Alapin"}}','0.1.0',1);
INSERT INTO "book_events" VALUES(11,'me',1742904000,'{"pin":["e2e4","c7c6","d2d4"]}','0.1.0',1);
INSERT INTO "book_events" VALUES(12,'me',1742904000,'{"unpin":"rnbqkbnr/pp1ppppp/2p5/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -"}','0.1.0',1);
INSERT INTO "book_events" VALUES(13,'me',1742904000,'{"drop":{"color":"white","line":["e2e4","a7a6"]}}','0.1.0',1);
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
INSERT INTO "cards" VALUES(1,'me','rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -','best_move','g1f3','{"exercise":{"position":{"start":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","moves":["e2e4","e7e5"]},"best":{"score":{"cp":27},"line":["g1f3","g8f6","f3e5","f6e4"],"depth":4,"nodes":1060,"source":"local"},"known":[],"confidence":"unverified","objective":"best_move","acceptable_loss":2.0,"minimum_loss":5.0,"opening":{"full_moves":5,"minimum_loss":10.0,"mates_only":true},"engine":{"name":"Tabiya 0.1.0 net fca0","threads":1,"hash_mb":16,"resets":true},"quick_nodes":50000,"confirmation_nodes":50000,"verification_nodes":null},"answer":"g1f3","mistake":"b1c3","games":2,"themes":[],"explanation":null,"provisional":false,"from_book":true}','{"version":"fsrs6_v1","memory":{"stability_days":0.212,"difficulty":6.4133,"last_review_at":1742904000},"due_at":1742990400,"reviews":1,"lapses":1,"parameters_id":"52a40583da50fccd7f74713543634fe6d25d945fb675a384cdde9053faf9ee67","origin":"new","legacy":null}');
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
INSERT INTO "games" VALUES(1,NULL,'me','rival',NULL,NULL,'1-0',1740787200,NULL,NULL,NULL,'King''s Knight Opening','e2e4 e7e5 g1f3','[White "me"]
[Black "rival"]
[Date "2025.03.01"]
[Result "1-0"]

1. e4 e5 2. Nf3 1-0

');
INSERT INTO "games" VALUES(2,NULL,'me','rival',NULL,NULL,'1-0',1740873600,NULL,NULL,NULL,'King''s Knight Opening','e2e4 e7e5 g1f3','[White "me"]
[Black "rival"]
[Date "2025.03.02"]
[Result "1-0"]

1. e4 e5 2. Nf3 1-0

');
INSERT INTO "games" VALUES(3,NULL,'me','rival',NULL,NULL,'1-0',1740960000,NULL,NULL,NULL,'King''s Knight Opening','e2e4 e7e5 g1f3','[White "me"]
[Black "rival"]
[Date "2025.03.03"]
[Result "1-0"]

1. e4 e5 2. Nf3 1-0

');
INSERT INTO "games" VALUES(4,NULL,'me','rival',NULL,NULL,'1-0',1742428800,NULL,NULL,NULL,'Vienna Game','e2e4 e7e5 b1c3','[White "me"]
[Black "rival"]
[Date "2025.03.20"]
[Result "1-0"]

1. e4 e5 2. Nc3 1-0

');
INSERT INTO "games" VALUES(5,NULL,'me','rival',NULL,NULL,'1-0',1742515200,NULL,NULL,NULL,'Vienna Game','e2e4 e7e5 b1c3','[White "me"]
[Black "rival"]
[Date "2025.03.21"]
[Result "1-0"]

1. e4 e5 2. Nc3 1-0

');
INSERT INTO "games" VALUES(6,NULL,'me','tabiya (1500)',1500,1500,'0-1',1742860800,43204,NULL,'rapid','King''s Pawn Game','e2e4 e7e5','[Event "Sparring"]
[Date "2025.03.25"]
[White "me"]
[Black "Tabiya (1500)"]
[Result "0-1"]
[UTCTime "12:00:04"]
[WhiteElo "1500"]
[BlackElo "1500"]
[TimeControl "600+5"]

1. e4 { [%clk 0:10:00] } 1... e5 { [%clk 0:10:00] } 0-1

');
CREATE TABLE inbox_starts (
    account TEXT PRIMARY KEY,
    at      INTEGER NOT NULL
) STRICT;
INSERT INTO "inbox_starts" VALUES('me',1740960000);
CREATE TABLE keepings (
    id       INTEGER PRIMARY KEY,
    account  TEXT NOT NULL,
    position TEXT NOT NULL,
    played   TEXT NOT NULL,
    kept     INTEGER NOT NULL,
    at       INTEGER NOT NULL
) STRICT;
CREATE TABLE players (
    id       INTEGER PRIMARY KEY,
    accounts TEXT NOT NULL
) STRICT;
INSERT INTO "players" VALUES(1,'["me"]');
CREATE TABLE practice (
    id        INTEGER PRIMARY KEY,
    event_id  TEXT NOT NULL UNIQUE,
    card      INTEGER NOT NULL REFERENCES cards,
    event     TEXT NOT NULL,
    scheduler TEXT NOT NULL
) STRICT;
INSERT INTO "practice" VALUES(1,'1742904000-e0afa9259fa5ce73',1,'{"id":"1742904000-e0afa9259fa5ce73","at":1742904000,"action":{"answer":{"answer":"c2c3","grade":"incorrect","hinted":false,"unseen":false,"milliseconds":0}}}','1c9d7ea47ae0d063d602cc50e4ee0a3a305b96b999f10f77be1e27b085de7100');
CREATE TABLE retractions (
    event_id TEXT PRIMARY KEY REFERENCES practice (event_id)
) STRICT;
CREATE TABLE settings (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,
    value TEXT NOT NULL
) STRICT;
INSERT INTO "settings" VALUES(1,'repertoire','{"max_plies":30,"confirming_plays":2,"candidate_encounters":8,"half_life_days":120.0,"alt_share":0.1,"quarantine_loss":10.0,"refusal_loss":20.0,"floor":35.0,"line_budget":20.0,"clear_lead":2.0,"tolerance":9.0,"repeat_plays":2,"evidence_games":6,"results_lead":0.1,"trend_lead":2.0,"incumbent_replays":3,"challenge_encounters":8,"alternating_plays":3,"suppression_encounters":10,"gap_reach":0.02,"audit_depth":4,"audit_lines":3,"coach_positions":20,"alerts_per_game":3,"alert_seconds":60,"mature_days":21}');
CREATE TABLE sparring (
    account    TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    game       TEXT NOT NULL,
    PRIMARY KEY (account, started_at)
) STRICT;
INSERT INTO "sparring" VALUES('me',1742904004,'{"setup":{"color":"white","rival":{"human":1500},"clock":{"seconds":600,"increment":5},"coach":true,"line":[]},"started_at":1742904004,"position":{"start":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","moves":["e2e4","e7e5"]},"ranked":true,"rating":1500.0,"alert":null,"end":{"result":{"win":"black"},"termination":"resignation","rating":1484.0},"alerts":0,"clocks":[598867,600000],"turn_began":1742904005131,"readings":[600000,600000]}');
CREATE INDEX games_by_url ON games (url);
CREATE INDEX games_by_players ON games (white, black, length(moves));
CREATE INDEX practice_by_card ON practice (card);
COMMIT;
