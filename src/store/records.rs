//! Each person's record on an assignment, which has a row for each board.

use std::sync::Arc;

use rusqlite::{Connection, Row, params};

use super::{
    rows::{self, Players},
    visits,
};
use crate::{
    course::{Assignment, AssignmentId, Attempt, Record, Win, Work},
    game::{GameId, Person, Player, Time},
    puzzle::Deal,
};

/// The query for an assignment's records. Its columns are read by position, since finding a column by its name costs
/// more than reading it.
const SELECT: &str = "
    SELECT student, seat, position,
           board, par, fresh, game, moves, helped, best_moves, best_assisted,
           last_win, room, called_away, kicked, finished_at,
           player, bot, source, teacher
    FROM records WHERE assignment = ? AND position < ? ORDER BY student, seat, position";

pub fn write(
    database: &Connection,
    id: AssignmentId,
    person: Person,
    record: Option<&Record>,
    at: i64,
) -> rusqlite::Result<()> {
    let [student, seat] = rows::person_key(person);
    let Some(record) = record else {
        database
            .prepare_cached("DELETE FROM records WHERE assignment = ? AND student = ? AND seat = ?")?
            .execute([id.0 as i64, student, seat])?;
        let unused = "DELETE FROM visits WHERE student = 0 AND seat = ?1
            AND NOT EXISTS (SELECT 1 FROM records WHERE seat = ?1)";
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

fn work(row: &Row) -> rusqlite::Result<Work> {
    let par = row.get(4)?;
    let own = match row.get_ref(3)?.as_str_or_null()? {
        Some(_) => Some(Box::new(Deal { board: rows::board(row, 3)?, par, fresh: row.get(5)? })),
        None => None,
    };
    let latest = rows::optional_number(row, 6)?.zip(rows::optional_number(row, 7)?);
    let best = rows::optional_number(row, 9)?.zip(row.get(10)?);
    Ok(Work {
        own,
        par,
        latest: latest.map(|(game, moves)| Attempt { game: GameId(game), moves }),
        helped: row.get(8)?,
        best: best.map(|(moves, assisted)| Win { assisted, moves }),
    })
}

/// Returns the assignment `bare` with its stored records added.
pub fn load(
    database: &Connection,
    bare: &Assignment,
    players: &mut Players,
    lesson_goes_on: bool,
) -> rusqlite::Result<Assignment> {
    let mut records: Vec<(Person, Record)> = Vec::new();
    let mut room: Arc<str> = Arc::default();
    let mut statement = database.prepare_cached(SELECT)?;
    let mut stored = statement.query([bare.id().0 as i64, bare.plan().boards.len() as i64])?;
    while let Some(row) = stored.next()? {
        let person = rows::person(row)?;
        if records.last().is_none_or(|(last, _)| *last != person) {
            let stored_room = row.get_ref(12)?.as_str()?;
            if *room != *stored_room {
                room = stored_room.into();
            }
            let guest = match person {
                Person::Guest(_) => Some(players.share(rows::player_with_origin(row)?)),
                Person::Student(_) => None,
            };
            let record = Record {
                guest,
                work: Vec::new(),
                last_win: rows::optional_number(row, 11)?.map(Time::from_micros),
                room: room.clone(),
                called_away: lesson_goes_on && row.get(13)?,
                kicked: row.get(14)?,
                finished_at: row.get(15)?,
            };
            records.push((person, record));
        }
        if let Some((_, record)) = records.last_mut() {
            *record.work_on(rows::number(row, 2)? as usize) = work(row)?;
        }
    }
    Ok(Assignment::new(bare.id(), bare.plan().clone(), records.into_iter().collect()))
}
