//! Draws a board as large as the room for it allows. Whatever a colour shows, a shape shows too.

use super::{
    block::{BOLD, Block, Hue, Look, centre, paint},
    digits,
};
use crate::{
    game::{Action, GameState, Snapshot},
    puzzle::{Direction, Kind, Move, Shape},
};

const LARGEST_LIGHTS: usize = 6;
const LARGEST_TILES: usize = 3;

/// How a board is laid out. Zoom 0 is the compact board: one line a row.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    zoom: usize,
    /// The number of cells on a line. A longer row of lights is folded.
    per_line: usize,
    pub width: usize,
    pub height: usize,
}

impl Scale {
    fn new(shape: Shape, zoom: usize, room: usize) -> Self {
        match shape.kind {
            Kind::Lights => Self::of_lights(shape, zoom, room),
            Kind::Slide => Self::of_tiles(shape, zoom),
        }
    }

    fn of_tiles(shape: Shape, zoom: usize) -> Self {
        let (rows, cols) = (usize::from(shape.size.rows), usize::from(shape.size.cols));
        let (cell_width, cell_height) = cell_size(shape, zoom);
        let gap = usize::from(zoom > 0);
        Self { zoom, per_line: cols, width: cols * (cell_width + gap) - gap, height: rows * cell_height }
    }

    fn of_lights(shape: Shape, zoom: usize, room: usize) -> Self {
        let (rows, cols) = (usize::from(shape.size.rows), usize::from(shape.size.cols));
        let (cell_width, cell_height) = cell_size(shape, zoom);
        if zoom == 0 {
            let per_line = cols.min(room.max(10));
            return Self { zoom, per_line, width: per_line, height: rows * cols.div_ceil(per_line) };
        }
        let pitch = cell_width + 1 + usize::from(zoom > 1);
        let gap = usize::from(zoom > 1);
        if rows > 1 {
            return Self {
                zoom,
                per_line: cols,
                width: 3 + cols * pitch + 1 - gap,
                height: rows * (cell_height + gap) - gap + 1,
            };
        }
        // A row is folded only if it is too long at the smallest size.
        let lines = if cols * 3 < room { 1 } else { cols.div_ceil((room.saturating_sub(1) / pitch).max(1)) };
        let per_line = cols.div_ceil(lines);
        Self {
            zoom,
            per_line,
            width: per_line * pitch + 1 - gap,
            height: cols.div_ceil(per_line) * (cell_height + 1),
        }
    }

    /// Returns the largest scale that fits, or else the compact one.
    pub fn fitting(shape: Shape, width: usize, height: usize) -> Self {
        let largest = match shape.kind {
            Kind::Lights => LARGEST_LIGHTS,
            Kind::Slide => LARGEST_TILES,
        };
        let fits = |scale: &Self| scale.width <= width && scale.height <= height;
        (1..=largest)
            .rev()
            .map(|zoom| Self::new(shape, zoom, width))
            .find(fits)
            .unwrap_or_else(|| Self::new(shape, 0, width))
    }
}

fn cell_size(shape: Shape, zoom: usize) -> (usize, usize) {
    let digits = if shape.size.cells() > 10 { 2 } else { 1 };
    match (shape.kind, zoom) {
        (Kind::Lights, _) => ((2 * zoom).max(1), zoom.max(1)),
        (Kind::Slide, 0) => (digits + 2, 1),
        (Kind::Slide, 1) => (digits + 4, 3),
        (Kind::Slide, 2) => (11, 5),
        (Kind::Slide, _) => (if digits == 2 { 18 } else { 16 }, 7),
    }
}

/// Draws a game's board. The drawing is cached for all who see it at this scale, unless it has a player's cursor.
pub fn draw(game: &Snapshot, scale: Scale, look: Look, cursor: Option<usize>) -> Block {
    let rows = || match game.board.shape().kind {
        Kind::Lights => lights(game, scale, look, cursor),
        Kind::Slide => tiles(game, scale.zoom, look),
    };
    let style = (scale.per_line << 8 | scale.zoom << 1 | usize::from(look.ascii)) as u32;
    Block {
        rows: if cursor.is_some() { rows() } else { game.drawing(style, rows).to_vec() },
        width: scale.width,
    }
}

/// Returns the action to highlight. There is none during a search, whose board no move of the game has led to.
fn last_action(game: &GameState) -> Option<Action> {
    game.last.filter(|_| game.thinking().is_none())
}

fn lights(game: &GameState, scale: Scale, look: Look, cursor: Option<usize>) -> Vec<String> {
    let shape = game.board.shape();
    let (width, height) = cell_size(shape, scale.zoom);
    let is_grid = shape.size.rows > 1;
    let light = |index: usize, line: usize| {
        let lit = game.board_in_view().cell(index) == 1;
        let (fill, hue) =
            if lit { (look.pick("█", "#"), Hue::Amber) } else { (look.pick("▒", "."), Hue::Grey) };
        let pressed = last_action(game) == Some(Action::Move(Move(index as u8))) && line == height / 2;
        let body = match scale.zoom {
            0 if cursor == Some(index) => return paint(BOLD.invert(), if lit { "1" } else { "0" }),
            0 => return paint(if pressed { look.ink(hue).underline() } else { look.ink(hue) }, fill),
            1 if pressed => paint(look.ink(hue), fill) + &paint(look.ink(hue).invert(), "*"),
            _ if pressed => {
                let side = paint(look.ink(hue), &fill.repeat(width / 2 - 1));
                format!("{side}{}{side}", paint(look.ink(hue).invert(), "**"))
            }
            _ => paint(look.ink(hue), &fill.repeat(width)),
        };
        let before = match cursor {
            Some(at) if at == index => paint(BOLD, "["),
            Some(at) if scale.zoom == 1 && at + 1 == index && !index.is_multiple_of(scale.per_line) => {
                paint(BOLD, "]")
            }
            _ => " ".into(),
        };
        let closes =
            scale.zoom > 1 || (index + 1).is_multiple_of(scale.per_line) || index + 1 == shape.size.cells();
        let after = if !closes {
            String::new()
        } else if cursor == Some(index) {
            paint(BOLD, "]")
        } else {
            " ".into()
        };
        before + &body + &after
    };
    let pitch = if scale.zoom == 0 { 1 } else { width + 1 + usize::from(scale.zoom > 1) };
    let label =
        |name: String| if scale.zoom == 1 { format!(" {name:<2}") } else { centre(&name, pitch, " ") };
    let indexes: Vec<usize> = (0..shape.size.cells()).collect();
    let mut rows = Vec::new();
    for (number, line_of) in (1..).zip(indexes.chunks(scale.per_line)) {
        let missing = " ".repeat((scale.per_line - line_of.len()) * pitch);
        if is_grid && scale.zoom > 1 && number > 1 {
            rows.push(" ".repeat(scale.width));
        }
        for line in 0..height {
            let margin = if !is_grid || scale.zoom == 0 {
                String::new()
            } else if line == (height - 1) / 2 {
                format!("{number:>2} ")
            } else {
                "   ".into()
            };
            rows.push(
                margin + &line_of.iter().map(|&index| light(index, line)).collect::<String>() + &missing,
            );
        }
        if !is_grid && scale.zoom > 0 {
            rows.push(format!(
                "{:<1$}",
                line_of.iter().map(|index| label(index.to_string())).collect::<String>(),
                scale.width
            ));
        }
    }
    if is_grid && scale.zoom > 0 {
        rows.push(format!(
            "   {:<1$}",
            ('a'..).take(scale.per_line).map(|letter| label(letter.into())).collect::<String>(),
            scale.width - 3
        ));
    }
    rows
}

fn tiles(game: &GameState, zoom: usize, look: Look) -> Vec<String> {
    let shape = game.board.shape();
    let (width, height) = cell_size(shape, zoom);
    let blank = (0..shape.size.cells()).find(|&cell| game.board_in_view().cell(cell) == 0).unwrap_or(0);
    let goal = game.board.goal();
    let moved = match last_action(game) {
        Some(Action::Move(mv)) => shape.size.neighbour(blank, Direction::from(mv).opposite()),
        _ => None,
    };
    let tile = |cell: usize| {
        let number = u64::from(game.board_in_view().cell(cell));
        let home = number == u64::from(goal.cell(cell));
        let moved = moved == Some(cell);
        let style = match (moved, home) {
            _ if number == 0 => {
                return Block {
                    rows: vec![centre(if zoom == 0 { "_" } else { "" }, width, " "); height],
                    width,
                };
            }
            (true, _) => look.on(Hue::Black, Hue::Amber),
            (_, true) => look.on(Hue::White, Hue::Green),
            _ => look.on(Hue::White, Hue::Blue),
        };
        let face = match zoom {
            0 => {
                let text = format!(
                    "{}{number:>2$}{}",
                    if moved { ">" } else { " " },
                    if home { "=" } else { " " },
                    width - 2
                );
                return Block { rows: vec![paint(style, &text)], width };
            }
            1 => vec![number.to_string()],
            2 => digits::medium(number, look),
            _ => digits::large(number, look),
        };
        let frame = if home {
            look.pick(["╔", "═", "╗", "║", "╚", "╝"], ["#", "=", "#", "#", "#", "#"])
        } else {
            look.pick(["┌", "─", "┐", "│", "└", "┘"], ["+", "-", "+", "|", "+", "+"])
        };
        let (left, right) = if moved { (">", "<") } else { (frame[3], frame[3]) };
        let edge = |start, end| format!("{start}{}{end}", frame[1].repeat(width - 2));
        let inside = face.iter().map(|line| format!("{left}{}{right}", centre(line, width - 2, " ")));
        let rows = [edge(frame[0], frame[2])].into_iter().chain(inside).chain([edge(frame[4], frame[5])]);
        Block { rows: rows.map(|row| paint(style, &row)).collect(), width }
    };
    let cols = usize::from(shape.size.cols);
    let gap = |cell: usize| Block::space(usize::from(zoom > 0 && !cell.is_multiple_of(cols)), 0);
    let row = |start: usize| {
        Block::beside((start..start + cols).flat_map(|cell| [gap(cell), tile(cell)]).collect()).rows
    };
    (0..shape.size.cells()).step_by(cols).flat_map(row).collect()
}
