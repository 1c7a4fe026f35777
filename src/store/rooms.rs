//! The lesson's rooms, each with its clock, its switches and what its teacher has put up.

use rusqlite::{Connection, Row, params};

use super::rows;
use crate::{
    course::AssignmentId,
    game::{LessonClock, PlayerId, RoomId, Time},
    hall::{Announcement, Projection, SavedMember, SavedRoom},
    session::Switch,
    text,
};

/// Replaces all the stored rooms.
pub fn write(database: &Connection, rooms: &[SavedRoom]) -> rusqlite::Result<()> {
    database.execute_batch("DELETE FROM rooms; DELETE FROM switches")?;
    for room in rooms {
        let id = room.id.0 as i64;
        let announcement = room.announcement.as_ref();
        database.prepare_cached("INSERT INTO rooms VALUES (?,?,?,?,?,?,?,?,?)")?.execute(params![
            id,
            &*room.name,
            rows::micros(room.clock.behind),
            room.clock.paused_since.map(rows::micros),
            room.assigned.map(|id| id.0 as i64),
            room.projection.name(),
            room.projection.player().map(|player| player.id.0 as i64),
            announcement.map(|announcement| &*announcement.text),
            announcement.map(|announcement| rows::micros(announcement.at)),
        ])?;
        for (switch, on) in &room.switches {
            database.prepare_cached("INSERT INTO switches VALUES (?,?,?)")?.execute(params![
                switch.name(),
                on,
                id
            ])?;
        }
    }
    Ok(())
}

/// Returns the stored rooms. A wall that showed a player who is not among `members` goes back to showing everyone.
pub fn load(database: &Connection, members: &[SavedMember]) -> rusqlite::Result<Vec<SavedRoom>> {
    rows::all(database, "SELECT * FROM rooms ORDER BY id", |row| {
        let id = rows::number(row, "id")?;
        let time = |column| rows::optional_number(row, column).map(|micros| micros.map(Time::from_micros));
        let announcement = row.get::<_, Option<String>>("announcement")?.zip(time("announced_at")?);
        let switches = rows::all(database, &format!("SELECT * FROM switches WHERE room = {id}"), switch)?;
        Ok(SavedRoom {
            id: RoomId(id),
            name: text::clean(&row.get::<_, String>("name")?).into(),
            clock: LessonClock { behind: rows::time(row, "behind")?, paused_since: time("paused_since")? },
            switches: switches.into_iter().collect(),
            assigned: rows::optional_number(row, "assignment")?.map(AssignmentId),
            projection: projection(row, members)?,
            announcement: announcement.map(|(text, at)| Announcement { text: text::clean(&text).into(), at }),
        })
    })
}

fn switch(row: &Row) -> rusqlite::Result<(Switch, bool)> {
    let switch = Switch::named(&row.get::<_, String>("name")?).ok_or_else(|| rows::unreadable("switch"))?;
    Ok((switch, row.get("is_on")?))
}

fn projection(row: &Row, members: &[SavedMember]) -> rusqlite::Result<Projection> {
    let seat = rows::optional_number(row, "projected")?.map(PlayerId);
    let mut choices = vec![Projection::Progress];
    if let Some(member) = members.iter().find(|member| Some(member.player.id) == seat) {
        choices
            .extend([Projection::Player(member.player.clone()), Projection::Teacher(member.player.clone())]);
    }
    let name: Option<String> = row.get("projection")?;
    Ok(choices.into_iter().find(|choice| Some(choice.name()) == name.as_deref()).unwrap_or_default())
}
