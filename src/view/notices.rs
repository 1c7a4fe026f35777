//! Notices in words, the same in every view.

use crate::{course::Task, game::MoveLog, hall::Notice, text};

pub struct Wording {
    /// For programs and pages, which should not have to read English.
    pub kind: &'static str,
    pub news: String,
    /// What to type next, which a page has a button for.
    advice: Option<String>,
}

impl Wording {
    fn new(kind: &'static str, news: impl Into<String>) -> Self {
        Self { kind, news: news.into(), advice: None }
    }

    fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub fn with_advice(&self) -> String {
        match &self.advice {
            Some(advice) => format!("{} {advice}", self.news),
            None => self.news.clone(),
        }
    }
}

pub fn wording(notice: &Notice) -> Wording {
    match notice {
        Notice::Announcement(text) => Wording::new("announcement", &**text),
        Notice::Switched { switch, on } => Wording::new("switch", switch.explain(*on)),
        Notice::Assigned(task) => assigned(task),
        Notice::Muted(true) => Wording::new("muted", "The teacher has muted you."),
        Notice::Muted(false) => Wording::new("unmuted", "The teacher has unmuted you."),
        Notice::Renamed(name) => Wording::new("renamed", format!("The teacher has renamed you {name}.")),
        Notice::RaceOpened { race, host, shape, rematch } => {
            let what = if *rematch { "a rematch" } else { "a race" };
            Wording::new("race-opened", format!("{host} opened {what} on {shape}."))
                .advising(format!("To take part, type: join {race}"))
        }
        Notice::Gathered(race) => {
            Wording::new("gathered", format!("The teacher has brought you into race {race}."))
        }
        Notice::Hosting(race) => Wording::new("hosting", format!("You are now the host of race {race}."))
            .advising("You can type start or end."),
        Notice::Watchers(0) => Wording::new("watchers", "Nobody is watching."),
        Notice::Watchers(1) => Wording::new("watchers", "1 person is watching."),
        Notice::Watchers(count) => {
            Wording::new("watchers", format!("{} people are watching.", text::grouped(*count as u64)))
        }
        Notice::Dropped(player) => Wording::new(
            "dropped",
            format!("{} lost the connection. The game is kept for now.", player.name()),
        ),
        Notice::BotIntroduced(introduction) => Wording::new("bot", introduction.to_string()),
        Notice::BotAtDeadEnd(bot) => {
            Wording::new("dead-end", format!("{bot} stops: this board is a dead end, so no moves can win."))
        }
        Notice::SearchFailed(bot, search) => {
            Wording::new("search-failed", format!("{bot} {}", search.verdict().unwrap_or_default()))
        }
        Notice::ReplayCut => {
            let kept = text::grouped(MoveLog::CAPACITY as u64);
            Wording::new("replay-cut", format!("Only the first {kept} moves of this game were kept."))
        }
        Notice::NothingToWatch => {
            Wording::new("watch-ended", "There is no more to watch, so you are back in the lobby.")
        }
        Notice::NotSaving(cause) => {
            Wording::new("not-saving", format!("Results are not being saved: {cause}"))
        }
        Notice::Pruning => Wording::new(
            "pruning",
            "The store is full, so people's results are being deleted: unfinished games first, then guests' wins. \
             Download the results, or raise max_stored_games.",
        ),
        Notice::Displaced(race) => Wording::new(
            "displaced",
            format!("Race {race} is full, and your place has gone to someone else."),
        ),
        Notice::SavingAgain => Wording::new("saving", "Results are being saved again."),
    }
}

/// A message without its sentences on what to type, for a page that has buttons instead. `None` if it has none.
pub fn without_advice(message: &str) -> Option<String> {
    let has_advice =
        |text: &str| ["type ", "Type ", "type: ", "Try: "].iter().any(|words| text.contains(words));
    if !has_advice(message) {
        return None;
    }
    let mut lines = Vec::new();
    for line in message.lines() {
        let kept: String = line.split_inclusive(". ").filter(|sentence| !has_advice(sentence)).collect();
        if !kept.trim_end().is_empty() {
            lines.push(kept.trim_end().to_owned());
        }
    }
    Some(lines.join("\n"))
}

/// Also what the lobby leads with.
pub fn assigned(task: &Task) -> Wording {
    let Task { shape, boards, solved, .. } = *task;
    let title = task.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
    if solved == boards {
        let what = if boards == 1 { shape.to_string() } else { format!("all {boards} boards") };
        return Wording::new("assigned", format!("You have solved the teacher's {title}{what}."));
    }
    let count = if boards == 1 { String::new() } else { format!(", board {} of {boards}", solved + 1) };
    Wording::new("assigned", format!("The teacher has assigned {title}{shape}{count}."))
        .advising("To start it, type: play")
}
