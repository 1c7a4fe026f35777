//! Iterative-deepening A*, with either of two estimates that never exceed the true distance.

use std::sync::LazyLock;

use super::{
    Slide,
    estimator::{Estimator, Manhattan},
    manhattan_distance,
    patterns::Patterns,
    repeats::Automaton,
};
use crate::puzzle::{Budget, Direction, Exhausted, Move};

/// No board that needs more moves than this can be proven in reasonable time.
pub(super) const MAX_DEPTH: u32 = 140;
const NOWHERE: u8 = u8::MAX;
/// The step limit of the weighted search, which takes about a second. The hardest 15-puzzles need a fiftieth of it.
const WEIGHTED_SEARCH_STEPS: u64 = 20_000_000;
/// The estimate's weight, in quarters. Four finds a shortest solution, and more heads for the goal sooner.
const EXACT_WEIGHT: u32 = 4;
const GREEDY_WEIGHT: u32 = 5;

/// Searches by Manhattan distance, and gives up as hopeless beyond `max_depth` moves or `max_steps` boards.
pub(super) fn by_manhattan(
    board: &Slide,
    max_depth: u32,
    max_steps: u64,
    budget: &mut Budget,
) -> Result<Vec<Move>, Exhausted> {
    static NEVER_BACK: LazyLock<Automaton> = LazyLock::new(Automaton::never_back);
    Search::<_, EXACT_WEIGHT>::new(&Manhattan::new(board), &NEVER_BACK, board, max_steps, budget)
        .deepen(board, max_depth)
}

/// Searches with pattern databases. The board must have the usual goal.
pub(super) fn by_patterns(board: &Slide, budget: &mut Budget) -> Result<Vec<Move>, Exhausted> {
    let patterns = Patterns::of(board.size);
    Search::<_, EXACT_WEIGHT>::new(patterns, &patterns.repeats, board, u64::MAX, budget)
        .deepen(board, MAX_DEPTH)
}

/// Finds a solution that is at most a quarter longer than par. The board must have the usual goal.
///
/// The round whose depth is par allows every board on a shortest path, so no later round is reached, and no round
/// allows a path of over 5/4 of its depth.
pub(super) fn by_weighted_patterns(board: &Slide) -> Result<Vec<Move>, Exhausted> {
    let patterns = Patterns::of(board.size);
    Budget::unlimited(|budget| {
        Search::<_, GREEDY_WEIGHT>::new(patterns, &patterns.repeats, board, WEIGHTED_SEARCH_STEPS, budget)
            .deepen(board, MAX_DEPTH)
    })
}

struct Search<'a, 'b, E, const WEIGHT: u32> {
    estimator: &'a E,
    automaton: &'a Automaton,
    /// Where the blank can go from each cell, in the order of [`Direction::ALL`].
    exits: Vec<[u8; 4]>,
    tiles: [u8; super::MAX_CELLS],
    reversed_path: Vec<Move>,
    steps_left: u64,
    budget: &'a mut Budget<'b>,
}

#[derive(Clone, Copy)]
struct Child<State> {
    state: State,
    blank: u8,
    direction: u8,
    /// The automaton's state.
    run: u16,
}

impl<'a, 'b, E: Estimator, const WEIGHT: u32> Search<'a, 'b, E, WEIGHT> {
    fn new(
        estimator: &'a E,
        automaton: &'a Automaton,
        board: &Slide,
        steps_left: u64,
        budget: &'a mut Budget<'b>,
    ) -> Self {
        let size = board.size;
        let exits =
            |cell| Direction::ALL.map(|way| size.neighbour(cell, way).map_or(NOWHERE, |next| next as u8));
        let exits = (0..size.cells()).map(exits).collect();
        Self {
            estimator,
            automaton,
            exits,
            tiles: board.tiles,
            reversed_path: Vec::new(),
            steps_left,
            budget,
        }
    }

    fn deepen(mut self, board: &Slide, max_depth: u32) -> Result<Vec<Move>, Exhausted> {
        let state = self.estimator.start(board);
        let estimate = E::estimate(&state);
        let start = Child { state, blank: board.blank, direction: 0, run: Automaton::START };
        // The blank must get home, which fixes whether a solution's length is odd or even.
        let blank_away = manhattan_distance(board.size, board.blank.into(), board.goal_blank.into()) as u32;
        for depth in (estimate + (estimate + blank_away) % 2..=max_depth).step_by(2) {
            if depth == 0 || self.reaches_goal(&start, depth * WEIGHT)? {
                return Ok(self.reversed_path.into_iter().rev().collect());
            }
        }
        Err(Exhausted::Hopeless)
    }

    /// Whether the goal can be reached within a limit that is given in quarters of a move.
    fn reaches_goal(&mut self, from: &Child<E::State>, quarters: u32) -> Result<bool, Exhausted> {
        self.budget.spend(1)?;
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Exhausted::Hopeless)?;
        let blank = from.blank;
        let left = quarters - EXACT_WEIGHT;
        let exits = self.exits[usize::from(blank)];
        let runs = self.automaton.exits(from.run);
        // Every child is looked up before any is judged, and without a branch on the result, so that the
        // tables' cache misses overlap.
        let mut children = [*from; 4];
        let mut count = 0;
        for direction in 0..4 {
            let next = exits[direction];
            let run = runs[direction];
            if next != NOWHERE && run != Automaton::FORBIDDEN {
                let state = self.estimator.moved(&from.state, self.tiles[usize::from(next)], next, blank);
                children[count % 4] = Child { state, blank: next, direction: direction as u8, run };
                count += usize::from(E::estimate(&state) * WEIGHT <= left);
            }
        }
        for child in &children[..count] {
            let tile = self.tiles[usize::from(child.blank)];
            self.tiles[usize::from(blank)] = tile;
            // An estimate is zero only at the goal.
            if E::estimate(&child.state) == 0 || self.reaches_goal(child, left)? {
                self.reversed_path.push(Move(child.direction));
                return Ok(true);
            }
            self.tiles[usize::from(child.blank)] = tile;
        }
        Ok(false)
    }
}
