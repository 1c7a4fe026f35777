//! The lesson in progress: written as it changes, and read back after a restart.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{
    assignments,
    pruning::Worth,
    records, results, rooms, roster,
    rows::{self, Players},
    visits,
};
use crate::{
    game::{Action, Clock, GameRecord, GameState, Person, RaceId, RoomId, Status, Time},
    hall::{Changes, Lesson, Mute, Naming, Saved, SavedMember, SavedRoom},
    puzzle::Move,
};

/// A lesson goes on after a restart if its server was running at most this many seconds ago.
const CARRIES_ON_FOR: i64 = 3600;
const UNDO: u8 = 254;
const RESTART: u8 = 255;

/// Writes the changes to the lesson and to assignments. `at` is their Unix time.
pub fn write(database: &Connection, changes: &Changes, at: i64) -> rusqlite::Result<()> {
    visits::note_stays_past_midnight(database, at)?;
    let clock = [at, rows::micros(changes.real), changes.salt as i64];
    database.prepare_cached("UPDATE lesson SET alive_at = ?, real_time = ?, salt = ?")?.execute(clock)?;
    database
        .prepare_cached("UPDATE roster SET seen = ?1 WHERE seen != ?1")?
        .execute([changes.roster as i64])?;
    let delete = |sql: &str, id: u64| database.prepare_cached(sql)?.execute([id as i64]).map(drop);
    if let Some(all) = &changes.rooms {
        rooms::write(database, all)?;
    }
    for &(student, at) in &changes.visits {
        visits::note(database, Person::Student(student), at)?;
    }
    for (&(id, person), record) in &changes.records {
        records::write(database, id, person, record.as_ref(), at)?;
    }
    for (&id, plan) in &changes.plans {
        assignments::write_plan(database, id, plan.as_ref())?;
    }
    for (id, member) in &changes.members {
        match member {
            Some(member) => write_member(database, member)?,
            None => delete("DELETE FROM members WHERE seat = ?", id.0)?,
        }
    }
    for (id, game) in &changes.games {
        // A game that a stop cut off has a row in the results, until it goes on.
        delete("DELETE FROM games WHERE id = ?", id.0)?;
        match game {
            Some(game) => write_game(database, game, at)?,
            None => delete("DELETE FROM games_in_play WHERE id = ?", id.0)?,
        }
    }
    for (id, race) in &changes.races {
        match race {
            Some(race) => results::write_race(database, "_in_play", race, at)?,
            None => {
                delete("DELETE FROM races_in_play WHERE id = ?", id.0)?;
                delete("DELETE FROM standings_in_play WHERE race = ?", id.0)?;
            }
        }
    }
    Ok(())
}

fn naming_name(naming: Naming) -> &'static str {
    match naming {
        Naming::Generated => "generated",
        Naming::Chosen => "chosen",
        Naming::Fixed => "fixed",
    }
}

fn write_member(database: &Connection, member: &SavedMember) -> rusqlite::Result<()> {
    let origin = member.player.origin();
    database.prepare_cached("INSERT OR REPLACE INTO members VALUES (?,?,?,?,?,?,?,?,?,?,?,?)")?.execute(
        params![
            member.player.id.0 as i64,
            &*member.player.name(),
            member.player.is_bot(),
            member.token.to_string(),
            naming_name(member.naming),
            member.mute as u8,
            member.away_since.map(rows::micros),
            rows::student_of(&member.player),
            origin.address.0 as i64,
            origin.teacher,
            member.room.0 as i64,
            member.race.map(|race| race.0 as i64),
        ],
    )?;
    Ok(())
}

fn write_game(database: &Connection, record: &GameRecord, at: i64) -> rusqlite::Result<()> {
    let game = &record.game;
    let last = game.last.map(|action| match action {
        Action::Move(mv) => mv.0,
        Action::Undo => UNDO,
        Action::Restart => RESTART,
    });
    let more = params![
        game.clock == Clock::Real,
        rows::micros(game.started),
        rows::micros(game.changed),
        record.game.fresh,
        last,
        game.room.0 as i64
    ];
    results::write_game(database, "games_in_play", record, at, more)
}

/// Stores the races that the last run left running, with their games. Unless the lesson `goes_on`, its other games, its
/// members and its rooms end too.
pub fn settle(database: &Connection, goes_on: bool) -> rusqlite::Result<()> {
    let is_over = if goes_on { "race IS NOT NULL" } else { "true" };
    database.execute_batch(&format!(
        "UPDATE races_in_play SET finished_at = (SELECT alive_at FROM lesson);
         INSERT OR IGNORE INTO races SELECT * FROM races_in_play;
         INSERT OR IGNORE INTO standings SELECT * FROM standings_in_play;
         DELETE FROM races_in_play;
         DELETE FROM standings_in_play;
         INSERT OR IGNORE INTO games SELECT * FROM games_cut_off
             WHERE id IN (SELECT id FROM games_in_play WHERE last IS NOT NULL AND {is_over});
         DELETE FROM games_in_play WHERE {is_over};"
    ))?;
    if !goes_on {
        database.execute_batch(
            "DELETE FROM members; UPDATE students SET muted = 0;
             UPDATE records SET called_away = 0 WHERE called_away",
        )?;
        rooms::write(database, &[SavedRoom::default()])?;
    }
    Ok(())
}

/// Reads what a server starts from, except for the highest numbers. `unix_time` is `None` to start a new lesson.
pub fn load(database: &Connection, unix_time: Option<i64>) -> rusqlite::Result<Saved> {
    let mut players = Players::default();
    let lesson = match unix_time {
        Some(time) => load_lesson(database, time, &mut players)?,
        None => None,
    };
    let mut roster = roster::load(database)?;
    for student in &mut roster.students {
        student.muted &= lesson.is_some();
    }
    let assignments = assignments::load(database, &mut players, lesson.is_some())?;
    Ok(Saved { roster, assignments, lesson, ..Saved::default() })
}

fn load_lesson(
    database: &Connection,
    unix_time: i64,
    players: &mut Players,
) -> rusqlite::Result<Option<Lesson>> {
    let outline = |row: &Row| {
        Ok(Lesson {
            real: rows::time(row, "real_time")?,
            salt: rows::number(row, "salt")?,
            ..Lesson::default()
        })
    };
    let recent =
        database.query_row("SELECT * FROM lesson WHERE alive_at >= ?", [unix_time - CARRIES_ON_FOR], outline);
    let Some(mut lesson) = recent.optional()? else { return Ok(None) };
    for member in rows::all(database, "SELECT * FROM members ORDER BY seat", member)? {
        lesson.members.push(SavedMember { player: players.share(member.player), ..member });
    }
    for mut record in rows::all(database, "SELECT * FROM games_in_play WHERE race IS NULL ORDER BY id", game)?
    {
        record.game.owner = players.share(record.game.owner);
        record.game.mover = record.game.owner.clone();
        lesson.games.push(record);
    }
    lesson.rooms = rooms::load(database, &lesson.members)?;
    Ok(Some(lesson))
}

fn member(row: &Row) -> rusqlite::Result<SavedMember> {
    let stored_naming: String = row.get("naming")?;
    let naming =
        [Naming::Chosen, Naming::Fixed].into_iter().find(|&naming| naming_name(naming) == stored_naming);
    Ok(SavedMember {
        player: rows::player_with_origin(row)?,
        room: RoomId(rows::number(row, "room")?),
        race: rows::optional_number(row, "race")?.map(RaceId),
        token: rows::token(row, "token")?,
        naming: naming.unwrap_or(Naming::Generated),
        mute: Mute::from_repr(row.get("muted")?).unwrap_or(Mute::Own),
        away_since: rows::optional_number(row, "away_since")?.map(Time::from_micros),
    })
}

fn game(row: &Row) -> rusqlite::Result<GameRecord> {
    let stored = rows::game_record(row)?;
    let game = GameState {
        room: RoomId(rows::number(row, "room")?),
        status: Status::Playing,
        fresh: row.get("fresh")?,
        is_assigned: row.get::<_, i64>("worth")? == Worth::Assigned as i64,
        clock: if row.get("real_clock")? { Clock::Real } else { Clock::Lesson },
        started: rows::time(row, "started")?,
        changed: rows::time(row, "changed")?,
        last: row.get::<_, Option<u8>>("last")?.map(|last| match last {
            UNDO => Action::Undo,
            RESTART => Action::Restart,
            mv => Action::Move(Move(mv)),
        }),
        ..stored.game
    };
    Ok(GameRecord { game, log: stored.log })
}
