//! Writes games and races, and prunes so that the file has a bound.

use std::collections::BTreeMap;

use rusqlite::{Connection, ToSql, params, params_from_iter};

use crate::{
    game::{GameRecord, Now, Player, PlayerId, Status},
    hall::{Outcome, RaceRecord},
    text,
};

const GAMES_PER_PERSON: i64 = 1000;
const GAMES_PER_BOT: i64 = 200;
/// Bots get at most one place in this many.
const BOTS_SHARE: usize = 5;

/// Something that has ended, with the Unix time at which it did.
#[derive(Debug)]
pub struct Dated {
    pub outcome: Outcome,
    pub at: i64,
}

/// How much a game is worth keeping. The numbers are stored.
#[derive(Clone, Copy)]
enum Worth {
    Bot = 0,
    BotInRace = 1,
    /// Over within a second, so most likely a program that did not say so.
    Hasty = 2,
    Person = 3,
    PersonInRace = 4,
}

pub fn write(database: &Connection, results: &[Dated], max_games: usize) -> rusqlite::Result<()> {
    if results.is_empty() {
        return Ok(());
    }
    let mut owners = BTreeMap::new();
    for Dated { outcome, at } in results {
        match outcome {
            Outcome::Game(record) => {
                write_game(database, "games", record, Now::default(), *at, &[])?;
                owners.insert(record.game.owner.id, record.game.owner.is_bot());
            }
            Outcome::Race(record) => write_race(database, "", record, *at)?,
        }
    }
    prune(database, &owners, max_games)
}

/// Into `games`, or into a table that has its columns and then `more`.
pub fn write_game(
    database: &Connection,
    table: &str,
    record: &GameRecord,
    now: Now,
    at: i64,
    more: &[&dyn ToSql],
) -> rusqlite::Result<()> {
    let (game, owner) = (&record.game, &record.game.owner);
    let (name, shape, millis) = (owner.name(), game.start.shape(), game.elapsed(now).as_millis() as i64);
    let ranked = record.fresh && game.status == Status::Solved && !game.assisted;
    let difficulty = game.par.filter(|&par| ranked && par > 0).map(|par| shape.difficulty_of(par) as i64);
    let worth = match (owner.is_bot(), game.race.is_some()) {
        (true, false) => Worth::Bot,
        (true, true) => Worth::BotInRace,
        (false, true) => Worth::PersonInRace,
        (false, false) if game.is_over() && millis < 1000 => Worth::Hasty,
        (false, false) => Worth::Person,
    };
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
        worth as i64,
        owner.is_house_bot(),
    ];
    let slots = vec!["?"; columns.len() + more.len()].join(",");
    let mut insert = database.prepare_cached(&format!("INSERT OR REPLACE INTO {table} VALUES ({slots})"))?;
    insert.execute(params_from_iter(columns.iter().chain(more)))?;
    Ok(())
}

/// Into `races` and `standings`, with `suffix` after their names. A standing that has not changed is not written again.
pub fn write_race(database: &Connection, suffix: &str, record: &RaceRecord, at: i64) -> rusqlite::Result<()> {
    let (head, id) = (&record.head, record.head.id.0 as i64);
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
    ];
    let insert = format!("INSERT OR REPLACE INTO races{suffix} VALUES (?,?,?,?,?,?,?,?,?,?)");
    database.prepare_cached(&insert)?.execute(race)?;
    let mut insert = database.prepare_cached(&format!(
        "INSERT INTO standings{suffix} VALUES (?1,?2,?3,?4,?5,?6,?7,?8,?9,?10)
         ON CONFLICT DO UPDATE SET (game, seat, player, bot, status, moves, millis, house) = (?3,?4,?5,?6,?7,?8,?9,?10)
         WHERE (game, player, status, moves) IS NOT (?3,?5,?7,?8)"
    ))?;
    for standing in &head.standings {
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
            standing.time.map(|time| time.as_millis() as i64),
            standing.player.is_house_bot(),
        ])?;
    }
    Ok(())
}

/// People query these tables for names, so every row has one, and a new name must reach them all.
pub fn rename(database: &Connection, player: &Player) -> rusqlite::Result<()> {
    let (seat, name) = (player.id.0 as i64, player.name());
    for table in ["games", "games_in_play"] {
        let update = format!("UPDATE {table} SET player = ?, player_key = ? WHERE seat = ?");
        database.prepare_cached(&update)?.execute(params![&*name, text::fold(&name), seat])?;
    }
    for update in [
        "UPDATE standings SET player = ? WHERE seat = ?",
        "UPDATE standings_in_play SET player = ? WHERE seat = ?",
        "UPDATE races SET host = ? WHERE host_seat = ?",
        "UPDATE races_in_play SET host = ? WHERE host_seat = ?",
    ] {
        database.prepare_cached(update)?.execute(params![&*name, seat])?;
    }
    let update = "UPDATE records SET player = ?, bot = ? WHERE seat = ?";
    database.prepare_cached(update)?.execute(params![&*name, player.is_bot(), seat])?;
    Ok(())
}

/// Everywhere, what is worth least goes first, and of that the oldest.
fn prune(database: &Connection, seats: &BTreeMap<PlayerId, bool>, max_games: usize) -> rusqlite::Result<()> {
    let keep = |table: &str, filter: &str, argument: i64, most: i64| {
        let surplus = format!("max(0, (SELECT count(*) FROM {table} WHERE {filter}) - ?2)");
        let sql = format!(
            "DELETE FROM {table} WHERE id IN (SELECT id FROM {table} WHERE {filter} ORDER BY worth, id LIMIT {surplus})"
        );
        database.prepare_cached(&sql)?.execute([argument, most])
    };
    for (seat, &bot) in seats {
        keep("games", "seat = ?1", seat.0 as i64, if bot { GAMES_PER_BOT } else { GAMES_PER_PERSON })?;
    }
    keep("games", "worth <= ?1", Worth::BotInRace as i64, (max_games / BOTS_SHARE) as i64)?;
    keep("games", "worth >= ?1", 0, max_games as i64)?;
    keep("races", "worth >= ?1", 0, (max_games / 20).max(10) as i64)?;
    let too_many_standings = || {
        database
            .query_row("SELECT count(*) > ? FROM standings", [max_games.max(1000) as i64], |row| row.get(0))
    };
    while too_many_standings()?
        && database
            .execute("DELETE FROM races WHERE id = (SELECT id FROM races ORDER BY worth, id LIMIT 1)", [])?
            > 0
    {}
    Ok(())
}
