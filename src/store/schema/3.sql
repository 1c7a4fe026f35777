-- Version 3: rooms, students who have dropped, open assignments, when each was finished, and shared places.

-- A room lasts for a lesson. Its lesson clock reads ifnull(paused_since, lesson.real_time) - behind.
CREATE TABLE rooms (
    id           INTEGER PRIMARY KEY,  -- 0 is main
    name         TEXT NOT NULL,
    behind       INTEGER NOT NULL,
    paused_since INTEGER,
    assignment   INTEGER,
    projection   TEXT,                 -- 'all', 'progress', 'player' or 'me'
    projected    INTEGER,              -- the seat, for the last two
    announcement TEXT,
    announced_at INTEGER
);
INSERT INTO rooms (id, name, behind, assignment) SELECT 0, 'main', real_time - lesson_time, assignment FROM lesson;
-- lesson_time and assignment stay in lesson for the sake of people's queries, but are no longer written.

ALTER TABLE switches RENAME TO switches_of_main;
CREATE TABLE switches (name TEXT NOT NULL, is_on INTEGER NOT NULL, room INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (room, name));
INSERT INTO switches SELECT name, is_on, 0 FROM switches_of_main;
DROP TABLE switches_of_main;

ALTER TABLE members ADD COLUMN room INTEGER NOT NULL DEFAULT 0;
-- The race that a restart ends for them.
ALTER TABLE members ADD COLUMN race INTEGER;
UPDATE members SET race = (SELECT max(race) FROM standings_in_play WHERE seat = members.seat);

ALTER TABLE games_in_play ADD COLUMN room INTEGER NOT NULL DEFAULT 0;

DROP VIEW games_cut_off;
-- Each game in play as it would be stored if the lesson never went on.
CREATE VIEW games_cut_off AS
SELECT g.id, seat, player, player_key, bot, puzzle, start, current, 'abandoned' AS status, moves, par,
       max(0, iif(real_clock, real_time, ifnull(paused_since, real_time) - ifnull(behind, 0)) - started) / 1000 AS millis,
       assisted, race, alive_at AS finished_at, log, truncated, difficulty, worth, house, student, holder
FROM games_in_play g JOIN lesson LEFT JOIN rooms ON rooms.id = g.room;

ALTER TABLE students ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;

ALTER TABLE assignments ADD COLUMN is_open INTEGER NOT NULL DEFAULT 0;
-- So that the number of one that was deleted is not used again.
ALTER TABLE numbers ADD COLUMN assignment INTEGER NOT NULL DEFAULT 0;
UPDATE numbers SET assignment = (SELECT ifnull(max(id), 0) FROM assignments);

-- These four are the same in every row of one person's record.
ALTER TABLE records ADD COLUMN room TEXT NOT NULL DEFAULT 'main';  -- where they last worked on it, in lower case
ALTER TABLE records ADD COLUMN called_away INTEGER NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN kicked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN finished_at INTEGER;  -- Unix time

-- Racers whose results are equal share a place, so a row is known by its position, from 1.
ALTER TABLE standings RENAME TO standings_by_place;
CREATE TABLE standings (
    race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE, place INTEGER NOT NULL, game INTEGER, seat INTEGER NOT NULL,
    player TEXT NOT NULL, bot INTEGER NOT NULL, status TEXT NOT NULL, moves INTEGER NOT NULL, millis INTEGER,
    house INTEGER NOT NULL DEFAULT 0, student INTEGER, position INTEGER NOT NULL,
    PRIMARY KEY (race, position)
) WITHOUT ROWID;
INSERT INTO standings SELECT *, place FROM standings_by_place WHERE race IN (SELECT id FROM races);
DROP TABLE standings_by_place;
CREATE INDEX standings_by_game ON standings (game);
CREATE INDEX standings_by_seat ON standings (seat);
CREATE INDEX standings_by_student ON standings (student) WHERE student IS NOT NULL;

ALTER TABLE standings_in_play RENAME TO standings_by_place;
CREATE TABLE standings_in_play (
    race INTEGER, place INTEGER, game INTEGER, seat INTEGER, player TEXT, bot INTEGER, status TEXT, moves INTEGER,
    millis INTEGER, house INTEGER, student INTEGER, position INTEGER,
    PRIMARY KEY (race, position)
) WITHOUT ROWID;
INSERT INTO standings_in_play SELECT *, place FROM standings_by_place;
DROP TABLE standings_by_place;
