-- Version 1. A change to a released schema needs a new version and a migration in database.rs.

CREATE TABLE games (
    id          INTEGER PRIMARY KEY,
    seat        INTEGER NOT NULL,
    player      TEXT NOT NULL,
    player_key  TEXT NOT NULL,     -- the name in lower case
    bot         INTEGER NOT NULL,
    puzzle      TEXT NOT NULL,     -- such as 'slide 3x3'
    start       TEXT NOT NULL,
    current     TEXT NOT NULL,
    status      TEXT NOT NULL,     -- 'solved' or 'abandoned'
    moves       INTEGER NOT NULL,
    par         INTEGER,
    millis      INTEGER NOT NULL,
    assisted    INTEGER NOT NULL,
    race        INTEGER,
    finished_at INTEGER NOT NULL,  -- Unix time in seconds
    log         BLOB NOT NULL,     -- a byte a step: the move, plus 128 if a coin missed; 255 is a restart
    truncated   INTEGER NOT NULL,
    difficulty  INTEGER,           -- 0 to 2, and only if the game counts for the top list
    worth       INTEGER NOT NULL   -- the lowest is pruned first
);
CREATE INDEX games_by_player ON games (player_key, id);
CREATE INDEX games_by_seat ON games (seat, worth, id);
CREATE INDEX games_by_worth ON games (worth, id);
CREATE INDEX games_ranked ON games (bot, puzzle, difficulty, moves - par, millis) WHERE difficulty IS NOT NULL;

CREATE TABLE races (
    id          INTEGER PRIMARY KEY,
    kind        TEXT NOT NULL,
    host        TEXT NOT NULL,
    puzzle      TEXT NOT NULL,
    start       TEXT NOT NULL,
    par         INTEGER,
    fewest      INTEGER NOT NULL,
    finished_at INTEGER NOT NULL,
    worth       INTEGER NOT NULL
);
CREATE INDEX races_by_worth ON races (worth, id);

CREATE TABLE standings (
    race   INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
    place  INTEGER NOT NULL,
    game   INTEGER,
    seat   INTEGER NOT NULL,
    player TEXT NOT NULL,
    bot    INTEGER NOT NULL,
    status TEXT NOT NULL,
    moves  INTEGER NOT NULL,
    millis INTEGER,
    PRIMARY KEY (race, place)
) WITHOUT ROWID;
CREATE INDEX standings_by_game ON standings (game);

-- No game or race has had a higher number. It runs ahead while the server is up, in case of a crash.
CREATE TABLE numbers (game INTEGER NOT NULL, race INTEGER NOT NULL);
INSERT INTO numbers VALUES (0, 0);
