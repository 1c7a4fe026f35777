//! Many small boards in a grid.

use std::sync::Arc;

use super::{
    block::{Block, PLAIN},
    boards::Scale,
    canvas::Canvas,
};
use crate::game::{PlayerId, Snapshot};

const SMALLEST_CARD: usize = 15;

/// Remembers whose board is where, so that it keeps its place for as long as its player is on the wall.
#[derive(Default)]
pub struct Grid {
    places: Vec<Option<PlayerId>>,
}

impl Grid {
    pub fn draw(&mut self, canvas: Canvas, games: &[Arc<Snapshot>]) -> Block {
        let (cols, rows) = layout(canvas, games, games.len());
        if games.len() <= cols * rows {
            return self.draw_cards(canvas, games);
        }
        let above = Canvas { height: canvas.height.saturating_sub(1), ..canvas };
        let (cols, rows) = layout(above, games, games.len());
        let pages: Vec<&[Arc<Snapshot>]> = games.chunks(cols * rows).collect();
        let (cards, footer) = if canvas.turns_pages {
            let page = canvas.page_on_show(pages.len());
            self.places = pages[page].iter().map(|game| Some(game.mover.id)).collect();
            self.places.resize(cols * rows, None);
            (self.fill(above, games, cols, rows), format!("Page {} of {}", page + 1, pages.len()))
        } else {
            (
                self.draw_cards(above, games),
                format!("... and {} more", games.len().saturating_sub(cols * rows)),
            )
        };
        Block::stack(vec![cards.centred(above.width, above.height), canvas.line(&footer, PLAIN)])
    }

    fn draw_cards(&mut self, canvas: Canvas, games: &[Arc<Snapshot>]) -> Block {
        for place in &mut self.places {
            place.take_if(|player| game_of(games, *player).is_none());
        }
        let used = self.places.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let (cols, rows) = layout(canvas, games, used.max(games.len()));
        self.places.resize(cols * rows, None);
        for game in games {
            if !self.places.contains(&Some(game.mover.id))
                && let Some(free) = self.places.iter_mut().find(|place| place.is_none())
            {
                *free = Some(game.mover.id);
            }
        }
        self.fill(canvas, games, cols, rows)
    }

    fn fill(&self, canvas: Canvas, games: &[Arc<Snapshot>], cols: usize, rows: usize) -> Block {
        let card = Canvas { width: canvas.width / cols, height: canvas.height / rows, ..canvas };
        let draw = |place: &Option<PlayerId>| {
            let game = place.and_then(|player| game_of(games, player));
            game.map(|game| card.wall_card(game)).unwrap_or_default().centred(card.width, card.height)
        };
        Block::list(
            self.places.chunks(cols).map(|row| Block::beside(row.iter().map(draw).collect())).collect(),
        )
    }
}

fn game_of(games: &[Arc<Snapshot>], player: PlayerId) -> Option<&Arc<Snapshot>> {
    games.iter().find(|game| game.mover.id == player)
}

/// Chooses the columns and rows. The grid grows in a few large steps, so that an arrival seldom moves anyone.
fn layout(canvas: Canvas, games: &[Arc<Snapshot>], wanted: usize) -> (usize, usize) {
    let compact: Vec<Scale> =
        games.iter().map(|game| Scale::fitting(game.board.shape(), SMALLEST_CARD, 0)).collect();
    // One outsized board must not make every card large.
    let typical = |measure: fn(&Scale) -> usize| {
        let mut sizes: Vec<usize> = compact.iter().map(measure).collect();
        sizes.sort_unstable();
        sizes.get(sizes.len() * 3 / 4).copied().unwrap_or(0)
    };
    let most_cols = (canvas.width / (typical(|scale| scale.width).max(SMALLEST_CARD - 1) + 1)).max(1);
    let most_rows = (canvas.height / (typical(|scale| scale.height).max(2) + 2)).max(1);
    let steps = [(3, 1), (3, 2), (5, 3), (8, 5)]
        .map(|(cols, rows): (usize, usize)| (cols.min(most_cols), rows.min(most_rows)));
    steps.into_iter().find(|(cols, rows)| cols * rows >= wanted).unwrap_or((most_cols, most_rows))
}
