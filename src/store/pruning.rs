//! Keeps the stored games of guests and bots within their limit. The games that are worth least are deleted first, and
//! among those, games of under a second and then the oldest of whoever has the most.
//!
//! A student's games give way only to that student's own.

use std::collections::BinaryHeap;

use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rows;
use crate::game::{GameState, Player, Status};

const GAMES_PER_SEAT: i64 = 1000;
const GAMES_PER_BOT: i64 = 200;
const PRACTICE_PER_STUDENT: i64 = 5000;
/// Only a program that plays an assigned board in a loop gets near this.
const ATTEMPTS_PER_STUDENT: i64 = 50_000;
/// Bots' games may fill at most one in this many places in the store.
const BOTS_SHARE: usize = 5;

/// How much a game is worth keeping. The numbers are stored in the database, so they must not change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    Bot = 0,
    BotInRace = 1,
    Unfinished = 2,
    GuestsWin = 3,
    StudentsWin = 4,
    Assigned = 5,
}

impl Worth {
    /// A full store deletes guests' and bots' games in this order.
    const PRUNED: [Self; 5] = [Self::Bot, Self::BotInRace, Self::Unfinished, Self::GuestsWin, Self::Assigned];

    /// Gives the lowest `holder` whose games of this worth count against the store's limit. A student's is negative.
    fn lowest_holder(self) -> i64 {
        if self <= Self::BotInRace { i64::MIN } else { 0 }
    }

    pub fn of(game: &GameState) -> Self {
        if game.is_assigned {
            return Self::Assigned;
        }
        match (game.owner.is_bot(), game.status == Status::Solved) {
            (true, _) if game.race.is_some() => Self::BotInRace,
            (true, _) => Self::Bot,
            (false, false) => Self::Unfinished,
            (false, true) if game.owner.student().is_some() => Self::StudentsWin,
            (false, true) => Self::GuestsWin,
        }
    }
}

/// Deletes the games and races that are over a limit, after `owners` have had games stored. Returns whether guests'
/// games were deleted because the store is full.
pub fn prune(database: &Connection, owners: &[Player], max_games: usize) -> rusqlite::Result<bool> {
    let keep_at_most = |table: &str, filter: &str, argument: i64, most: i64| {
        let surplus = format!("max(0, (SELECT count(*) FROM {table} WHERE {filter}) - ?2)");
        let sql = format!(
            "DELETE FROM {table} WHERE id IN (SELECT id FROM {table} WHERE {filter} ORDER BY worth, id LIMIT {surplus})"
        );
        database.prepare_cached(&sql)?.execute([argument, most])
    };
    let assigned = Worth::Assigned as i64;
    let seats = owners.iter().filter(|owner| owner.is_bot() || owner.student().is_none());
    for (seat, bot) in seats.map(|owner| (owner.id, owner.is_bot())).collect::<FxHashSet<_>>() {
        let most = if bot { GAMES_PER_BOT } else { GAMES_PER_SEAT };
        keep_at_most("games", &format!("seat = ?1 AND worth < {assigned}"), seat.0 as i64, most)?;
    }
    for student in owners.iter().filter_map(Player::student).collect::<FxHashSet<_>>() {
        let student = student.0 as i64;
        keep_at_most(
            "games",
            &format!("student = ?1 AND worth < {assigned}"),
            student,
            PRACTICE_PER_STUDENT,
        )?;
        keep_at_most(
            "games",
            &format!("student = ?1 AND worth = {assigned}"),
            student,
            ATTEMPTS_PER_STUDENT,
        )?;
    }
    keep_at_most("games", "worth <= ?1", Worth::BotInRace as i64, (max_games / BOTS_SHARE) as i64)?;

    let mut count =
        database.prepare_cached("SELECT count(*) AS games FROM games WHERE worth = ? AND holder >= ?")?;
    let mut stored = 0;
    for worth in Worth::PRUNED {
        stored += count.query_row([worth as i64, worth.lowest_holder()], |row| rows::number(row, "games"))?;
    }
    let mut surplus = stored.saturating_sub(max_games as u64);
    let mut deleted_guests_games = false;
    for worth in Worth::PRUNED {
        let deleted = if surplus > 0 { delete_from_largest_holders(database, worth, surplus)? } else { 0 };
        surplus -= deleted;
        deleted_guests_games |= deleted > 0 && worth >= Worth::Unfinished;
    }

    keep_at_most("races", "worth >= ?1", 0, (max_games / 20).max(10) as i64)?;
    let too_many_standings = || {
        database
            .query_row("SELECT count(*) > ? FROM standings", [max_games.max(1000) as i64], |row| row.get(0))
    };
    let least_race = "DELETE FROM races WHERE id = (SELECT id FROM races ORDER BY worth, id LIMIT 1)";
    while too_many_standings()? && database.execute(least_race, [])? > 0 {}
    Ok(deleted_guests_games)
}

/// Deletes up to `wanted` games of one worth, and returns how many.
fn delete_from_largest_holders(database: &Connection, worth: Worth, wanted: u64) -> rusqlite::Result<u64> {
    let mut counts = database.prepare_cached(
        "SELECT count(*), holder FROM games WHERE worth = ? AND holder >= ? GROUP BY holder",
    )?;
    let mut held: BinaryHeap<(i64, i64)> = counts
        .query_map([worth as i64, worth.lowest_holder()], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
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
    // Games that took under a second go first, since an undeclared bot most likely played them.
    let mut delete = database.prepare_cached(
        "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE worth = ? AND holder = ? \
         ORDER BY millis >= 1000, id LIMIT ?)",
    )?;
    for (quota_owner, count) in losses {
        delete.execute(params![worth as i64, quota_owner, count])?;
    }
    Ok(deleted)
}
