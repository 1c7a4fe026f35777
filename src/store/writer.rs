//! Writes ended games and races, and prunes so that the file has a bound.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use crate::{
    game::{GameRecord, SeatId, Status, Time},
    hall::{Numbers, RaceKind, RaceRecord},
    text,
};

const GAMES_PER_PERSON: i64 = 1000;
const GAMES_PER_BOT: i64 = 200;
/// Bots get at most one place in this many.
const BOTS_SHARE: usize = 5;
/// More than the hall can give out between two writes.
const NUMBERS_AHEAD: Numbers = Numbers { game: 10_000, race: 2000, seat: 0 };

/// With the Unix time at which it ended.
#[derive(Debug)]
pub enum Record {
    Game(Box<GameRecord>, i64),
    Race(Box<RaceRecord>, i64),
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

pub struct Writer {
    pub database: Connection,
    pub max_games: usize,
    pub reserved: Numbers,
}

impl Writer {
    /// All or nothing.
    pub fn write(&mut self, records: &[Record], numbers: Numbers) -> rusqlite::Result<()> {
        let running_low = numbers.game + NUMBERS_AHEAD.game / 2 > self.reserved.game
            || numbers.race + NUMBERS_AHEAD.race / 2 > self.reserved.race;
        if running_low {
            self.save_numbers(Numbers {
                game: numbers.game + NUMBERS_AHEAD.game,
                race: numbers.race + NUMBERS_AHEAD.race,
                seat: 0,
            })?;
        }
        if records.is_empty() {
            return Ok(());
        }
        let change = self.database.transaction()?;
        let mut seats = BTreeMap::new();
        for record in records {
            match record {
                Record::Game(record, at) => {
                    insert_game(&change, record, *at)?;
                    seats.insert(record.game.player.seat, record.game.player.bot);
                }
                Record::Race(record, at) => insert_race(&change, record, *at)?,
            }
        }
        prune(&change, &seats, self.max_games)?;
        change.commit()
    }

    pub fn save_numbers(&mut self, numbers: Numbers) -> rusqlite::Result<()> {
        self.database
            .execute("UPDATE numbers SET game = ?, race = ?", [numbers.game as i64, numbers.race as i64])?;
        self.reserved = numbers;
        Ok(())
    }
}

fn insert_game(database: &Connection, record: &GameRecord, at: i64) -> rusqlite::Result<()> {
    let game = &record.game;
    let (shape, millis) = (game.start.shape(), game.elapsed(Time::ZERO).as_millis() as i64);
    let ranked = record.fresh && game.status == Status::Solved && !game.assisted;
    let difficulty = game.par.filter(|&par| ranked && par > 0).map(|par| shape.difficulty_of(par) as i64);
    let worth = match (game.player.bot, game.race.is_some()) {
        (true, false) => Worth::Bot,
        (true, true) => Worth::BotInRace,
        (false, true) => Worth::PersonInRace,
        (false, false) if millis < 1000 => Worth::Hasty,
        (false, false) => Worth::Person,
    };
    database
        .prepare_cached("INSERT OR IGNORE INTO games VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)")?
        .execute(params![
            game.id.0 as i64,
            game.player.seat.0 as i64,
            &*game.player.name,
            text::fold(&game.player.name),
            game.player.bot,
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
        ])?;
    Ok(())
}

fn insert_race(database: &Connection, record: &RaceRecord, at: i64) -> rusqlite::Result<()> {
    let (head, id) = (&record.head, record.head.id.0 as i64);
    let people = record.standings.iter().filter(|standing| !standing.player.bot).count();
    let worth = if head.kind == RaceKind::Race { people.min(10) as i64 } else { 0 };
    let race = params![
        id,
        head.kind.name(),
        &*head.host.name,
        head.shape.to_string(),
        record.start.to_string(),
        head.par,
        head.fewest,
        at,
        worth
    ];
    database.prepare_cached("INSERT OR IGNORE INTO races VALUES (?,?,?,?,?,?,?,?,?)")?.execute(race)?;
    let mut insert = database.prepare_cached("INSERT OR IGNORE INTO standings VALUES (?,?,?,?,?,?,?,?,?)")?;
    for standing in &record.standings {
        insert.execute(params![
            id,
            standing.place as i64,
            standing.game.map(|game| game.0 as i64),
            standing.player.seat.0 as i64,
            &*standing.player.name,
            standing.player.bot,
            standing.status.unwrap_or(Status::Abandoned).name(),
            standing.moves as i64,
            standing.time.map(|time| time.as_millis() as i64),
        ])?;
    }
    Ok(())
}

/// Everywhere, what is worth least goes first, and of that the oldest.
fn prune(database: &Connection, seats: &BTreeMap<SeatId, bool>, max_games: usize) -> rusqlite::Result<()> {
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
