//! What `help` says: a little about here and now, or all about one thing.

use super::table::{self, COMMANDS, Group, Spec};
use crate::{
    bot::strategy::Strategy,
    hall::{RaceKind, Scene},
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Kind, Rule},
    session::{Act, Place},
    text::{self, Wording, advised},
};

/// A help text: a paragraph, a two-column table, and another paragraph.
#[derive(Debug, Default)]
pub struct Help {
    pub before: String,
    pub rows: Vec<(String, String)>,
    pub after: String,
}

fn rows(names: &[&str]) -> Vec<(String, String)> {
    let row = |spec: &Spec| {
        let required = spec.usage.split('[').next().unwrap_or("").trim_end();
        (format!("{} {required}", spec.name), spec.summary.to_owned())
    };
    names.iter().filter_map(|name| table::find(name)).map(row).collect()
}

fn pairs(rows: &[(&str, &str)]) -> Vec<(String, String)> {
    rows.iter().map(|&(left, right)| (left.into(), right.into())).collect()
}

fn simple_bots() -> Vec<(String, String)> {
    Strategy::SIMPLE.iter().map(|bot| (bot.to_string(), bot.summary().into())).collect()
}

fn searches() -> Vec<(String, String)> {
    pairs(&[
        ("bfs, dfs, iddfs", "search blindly, in full view, and then play"),
        ("best-first, astar, idastar", "search by an estimate of the moves left"),
        ("astar-misplaced", "names the estimate: misplaced, manhattan or conflicts"),
    ])
}

fn in_group(group: Group) -> Vec<&'static str> {
    COMMANDS.iter().filter(|spec| spec.group == group).map(|spec| spec.name).collect()
}

/// Explains how a puzzle is played, in two sentences.
pub fn rules(board: &Board) -> Wording {
    let shape = board.shape();
    let aim = match (shape.kind, board.goal_word().as_str()) {
        (Kind::Slide, _) if board.has_usual_goal() => "Put the tiles in order, blank last.",
        (Kind::Slide, _) => "Put the tiles as the goal has them.",
        (Kind::Lights, "on") => "Turn every light on (1).",
        (Kind::Lights, "off") => "Turn every light off (0).",
        (Kind::Lights, _) => "Set the lights as the goal has them.",
    };
    let name = if shape.size.rows == 1 { "an index" } else { "a light, like b2," };
    let how = match (shape.kind, shape.rule) {
        (Kind::Slide, _) => "Type u, d, l or r to move the blank.".into(),
        (Kind::Lights, Rule::Full) => format!("Type {name} to flip it and its neighbours."),
        (Kind::Lights, Rule::Single) => format!("Type {name} to flip it."),
        (Kind::Lights, Rule::Coin) => format!("Type {name} to set it by a coin toss."),
    };
    advised(aim, how)
}

/// Returns help for the reader's place: the actions on offer, then the always-allowed commands that suit it.
pub fn here(scene: &Scene, teacher: bool, may_log_in: bool) -> Help {
    let race_kind = scene.race.as_ref().map(|race| race.head.kind);
    let (before, others): (String, &[&str]) = match (scene.place, &scene.own) {
        (Place::Outside, _) => ("The door is closed.".into(), &["login", "resume", "teacher", "quit"]),
        (_, Some(game)) => (rules(&game.board).to_string(), &["look", "screen"]),
        (Place::Lobby, _) if scene.overview.as_ref().is_some_and(|lobby| lobby.assigned.is_some()) => (
            "Type play for the board that the teacher has assigned.".into(),
            &["who", "games", "top", "screen", "quit"],
        ),
        (Place::Lobby, _) => (
            "Type 1 for Lights-On or 2 for the 8-puzzle. help play has other sizes.".into(),
            &["who", "games", "top", "screen", "quit"],
        ),
        _ if scene.controls.is_some() => ("You control what you are watching.".into(), &[]),
        (Place::Waiting | Place::Watching, _) if race_kind == Some(RaceKind::Race) => {
            ("The race's host can add, start and end.".into(), &[])
        }
        (Place::Waiting, _) => ("You both get the same board, and the first to solve it wins.".into(), &[]),
        _ => ("You are watching.".into(), &["games", "screen"]),
    };
    let mut listed = if may_log_in && scene.place == Place::Lobby { rows(&["login"]) } else { Vec::new() };
    for &act in &scene.offers {
        match act {
            // The first line covers moves and play, and help all has the rest.
            Act::Move | Act::Play | Act::Again | Act::Compare | Act::Replay => {}
            Act::TellTeacher if scene.offers.contains(&Act::Tell) => {}
            Act::TellTeacher => {
                listed.extend(pairs(&[("tell teacher TEXT", "ask the teacher, even with chat off")]))
            }
            Act::Browse => {
                listed.extend(pairs(&[("next, previous", "go to another game; so does its number")]))
            }
            Act::Next => listed.extend(pairs(&[(act.words(), "end this round of your contest")])),
            Act::Takeover => listed.extend(pairs(&[(act.words(), "let a bot carry on from here")])),
            _ => listed.extend(rows(&[act.words()])),
        }
    }
    listed.extend(rows(others));
    let more = if teacher { " help teacher lists yours." } else { "" };
    Help {
        before,
        rows: listed,
        after: format!("help COMMAND gives an example, and help all lists every command.{more}"),
    }
}

pub fn about(topic: &str, tells_of_rooms: bool) -> Result<Help, Refusal> {
    let puzzles = [
        ("lights 12, lights 5x5", "a row of 1 to 64 lights, or a grid of up to 10x10"),
        ("lights single, lights coin", "warm-ups: a press flips one light, or tosses a coin"),
        ("slide, slide 4x4", "the 8-puzzle, or any size from 2x2 to 10x10"),
        ("easy, medium, hard, par 7", "how many moves the board needs"),
        ("seed monday", "the same board for all who type the same word"),
        ("any", "any board at all, so maybe a dead end"),
        ("lights 010110", "your own board; also slide 413/725/8_6"),
        ("goal spiral", "another goal: blank-first, spiral, off, or a board"),
    ];
    let groups = [
        ("to start", Group::Start),
        ("duels", Group::Duels),
        ("watching", Group::Watching),
        ("in a game", Group::Game),
        ("your bots", Group::Bots),
        ("your race", Group::Host),
        ("anywhere", Group::Anywhere),
        ("rooms", Group::Rooms),
        ("records", Group::Records),
        ("teacher", Group::Teacher),
    ];
    let spec = match topic {
        "all" => {
            let listed = groups.into_iter().filter(|&(_, group)| tells_of_rooms || group != Group::Rooms);
            let rows = listed.map(|(title, group)| (title.into(), in_group(group).join(" "))).collect();
            return Ok(Help {
                before: "Every command:".into(),
                rows,
                after: "help COMMAND explains one.".into(),
            });
        }
        "search" | "searches" => table::find("compare"),
        _ if Strategy::named(topic).is_some_and(|bot| bot.method().is_some()) => table::find("compare"),
        _ if Strategy::named(topic).is_some() => table::find("bot"),
        "puzzle" | "puzzles" | "lights" | "slide" | "goal" | "goals" => table::find("play"),
        _ => table::find(topic.split(' ').next().unwrap_or("")),
    };
    let Some(spec) = spec else {
        let near = text::suggestion(topic, table::names());
        return ErrorCode::NotFound
            .refuse(advised(format!("There is no help on {}.{near}", text::quote(topic)), "Try: help all"));
    };
    let rows = match spec.name {
        "play" => pairs(&puzzles),
        "teacher" => rows(&[in_group(Group::Teacher), vec!["assignments", "room", "wall"]].concat()),
        "assignments" => pairs(&[
            ("open 3", "it can be played at any time, with play and its title"),
            ("close 3", "only where it is assigned"),
            ("title 3 Lab 1", "gives it a title"),
            ("delete 3", "with all its records; you are asked twice"),
        ]),
        "assign" => pairs(&[
            ("+", "stands between puzzles, up to 20"),
            ("each", "everyone gets boards of their own, of the same par"),
            ("as Lab 1", "a title, for the report and to bring it back"),
            ("assign Lab 1", "brings a stored assignment back"),
            ("assign off", "play deals any board again"),
        ]),
        "race" => pairs(&[
            ("fewest", "the fewest moves win, not the first to finish"),
            ("time 120", "the time limit in seconds; 600 if left out"),
            ("host-only", "you run the race but do not take part"),
            ("blind", "watchers see no boards"),
            ("rounds 5", "a contest: five boards in a row, for the same racers"),
            ("pace 2", "nobody makes more than two moves a second"),
        ]),
        "compare" => [simple_bots(), searches()].concat(),
        "bot" => [simple_bots(), pairs(&[("takeover", "in a game, hands your board to a bot")])].concat(),
        "versus" | "add" => simple_bots(),
        "challenge" => pairs(&[
            ("accept, decline", "answer the newest challenge, or add a name"),
            ("cancel", "withdraws yours; it also lapses after a minute"),
            ("again", "after a duel, offers or accepts the rematch"),
        ]),
        _ => Vec::new(),
    };
    let usage = format!("{} {}", spec.name, spec.usage);
    let more = if matches!(spec.name, "bot" | "versus" | "add") {
        "\nhelp search has the bots that search."
    } else {
        ""
    };
    Ok(Help {
        before: format!("{}: {}.", usage.trim_end(), spec.summary),
        rows,
        after: format!("Example: {}{more}", spec.example),
    })
}
