//! Iterative deepening: search depth first up to a limit, and start again with a higher limit until the goal is found.
//!
//! The limit is on g + h. With an estimate that is IDA*, and without one it is a limit on the depth.
//! The search holds only the path that it is on, so it never runs out of memory, and it meets boards over and over.

use super::{Dropped, Problem, StepOutcome, Stepper, Tally};
use crate::puzzle::Move;

/// What a recursive program would keep in one call.
struct Frame<State> {
    state: State,
    moves_tried: usize,
}

pub struct Deepening<P: Problem> {
    path: Vec<Frame<P::State>>,
    limit: u32,
    /// The lowest g + h that has been over the limit in this round.
    next_limit: u32,
}

impl<P: Problem> Deepening<P> {
    pub fn new(problem: &P) -> Self {
        let limit = least_moves_left(problem, problem.start());
        Self { path: vec![Frame { state: problem.start(), moves_tried: 0 }], limit, next_limit: u32::MAX }
    }

    fn moves_on_path(&self, problem: &P) -> Vec<Move> {
        self.path.iter().map(|frame| problem.moves(frame.state)[frame.moves_tried - 1]).collect()
    }
}

/// Returns h, but at least 1: any board but the goal needs a move, so a blind search expands none at its limit.
fn least_moves_left<P: Problem>(problem: &P, state: P::State) -> u32 {
    problem.estimate(state).max(1)
}

impl<P: Problem> Stepper<P> for Deepening<P> {
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> StepOutcome {
        loop {
            let depth = self.path.len();
            let parent = depth.checked_sub(2).map(|below| self.path[below].state);
            let Some(frame) = self.path.last_mut() else {
                if self.next_limit == u32::MAX {
                    return StepOutcome::Exhausted;
                }
                self.limit = std::mem::replace(&mut self.next_limit, u32::MAX);
                self.path.push(Frame { state: problem.start(), moves_tried: 0 });
                return StepOutcome::Expanded;
            };
            if frame.moves_tried == 0 {
                tally.expand(frame.state, depth as u32 - 1);
            }
            let Some(&mv) = problem.moves(frame.state).get(frame.moves_tried) else {
                self.path.pop();
                continue;
            };
            frame.moves_tried += 1;
            let child = problem.after(frame.state, mv);
            if Some(child) == parent {
                continue;
            }
            tally.generate();
            if problem.is_goal(child) {
                return StepOutcome::Found(self.moves_on_path(problem));
            }
            let f = depth as u32 + least_moves_left(problem, child);
            if f > self.limit {
                self.next_limit = self.next_limit.min(f);
            } else if depth >= max_boards {
                return StepOutcome::Full;
            } else {
                self.path.push(Frame { state: child, moves_tried: 0 });
                return StepOutcome::Expanded;
            }
        }
    }

    fn frontier(&self) -> usize {
        self.path.len()
    }

    /// Lists the newest board, and then the boards that the search would come back to in this round.
    fn waiting(&self, problem: &P) -> impl Iterator<Item = (P::State, u32)> {
        self.path.iter().enumerate().rev().flat_map(|(depth, frame)| {
            let g = depth as u32;
            if frame.moves_tried == 0 {
                return vec![(frame.state, g)];
            }
            let untried = problem.moves(frame.state).iter().skip(frame.moves_tried);
            let children = untried.map(|&mv| problem.after(frame.state, mv));
            children
                .filter(|&child| self.drops(problem, (frame.state, g), child).is_none())
                .map(|child| (child, g + 1))
                .collect()
        })
    }

    fn drops(&self, problem: &P, (_, g): (P::State, u32), child: P::State) -> Option<Dropped> {
        let came_from = g.checked_sub(1).and_then(|depth| self.path.get(depth as usize));
        if came_from.is_some_and(|frame| frame.state == child) {
            Some(Dropped::Back)
        } else if g + 1 + least_moves_left(problem, child) > self.limit {
            Some(Dropped::Cut)
        } else {
            None
        }
    }

    fn bytes(&self) -> usize {
        self.path.len() * size_of::<Frame<P::State>>()
    }

    fn limit(&self) -> Option<u32> {
        Some(self.limit)
    }
}
