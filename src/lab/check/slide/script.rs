//! What is typed to an 8-puzzle program, and how the blank is led to where something is to be tried.

use std::collections::{HashMap, VecDeque};

use crate::puzzle::{Board, Budget, Dice, Direction, Request, Shape};

const UNKNOWN_WORD: &str = "banana";
/// The blank gets anywhere in four moves, and around a board that must be avoided in a few more.
const LONGEST_ROUTE: usize = 8;
/// Boards that a careless test takes for the goal. The last leads to it by way of `_78` and `7_8`.
const NEAR_MISSES: [&str; 5] = ["312/456/78_", "123/564/78_", "123/485/76_", "123/45_/786", "123/456/_78"];
/// A route that would pass through the goal goes by way of another board instead. This many are tried.
const DETOURS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Case {
    Lower,
    Upper,
    Capitalized,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Move(Direction, Case),
    OffTheEdge(Direction),
    Unknown,
}

impl Word {
    pub fn typed(self) -> String {
        match self {
            Self::Move(direction, Case::Lower) | Self::OffTheEdge(direction) => direction.name().into(),
            Self::Move(direction, Case::Upper) => direction.name().to_uppercase(),
            Self::Move(direction, Case::Capitalized) => {
                direction.name()[..1].to_uppercase() + &direction.name()[1..]
            }
            Self::Unknown => UNKNOWN_WORD.into(),
        }
    }
}

/// A word, and the board on which it is typed.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    pub board: Board,
    pub word: Word,
}

impl Turn {
    pub fn expected(self) -> Board {
        match self.word {
            Word::Move(direction, _) => self.board.after(direction.into()).unwrap_or(self.board),
            Word::OffTheEdge(_) | Word::Unknown => self.board,
        }
    }
}

pub fn blank_of(board: &Board) -> usize {
    (0..9).find(|&cell| board.cell(cell) == 0).unwrap_or(0)
}

/// What earlier runs have shown about the program's moves.
#[derive(Default)]
pub struct Knowledge {
    /// Whether each move worked, by the cell that the blank was in.
    pub worked: HashMap<(usize, Word), bool>,
    /// Boards on which it said that it had won.
    pub false_goals: Vec<Board>,
}

impl Knowledge {
    /// What is known of a direction in lower case: whether it worked, for each cell where it was tried.
    pub fn of(&self, direction: Direction) -> Vec<bool> {
        (0..9)
            .filter_map(|cell| self.worked.get(&(cell, Word::Move(direction, Case::Lower))).copied())
            .collect()
    }

    fn is_broken(&self, board: &Board, direction: Direction) -> bool {
        self.worked.get(&(blank_of(board), Word::Move(direction, Case::Lower))) == Some(&false)
    }

    pub fn ends_the_game(&self, board: &Board) -> bool {
        board.is_solved() || self.false_goals.contains(board)
    }

    /// The moves that keep the game going, and are not known to go wrong.
    pub fn safe_moves(&self, board: &Board) -> Vec<Direction> {
        let is_safe = |&direction: &Direction| {
            board.after(direction.into()).is_some_and(|next| !self.ends_the_game(&next))
                && !self.is_broken(board, direction)
        };
        Direction::ALL.into_iter().filter(is_safe).collect()
    }
}

pub struct Script {
    pub turns: Vec<Turn>,
    /// Where the turns should leave it.
    pub board: Board,
}

impl Script {
    pub fn from(board: Board) -> Self {
        Self { turns: Vec::new(), board }
    }

    pub fn add(&mut self, word: Word) {
        let turn = Turn { board: self.board, word };
        self.board = turn.expected();
        self.turns.push(turn);
    }

    fn walk(&mut self, directions: &[Direction]) {
        for &direction in directions {
            self.add(Word::Move(direction, Case::Lower));
        }
    }

    /// Goes to the nearest board for which `wanted` has words, and types them. False if there is none.
    pub fn go_and_type(
        &mut self,
        known: &Knowledge,
        wanted: impl Fn(&Self, &Board) -> Option<Vec<Word>>,
    ) -> bool {
        let mut queue = VecDeque::from([(self.board, Vec::new())]);
        while let Some((board, route)) = queue.pop_front() {
            if let Some(words) = wanted(self, &board) {
                self.walk(&route);
                for word in words {
                    self.add(word);
                }
                return true;
            }
            for direction in known.safe_moves(&board) {
                if route.len() < LONGEST_ROUTE && route.last() != Some(&direction.opposite()) {
                    queue.extend(
                        board.after(direction.into()).map(|next| (next, [&route[..], &[direction]].concat())),
                    );
                }
            }
        }
        false
    }

    pub fn has(&self, cell: Option<usize>, word: Word) -> bool {
        self.turns
            .iter()
            .any(|turn| turn.word == word && cell.is_none_or(|cell| blank_of(&turn.board) == cell))
    }

    pub fn visit_near_misses(&mut self, known: &Knowledge) {
        for target in NEAR_MISSES.into_iter().filter_map(|cells| cells.parse::<Board>().ok()) {
            let by_way_of =
                |detour: Board| Some([shortest(&self.board, &detour)?, shortest(&detour, &target)?].concat());
            let mut routes = [self.board].into_iter().chain(detours()).filter_map(by_way_of);
            if let Some(route) =
                routes.find(|route| self.can_walk(route, known) && !self.meets_goal_on(route))
            {
                self.walk(&route);
            }
        }
    }

    /// Goes to the goal, and makes one move more to see whether the game goes on. False if it cannot.
    pub fn win(&mut self, known: &Knowledge) -> bool {
        let route = shortest(&self.board, &self.board.goal()).filter(|route| self.can_walk(route, known));
        let Some(route) = route else { return false };
        self.walk(&route);
        let one_more = known.safe_moves(&self.board);
        self.walk(&one_more[..one_more.len().min(1)]);
        true
    }

    fn along(&self, route: &[Direction]) -> Self {
        let mut trial = Self::from(self.board);
        trial.walk(route);
        trial
    }

    fn can_walk(&self, route: &[Direction], known: &Knowledge) -> bool {
        self.along(route)
            .turns
            .iter()
            .zip(route)
            .all(|(turn, &direction)| !known.is_broken(&turn.board, direction))
    }

    fn meets_goal_on(&self, route: &[Direction]) -> bool {
        self.along(route).turns.iter().any(|turn| turn.expected().is_solved())
    }
}

/// Always the same ones, so that a program always gets the same mark.
fn detours() -> impl Iterator<Item = Board> {
    let mut dice = Dice::from_word("detours");
    let deal = move |_| Request::from(Shape::SLIDE).deal(dice.seed(), &mut Budget::glance()).ok();
    (0..DETOURS).filter_map(deal).map(|deal| deal.board)
}

fn shortest(from: &Board, to: &Board) -> Option<Vec<Direction>> {
    let aimed = from.towards(&Board::solved(to.shape(), &to.flat_cells()));
    let solution = Budget::unlimited(|budget| aimed.search(budget)).ok()??;
    Some(solution.moves.into_iter().map(Direction::from).collect())
}
