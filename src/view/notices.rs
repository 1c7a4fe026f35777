//! Notices in words, the same in every view.

use super::duel_words;
use crate::{
    commands::rules,
    course::Task,
    game::{GameId, MoveLog, Player},
    hall::Notice,
    text::{self, Wording},
};

const NAMES_SHOWN: usize = 5;

pub struct Worded {
    /// A fixed name for the notice, so that programs and pages do not have to read English.
    pub kind: &'static str,
    pub wording: Wording,
}

impl Worded {
    fn new(kind: &'static str, wording: impl Into<Wording>) -> Self {
        Self { kind, wording: wording.into() }
    }

    fn advising(self, advice: impl Into<String>) -> Self {
        Self { wording: self.wording.and(Wording::advice(advice)), ..self }
    }
}

pub fn wording(notice: &Notice) -> Worded {
    match notice {
        Notice::Announcement(text) => Worded::new("announcement", &**text),
        Notice::Switched { switch, on } => Worded::new("switch", switch.explain(*on)),
        Notice::Assigned(task) => assigned(task),
        Notice::Muted(true) => Worded::new("muted", "The teacher has muted you."),
        Notice::Muted(false) => Worded::new("unmuted", "The teacher has unmuted you."),
        Notice::Renamed(name) => Worded::new("renamed", format!("The teacher has renamed you {name}.")),
        Notice::RaceOpened { race, host, shape, rematch } => {
            let what = if *rematch { "a rematch" } else { "a race" };
            Worded::new("race-opened", format!("{host} opened {what} on {}.", shape.in_words()))
                .advising(format!("To take part, type: join {race}"))
        }
        Notice::Gathered { race, ended_game } => Worded::new(
            "gathered",
            Wording::from(format!("The teacher has brought you into race {race}."))
                .and(game_ended(*ended_game)),
        ),
        Notice::Added(race) => Worded::new("added", format!("The host has added you to race {race}.")),
        Notice::Joined(race, racers) => {
            let names = text::enumerate(&racers[..racers.len().min(NAMES_SHOWN)], racers.len());
            Worded::new("joined", format!("{names} joined race {race}."))
        }
        Notice::Challenged { challenge, game_at_stake } => {
            Worded::new("challenged", duel_words::invitation(challenge, *game_at_stake))
        }
        Notice::ChallengeAccepted { by, goal, ended_game } => {
            let accepted =
                Wording::from(format!("{by} accepts your challenge.")).and(game_ended(*ended_game));
            Worded::new("challenge-accepted", accepted).advising(rules(goal).whole())
        }
        Notice::ChallengeEnded { challenge, reason, is_own } => {
            Worded::new("challenge-ended", duel_words::ending(challenge, reason, *is_own))
        }
        Notice::Hosting(race) => Worded::new("hosting", format!("You are now the host of race {race}."))
            .advising("You can type start or end."),
        Notice::Watchers { count, newcomers } => Worded::new("watchers", watchers(*count, newcomers)),
        Notice::Dropped(player) => Worded::new(
            "dropped",
            format!("{} lost the connection. The game is kept for now.", player.name()),
        ),
        Notice::BotIntroduced(introduction) => Worded::new("bot", introduction.wording()),
        Notice::BotAtDeadEnd(bot) => {
            Worded::new("dead-end", format!("{bot} stops: this board is a dead end, so no moves can win."))
        }
        Notice::SearchFailed(bot, search) => {
            Worded::new("search-failed", format!("{bot} {}", search.verdict().unwrap_or_default()))
        }
        Notice::ReplayCut => {
            let kept = text::grouped(MoveLog::CAPACITY as u64);
            Worded::new("replay-cut", format!("Only the first {kept} moves of this game were kept."))
        }
        Notice::NothingToWatch => {
            Worded::new("watch-ended", "There is no more to watch, so you are back in the lobby.")
        }
        Notice::NotSaving(cause) => {
            Worded::new("not-saving", format!("Results are not being saved: {cause}"))
        }
        Notice::Pruning => Worded::new(
            "pruning",
            "The store is full, so guests' games are being deleted, the unfinished ones first. Students' games stay. \
             Download the results, or raise max_stored_games.",
        ),
        Notice::Displaced(race) => {
            Worded::new("displaced", format!("Race {race} is full, and your place has gone to someone else."))
        }
        Notice::BroughtTo(room) => {
            Worded::new("room", format!("Your section meets in the room {room}, so you are there now."))
        }
        Notice::RoomOpened(room) => {
            Worded::new("room-opened", format!("Your section meets in the room {room}."))
                .advising(format!("To go there, type: room {room}"))
        }
        Notice::RoomClosed(room) => {
            Worded::new("room", format!("The teacher has closed the room {room}, so you are in main."))
        }
        Notice::RaceCutOff(race) => Worded::new(
            "race-cut-off",
            format!("The server was restarted, and that ended race {race} as it stood."),
        ),
        Notice::CountsAsHelp(bot) => Worded::new(
            "helped",
            format!("{} is solving an assigned board, so watching it counts as help.", bot.name()),
        ),
        Notice::WouldCountAsHelp(bot, game) => Worded::new(
            "watch-ended",
            format!(
                "{} has taken that game over. Watching it would count as help, so you are in the lobby.",
                bot.name()
            ),
        )
        .advising(format!("To see it all the same, type: watch {game} anyway")),
        Notice::SavingAgain => Worded::new("saving", "Results are being saved again."),
    }
}

fn game_ended(game: Option<GameId>) -> String {
    game.map(|game| format!("That ended your game {game}.")).unwrap_or_default()
}

fn watchers(count: usize, newcomers: &[Player]) -> String {
    let names = text::enumerate(newcomers, newcomers.len());
    match (newcomers.len(), count) {
        (0, 0) => "Nobody is watching.".into(),
        (0, 1) => "1 person is watching.".into(),
        (0, _) => format!("{} people are watching.", text::grouped(count as u64)),
        (1, 1) => format!("{names} is watching."),
        (1, _) => format!("{names} is watching too, which makes {count}."),
        (named, _) if named == count => format!("{names} are watching."),
        _ => format!("{names} are watching too, which makes {count}."),
    }
}

/// Words a person's progress on an assignment, both for a notice and for the top of the lobby.
pub fn assigned(task: &Task) -> Worded {
    let Task { shape, boards, solved, done, .. } = *task;
    let shape = shape.in_words();
    let title = task.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
    if done == boards && solved < boards {
        let dead_ends = text::count((boards - solved) as u64, "dead end");
        return Worded::new(
            "assigned",
            format!("You have finished the teacher's {title}{solved} solved, and {dead_ends}."),
        );
    }
    if solved == boards {
        let what = if boards == 1 { shape } else { format!("all {boards} boards") };
        return Worded::new("assigned", format!("You have solved {title}{what}."));
    }
    let count = if boards == 1 { String::new() } else { format!(", board {} of {boards}", done + 1) };
    Worded::new("assigned", format!("The teacher has assigned {title}{shape}{count}."))
        .advising("To start it, type: play")
}
