//! Answers `top`, `history` and `replay`.

use rusqlite::{Connection, OptionalExtension, params};

use super::{
    pruning::Worth,
    rows::{GAME as COLUMNS, game, game_record},
};
use crate::{
    commands::{Found, MAX_LISTED, Query, Viewer},
    game::{GameId, GameState},
    puzzle::{Difficulty, Shape},
    text,
};

/// The condition for a game that the viewer may see. Every query gives [`who_asks`] as its first three parameters.
const IS_VISIBLE: &str = "(worth IS NOT ?1 OR seat = ?2 OR student = ?3)";

/// Gives the worth of the games that are hidden from the viewer, and then the seat and the student that are theirs.
fn who_asks(viewer: Viewer) -> (Option<i64>, i64, Option<i64>) {
    let hidden = if viewer.is_teacher { None } else { Some(Worth::Assigned as i64) };
    (hidden, viewer.player.0 as i64, viewer.student.map(|student| student.0 as i64))
}

pub fn answer(database: &Connection, query: &Query, viewer: Viewer) -> rusqlite::Result<Found> {
    match query {
        Query::Top { shape, difficulty } => {
            let mut games = top(database, *shape, *difficulty, viewer)?;
            let total = games.len();
            games.truncate(MAX_LISTED);
            Ok(Found::Top(games, total))
        }
        Query::History { name, player, student } => {
            let (hidden, own_seat, own_student) = who_asks(viewer);
            let whose = params![
                hidden,
                own_seat,
                own_student,
                name.as_deref().map(text::fold),
                player.map(|player| player.0 as i64),
                student.map(|student| student.0 as i64)
            ];
            let from =
                format!("FROM games WHERE (player_key = ?4 OR seat = ?5 OR student = ?6) AND {IS_VISIBLE}");
            let total: u32 = database
                .prepare_cached(&format!("SELECT count(*) {from}"))?
                .query_row(whose, |row| row.get(0))?;
            let mut newest = database
                .prepare_cached(&format!("SELECT {COLUMNS} {from} ORDER BY id DESC LIMIT {MAX_LISTED}"))?;
            Ok(Found::History(newest.query_map(whose, game)?.collect::<Result<_, _>>()?, total as usize))
        }
        Query::Replay(id) => replay(database, *id, viewer),
    }
}

fn top(
    database: &Connection,
    shape: Option<Shape>,
    difficulty: Option<Difficulty>,
    viewer: Viewer,
) -> rusqlite::Result<Vec<GameState>> {
    let (hidden, own_seat, own_student) = who_asks(viewer);
    let mut groups = database.prepare_cached(
        "SELECT DISTINCT bot, puzzle, difficulty FROM games WHERE difficulty IS NOT NULL ORDER BY 1, 2, 3",
    )?;
    let mut best = database.prepare_cached(&format!(
        "SELECT {COLUMNS} FROM games WHERE {IS_VISIBLE} AND bot = ?4 AND puzzle = ?5 AND difficulty = ?6 \
         ORDER BY moves - par, millis, id LIMIT ?7"
    ))?;
    let places = if shape.is_some() { 10 } else { 5 };
    let mut games = Vec::new();
    for group in groups.query_map([], |row| <(bool, String, i64)>::try_from(row))? {
        let (bot, puzzle, level) = group?;
        if shape.is_none_or(|shape| shape.to_string() == puzzle)
            && difficulty.is_none_or(|wanted| wanted as i64 == level)
        {
            for found in
                best.query_map(params![hidden, own_seat, own_student, bot, puzzle, level, places], game)?
            {
                games.push(found?);
            }
        }
    }
    Ok(games)
}

fn replay(database: &Connection, id: GameId, viewer: Viewer) -> rusqlite::Result<Found> {
    let (hidden, own_seat, own_student) = who_asks(viewer);
    let sql = format!(
        "SELECT {COLUMNS}, log, truncated, {IS_VISIBLE} IS TRUE AS is_visible FROM games WHERE id = ?4"
    );
    let found = database.query_row(&sql, params![hidden, own_seat, own_student, id.0 as i64], |row| {
        if row.get("is_visible")? {
            Ok(Found::Replay(id, Some(Box::new(game_record(row)?))))
        } else {
            Ok(Found::Private(id))
        }
    });
    Ok(found.optional()?.unwrap_or(Found::Replay(id, None)))
}
