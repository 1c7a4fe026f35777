//! Converts between the hall's values and SQLite's rows.

use std::time::Duration;

use rusqlite::{Connection, Row, RowIndex, types::Type};
use rustc_hash::FxHashMap;

use crate::{
    course::Token,
    game::{
        AddressHash, Clock, GameId, GameRecord, GameState, MoveLog, Nature, Now, Origin, Person, Player,
        PlayerId, QuotaOwner, RaceId, Status, StudentId, Time,
    },
    puzzle::{Board, Deal},
    text,
};

pub fn micros(time: Time) -> i64 {
    time.as_micros() as i64
}

pub fn optional_number(row: &Row, column: impl RowIndex) -> rusqlite::Result<Option<u64>> {
    Ok(row.get::<_, Option<i64>>(column)?.map(|number| number.max(0) as u64))
}

pub fn number(row: &Row, column: impl RowIndex) -> rusqlite::Result<u64> {
    Ok(row.get::<_, i64>(column)?.max(0) as u64)
}

pub fn time(row: &Row, column: &str) -> rusqlite::Result<Time> {
    number(row, column).map(Time::from_micros)
}

/// Returns the error for a cell that somebody has edited into nonsense.
pub fn unreadable(column: &str) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, format!("a {column} cannot be read").into())
}

pub fn board(row: &Row, column: impl RowIndex) -> rusqlite::Result<Board> {
    row.get_ref(column)?.as_str()?.parse().map_err(|_| unreadable("board"))
}

/// Returns a person's `student` and `seat` columns in `records` and `visits`. One of the two is 0.
pub fn person_key(person: Person) -> [i64; 2] {
    match person {
        Person::Student(student) => [student.0 as i64, 0],
        Person::Guest(seat) => [0, seat.0 as i64],
    }
}

/// Reads a person from the first two columns, which hold a [`person_key`].
pub fn person(row: &Row) -> rusqlite::Result<Person> {
    Ok(match number(row, 0)? {
        0 => Person::Guest(PlayerId(number(row, 1)?)),
        student => Person::Student(StudentId(student)),
    })
}

/// Reads a player from the columns `seat`, `player` and `bot`.
pub fn player(row: &Row) -> rusqlite::Result<Player> {
    let nature = if row.get("bot")? { Nature::Program } else { Nature::Person };
    Ok(Player::new(
        PlayerId(number(row, "seat")?),
        text::clean(&row.get::<_, String>("player")?),
        nature,
        Origin::default(),
    ))
}

/// Reads a [`player`], and their origin from the columns `source`, `student` and `teacher`.
pub fn player_with_origin(row: &Row) -> rusqlite::Result<Player> {
    let player = player(row)?;
    let student = optional_number(row, "student")?.filter(|&student| student > 0).map(StudentId);
    player.set_origin(Origin {
        address: AddressHash(number(row, "source")?),
        student,
        teacher: row.get("teacher")?,
    });
    Ok(player)
}

pub fn student_of(player: &Player) -> Option<i64> {
    player.student().map(|student| student.0 as i64)
}

pub fn quota_owner(quota_owner: QuotaOwner) -> i64 {
    match quota_owner {
        QuotaOwner::Guest(address) => address.0 as i64,
        QuotaOwner::Student(student) => -(student.0 as i64),
        QuotaOwner::Teacher => 0,
    }
}

pub fn token(row: &Row, column: &str) -> rusqlite::Result<Token> {
    Token::parse(&row.get::<_, String>(column)?).ok_or_else(|| unreadable(column))
}

/// The players read so far, so that all the rows of one seat share one [`Player`].
#[derive(Default)]
pub struct Players(FxHashMap<PlayerId, Player>);

impl Players {
    pub fn share(&mut self, player: Player) -> Player {
        self.0.entry(player.id).or_insert(player).clone()
    }
}

/// The columns that [`game`] reads.
pub const GAME: &str = "id, seat, player, bot, start, current, status, moves, par, millis, assisted, race";

pub fn game(row: &Row) -> rusqlite::Result<GameState> {
    let deal = Deal { board: board(row, "start")?, par: row.get("par")?, fresh: false };
    let is_solved = row.get::<_, String>("status")? == Status::Solved.name();
    Ok(GameState {
        board: board(row, "current")?,
        moves: number(row, "moves")?,
        assisted: row.get("assisted")?,
        status: if is_solved { Status::Solved } else { Status::Abandoned },
        race: optional_number(row, "race")?.map(RaceId),
        changed: Duration::from_millis(number(row, "millis")?),
        ..GameState::new(GameId(number(row, "id")?), player(row)?, deal, Clock::Lesson, Now::default())
    })
}

/// Reads a [`game`], and its moves from the columns `log` and `truncated`.
pub fn game_record(row: &Row) -> rusqlite::Result<GameRecord> {
    let log = MoveLog { bytes: row.get("log")?, truncated: row.get("truncated")? };
    Ok(GameRecord { game: game(row)?, log })
}

pub fn all<T>(
    database: &Connection,
    sql: &str,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    database.prepare(sql)?.query_map([], read)?.collect()
}
