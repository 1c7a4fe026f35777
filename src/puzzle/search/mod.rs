//! The textbook's searches, on any board, one expansion at a time.
//!
//! Read `problem.rs` first, and then `breadth_first.rs`, `depth_first.rs`, `best_first.rs` or `deepening.rs`.
//! Each of those is one algorithm, with its main loop turned into a `step`.

mod best_first;
mod breadth_first;
mod deepening;
mod depth_first;
mod detail;
mod index;
mod lights;
mod method;
mod node;
mod problem;
mod queue;
mod rank;
mod tally;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;

use std::fmt;

use crate::puzzle::{Board, Kind, Move, Solution};

use best_first::BestFirst;
use breadth_first::BreadthFirst;
use deepening::Deepening;
use depth_first::DepthFirst;
pub use detail::{Candidate, Detail};
use detail::{Dropped, MAX_NEXT, MAX_PATH, MAX_SUCCESSORS, Successor};
use lights::Lights;
pub use method::{Algorithm, Heuristic, Method, Order};
use problem::{Problem, StepOutcome, Stepper};
use tally::Tally;
pub use tally::{Report, SearchEnd};
use tiles::{Packed, Tiles, Unpacked};

/// The most boards that a search outside the hall holds, unless it is given another limit.
pub const MAX_BOARDS: usize = 5_000_000;

/// A search of any kind on any board.
pub struct Search {
    method: Method,
    start: Board,
    max_boards: usize,
    /// The running algorithm, which is dropped with all its boards as soon as the search ends.
    engine: Option<Box<dyn Engine>>,
    report: Report,
    path: Vec<Move>,
}

impl Search {
    pub fn new(method: Method, start: Board, order: Order, max_boards: usize) -> Self {
        let heuristic = method.heuristic_on(start.shape().kind);
        let engine = match start.shape().kind {
            Kind::Lights => engine(method, Lights::new(start, heuristic)),
            Kind::Slide if start.shape().size.cells() <= Packed::MAX_CELLS => {
                engine(method, Tiles::<Packed>::new(start, heuristic, order))
            }
            Kind::Slide => engine(method, Tiles::<Unpacked>::new(start, heuristic, order)),
        };
        let report = engine.report(method);
        let mut search = Self { method, start, max_boards, engine: Some(engine), report, path: Vec::new() };
        if start.is_solved() {
            search.end(SearchEnd::Found(0));
        } else if method.algorithm.deepens() && !start.is_solvable() {
            search.end(SearchEnd::Endless);
        }
        search
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn detail(&self) -> Detail {
        if let Some(engine) = &self.engine {
            return engine.detail();
        }
        let mut board = self.start;
        let mut path = Vec::new();
        for &mv in self.path.iter().take(MAX_PATH) {
            board.apply(mv);
            path.push((mv, board));
        }
        Detail { path, ..Detail::default() }
    }

    /// Expands up to `count` more boards.
    pub fn advance(&mut self, count: u64) {
        let Some(engine) = &mut self.engine else { return };
        let step = engine.run(count, self.max_boards);
        self.report = engine.report(self.method);
        match step {
            StepOutcome::Expanded => {}
            StepOutcome::Found(path) => {
                self.end(SearchEnd::Found(path.len()));
                self.path = path;
            }
            StepOutcome::Exhausted => self.end(SearchEnd::Exhausted),
            StepOutcome::Full => self.end(SearchEnd::OutOfMemory(self.max_boards)),
        }
    }

    /// Runs to the end, asking now and then whether to go on.
    pub fn finish(&mut self, mut keep_going: impl FnMut(&Report) -> bool) {
        while !self.report.is_done() {
            self.advance(stride(&self.start) as u64);
            if !self.report.is_done() && !keep_going(&self.report) {
                self.end(SearchEnd::OutOfTime);
            }
        }
    }

    pub fn end(&mut self, ending: SearchEnd) {
        self.engine = None;
        self.report.end(ending);
    }

    pub fn solution(&self) -> Option<Solution> {
        let Some(SearchEnd::Found(_)) = self.report.ending else { return None };
        Some(Solution { moves: self.path.clone(), optimal: self.method.algorithm.finds_shortest() })
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

/// Returns how many expansions take a fraction of a millisecond on this board.
pub fn stride(board: &Board) -> usize {
    12_000 / board.shape().size.cells().max(6)
}

/// An algorithm with its problem, so that [`Search`] need not know the types of either.
trait Engine: Send {
    fn run(&mut self, expansions: u64, max_boards: usize) -> StepOutcome;
    fn report(&self, method: Method) -> Report;
    fn detail(&self) -> Detail;
}

struct RunningSearch<P: Problem, S> {
    problem: P,
    stepper: S,
    tally: Tally<P::State>,
}

fn engine<P: Problem>(method: Method, problem: P) -> Box<dyn Engine> {
    fn running<P: Problem>(stepper: impl Stepper<P>, problem: P) -> Box<dyn Engine> {
        Box::new(RunningSearch { tally: Tally::new(problem.start()), stepper, problem })
    }
    match method.algorithm {
        Algorithm::BreadthFirst => running(BreadthFirst::new(&problem), problem),
        Algorithm::DepthFirst => running(DepthFirst::new(&problem), problem),
        Algorithm::BestFirst => running(BestFirst::greedy(&problem), problem),
        Algorithm::AStar => running(BestFirst::a_star(&problem), problem),
        Algorithm::Deepening | Algorithm::DeepeningAStar => running(Deepening::new(&problem), problem),
    }
}

impl<P: Problem, S: Stepper<P>> Engine for RunningSearch<P, S> {
    fn run(&mut self, expansions: u64, max_boards: usize) -> StepOutcome {
        for _ in 0..expansions {
            let step = self.stepper.step(&self.problem, &mut self.tally, max_boards);
            self.tally.note_frontier(self.stepper.frontier());
            if step != StepOutcome::Expanded {
                return step;
            }
        }
        StepOutcome::Expanded
    }

    fn report(&self, method: Method) -> Report {
        let Tally { expanded, generated, largest_frontier, ref depths, state, g } = self.tally;
        Report {
            method,
            expanded,
            generated,
            frontier: self.stepper.frontier(),
            largest_frontier,
            bytes: self.stepper.bytes(),
            start: self.problem.board(self.problem.start()),
            board: self.problem.board(state),
            g,
            h: self.problem.estimate(state),
            limit: self.stepper.limit(),
            depths: depths.clone(),
            ending: None,
            detail: None,
        }
    }

    fn detail(&self) -> Detail {
        let Self { problem, stepper, tally } = self;
        let candidate = |(state, g)| Candidate { board: problem.board(state), g, h: problem.estimate(state) };
        let moves = if tally.expanded == 0 { &[] } else { problem.moves(tally.state) };
        let mut successors = Vec::new();
        for &mv in moves.iter().take(MAX_SUCCESSORS) {
            let child = problem.after(tally.state, mv);
            let dropped = stepper.drops(problem, (tally.state, tally.g), child);
            successors.push(Successor { mv, candidate: candidate((child, tally.g + 1)), dropped });
        }
        Detail {
            successors,
            next: stepper.waiting(problem).take(MAX_NEXT).map(candidate).collect(),
            path: Vec::new(),
        }
    }
}
