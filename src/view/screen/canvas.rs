//! A space on the live screen, and the plain text that can be put in it.

use super::block::{BOLD, Block, Look, PLAIN};
use crate::{game::Now, text::Page};

pub const PICTURE_WIDTH: usize = 32;
pub const PANEL_WIDTH: usize = 32;
/// Pages that take turns all show within this many milliseconds, unless each would then be too brief to read.
const ALL_PAGES_MS: u128 = 10_000;
const SHORTEST_PAGE_MS: u128 = 3000;

/// A space to draw in.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub look: Look,
    pub width: usize,
    pub height: usize,
    pub now: Now,
    /// What does not fit is shown a page at a time, as on a projector. Otherwise it is cut.
    pub turns_pages: bool,
}

impl Canvas {
    /// Chooses the page to show now, counted from 0, where pages take turns.
    pub fn page_on_show(self, pages: usize) -> usize {
        let turn = (ALL_PAGES_MS / pages.max(1) as u128).max(SHORTEST_PAGE_MS);
        (self.now.real.as_millis() / turn) as usize % pages.max(1)
    }

    pub fn line(self, text: &str, style: anstyle::Style) -> Block {
        self.look.text(text, style, self.width)
    }

    pub fn page(self, lines: &[String]) -> Block {
        let mut rows: Vec<Block> =
            lines.iter().take(self.height).map(|line| self.line(line, PLAIN)).collect();
        if let Some(last) = rows.last_mut()
            && lines.len() > self.height
        {
            *last = self.line("... To see it all, type plain and ask again.", BOLD);
        }
        Block::list(rows).centred(self.width, self.height)
    }

    pub fn notice(self, text: &str) -> Block {
        let mut page = Page::new(self.width);
        page.text(text);
        self.page(&page.lines)
    }
}
