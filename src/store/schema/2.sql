-- Version 2: the lesson that a restart carries on with, the roster, and assignments.

-- 1 for a house bot, as against a program that said `json bot`. Version 1 knew them only by their names.
ALTER TABLE games ADD COLUMN house INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standings ADD COLUMN house INTEGER NOT NULL DEFAULT 0;
UPDATE games SET house = 1 WHERE bot AND rtrim(player, '0123456789') IN ('random-', 'greedy-', 'solver-');
UPDATE standings SET house = 1 WHERE bot AND rtrim(player, '0123456789') IN ('random-', 'greedy-', 'solver-');

-- The number in students of a player who had logged in. With these, a new name reaches every row of its player.
ALTER TABLE games ADD COLUMN student INTEGER;
ALTER TABLE standings ADD COLUMN student INTEGER;
ALTER TABLE races ADD COLUMN host_seat INTEGER;
ALTER TABLE races ADD COLUMN host_student INTEGER;
CREATE INDEX games_by_student ON games (student, worth, id) WHERE student IS NOT NULL;
CREATE INDEX standings_by_seat ON standings (seat);
CREATE INDEX standings_by_student ON standings (student) WHERE student IS NOT NULL;
CREATE INDEX races_by_host ON races (host_seat);

-- Whose share of the store a game is: a guest's source, minus a student's number, or 0.
ALTER TABLE games ADD COLUMN holder INTEGER NOT NULL DEFAULT 0;
CREATE INDEX games_by_holder ON games (worth, holder);
UPDATE games SET worth = iif(status = 'solved', 3, 2) WHERE NOT bot;

ALTER TABLE numbers ADD COLUMN seat INTEGER NOT NULL DEFAULT 0;
UPDATE numbers SET seat = (SELECT ifnull(max(seat), 0) FROM (SELECT seat FROM games UNION ALL SELECT seat FROM standings));

-- One row. Times on the hall's clocks are in microseconds, here and below.
CREATE TABLE lesson (
    alive_at    INTEGER,           -- Unix time of the last write
    real_time   INTEGER NOT NULL,
    lesson_time INTEGER NOT NULL,  -- stands still in a pause
    assignment  INTEGER,
    salt        INTEGER NOT NULL   -- with it, an address gives a source
);
INSERT INTO lesson VALUES (NULL, 0, 0, NULL, 0);

-- Only those that a teacher has set.
CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL);

CREATE TABLE members (
    seat       INTEGER PRIMARY KEY,
    player     TEXT NOT NULL,
    bot        INTEGER NOT NULL,
    token      TEXT NOT NULL,
    naming     TEXT NOT NULL,      -- 'generated', 'chosen' or 'fixed'
    muted      INTEGER NOT NULL,
    away_since INTEGER,
    student    INTEGER,
    source     INTEGER NOT NULL,
    teacher    INTEGER NOT NULL    -- only a place in line, and no rights
);

-- The columns of games, and then what it takes to play on.
CREATE TABLE games_in_play (
    id INTEGER PRIMARY KEY, seat INTEGER, player TEXT, player_key TEXT, bot INTEGER, puzzle TEXT, start TEXT,
    current TEXT, status TEXT, moves INTEGER, par INTEGER, millis INTEGER, assisted INTEGER, race INTEGER,
    finished_at INTEGER, log BLOB, truncated INTEGER, difficulty INTEGER, worth INTEGER, house INTEGER,
    student INTEGER, holder INTEGER,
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
       assisted, race, alive_at AS finished_at, log, truncated, difficulty, worth, house, student, holder
FROM games_in_play, lesson;

-- Running races as they would be stored if they ended now, with the columns of races and standings.
CREATE TABLE races_in_play (
    id INTEGER PRIMARY KEY, kind TEXT, host TEXT, puzzle TEXT, start TEXT, par INTEGER, fewest INTEGER,
    finished_at INTEGER, worth INTEGER, host_seat INTEGER, host_student INTEGER
);
CREATE TABLE standings_in_play (
    race INTEGER, place INTEGER, game INTEGER, seat INTEGER, player TEXT, bot INTEGER, status TEXT, moves INTEGER,
    millis INTEGER, house INTEGER, student INTEGER,
    PRIMARY KEY (race, place)
) WITHOUT ROWID;

CREATE TABLE students (
    number  INTEGER PRIMARY KEY AUTOINCREMENT,
    id      TEXT NOT NULL,         -- these three as the class list has them
    name    TEXT NOT NULL,
    section TEXT NOT NULL,
    player  TEXT NOT NULL,         -- the name in the hall
    code    TEXT NOT NULL,
    barred  INTEGER NOT NULL DEFAULT 0,
    muted   INTEGER NOT NULL DEFAULT 0
);

-- One row: how often a class list has been taken in, and which of those times the server has seen.
CREATE TABLE roster (revision INTEGER NOT NULL, seen INTEGER NOT NULL);
INSERT INTO roster VALUES (0, 0);

-- Here and in records, a row is a student's with seat 0, or a guest's with student 0.
CREATE TABLE visits (
    student INTEGER NOT NULL,
    seat    INTEGER NOT NULL,
    day     TEXT NOT NULL,         -- in the server's time zone
    PRIMARY KEY (student, seat, day)
) WITHOUT ROWID;

CREATE TABLE assignments (id INTEGER PRIMARY KEY, title TEXT, words TEXT NOT NULL, own_boards INTEGER NOT NULL);

CREATE TABLE assigned_boards (
    assignment INTEGER NOT NULL,
    position   INTEGER NOT NULL,   -- from 0
    board      TEXT NOT NULL,
    par        INTEGER,
    fresh      INTEGER NOT NULL,
    PRIMARY KEY (assignment, position)
) WITHOUT ROWID;

-- One person's work on one board.
CREATE TABLE records (
    assignment    INTEGER NOT NULL,
    student       INTEGER NOT NULL,
    seat          INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    player        TEXT NOT NULL,   -- these four only for a guest
    bot           INTEGER NOT NULL,
    source        INTEGER NOT NULL,
    teacher       INTEGER NOT NULL,
    last_win      INTEGER,
    board         TEXT,            -- only if it is their own
    fresh         INTEGER NOT NULL,
    par           INTEGER,
    game          INTEGER,         -- the latest attempt
    moves         INTEGER,
    helped        INTEGER NOT NULL,
    best_moves    INTEGER,
    best_assisted INTEGER,
    PRIMARY KEY (assignment, student, seat, position)
) WITHOUT ROWID;
CREATE INDEX records_by_seat ON records (seat);
