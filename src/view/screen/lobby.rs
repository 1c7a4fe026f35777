//! The lobby on the live screen: a menu of all that can be played, joined or watched, which arrows can drive.

use unicode_width::UnicodeWidthStr;

use super::{
    block::{BOLD, Block, Hue, PLAIN},
    canvas::Canvas,
};
use crate::{
    game::PlayerId,
    hall::{Opponent, Overview, Scene},
    text::{self, Page, pad},
    view::{plain, race_words},
};

const WIDEST_MENU: usize = 76;
/// The menu keeps its place until the lists below it have grown past this many rows.
const STEADY_HEIGHT: usize = 14;

enum MenuRow {
    /// Typing the command does the same as choosing the row.
    Choice {
        label: String,
        command: String,
    },
    Heading(String),
    Remark(String),
    Assignment(String),
}

impl MenuRow {
    fn command(&self) -> Option<&String> {
        if let Self::Choice { command, .. } = self { Some(command) } else { None }
    }
}

#[derive(Default)]
pub struct Menu {
    /// Each row of the menu runs one command, and the top row's comes first.
    commands: Vec<String>,
    /// The choice is remembered by its command, so that it stays when the rows above it change.
    chosen: Option<String>,
}

impl Menu {
    fn position(&self) -> usize {
        self.commands.iter().position(|command| Some(command) == self.chosen.as_ref()).unwrap_or(0)
    }

    pub fn is_at_the_top(&self) -> bool {
        self.position() == 0
    }

    pub fn step(&mut self, rows: isize) {
        if let Some(command) = self.commands.get(self.position().saturating_add_signed(rows)) {
            self.chosen = Some(command.clone());
        }
    }

    pub fn is_on_show(&self) -> bool {
        !self.commands.is_empty()
    }

    /// Takes the command of the chosen row, if the menu is on show.
    pub fn take_choice(&mut self) -> Option<String> {
        let command = self.commands.get(self.position()).cloned();
        self.chosen = None;
        command
    }

    pub fn hide(&mut self) {
        self.commands = Vec::new();
    }

    /// Draws the menu. Without `keys`, the terminal sends no arrows, so no row is marked.
    pub fn draw(
        &mut self,
        canvas: Canvas,
        scene: &Scene,
        overview: &Overview,
        viewer: Option<PlayerId>,
        keys: bool,
    ) -> Block {
        let canvas = Canvas { width: canvas.width.min(WIDEST_MENU), ..canvas };
        let rows = menu_rows(scene, overview, viewer, canvas.width);
        self.commands = rows.iter().filter_map(MenuRow::command).cloned().collect();
        let chosen = self.commands.get(self.position()).filter(|_| keys);
        let is_chosen = |row: &MenuRow| chosen.is_some() && row.command() == chosen;
        let mut blocks = Vec::new();
        for section in rows.chunk_by(|a, b| a.command().is_some() == b.command().is_some()) {
            let command_width =
                section.iter().filter_map(MenuRow::command).map(|command| command.width()).max();
            blocks.extend(
                section.iter().map(|row| draw_row(canvas, row, is_chosen(row), command_width.unwrap_or(0))),
            );
        }
        if blocks.len() > canvas.height {
            let height = canvas.height.saturating_sub(1).max(1);
            let first = (rows.iter().position(is_chosen).unwrap_or(0) + 1).saturating_sub(height);
            let below = blocks.len() - first - height;
            blocks = blocks.drain(first..first + height).collect();
            if below > 0 {
                blocks.push(canvas.line(&format!("  ... and {below} more rows"), PLAIN));
            }
        }
        blocks.resize(blocks.len().max(canvas.height.min(STEADY_HEIGHT)), Block::space(0, 1));
        Block::list(blocks).widened(canvas.width)
    }
}

fn draw_row(canvas: Canvas, row: &MenuRow, is_chosen: bool, command_width: usize) -> Block {
    let look = canvas.look;
    match row {
        MenuRow::Heading(heading) => canvas.line(heading, BOLD),
        MenuRow::Remark(remark) => canvas.line(remark, PLAIN),
        MenuRow::Assignment(line) => canvas.line(line, look.on(Hue::Black, Hue::Amber)),
        MenuRow::Choice { label, command } => {
            let command = pad(&format!(" {command}"), command_width + 2);
            let key = look.text(&command, look.on(Hue::Black, Hue::Amber), canvas.width / 2);
            let style = if is_chosen { BOLD.invert() } else { PLAIN };
            let marker = look.text(if is_chosen { "> " } else { "  " }, BOLD, 2);
            let label = look.text(&format!(" {label} "), style, canvas.width.saturating_sub(key.width + 2));
            Block::beside(vec![marker, key, label])
        }
    }
}

fn menu_rows(scene: &Scene, overview: &Overview, viewer: Option<PlayerId>, width: usize) -> Vec<MenuRow> {
    let choice = |command: String, label: String| MenuRow::Choice { label, command };
    let mut page = Page::new(width);
    page.assigned(overview);
    let mut rows: Vec<MenuRow> = page.lines.into_iter().map(MenuRow::Assignment).collect();
    if let Some(task) = &overview.assigned {
        rows.push(choice("play".into(), task.title.as_deref().unwrap_or("The teacher's board").into()));
    }
    rows.extend([choice("1".into(), "Lights-On".into()), choice("2".into(), "8-puzzle".into())]);
    let mut page = Page::new(width);
    page.blank();
    page.reminders(overview);
    page.text(&format!("{}.", plain::company(overview, width.saturating_sub(1))));
    rows.extend(page.lines.into_iter().map(MenuRow::Remark));

    let mut duels = Vec::new();
    for challenge in &scene.challenges {
        duels.push(if Some(challenge.from.id) == viewer {
            let to = challenge.to().map_or_else(|| "anyone".into(), ToString::to_string);
            choice("cancel".into(), format!("Your challenge to {to} is open"))
        } else {
            let label = format!("{} challenges you to {}", challenge.from, challenge.puzzle_in_words());
            choice(format!("accept {}", challenge.from.name()), label)
        });
    }
    for opponent in &overview.opponents.shown {
        let label = match opponent {
            Opponent::Person(challenge) => {
                format!("{} waits, on {}", challenge.from, challenge.puzzle_in_words())
            }
            Opponent::Bot(bot) => format!("{bot} waits for an opponent"),
        };
        duels.push(choice(opponent.command(), label));
    }
    add_section(&mut rows, "Duels", duels, overview.opponents.left_out());

    let races = overview.races.shown.iter();
    let races = races.map(|race| choice(format!("join {}", race.head.id), race_words::race_summary(race)));
    add_section(&mut rows, "Races", races.collect(), overview.races.left_out());

    let games = overview.games.shown.iter().filter(|game| !game.reveals_solution).map(|game| {
        let label = format!("{}: {}, {}", game.mover, game.board.shape(), plain::effort(game));
        choice(format!("watch {}", game.id), label)
    });
    add_section(&mut rows, "Playing now", games.collect(), overview.games.left_out());
    rows
}

fn add_section(rows: &mut Vec<MenuRow>, heading: &str, choices: Vec<MenuRow>, left_out: usize) {
    if choices.is_empty() {
        return;
    }
    rows.push(MenuRow::Heading(heading.into()));
    rows.extend(choices);
    if left_out > 0 {
        rows.push(MenuRow::Remark(format!("  ... and {} more", text::grouped(left_out as u64))));
    }
}
