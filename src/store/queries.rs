//! Answers `top`, `history` and `replay`.

use rusqlite::{Connection, OptionalExtension, params};

use super::rows::{GAME as COLUMNS, game, game_record};
use crate::{
    commands::{Found, MAX_LISTED, Query},
    text,
};

pub fn answer(database: &Connection, query: &Query) -> rusqlite::Result<Found> {
    match query {
        Query::Top { shape, difficulty } => {
            let groups = "SELECT DISTINCT bot, puzzle, difficulty FROM games
                WHERE difficulty IS NOT NULL ORDER BY 1, 2, 3";
            let mut groups = database.prepare_cached(groups)?;
            let mut best = database.prepare_cached(&format!(
                "SELECT {COLUMNS} FROM games WHERE bot = ? AND puzzle = ? AND difficulty = ? \
                 ORDER BY moves - par, millis LIMIT ?"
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
        Query::History { name, player, student } => {
            let whose = params![
                name.as_deref().map(text::fold),
                player.map(|player| player.0 as i64),
                student.map(|student| student.0 as i64)
            ];
            let from = "FROM games WHERE player_key = ? OR seat = ? OR student = ?";
            let total: u32 = database
                .prepare_cached(&format!("SELECT count(*) {from}"))?
                .query_row(whose, |row| row.get(0))?;
            let mut newest = database
                .prepare_cached(&format!("SELECT {COLUMNS} {from} ORDER BY id DESC LIMIT {MAX_LISTED}"))?;
            Ok(Found::History(newest.query_map(whose, game)?.collect::<Result<_, _>>()?, total as usize))
        }
        Query::Replay(id) => {
            let sql = format!("SELECT {COLUMNS}, log, truncated FROM games WHERE id = ?");
            Ok(Found::Replay(
                *id,
                database.query_row(&sql, [id.0 as i64], game_record).optional()?.map(Box::new),
            ))
        }
    }
}
