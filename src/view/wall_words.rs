//! What a wall in a terminal says around its boards.

use crate::{
    hall::{ClassCounts, Directions, Frame, Projection, Ranking, Stage},
    session::Phase,
    text,
};

/// Lists the ways to join. `room` is the wall's room, unless that is `main`.
pub fn ways_to_join(directions: &Directions, room: Option<&str>) -> Vec<String> {
    let address = &directions.host_and_port;
    let mut ways = vec![format!("telnet {address}"), format!("nc {address}")];
    ways.extend(directions.ssh_command.clone());
    ways.extend(directions.page_url.clone());
    ways.extend(room.map(|room| format!("then type: room {room}")));
    ways
}

/// Gives a heading and a sentence for a wall that has no boards to show.
pub fn while_empty(frame: &Frame, race: Option<&Ranking>) -> (String, &'static str) {
    match (&frame.projection, race.map(|race| race.phase)) {
        (Projection::Progress, _) => ("Nothing is assigned".into(), ""),
        (_, Some(Phase::Open)) => ("A race is about to start".into(), "Come in and type join."),
        (Projection::Player(player), _) => {
            (format!("Waiting for {}", player.name()), "Their next game will show here.")
        }
        (Projection::Teacher(_), _) => ("Eyes to the front".into(), "The teacher's board will show here."),
        (Projection::All, _) => {
            let heading =
                if frame.here == 0 { "The hall is open".into() } else { format!("{} here", frame.here) };
            (heading, "Come in and pick a puzzle. Your board will show here.")
        }
    }
}

/// Gives a sentence for the class to read beside whatever else the wall shows.
pub fn remark(frame: &Frame) -> Option<&str> {
    if frame.is_race_cut_off {
        return Some("The hall was restarted, which ended the race as it stood.");
    }
    frame.forecast.as_deref()
}

pub fn assignment(class: &ClassCounts) -> String {
    let solved =
        class.counts.iter().find(|(stage, _)| *stage == Stage::Solved).map_or(0, |&(_, count)| count);
    let everyone: usize = class.counts.iter().map(|&(_, count)| count).sum();
    format!("{}: {solved} of {everyone} solved", class.task.title.as_deref().unwrap_or("The assignment"))
}

pub fn attendance(frame: &Frame, games: usize) -> String {
    format!("{} here, {} in play", text::grouped(frame.here as u64), text::count(games as u64, "game"))
}

pub const PAUSED: &str = "Play is paused. Eyes to the front; nothing is lost.";
pub const ROOM_CLOSED: &str =
    "This wall's room has closed. For another, type room and its name, or wall for main.";
