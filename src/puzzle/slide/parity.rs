//! Why half of all arrangements cannot be solved: no move changes a board's parity.

use super::Slide;
use crate::{
    puzzle::{ExplanationPart, Puzzle},
    text,
};

const TILES_PER_TABLE: usize = 15;

impl Slide {
    /// Returns each tile in reading order, with how many smaller tiles come after it.
    fn inversions_by_tile(&self) -> Vec<(u8, usize)> {
        let tiles: Vec<u8> = self.tiles().iter().copied().filter(|&tile| tile != 0).collect();
        let mut counts = Vec::new();
        for (place, &tile) in tiles.iter().enumerate() {
            counts.push((tile, tiles[place..].iter().filter(|&&later| later < tile).count()));
        }
        counts
    }

    fn inversions(&self) -> usize {
        let tiles = self.tiles();
        let mut inversions = 0;
        for (place, &tile) in tiles.iter().enumerate() {
            inversions += tiles[place..].iter().filter(|&&later| later != 0 && later < tile).count();
        }
        inversions
    }

    fn rows_below_blank(&self) -> usize {
        usize::from(self.size.rows - 1 - self.blank / self.size.cols)
    }

    /// Whether the blank's row is part of the invariant. A vertical move carries a tile past `cols - 1` others, which
    /// flips the parity of the inversions only at an even width.
    fn blank_row_matters(&self) -> bool {
        self.size.cols.is_multiple_of(2)
    }

    /// Returns the number whose parity no move changes.
    fn invariant(&self) -> usize {
        self.inversions() + if self.blank_row_matters() { self.rows_below_blank() } else { 0 }
    }

    pub(super) fn has_parity_of_goal(&self) -> bool {
        self.invariant() % 2 == self.goal().invariant() % 2
    }

    pub(super) fn parity_in_a_sentence(&self) -> String {
        let counted = if self.blank_row_matters() { " plus the rows below the blank" } else { "" };
        format!(
            "The count of tile pairs that are out of order{counted} is {}, and every move keeps it {}, so it never \
             reaches the goal's {}.",
            self.invariant(),
            odd_or_even(self.invariant()),
            self.goal().invariant()
        )
    }

    pub(super) fn parity_worked_through(&self) -> Vec<ExplanationPart> {
        let mut part = vec![ExplanationPart::Text(
            "Read the tiles row by row, and skip the blank. A tile that comes before a smaller one makes an inversion \
             with it."
                .into(),
        )];
        for counts in self.inversions_by_tile().chunks(TILES_PER_TABLE) {
            let mut tiles = vec!["tile".to_owned()];
            let mut inversions = vec!["inversions".to_owned()];
            for (tile, count) in counts {
                tiles.push(tile.to_string());
                inversions.push(count.to_string());
            }
            part.push(ExplanationPart::Table(vec![tiles, inversions]));
        }
        let own = self.invariant();
        let goal = self.goal().invariant();
        let verdict = if self.is_solvable() {
            "They agree, and every board that agrees with the goal can be solved."
        } else {
            "They differ, so this board is a dead end."
        };
        part.extend([
            ExplanationPart::Text(self.what_is_counted()),
            ExplanationPart::Text(self.why_no_move_changes_it()),
            ExplanationPart::Text(format!(
                "This board's {own} is {}, and the goal's {goal} is {}. {verdict}",
                odd_or_even(own),
                odd_or_even(goal)
            )),
        ]);
        part
    }

    fn what_is_counted(&self) -> String {
        let inversions = text::count(self.inversions() as u64, "inversion");
        let row = self.blank / self.size.cols + 1;
        let below = self.rows_below_blank();
        if !self.blank_row_matters() {
            return format!(
                "That makes {inversions}. The blank is in row {row}, which does not matter at an odd width."
            );
        }
        format!(
            "That makes {inversions}. The blank is in row {row}, with {} below it: {} + {below} = {}.",
            text::count(below as u64, "row"),
            self.inversions(),
            self.invariant()
        )
    }

    fn why_no_move_changes_it(&self) -> String {
        let passed = text::count(u64::from(self.size.cols - 1), "other");
        let effect = if self.blank_row_matters() {
            "so the inversions change by an odd number, and the blank's row by one"
        } else {
            "so the inversions change by an even number"
        };
        format!(
            "A sideways move keeps the order. A move up or down carries one tile past {passed}, {effect}. So no move \
             changes the parity: odd stays odd, and even stays even."
        )
    }
}

fn odd_or_even(number: usize) -> &'static str {
    if number.is_multiple_of(2) { "even" } else { "odd" }
}
