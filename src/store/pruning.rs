//! Keeps the file within its bound. What is worth least goes first, and of that, whoever has the most gives way.

use std::collections::BinaryHeap;

use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rows;
use crate::game::{GameState, Player, Status};

const GAMES_PER_SEAT: i64 = 1000;
const GAMES_PER_BOT: i64 = 200;
const GAMES_PER_STUDENT: i64 = 5000;
/// Bots get at most one place in this many.
const BOTS_SHARE: usize = 5;

/// How much a game is worth keeping. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    Bot = 0,
    BotInRace = 1,
    Unfinished = 2,
    GuestsWin = 3,
    StudentsWin = 4,
}

impl Worth {
    const ALL: [Self; 5] = [Self::Bot, Self::BotInRace, Self::Unfinished, Self::GuestsWin, Self::StudentsWin];

    pub fn of(game: &GameState) -> Self {
        match (game.owner.is_bot(), game.status == Status::Solved) {
            (true, _) if game.race.is_some() => Self::BotInRace,
            (true, _) => Self::Bot,
            (false, false) => Self::Unfinished,
            (false, true) if game.owner.student().is_some() => Self::StudentsWin,
            (false, true) => Self::GuestsWin,
        }
    }
}

/// `owners` have just had games stored. Returns whether people's games went because the store is full.
pub fn prune(database: &Connection, owners: &[Player], max_games: usize) -> rusqlite::Result<bool> {
    let keep = |table: &str, filter: &str, argument: i64, most: i64| {
        let surplus = format!("max(0, (SELECT count(*) FROM {table} WHERE {filter}) - ?2)");
        let sql = format!(
            "DELETE FROM {table} WHERE id IN (SELECT id FROM {table} WHERE {filter} ORDER BY worth, id LIMIT {surplus})"
        );
        database.prepare_cached(&sql)?.execute([argument, most])
    };
    for (seat, bot) in owners.iter().map(|owner| (owner.id, owner.is_bot())).collect::<FxHashSet<_>>() {
        keep("games", "seat = ?1", seat.0 as i64, if bot { GAMES_PER_BOT } else { GAMES_PER_SEAT })?;
    }
    for student in owners.iter().filter_map(Player::student).collect::<FxHashSet<_>>() {
        keep("games", "student = ?1", student.0 as i64, GAMES_PER_STUDENT)?;
    }
    keep("games", "worth <= ?1", Worth::BotInRace as i64, (max_games / BOTS_SHARE) as i64)?;

    let stored = database
        .prepare_cached("SELECT count(*) AS games FROM games")?
        .query_row([], |row| rows::number(row, "games"))?;
    let mut surplus = stored.saturating_sub(max_games as u64);
    let mut took_peoples = false;
    for worth in Worth::ALL {
        let deleted = if surplus > 0 { give_way(database, worth, surplus)? } else { 0 };
        surplus -= deleted;
        took_peoples |= deleted > 0 && worth >= Worth::Unfinished;
    }

    keep("races", "worth >= ?1", 0, (max_games / 20).max(10) as i64)?;
    let too_many_standings = || {
        database
            .query_row("SELECT count(*) > ? FROM standings", [max_games.max(1000) as i64], |row| row.get(0))
    };
    let least_race = "DELETE FROM races WHERE id = (SELECT id FROM races ORDER BY worth, id LIMIT 1)";
    while too_many_standings()? && database.execute(least_race, [])? > 0 {}
    Ok(took_peoples)
}

/// Deletes up to `wanted` games of one worth, and returns how many.
fn give_way(database: &Connection, worth: Worth, wanted: u64) -> rusqlite::Result<u64> {
    let mut counts =
        database.prepare_cached("SELECT count(*), holder FROM games WHERE worth = ? GROUP BY holder")?;
    let mut held: BinaryHeap<(i64, i64)> =
        counts.query_map([worth as i64], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut losses: FxHashMap<i64, i64> = FxHashMap::default();
    let mut deleted = 0;
    while deleted < wanted
        && let Some((count, quota_owner)) = held.pop()
    {
        *losses.entry(quota_owner).or_default() += 1;
        deleted += 1;
        if count > 1 {
            held.push((count - 1, quota_owner));
        }
    }
    // A game that was over within a second is most likely a program's that did not say so.
    let mut delete = database.prepare_cached(
        "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE worth = ? AND holder = ? ORDER BY millis >= 1000, id LIMIT ?)",
    )?;
    for (quota_owner, count) in losses {
        delete.execute(params![worth as i64, quota_owner, count])?;
    }
    Ok(deleted)
}
