//! What is typed to an 8-puzzle program, and how the blank is led to where something is to be tried.

use std::collections::{HashMap, VecDeque};

use crate::puzzle::{Board, Budget, Dice, Direction, Request};

const UNKNOWN_WORD: &str = "banana";
/// The blank gets anywhere in four moves, and around a board that must be avoided in a few more.
const LONGEST_ROUTE: usize = 8;
/// A route that would pass through the goal goes by way of another board instead. This many are tried.
const DETOURS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Case {
    Lower,
    Upper,
    Mixed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Move(Direction, Case),
    OffTheEdge(Direction),
    Unknown,
}

impl Word {
    pub fn lower(direction: Direction) -> Self {
        Self::Move(direction, Case::Lower)
    }

    pub fn typed(self) -> String {
        match self {
            Self::Move(direction, Case::Lower) | Self::OffTheEdge(direction) => direction.name().into(),
            Self::Move(direction, Case::Upper) => direction.name().to_uppercase(),
            Self::Move(direction, Case::Mixed) => {
                direction.name()[..1].to_owned() + &direction.name()[1..].to_uppercase()
            }
            Self::Unknown => UNKNOWN_WORD.into(),
        }
    }
}

/// A word, and the board on which it is typed.
#[derive(Debug, Clone, Copy)]
pub struct TypedWord {
    pub board: Board,
    pub word: Word,
}

impl TypedWord {
    pub fn expected(self) -> Board {
        match self.word {
            Word::Move(direction, _) => self.board.after(direction.into()).unwrap_or(self.board),
            Word::OffTheEdge(_) | Word::Unknown => self.board,
        }
    }
}

pub fn blank_cell(board: &Board) -> usize {
    (0..9).find(|&cell| board.cell(cell) == 0).unwrap_or(0)
}

/// Returns boards from which the goal can be reached, and that a careless test takes for it.
pub fn near_misses(goal: Board) -> Vec<Board> {
    let blank = blank_cell(&goal);
    let mut tiles = goal.flat_cells();
    tiles.remove(blank);
    let with_blank = |tiles: &[u8], at: usize| goal.with_cells(&[&tiles[..at], &[0], &tiles[at..]].concat());
    let mut boards = Vec::new();
    for start in [0, 3, 5] {
        let mut turned = tiles.clone();
        turned[start..start + 3].rotate_right(1);
        boards.push(with_blank(&turned, blank));
    }
    boards.extend(goal.legal_moves().into_iter().filter_map(|mv| goal.after(mv)));
    boards.push(with_blank(&tiles, if blank < 4 { blank + 2 } else { blank - 2 }));
    boards.retain(Board::is_solvable);
    boards
}

/// What has been observed of the program's moves, as far as it bears on where the blank can be led.
pub struct Knowledge {
    /// Whether each word did what it should, by the cell that the blank was in.
    pub worked: HashMap<(usize, Word), bool>,
    /// Boards on which the program said that it had won.
    pub false_goals: Vec<Board>,
}

impl Knowledge {
    pub fn fails(&self, board: &Board, word: Word) -> bool {
        self.worked.get(&(blank_cell(board), word)) == Some(&false)
    }

    pub fn works(&self, board: &Board, word: Word) -> bool {
        self.worked.get(&(blank_cell(board), word)) == Some(&true)
    }

    fn is_broken(&self, board: &Board, direction: Direction) -> bool {
        self.fails(board, Word::lower(direction))
    }

    pub fn ends_the_game(&self, board: &Board) -> bool {
        board.is_solved() || self.false_goals.contains(board)
    }

    /// Returns the moves that keep the game going, and are not known to go wrong.
    pub fn safe_moves(&self, board: &Board) -> Vec<Direction> {
        let is_safe = |&direction: &Direction| {
            board.after(direction.into()).is_some_and(|next| !self.ends_the_game(&next))
                && !self.is_broken(board, direction)
        };
        Direction::ALL.into_iter().filter(is_safe).collect()
    }
}

pub struct Script {
    pub turns: Vec<TypedWord>,
    /// The board that the turns should lead to.
    pub board: Board,
}

impl Script {
    pub fn from(board: Board) -> Self {
        Self { turns: Vec::new(), board }
    }

    pub fn add(&mut self, word: Word) {
        let turn = TypedWord { board: self.board, word };
        self.board = turn.expected();
        self.turns.push(turn);
    }

    pub fn walk(&mut self, directions: &[Direction]) {
        for &direction in directions {
            self.add(Word::lower(direction));
        }
    }

    /// Goes to the nearest board for which `wanted` has words, and types them. Returns false if there is no such board.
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
            .any(|turn| turn.word == word && cell.is_none_or(|cell| blank_cell(&turn.board) == cell))
    }

    pub fn visit_near_misses(&mut self, known: &Knowledge) {
        for target in near_misses(self.board.goal()) {
            let by_way_of =
                |detour: Board| Some([shortest(&self.board, &detour)?, shortest(&detour, &target)?].concat());
            let mut routes = [self.board].into_iter().chain(detours(self.board.goal())).filter_map(by_way_of);
            if let Some(route) =
                routes.find(|route| self.can_walk(route, known) && !self.meets_goal_on(route))
            {
                self.walk(&route);
            }
        }
    }

    /// Returns the shortest way to the goal, if no move on it is known to go wrong.
    pub fn route_to_the_goal(&self, known: &Knowledge) -> Option<Vec<Direction>> {
        shortest(&self.board, &self.board.goal()).filter(|route| self.can_walk(route, known))
    }

    pub fn lines(&self) -> Vec<String> {
        self.turns.iter().map(|turn| turn.word.typed()).collect()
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

/// Returns boards to go by way of. They are always the same, so that a program always gets the same mark.
fn detours(goal: Board) -> impl Iterator<Item = Board> {
    let mut dice = Dice::from_word("detours");
    let deal = move |_| Request::from(goal.shape()).deal(dice.seed(), &mut Budget::glance()).ok();
    (0..DETOURS).filter_map(deal).map(move |deal| deal.board.towards(&goal))
}

fn shortest(from: &Board, to: &Board) -> Option<Vec<Direction>> {
    let aimed = from.towards(&Board::solved(to.shape(), &to.flat_cells()));
    let solution = Budget::unlimited(|budget| aimed.search(budget)).ok()??;
    Some(solution.moves.into_iter().map(Direction::from).collect())
}
