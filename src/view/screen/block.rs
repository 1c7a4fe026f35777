//! Rectangles of styled text, and ways to arrange them.

use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Color, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The characters and colours that a terminal can be trusted with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    pub ascii: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Hue {
    Amber,
    Green,
    Blue,
    Grey,
    White,
    Black,
}

/// The bytes needed to turn two colours and bold on, and off again.
const STYLE_BYTES: usize = 32;
pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();

impl Look {
    pub fn pick<T>(self, utf8: T, ascii: T) -> T {
        if self.ascii { ascii } else { utf8 }
    }

    fn colour(self, hue: Hue) -> Option<Color> {
        let (rich, basic) = match hue {
            Hue::Amber => (220, AnsiColor::Yellow),
            Hue::Green => (29, AnsiColor::Green),
            Hue::Blue => (25, AnsiColor::Blue),
            Hue::Grey => (243, AnsiColor::Blue),
            Hue::White => (231, AnsiColor::White),
            Hue::Black => (16, AnsiColor::Black),
        };
        Some(self.pick(Ansi256Color(rich).into(), basic.into()))
    }

    pub fn ink(self, hue: Hue) -> Style {
        PLAIN.fg_color(self.colour(hue))
    }

    pub fn on(self, ink: Hue, paper: Hue) -> Style {
        self.ink(ink).bg_color(self.colour(paper))
    }

    /// Makes a block of one line of text, cut to `most` columns.
    pub fn text(self, text: &str, style: Style, most: usize) -> Block {
        let mut width = 0;
        let mut shown = String::with_capacity(text.len());
        for c in text.chars() {
            let c = if self.ascii && !c.is_ascii() { '?' } else { c };
            let wider = width + c.width().unwrap_or(0);
            if wider > most {
                break;
            }
            width = wider;
            shown.push(c);
        }
        Block { rows: vec![paint(style, &shown)], width }
    }
}

pub fn paint(style: Style, text: &str) -> String {
    if style.is_plain() {
        return text.into();
    }
    let mut painted = String::with_capacity(text.len() + STYLE_BYTES);
    _ = write!(painted, "{style}{text}{style:#}");
    painted
}

pub fn centre(text: &str, width: usize, filler: &str) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{}{text}{}", filler.repeat(spare / 2), filler.repeat(spare - spare / 2))
}

/// A rectangle of styled text, in which every row takes up exactly `width` columns.
#[derive(Debug, Clone, Default)]
pub struct Block {
    pub rows: Vec<String>,
    pub width: usize,
}

impl Block {
    pub fn space(width: usize, height: usize) -> Self {
        Self { rows: vec![" ".repeat(width); height], width }
    }

    /// Every frame pads each row several times, so that is done in place.
    fn padded(mut self, left: usize, width: usize) -> Self {
        let right = width.saturating_sub(self.width + left);
        let spaces = " ".repeat(left.max(right));
        for row in &mut self.rows {
            row.reserve(left + right);
            row.insert_str(0, &spaces[..left]);
            row.push_str(&spaces[..right]);
        }
        self.width = width.max(self.width);
        self
    }

    pub fn widened(self, width: usize) -> Self {
        self.padded(0, width)
    }

    /// Centres the block in a box of this size, and cuts off its bottom if it is too tall.
    pub fn centred(self, width: usize, height: usize) -> Self {
        let left = width.saturating_sub(self.width) / 2;
        let mut block = self.padded(left, width);
        if block.rows.len() == height {
            return block;
        }
        let blank = " ".repeat(block.width);
        block.rows.splice(..0, vec![blank.clone(); height.saturating_sub(block.rows.len()) / 2]);
        block.rows.resize(height, blank);
        block
    }

    /// Puts blocks one above the other, flush left.
    pub fn list(blocks: Vec<Self>) -> Self {
        let width = blocks.iter().map(|block| block.width).max().unwrap_or(0);
        Self { rows: blocks.into_iter().flat_map(|block| block.widened(width).rows).collect(), width }
    }

    /// Puts blocks one above the other, centred.
    pub fn stack(blocks: Vec<Self>) -> Self {
        let width = blocks.iter().map(|block| block.width).max().unwrap_or(0);
        let mut rows = Vec::new();
        for block in blocks {
            let left = (width - block.width) / 2;
            rows.append(&mut block.padded(left, width).rows);
        }
        Self { rows, width }
    }

    /// Puts blocks next to each other, flush with the top.
    pub fn beside(blocks: Vec<Self>) -> Self {
        let height = blocks.iter().map(|block| block.rows.len()).max().unwrap_or(0);
        let mut joined = Self { rows: vec![String::new(); height], width: 0 };
        for block in blocks {
            joined.width += block.width;
            for (index, row) in joined.rows.iter_mut().enumerate() {
                match block.rows.get(index) {
                    Some(part) => row.push_str(part),
                    None => row.push_str(&" ".repeat(block.width)),
                }
            }
        }
        joined
    }
}
