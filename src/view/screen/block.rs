//! Rectangles of styled text, and ways to arrange them.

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

    /// One line of text, cut to `most` columns.
    pub fn text(self, text: &str, style: Style, most: usize) -> Block {
        let mut width = 0;
        let mut shown = String::new();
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
    format!("{style}{text}{style:#}")
}

pub fn centre(text: &str, width: usize, filler: &str) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{}{text}{}", filler.repeat(spare / 2), filler.repeat(spare - spare / 2))
}

/// Every row takes up exactly `width` columns.
#[derive(Debug, Clone, Default)]
pub struct Block {
    pub rows: Vec<String>,
    pub width: usize,
}

impl Block {
    pub fn space(width: usize, height: usize) -> Self {
        Self { rows: vec![" ".repeat(width); height], width }
    }

    fn padded(self, left: usize, width: usize) -> Self {
        let before = " ".repeat(left);
        let after = " ".repeat(width.saturating_sub(self.width + left));
        Self {
            rows: self.rows.iter().map(|row| format!("{before}{row}{after}")).collect(),
            width: width.max(self.width),
        }
    }

    pub fn widened(self, width: usize) -> Self {
        self.padded(0, width)
    }

    /// In the middle of a box of this size, and cut off below if it is too tall.
    pub fn centred(self, width: usize, height: usize) -> Self {
        let left = width.saturating_sub(self.width) / 2;
        let mut block = self.padded(left, width);
        let blank = " ".repeat(block.width);
        block.rows.splice(..0, vec![blank.clone(); height.saturating_sub(block.rows.len()) / 2]);
        block.rows.resize(height, blank);
        block
    }

    /// One above the other, flush left.
    pub fn list(blocks: Vec<Self>) -> Self {
        let width = blocks.iter().map(|block| block.width).max().unwrap_or(0);
        Self { rows: blocks.into_iter().flat_map(|block| block.widened(width).rows).collect(), width }
    }

    /// One above the other, centred.
    pub fn stack(blocks: Vec<Self>) -> Self {
        let width = blocks.iter().map(|block| block.width).max().unwrap_or(0);
        Self::list(
            blocks
                .into_iter()
                .map(|block| (block.rows.len(), block))
                .map(|(height, block)| block.centred(width, height))
                .collect(),
        )
    }

    /// Next to each other, flush with the top.
    pub fn beside(blocks: Vec<Self>) -> Self {
        let height = blocks.iter().map(|block| block.rows.len()).max().unwrap_or(0);
        let row = |index| {
            blocks
                .iter()
                .map(|block| block.rows.get(index).cloned().unwrap_or_else(|| " ".repeat(block.width)))
                .collect()
        };
        Self { rows: (0..height).map(row).collect(), width: blocks.iter().map(|block| block.width).sum() }
    }
}
