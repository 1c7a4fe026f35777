-- Version 4: a game that counts for an assignment has the worth 5. It is private, and a student's is never pruned.

-- Earlier versions did not note which games counted, so all of a person's games on a board of their record are taken.
CREATE TEMP TABLE attempted AS
SELECT DISTINCT r.student, r.seat, ifnull(r.board, b.board) AS board
FROM records r JOIN assigned_boards b USING (assignment, position)
WHERE r.game IS NOT NULL;
UPDATE games SET worth = 5
WHERE (ifnull(student, 0), iif(student IS NULL, seat, 0), start) IN (SELECT * FROM attempted);
UPDATE games_in_play SET worth = 5
WHERE (ifnull(student, 0), iif(student IS NULL, seat, 0), start) IN (SELECT * FROM attempted);
DROP TABLE attempted;

-- With the last three columns, the top list passes over private games without reading their rows.
DROP INDEX games_ranked;
CREATE INDEX games_ranked ON games (bot, puzzle, difficulty, moves - par, millis, id, worth, seat, student)
WHERE difficulty IS NOT NULL;
