//! Answers `top`, `history` and `replay`.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, params, types::Type};

use crate::{
    game::{GameId, GameRecord, GameState, MoveLog, Player, RaceId, SeatId, Status, Time},
    puzzle::{Board, Deal},
    session::{Found, MAX_LISTED, Query},
    text,
};

const COLUMNS: &str = "id, seat, player, bot, start, current, status, moves, par, millis, assisted, race";

pub fn answer(database: &Connection, query: &Query) -> rusqlite::Result<Found> {
    match query {
        Query::Top { shape, difficulty } => {
            let groups = "SELECT DISTINCT bot, puzzle, difficulty FROM games WHERE difficulty IS NOT NULL ORDER BY 1, 2, 3";
            let mut groups = database.prepare_cached(groups)?;
            let mut best = database.prepare_cached(&format!(
                "SELECT {COLUMNS} FROM games WHERE bot = ? AND puzzle = ? AND difficulty = ? ORDER BY moves - par, millis LIMIT ?"
            ))?;
            let mut games = Vec::new();
            for group in groups.query_map([], |row| <(bool, String, i64)>::try_from(row))? {
                let (bot, puzzle, level) = group?;
                if shape.is_none_or(|shape| shape.to_string() == puzzle)
                    && difficulty.is_none_or(|wanted| wanted as i64 == level)
                {
                    let places = if shape.is_some() { 10 } else { 5 };
                    games.extend(
                        best.query_map(params![bot, puzzle, level, places], game)?
                            .collect::<Result<Vec<_>, _>>()?,
                    );
                }
            }
            let total = games.len();
            games.truncate(MAX_LISTED);
            Ok(Found::Top(games, total))
        }
        Query::History { name, seat } => {
            let whose = params![name.as_deref().map(text::fold), seat.map(|seat| seat.0 as i64)];
            let from = "FROM games WHERE player_key = ? OR seat = ?";
            let total: u32 = database
                .prepare_cached(&format!("SELECT count(*) {from}"))?
                .query_row(whose, |row| row.get(0))?;
            let mut newest = database
                .prepare_cached(&format!("SELECT {COLUMNS} {from} ORDER BY id DESC LIMIT {MAX_LISTED}"))?;
            Ok(Found::History(newest.query_map(whose, game)?.collect::<Result<_, _>>()?, total as usize))
        }
        Query::Replay(id) => {
            let record = |row: &Row| {
                let log = MoveLog { bytes: row.get("log")?, truncated: row.get("truncated")? };
                Ok(Box::new(GameRecord { game: game(row)?, log, fresh: false }))
            };
            let sql = format!("SELECT {COLUMNS}, log, truncated FROM games WHERE id = ?");
            Ok(Found::Replay(*id, database.query_row(&sql, [id.0 as i64], record).optional()?))
        }
    }
}

fn game(row: &Row) -> rusqlite::Result<GameState> {
    let number = |column: &str| row.get::<_, i64>(column).map(|number| number.max(0) as u64);
    let board = |column: &str| {
        let parsed = row.get::<_, String>(column)?.parse::<Board>();
        parsed.map_err(|error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into()))
    };
    let name = text::clean(&row.get::<_, String>("player")?);
    let player = Player { seat: SeatId(number("seat")?), name: name.into(), bot: row.get("bot")? };
    let deal = Deal { board: board("start")?, par: row.get("par")?, fresh: false };
    Ok(GameState {
        board: board("current")?,
        moves: number("moves")?,
        assisted: row.get("assisted")?,
        status: if row.get::<_, String>("status")? == Status::Solved.name() {
            Status::Solved
        } else {
            Status::Abandoned
        },
        race: row.get::<_, Option<i64>>("race")?.map(|race| RaceId(race as u64)),
        changed: Duration::from_millis(number("millis")?),
        ..GameState::new(GameId(number("id")?), player, deal, Time::ZERO)
    })
}
