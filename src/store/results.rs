//! Writes games and races, and keeps the names in them up to date.

use rusqlite::{Connection, ToSql, params, params_from_iter};

use super::{
    pruning::{self, Worth},
    rows,
};
use crate::{
    game::{AddressHash, GameRecord, Player, QuotaOwner, Status, StudentId},
    hall::{Finished, RaceRecord},
    text,
};

/// A game or a race that has ended, with the Unix time at which it did.
#[derive(Debug)]
pub struct Dated {
    pub outcome: Finished,
    pub at: i64,
}

/// Returns whether guests' games were pruned to make room.
pub fn write(database: &Connection, results: &[Dated], max_games: usize) -> rusqlite::Result<bool> {
    if results.is_empty() {
        return Ok(false);
    }
    let mut owners = Vec::new();
    for Dated { outcome, at } in results {
        match outcome {
            Finished::Game(record) => {
                write_game(database, "games", record, *at, &[])?;
                owners.push(record.game.owner.clone());
            }
            Finished::Race(record) => write_race(database, "", record, *at)?,
        }
    }
    pruning::prune(database, &owners, max_games)
}

/// Writes a game into `table`, which has the columns of `games` followed by those for `more`.
pub fn write_game(
    database: &Connection,
    table: &str,
    record: &GameRecord,
    at: i64,
    more: &[&dyn ToSql],
) -> rusqlite::Result<()> {
    let game = &record.game;
    let owner = &record.game.owner;
    let name = owner.name();
    let shape = game.start.shape();
    let millis = game.duration().as_millis() as i64;
    let ranked = record.game.fresh && game.status == Status::Solved && !game.assisted;
    let difficulty = game.par.filter(|&par| ranked && par > 0).map(|par| shape.difficulty_of(par) as i64);
    let columns = params![
        game.id.0 as i64,
        owner.id.0 as i64,
        &*name,
        text::fold(&name),
        owner.is_bot(),
        shape.to_string(),
        game.start.to_string(),
        game.board.to_string(),
        game.status.name(),
        game.moves as i64,
        game.par,
        millis,
        game.assisted,
        game.race.map(|race| race.0 as i64),
        at,
        record.log.bytes,
        record.log.truncated,
        difficulty,
        Worth::of(game) as i64,
        owner.is_house_bot(),
        rows::student_of(owner),
        rows::quota_owner(owner.quota_owner()),
    ];
    let slots = vec!["?"; columns.len() + more.len()].join(",");
    let mut insert = database.prepare_cached(&format!("INSERT OR REPLACE INTO {table} VALUES ({slots})"))?;
    insert.execute(params_from_iter(columns.iter().chain(more)))?;
    Ok(())
}

/// Writes a race into the tables `races` and `standings`, with `suffix` after their names. A standing that has not
/// changed is not written again.
pub fn write_race(database: &Connection, suffix: &str, record: &RaceRecord, at: i64) -> rusqlite::Result<()> {
    let head = &record.head;
    let id = record.head.id.0 as i64;
    let people = head.standings.iter().filter(|standing| !standing.player.is_bot()).count();
    let worth = if head.kind.is_side_by_side() { 0 } else { people.min(10) as i64 };
    let race = params![
        id,
        head.kind.name(),
        &*head.host.name(),
        head.shape.to_string(),
        record.start.to_string(),
        head.par,
        head.fewest,
        at,
        worth,
        head.host.id.0 as i64,
        rows::student_of(&head.host),
    ];
    let insert = format!("INSERT OR REPLACE INTO races{suffix} VALUES (?,?,?,?,?,?,?,?,?,?,?)");
    database.prepare_cached(&insert)?.execute(race)?;
    let mut insert = database.prepare_cached(&format!(
        "INSERT INTO standings{suffix} VALUES (?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,?12)
         ON CONFLICT DO UPDATE SET (place, game, seat, player, bot, status, moves, millis, house, student)
             = (?2,?3,?4,?5,?6,?7,?8,?9,?10,?11)
         WHERE (place, game, player, status, moves) IS NOT (?2,?3,?5,?7,?8)"
    ))?;
    for (position, standing) in (1_i64..).zip(&head.standings) {
        let status = if standing.time.is_some() { Status::Solved } else { Status::Abandoned };
        insert.execute(params![
            id,
            standing.place as i64,
            standing.game.map(|game| game.0 as i64),
            standing.player.id.0 as i64,
            &*standing.player.name(),
            standing.player.is_bot(),
            status.name(),
            standing.moves as i64,
            // Each round of a contest has its time in its own game.
            standing.time.filter(|_| !head.is_contest()).map(|time| time.as_millis() as i64),
            standing.player.is_house_bot(),
            rows::student_of(&standing.player),
            position,
        ])?;
    }
    let delete_surplus = format!("DELETE FROM standings{suffix} WHERE race = ? AND position > ?");
    database.prepare_cached(&delete_surplus)?.execute([id, head.racers() as i64]).map(drop)
}

/// Puts a player's new name in all of their rows. Every row has a name, because people query these tables by hand.
pub fn rename(database: &Connection, player: &Player) -> rusqlite::Result<()> {
    let seat = player.id.0 as i64;
    let name = player.name();
    let student = rows::student_of(player);
    for suffix in ["", "_in_play"] {
        let games =
            format!("UPDATE games{suffix} SET player = ?, player_key = ?, student = ? WHERE seat = ?");
        database.prepare_cached(&games)?.execute(params![&*name, text::fold(&name), student, seat])?;
        for update in [
            format!("UPDATE standings{suffix} SET player = ?, student = ? WHERE seat = ?"),
            format!("UPDATE races{suffix} SET host = ?, host_student = ? WHERE host_seat = ?"),
        ] {
            database.prepare_cached(&update)?.execute(params![&*name, student, seat])?;
        }
    }
    if let Some(student) = player.student() {
        let update = "UPDATE games SET holder = ?, worth = iif(worth = ?, ?, worth) WHERE seat = ?";
        let row = [
            rows::quota_owner(QuotaOwner::Student(student)),
            Worth::GuestsWin as i64,
            Worth::StudentsWin as i64,
            seat,
        ];
        database.prepare_cached(update)?.execute(row)?;
    }
    let update = "UPDATE records SET player = ?, bot = ?, teacher = ? WHERE student = 0 AND seat = ?";
    database
        .prepare_cached(update)?
        .execute(params![&*name, player.is_bot(), player.origin().teacher, seat])
        .map(drop)
}

/// Puts a student's new name in their rows from every lesson.
pub fn rename_student(database: &Connection, student: StudentId, name: &str) -> rusqlite::Result<()> {
    let student = student.0 as i64;
    for suffix in ["", "_in_play"] {
        let games = format!(
            "UPDATE games{suffix} SET player = ?1, player_key = ?2 WHERE student = ?3 AND player != ?1"
        );
        database.prepare_cached(&games)?.execute(params![name, text::fold(name), student])?;
        for update in [
            format!("UPDATE standings{suffix} SET player = ?1 WHERE student = ?2 AND player != ?1"),
            format!("UPDATE races{suffix} SET host = ?1 WHERE host_student = ?2 AND host != ?1"),
        ] {
            database.prepare_cached(&update)?.execute(params![name, student])?;
        }
    }
    database
        .prepare_cached("UPDATE members SET player = ? WHERE student = ?")?
        .execute(params![name, student])
        .map(drop)
}

/// Takes an address's games, up to this number, out of the top list.
pub fn unrank(database: &Connection, address: AddressHash, last_game: u64) -> rusqlite::Result<()> {
    let row = [rows::quota_owner(QuotaOwner::Guest(address)), last_game as i64];
    database.execute("UPDATE games SET difficulty = NULL WHERE holder = ? AND id <= ?", row).map(drop)
}
