//! The teacher's view of the class, with those who need help first.

use super::Page;
use crate::{
    course::Plan,
    hall::{Progress, Stage, Whereabouts},
    session::ClassProgress,
    text,
};

fn heading(plan: &Plan) -> String {
    let boards = match (&plan.boards[..], plan.each) {
        ([deal], false) => deal.board.to_string(),
        (boards, false) => text::count(boards.len() as u64, "board"),
        (boards, true) => format!("{} each", text::count(boards.len() as u64, "board")),
    };
    match &plan.title {
        Some(title) => format!("Progress on {title} ({boards})"),
        None => format!("Progress on {boards}"),
    }
}

fn stage_in_words(stage: Stage) -> String {
    stage.name().replace('-', " ")
}

fn name(entry: &Progress) -> String {
    format!("{}{}", entry.name, if entry.bot { " (bot)" } else { "" })
}

fn facts(entry: &Progress, boards: usize) -> String {
    let mut facts = Vec::new();
    if entry.stage != Stage::NotStarted {
        if boards > 1 {
            facts.push(format!("{} of {boards} solved", entry.solved));
        }
        facts.push(text::count(entry.moves, "move"));
    }
    if entry.assisted {
        facts.push("with help".into());
    }
    if entry.whereabouts != Whereabouts::Here {
        facts.push(entry.whereabouts.name().into());
    }
    if entry.muted {
        facts.push("muted".into());
    }
    facts.join(", ")
}

impl Page {
    pub fn progress(&mut self, progress: &ClassProgress) {
        self.text(&heading(&progress.plan));
        let (absent, mut others): (Vec<&Progress>, Vec<&Progress>) =
            progress.listed.iter().partition(|entry| entry.whereabouts == Whereabouts::Absent);
        // Those who have left, such as another day's section, must not bury those in the room.
        others.sort_by_key(|entry| entry.whereabouts == Whereabouts::Left);
        let boards = progress.plan.boards.len();
        let row = |entry: &&Progress| vec![stage_in_words(entry.stage), name(entry), facts(entry, boards)];
        self.table(&others.iter().map(row).collect::<Vec<_>>());
        self.more(progress.listed.len(), progress.total());
        self.absentees(absent.clone());

        // The sums come last, where they are still in view under a long list.
        let mut sums = Vec::new();
        for (stage, count) in progress.counts {
            let count = if stage == Stage::NotStarted { count - absent.len() } else { count };
            sums.push(format!("{count} {}", stage_in_words(stage)));
        }
        if !absent.is_empty() {
            sums.push(format!("{} absent", absent.len()));
        }
        self.text(&format!("{}.", sums.join(", ")));
    }

    /// By section, since most of them may belong to another day.
    fn absentees(&mut self, mut absent: Vec<&Progress>) {
        absent.sort_by_key(|entry| entry.section.clone());
        for section in absent.chunk_by(|a, b| a.section == b.section) {
            let from = match section[0].section.as_deref() {
                None | Some("") => String::new(),
                Some(name) => format!(" from {name}"),
            };
            let names: Vec<String> = section.iter().map(|entry| name(entry)).collect();
            self.marked("  ", "    ", &format!("absent{from}: {}", names.join(", ")));
        }
    }
}
