//! Assignments and each person's record on them, which are kept from lesson to lesson.

use std::collections::BTreeMap;

use rusqlite::{Connection, Row, params};

use super::{rows, rows::Players, visits};
use crate::{
    course::{Assignment, AssignmentId, Attempt, Plan, Record, Win, Work},
    game::{GameId, Person, Player, PlayerId, StudentId, Time},
    puzzle::Deal,
    text,
};

/// The `student` and `seat` columns of `records` and `visits`. One of them is 0.
pub fn key(person: Person) -> [i64; 2] {
    match person {
        Person::Student(student) => [student.0 as i64, 0],
        Person::Guest(seat) => [0, seat.0 as i64],
    }
}

pub fn person(row: &Row) -> rusqlite::Result<Person> {
    Ok(match rows::number(row, "student")? {
        0 => Person::Guest(PlayerId(rows::number(row, "seat")?)),
        student => Person::Student(StudentId(student)),
    })
}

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

pub fn write_record(
    database: &Connection,
    id: AssignmentId,
    person: Person,
    record: Option<&Record>,
    at: i64,
) -> rusqlite::Result<()> {
    let [student, seat] = key(person);
    let Some(record) = record else {
        database
            .prepare_cached("DELETE FROM records WHERE assignment = ? AND student = ? AND seat = ?")?
            .execute([id.0 as i64, student, seat])?;
        let unused = "DELETE FROM visits WHERE student = 0 AND seat = ?1 AND NOT EXISTS (SELECT 1 FROM records WHERE seat = ?1)";
        return database.prepare_cached(unused)?.execute([seat]).map(drop);
    };
    if record.guest.is_some() {
        visits::note(database, person, at)?;
    }
    let guest = record.guest.as_ref();
    let name = guest.map(Player::name).unwrap_or_default();
    let origin = guest.map(Player::origin).unwrap_or_default();
    let mut insert = database.prepare_cached(
        "INSERT OR REPLACE INTO records VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
    )?;
    for (position, work) in (0_i64..).zip(&record.work) {
        insert.execute(params![
            id.0 as i64,
            student,
            seat,
            position,
            &*name,
            guest.is_some_and(Player::is_bot),
            origin.address.0 as i64,
            origin.teacher,
            record.last_win.map(rows::micros),
            work.own.as_ref().map(|own| own.board.to_string()),
            work.own.as_ref().is_some_and(|own| own.fresh),
            work.own.as_ref().and_then(|own| own.par).or(work.par),
            work.latest.map(|latest| latest.game.0 as i64),
            work.latest.map(|latest| latest.moves as i64),
            work.helped,
            work.best.map(|win| win.moves as i64),
            work.best.map(|win| win.assisted),
            &*record.room,
            record.called_away,
            record.kicked,
            record.finished_at,
        ])?;
    }
    Ok(())
}

fn deal(row: &Row) -> rusqlite::Result<Deal> {
    Ok(Deal { board: rows::board(row, "board")?, par: row.get("par")?, fresh: row.get("fresh")? })
}

fn work(row: &Row) -> rusqlite::Result<Work> {
    let has_own = row.get::<_, Option<String>>("board")?.is_some();
    let latest = rows::optional_number(row, "game")?.zip(rows::optional_number(row, "moves")?);
    let best = rows::optional_number(row, "best_moves")?.zip(row.get("best_assisted")?);
    Ok(Work {
        own: if has_own { Some(Box::new(deal(row)?)) } else { None },
        par: row.get("par")?,
        latest: latest.map(|(game, moves)| Attempt { game: GameId(game), moves }),
        helped: row.get("helped")?,
        best: best.map(|(moves, assisted)| Win { assisted, moves }),
    })
}

fn records(
    database: &Connection,
    id: u64,
    boards: usize,
    players: &mut Players,
    lesson_goes_on: bool,
) -> rusqlite::Result<BTreeMap<Person, Record>> {
    let mut records: BTreeMap<Person, Record> = BTreeMap::new();
    let mut statement =
        database.prepare_cached("SELECT * FROM records WHERE assignment = ? AND position < ?")?;
    let mut stored = statement.query([id as i64, boards as i64])?;
    while let Some(row) = stored.next()? {
        let person = person(row)?;
        let record = records.entry(person).or_default();
        if let Person::Guest(_) = person {
            record.guest = Some(players.share(rows::player_with_origin(row)?));
        }
        record.last_win = rows::optional_number(row, "last_win")?.map(Time::from_micros);
        record.room = row.get::<_, String>("room")?.into();
        record.called_away = lesson_goes_on && row.get("called_away")?;
        record.kicked = row.get("kicked")?;
        record.finished_at = row.get("finished_at")?;
        *record.work_on(rows::number(row, "position")? as usize) = work(row)?;
    }
    Ok(records)
}

/// Oldest first.
pub fn load(
    database: &Connection,
    players: &mut Players,
    lesson_goes_on: bool,
) -> rusqlite::Result<Vec<Assignment>> {
    rows::all(database, "SELECT * FROM assignments ORDER BY id", |row| {
        let id = rows::number(row, "id")?;
        let boards = rows::all(
            database,
            &format!("SELECT * FROM assigned_boards WHERE assignment = {id} ORDER BY position"),
            deal,
        )?;
        let records = records(database, id, boards.len(), players, lesson_goes_on)?;
        let title = row.get::<_, Option<String>>("title")?.map(|title| text::clean(&title).into());
        let plan = Plan {
            title,
            words: text::clean(&row.get::<_, String>("words")?),
            boards,
            each: row.get("own_boards")?,
            is_open: row.get("is_open")?,
        };
        Ok(Assignment::new(AssignmentId(id), plan, records))
    })
}
