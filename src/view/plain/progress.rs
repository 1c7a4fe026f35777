//! The teacher's view of the class, with those who need help first.

use unicode_width::UnicodeWidthStr;

use super::Page;
use crate::{
    commands::ClassProgress,
    course::Plan,
    hall::{Progress, Stage, Whereabouts},
    text,
};

/// With more rows than this, the heading would scroll out of a window of 24 lines.
const ROWS_IN_VIEW: usize = 16;
/// Paragraphs of more lines than this may scroll too, once the absent and the sums have followed.
const PARAGRAPHS_IN_VIEW: usize = 14;
/// This many names fill a line or two.
const NAMES_SHOWN: usize = 8;
const SECTIONS_SHOWN: usize = 3;

fn some_names(entries: &[&Progress], most: usize) -> String {
    let names: Vec<String> = entries.iter().take(most).map(|entry| name(entry)).collect();
    text::with_more(names.join(", "), entries.len() - names.len())
}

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
    if let Some(room) = &entry.room {
        facts.push(format!("in the room {room}"));
    } else if entry.whereabouts != Whereabouts::Here {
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
        let top = self.lines.len();
        let (absent, mut others): (Vec<&Progress>, Vec<&Progress>) =
            progress.listed.iter().partition(|entry| entry.whereabouts == Whereabouts::Absent);
        // Those who have left, such as another day's section, must not bury those in the room.
        others.sort_by_key(|entry| entry.whereabouts >= Whereabouts::Left);
        let boards = progress.plan.boards.len();
        let row = |entry: &&Progress| vec![entry.stage.in_words(), name(entry), facts(entry, boards)];
        if others.len() <= ROWS_IN_VIEW {
            self.table(&others.iter().map(row).collect::<Vec<_>>());
        } else {
            self.stages_in_paragraphs(&others, boards);
        }
        let is_top_out_of_view = self.lines.len() - top > PARAGRAPHS_IN_VIEW && others.len() > ROWS_IN_VIEW;
        self.more(progress.listed.len(), progress.total);
        self.absentees(absent.clone());
        if is_top_out_of_view {
            self.text(&format!("{}, in short:", heading(&progress.plan)));
            self.repeat_who_needs_help(&others);
        }

        // The sums come last, where they are still in view under a long list.
        let mut sums = Vec::new();
        for (stage, count) in progress.counts {
            let count = if stage == Stage::NotStarted { count - absent.len() } else { count };
            sums.push(format!("{count} {}", stage.in_words()));
        }
        let unfinished = others.iter().filter(|entry| entry.stage == Stage::Unfinished).count();
        if unfinished > 0 {
            sums.push(format!("{unfinished} unfinished"));
        }
        if !absent.is_empty() {
            sums.push(format!("{} absent", absent.len()));
        }
        self.text(&format!("{}.", sums.join(", ")));
        let elsewhere = others.iter().filter(|entry| entry.room.is_some()).count();
        if elsewhere > 0 {
            self.text(&format!(
                "To fetch the {elsewhere} from other rooms, which ends their games there, type: bring"
            ));
        }
    }

    /// Runs each stage's students together, which takes about a third of the rows.
    fn stages_in_paragraphs(&mut self, entries: &[&Progress], boards: usize) {
        for stage in entries.chunk_by(|a, b| a.stage == b.stage) {
            let mut line = format!("  {:<12}", stage[0].stage.in_words());
            let indent = line.len();
            for entry in stage {
                let facts = facts(entry, boards);
                let item = if facts.is_empty() { name(entry) } else { format!("{} ({facts})", name(entry)) };
                if line.len() > indent && line.width() + 2 + item.width() > self.width {
                    self.line(std::mem::replace(&mut line, " ".repeat(indent)));
                }
                line += if line.len() > indent { "  " } else { " " };
                line += &item;
            }
            self.line(line);
        }
    }

    /// Repeats the names of those who are stuck or have not started, under a list whose top is out of view.
    fn repeat_who_needs_help(&mut self, entries: &[&Progress]) {
        for stage in [Stage::NotStarted, Stage::Stuck] {
            let mut named = entries.to_vec();
            named.retain(|entry| entry.stage == stage && entry.whereabouts == Whereabouts::Here);
            if !named.is_empty() {
                self.marked(
                    "  ",
                    "    ",
                    &format!("{} here: {}", stage.in_words(), some_names(&named, 3 * NAMES_SHOWN)),
                );
            }
        }
    }

    /// Lists the absent by section and in brief, since most of them may belong to another day.
    fn absentees(&mut self, mut absent: Vec<&Progress>) {
        absent.sort_by_key(|entry| entry.section.clone());
        let sections: Vec<&[&Progress]> = absent.chunk_by(|a, b| a.section == b.section).collect();
        let is_brief = absent.len() > NAMES_SHOWN || sections.len() > SECTIONS_SHOWN;
        if is_brief && sections.len() > 1 {
            return self.line(format!("  absent: {}, from {} sections", absent.len(), sections.len()));
        }
        for section in sections {
            let from = match section[0].section.as_deref() {
                None | Some("") => String::new(),
                Some(name) => format!(" from {name}"),
            };
            self.marked("  ", "    ", &format!("absent{from}: {}", some_names(section, NAMES_SHOWN)));
        }
    }
}
