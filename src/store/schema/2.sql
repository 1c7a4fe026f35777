-- Version 2: the lesson that a restart carries on with.

-- 1 for a house bot, as against a program that said `json bot`. Version 1 knew them only by their names.
ALTER TABLE games ADD COLUMN house INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standings ADD COLUMN house INTEGER NOT NULL DEFAULT 0;
UPDATE games SET house = 1 WHERE bot AND rtrim(player, '0123456789') IN ('random-', 'greedy-', 'solver-');
UPDATE standings SET house = 1 WHERE bot AND rtrim(player, '0123456789') IN ('random-', 'greedy-', 'solver-');

-- With these, a new name reaches every row of its player.
ALTER TABLE races ADD COLUMN host_seat INTEGER;
CREATE INDEX races_by_host ON races (host_seat);
CREATE INDEX standings_by_seat ON standings (seat);

ALTER TABLE numbers ADD COLUMN seat INTEGER NOT NULL DEFAULT 0;
UPDATE numbers SET seat = (SELECT ifnull(max(seat), 0) FROM (SELECT seat FROM games UNION ALL SELECT seat FROM standings));

-- One row. Times on the hall's clocks are in microseconds, here and below.
CREATE TABLE lesson (
    alive_at    INTEGER,           -- Unix time of the last write
    real_time   INTEGER NOT NULL,
    lesson_time INTEGER NOT NULL,  -- stands still in a pause
    assignment  INTEGER
);
INSERT INTO lesson VALUES (NULL, 0, 0, NULL);

-- Only those that a teacher has set.
CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL);

CREATE TABLE members (
    seat       INTEGER PRIMARY KEY,
    player     TEXT NOT NULL,
    bot        INTEGER NOT NULL,
    token      TEXT NOT NULL,
    naming     TEXT NOT NULL,      -- 'generated', 'chosen' or 'fixed'
    muted      INTEGER NOT NULL,
    away_since INTEGER
);

-- The columns of games, and then what it takes to play on.
CREATE TABLE games_in_play (
    id INTEGER PRIMARY KEY, seat INTEGER, player TEXT, player_key TEXT, bot INTEGER, puzzle TEXT, start TEXT,
    current TEXT, status TEXT, moves INTEGER, par INTEGER, millis INTEGER, assisted INTEGER, race INTEGER,
    finished_at INTEGER, log BLOB, truncated INTEGER, difficulty INTEGER, worth INTEGER, house INTEGER,
    real_clock INTEGER NOT NULL,
    started    INTEGER NOT NULL,
    changed    INTEGER NOT NULL,
    fresh      INTEGER NOT NULL,
    last       INTEGER             -- the move; 254 is an undo, and 255 a restart
);

CREATE INDEX games_in_play_by_seat ON games_in_play (seat);

-- Each game in play as it would be stored if the lesson never went on.
CREATE VIEW games_cut_off AS
SELECT id, seat, player, player_key, bot, puzzle, start, current, 'abandoned' AS status, moves, par,
       max(0, iif(real_clock, real_time, lesson_time) - started) / 1000 AS millis,
       assisted, race, alive_at AS finished_at, log, truncated, difficulty, worth, house
FROM games_in_play, lesson;

-- Running races as they would be stored if they ended now, with the columns of races and standings.
CREATE TABLE races_in_play (
    id INTEGER PRIMARY KEY, kind TEXT, host TEXT, puzzle TEXT, start TEXT, par INTEGER, fewest INTEGER,
    finished_at INTEGER, worth INTEGER, host_seat INTEGER
);
CREATE TABLE standings_in_play (
    race INTEGER, place INTEGER, game INTEGER, seat INTEGER, player TEXT, bot INTEGER, status TEXT, moves INTEGER,
    millis INTEGER, house INTEGER,
    PRIMARY KEY (race, place)
) WITHOUT ROWID;

CREATE TABLE assignments (id INTEGER PRIMARY KEY, board TEXT NOT NULL, par INTEGER, fresh INTEGER NOT NULL);

CREATE TABLE records (
    assignment    INTEGER NOT NULL,
    seat          INTEGER NOT NULL,
    player        TEXT NOT NULL,
    bot           INTEGER NOT NULL,
    game          INTEGER,         -- the latest attempt
    moves         INTEGER,
    helped        INTEGER NOT NULL,
    best_moves    INTEGER,
    best_assisted INTEGER,
    PRIMARY KEY (assignment, seat)
) WITHOUT ROWID;
CREATE INDEX records_by_seat ON records (seat);
