//! Assignments, which are kept from lesson to lesson.

use std::collections::BTreeMap;

use rusqlite::{Connection, Row, params};

use super::{
    records,
    rows::{self, Players},
};
use crate::{
    course::{Assignment, AssignmentId, Plan},
    puzzle::Deal,
    text,
};

pub fn write_plan(database: &Connection, id: AssignmentId, plan: Option<&Plan>) -> rusqlite::Result<()> {
    let id = id.0 as i64;
    let Some(plan) = plan else {
        return database.execute_batch(&format!(
            "DELETE FROM assignments WHERE id = {id};
             DELETE FROM assigned_boards WHERE assignment = {id};
             DELETE FROM records WHERE assignment = {id};
             DELETE FROM visits WHERE student = 0 AND seat NOT IN (SELECT seat FROM records);"
        ));
    };
    let row = params![id, plan.title.as_deref(), plan.words, plan.each, plan.is_open];
    database.execute("INSERT OR REPLACE INTO assignments VALUES (?,?,?,?,?)", row)?;
    for (position, deal) in (0_i64..).zip(&plan.boards) {
        let row = params![id, position, deal.board.to_string(), deal.par, deal.fresh];
        database.execute("INSERT OR REPLACE INTO assigned_boards VALUES (?,?,?,?,?)", row)?;
    }
    Ok(())
}

fn deal(row: &Row) -> rusqlite::Result<Deal> {
    Ok(Deal { board: rows::board(row, "board")?, par: row.get("par")?, fresh: row.get("fresh")? })
}

/// Returns the assignments without their records, oldest first.
pub fn load_plans(database: &Connection) -> rusqlite::Result<Vec<Assignment>> {
    rows::all(database, "SELECT * FROM assignments ORDER BY id", |row| {
        let id = rows::number(row, "id")?;
        let boards = format!("SELECT * FROM assigned_boards WHERE assignment = {id} ORDER BY position");
        let plan = Plan {
            title: row.get::<_, Option<String>>("title")?.map(|title| text::clean(&title).into()),
            words: text::clean(&row.get::<_, String>("words")?),
            boards: rows::all(database, &boards, deal)?,
            each: row.get("own_boards")?,
            is_open: row.get("is_open")?,
        };
        Ok(Assignment::new(AssignmentId(id), plan, BTreeMap::new()))
    })
}

/// Returns the assignments with their records, oldest first.
pub fn load(
    database: &Connection,
    players: &mut Players,
    lesson_goes_on: bool,
) -> rusqlite::Result<Vec<Assignment>> {
    load_plans(database)?.iter().map(|bare| records::load(database, bare, players, lesson_goes_on)).collect()
}
