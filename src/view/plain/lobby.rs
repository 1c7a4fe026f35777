//! The lobby in plain text: the menu, who is here, and what can be joined.

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::Page;
use crate::{
    game::PlayerId,
    hall::{Challenge, Notice, Opponent, Overview},
    text,
    view::{duel_words, notices, race_words::race_summary},
};

const OPEN_TITLES_SHOWN: usize = 3;
const OPPONENTS_SHOWN: usize = 3;

/// Says who else is here, by name if that takes no more than `room` columns.
pub fn company(overview: &Overview, room: usize) -> String {
    let others = &overview.others;
    let by_name = match others.total {
        0 => return "Nobody else is here yet".into(),
        1 => format!("{} is here", text::enumerate(&others.shown, 1)),
        total => format!("{} are here", text::enumerate(&others.shown, total)),
    };
    match others.total {
        _ if others.left_out() == 0 && by_name.width() <= room => by_name,
        1 => "1 other is here".into(),
        total => format!("{} others are here", text::grouped(total as u64)),
    }
}

impl Page {
    pub fn menu(&mut self, overview: &Overview) {
        self.assigned(overview);
        self.table(&[["1", "Lights-On"], ["2", "8-puzzle"]].map(|row| row.map(String::from).to_vec()));
        self.blank();
        if overview.assigned.is_some() {
            self.text("Type play for the teacher's board, 1 or 2 for another, watch, bot or help.");
        } else {
            self.text("Type 1 or 2 to play, watch to see others, bot to start a bot, or help.");
        }
        self.company(overview);
        self.reminders(overview);
        self.opponents(overview);
        for race in &overview.races.shown {
            self.text(&format!("{} Type: join {}", race_summary(race), race.head.id));
        }
        self.more(overview.races.shown.len(), overview.races.total);
    }

    /// Writes the one line on who is here and what can be joined, which also names the live screen.
    fn company(&mut self, overview: &Overview) {
        let mut open = Vec::new();
        if overview.games.total > 0 {
            open.push(text::count(overview.games.total as u64, "game"));
        }
        if overview.races.total > 0 {
            open.push(format!("{} to join", text::count(overview.races.total as u64, "race")));
        }
        let open = if open.is_empty() { String::new() } else { format!(": {}", open.join(", ")) };
        let rest = format!("{open}. Type screen for a live view.");
        self.text(&(company(overview, self.width.saturating_sub(rest.len())) + &rest));
    }

    pub fn assigned(&mut self, overview: &Overview) {
        if let Some(task) = &overview.assigned {
            self.text(notices::assigned(task).wording.whole());
        }
    }

    /// Reminds a student of their section's room, and of the assignments that are still to do.
    pub fn reminders(&mut self, overview: &Overview) {
        if let Some(room) = &overview.own_room {
            self.text(notices::wording(&Notice::RoomOpened(room.clone())).wording.whole());
        }
        if let Some(first) = overview.open.first() {
            let titles: Vec<&str> =
                overview.open.iter().take(OPEN_TITLES_SHOWN).map(|task| &*task.name).collect();
            let titles = text::with_more(titles.join("; "), overview.open.len() - titles.len());
            self.text(&format!("Still to do: {titles}. Type: play {}", first.name));
        }
    }

    fn opponents(&mut self, overview: &Overview) {
        let Some(first) = overview.opponents.shown.first() else { return };
        let describe = |opponent: &Opponent| match opponent {
            Opponent::Person(challenge) => format!("{} on {}", challenge.from, challenge.puzzle_in_words()),
            Opponent::Bot(bot) => bot.to_string(),
        };
        let shown: Vec<String> =
            overview.opponents.shown.iter().take(OPPONENTS_SHOWN).map(describe).collect();
        let waiting = text::enumerate(&shown, overview.opponents.total);
        self.text(&format!("Waiting for a duel: {waiting}. Type: {}", first.command()));
    }

    pub fn challenges(&mut self, challenges: &[Arc<Challenge>], reader: Option<PlayerId>) {
        for challenge in challenges {
            let is_own = Some(challenge.from.id) == reader;
            let wording = if is_own {
                duel_words::reminder(challenge)
            } else {
                duel_words::invitation(challenge, None)
            };
            self.marked("* ", "  ", wording.whole());
        }
    }
}
