//! The lesson in progress: written as it changes, and read back after a restart.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{results, rows};
use crate::{
    game::{Action, Clock, GameId, GameRecord, GameState, Now, Player, PlayerId, Status, Time},
    hall::{
        AssignmentId, Attempt, Changes, Lesson, Naming, Record, SavedClass, SavedMember, Switch, Token, Win,
    },
    puzzle::{Deal, Move},
};

/// A lesson goes on if its hall was running this many seconds ago, or fewer.
const CARRIES_ON_FOR: i64 = 3600;
const UNDO: u8 = 254;
const RESTART: u8 = 255;

/// `at` is the Unix time.
pub fn write(database: &Connection, changes: &Changes, at: i64) -> rusqlite::Result<()> {
    let now = changes.now;
    database.prepare_cached("UPDATE lesson SET alive_at = ?, real_time = ?, lesson_time = ?")?.execute([
        at,
        rows::micros(now.real),
        rows::micros(now.lesson),
    ])?;
    let delete = |sql: &str, id: u64| database.prepare_cached(sql)?.execute([id as i64]).map(drop);
    if let Some(class) = &changes.class {
        write_class(database, class)?;
    }
    for (&(assignment, _), record) in &changes.records {
        write_record(database, assignment, record)?;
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
            Some(game) => write_game(database, game, now, at)?,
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

fn write_class(database: &Connection, class: &SavedClass) -> rusqlite::Result<()> {
    database.execute("DELETE FROM switches", [])?;
    for (switch, on) in &class.switches {
        database.execute("INSERT INTO switches VALUES (?, ?)", params![switch.name(), on])?;
    }
    database.execute("UPDATE lesson SET assignment = ?", [class.assignment.map(|(id, _)| id.0 as i64)])?;
    if let Some((id, deal)) = class.assignment {
        let row = params![id.0 as i64, deal.board.to_string(), deal.par, deal.fresh];
        database.execute("INSERT OR REPLACE INTO assignments VALUES (?,?,?,?)", row)?;
    }
    Ok(())
}

fn write_record(database: &Connection, assignment: AssignmentId, record: &Record) -> rusqlite::Result<()> {
    database.prepare_cached("INSERT OR REPLACE INTO records VALUES (?,?,?,?,?,?,?,?,?)")?.execute(
        params![
            assignment.0 as i64,
            record.player.id.0 as i64,
            &*record.player.name(),
            record.player.is_bot(),
            record.latest.map(|latest| latest.game.0 as i64),
            record.latest.map(|latest| latest.moves as i64),
            record.helped,
            record.best.map(|win| win.moves as i64),
            record.best.map(|win| win.assisted),
        ],
    )?;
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
    database.prepare_cached("INSERT OR REPLACE INTO members VALUES (?,?,?,?,?,?,?)")?.execute(params![
        member.player.id.0 as i64,
        &*member.player.name(),
        member.player.is_bot(),
        member.token.to_string(),
        naming_name(member.naming),
        member.muted,
        member.away_since.map(rows::micros),
    ])?;
    Ok(())
}

fn write_game(database: &Connection, record: &GameRecord, now: Now, at: i64) -> rusqlite::Result<()> {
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
        record.fresh,
        last
    ];
    results::write_game(database, "games_in_play", record, now, at, more)
}

/// Stores the races that were running, with their games. Unless the lesson `goes_on`, all the rest of it ends too.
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
            "DELETE FROM members; DELETE FROM switches; UPDATE lesson SET assignment = NULL",
        )?;
    }
    Ok(())
}

/// The lesson to carry on with at this Unix time, if there is one. It only reads.
pub fn load(database: &Connection, unix_time: i64) -> rusqlite::Result<Option<Lesson>> {
    let clock = |row: &Row| {
        Ok(Now {
            real: rows::time(row, "real_time")?,
            lesson: rows::time(row, "lesson_time")?,
            paused: false,
        })
    };
    let recent =
        database.query_row("SELECT * FROM lesson WHERE alive_at >= ?", [unix_time - CARRIES_ON_FOR], clock);
    let Some(now) = recent.optional()? else { return Ok(None) };

    let mut players: BTreeMap<PlayerId, Player> = BTreeMap::new();
    let mut shared = |player: Player| players.entry(player.id).or_insert(player).clone();
    let mut lesson = Lesson { now, class: load_class(database)?, ..Lesson::default() };
    for member in rows::all(database, "SELECT * FROM members ORDER BY seat", member)? {
        lesson.members.push(SavedMember { player: shared(member.player), ..member });
    }
    for mut record in rows::all(database, "SELECT * FROM games_in_play WHERE race IS NULL ORDER BY id", game)?
    {
        record.game.owner = shared(record.game.owner);
        record.game.mover = record.game.owner.clone();
        lesson.games.push(record);
    }
    for record in rows::all(database, "SELECT * FROM records JOIN lesson USING (assignment)", record)? {
        lesson.records.push(Record { player: shared(record.player), ..record });
    }
    Ok(Some(lesson))
}

fn load_class(database: &Connection) -> rusqlite::Result<SavedClass> {
    let switch = |row: &Row| {
        let switch =
            Switch::named(&row.get::<_, String>("name")?).ok_or_else(|| rows::unreadable("switch"))?;
        Ok((switch, row.get("is_on")?))
    };
    let assignment = |row: &Row| {
        let deal = Deal { board: rows::board(row, "board")?, par: row.get("par")?, fresh: row.get("fresh")? };
        Ok((AssignmentId(rows::number(row, "id")?), deal))
    };
    Ok(SavedClass {
        switches: rows::all(database, "SELECT * FROM switches", switch)?.into_iter().collect(),
        assignment: rows::all(
            database,
            "SELECT * FROM assignments JOIN lesson ON assignment = id",
            assignment,
        )?
        .pop(),
    })
}

fn member(row: &Row) -> rusqlite::Result<SavedMember> {
    let stored_naming: String = row.get("naming")?;
    let naming =
        [Naming::Chosen, Naming::Fixed].into_iter().find(|&naming| naming_name(naming) == stored_naming);
    Ok(SavedMember {
        player: rows::player(row)?,
        token: Token::parse(&row.get::<_, String>("token")?).ok_or_else(|| rows::unreadable("token"))?,
        naming: naming.unwrap_or(Naming::Generated),
        muted: row.get("muted")?,
        away_since: rows::optional_number(row, "away_since")?.map(Time::from_micros),
    })
}

fn game(row: &Row) -> rusqlite::Result<GameRecord> {
    let stored = rows::game_record(row)?;
    let game = GameState {
        status: Status::Playing,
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
    Ok(GameRecord { game, log: stored.log, fresh: row.get("fresh")? })
}

fn record(row: &Row) -> rusqlite::Result<Record> {
    let latest = rows::optional_number(row, "game")?.zip(rows::optional_number(row, "moves")?);
    let best = rows::optional_number(row, "best_moves")?.zip(row.get("best_assisted")?);
    Ok(Record {
        player: rows::player(row)?,
        latest: latest.map(|(game, moves)| Attempt { game: GameId(game), moves }),
        helped: row.get("helped")?,
        best: best.map(|(moves, assisted)| Win { assisted, moves }),
    })
}
