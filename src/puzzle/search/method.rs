//! The kinds of search, and their names.

use std::{fmt, str::FromStr};

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::{
    puzzle::{Direction, Kind},
    text,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter)]
pub enum Algorithm {
    #[strum(to_string = "bfs")]
    BreadthFirst,
    #[strum(to_string = "dfs")]
    DepthFirst,
    #[strum(to_string = "iddfs")]
    Deepening,
    #[strum(to_string = "best-first")]
    BestFirst,
    #[strum(to_string = "astar")]
    AStar,
    #[strum(to_string = "idastar")]
    DeepeningAStar,
}

impl Algorithm {
    pub fn is_informed(self) -> bool {
        match self {
            Self::BreadthFirst | Self::DepthFirst | Self::Deepening => false,
            Self::BestFirst | Self::AStar | Self::DeepeningAStar => true,
        }
    }

    pub fn finds_shortest(self) -> bool {
        match self {
            Self::DepthFirst | Self::BestFirst => false,
            Self::BreadthFirst | Self::Deepening | Self::AStar | Self::DeepeningAStar => true,
        }
    }

    pub fn deepens(self) -> bool {
        match self {
            Self::Deepening | Self::DeepeningAStar => true,
            Self::BreadthFirst | Self::DepthFirst | Self::BestFirst | Self::AStar => false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Heuristic {
    Misplaced,
    Manhattan,
    /// Manhattan distance plus linear conflicts.
    Conflicts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Method {
    pub algorithm: Algorithm,
    /// The estimate that was asked for. It is `None` for a blind search, and where the puzzle's default applies.
    heuristic: Option<Heuristic>,
}

impl Method {
    pub fn all() -> Vec<Self> {
        let mut methods = Vec::new();
        for algorithm in Algorithm::iter() {
            methods.push(Self { algorithm, heuristic: None });
            if algorithm.is_informed() {
                methods.extend(
                    Heuristic::iter().map(|heuristic| Self { algorithm, heuristic: Some(heuristic) }),
                );
            }
        }
        methods
    }

    /// Finds the method with this name, which must already be folded. The textbook's `a*` and `ida*` are read too.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.replace("a*", "astar").replace("a-star", "astar").replace('_', "-");
        Self::all().into_iter().find(|method| method.to_string() == word)
    }

    pub fn needs_tiles(self) -> bool {
        matches!(self.heuristic, Some(Heuristic::Manhattan | Heuristic::Conflicts))
    }

    pub fn heuristic_on(self, kind: Kind) -> Option<Heuristic> {
        match kind {
            _ if !self.algorithm.is_informed() => None,
            Kind::Lights => Some(Heuristic::Misplaced),
            Kind::Slide => self.heuristic.or(Some(Heuristic::Manhattan)),
        }
    }

    /// Returns the method with the estimate that it uses on this puzzle, or says why it does not suit the puzzle.
    pub fn on(self, kind: Kind) -> Result<Self, String> {
        let suited = Self { heuristic: self.heuristic_on(kind), ..self };
        match kind {
            Kind::Lights if self.needs_tiles() => {
                Err(format!("{self} is for the sliding puzzle. Lights-On has only {suited}."))
            }
            Kind::Lights | Kind::Slide => Ok(suited),
        }
    }

    /// Returns the method's name as a textbook has it.
    pub fn title(self) -> String {
        let algorithm = match self.algorithm {
            Algorithm::BreadthFirst => "Breadth-first search",
            Algorithm::DepthFirst => "Depth-first search",
            Algorithm::Deepening => "Iterative deepening",
            Algorithm::BestFirst => "Best-first",
            Algorithm::AStar => "A*",
            Algorithm::DeepeningAStar => "IDA*",
        };
        match self.heuristic {
            None => algorithm.into(),
            Some(Heuristic::Misplaced) => format!("{algorithm}, misplaced"),
            Some(Heuristic::Manhattan) => format!("{algorithm}, Manhattan"),
            Some(Heuristic::Conflicts) => format!("{algorithm}, linear conflicts"),
        }
    }

    /// Says how the search chooses, in words that follow its name.
    pub fn describe(self) -> String {
        let how = match self.algorithm {
            Algorithm::BreadthFirst => "expands every board at one depth before the next",
            Algorithm::DepthFirst => "goes as deep as it can, never to a board that it has seen",
            Algorithm::Deepening => "searches to depth 1, then anew to depth 2, and so on",
            Algorithm::BestFirst => "takes the lowest h",
            Algorithm::AStar => "takes the lowest f = g + h",
            Algorithm::DeepeningAStar => "deepens a limit on f = g + h",
        };
        match self.heuristic {
            None => how.into(),
            Some(Heuristic::Misplaced) => format!("{how}, where h counts what is wrong"),
            Some(Heuristic::Manhattan) => format!("{how}, where h adds up distances"),
            Some(Heuristic::Conflicts) => format!("{how}, by distances and conflicts"),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.heuristic {
            Some(heuristic) => write!(f, "{}-{heuristic}", self.algorithm),
            None => write!(f, "{}", self.algorithm),
        }
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::named(&text::fold(word)).ok_or_else(|| {
            if text::fold(word).is_empty() {
                return "A kind is missing. Put no space after a comma, as in: bfs,astar".into();
            }
            format!(
                "{} is no kind of search. Choose bfs, dfs, iddfs, best-first (the greedy one), astar or idastar. The last three may end \
                 in -misplaced, -manhattan or -conflicts.",
                text::quote(word)
            )
        })
    }
}

/// The order in which the blank's moves are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Order([Direction; 4]);

impl Order {
    pub(super) fn directions(self) -> [Direction; 4] {
        self.0
    }
}

impl Default for Order {
    fn default() -> Self {
        Self(Direction::ALL)
    }
}

impl FromStr for Order {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let mut letters = text::fold(word).replace([' ', ','], "");
        for name in Direction::ALL.map(Direction::name) {
            letters = letters.replace(name, &name[..1]);
        }
        let place_of = |direction: &Direction| letters.find(&direction.name()[..1]);
        if letters.len() != 4 || Direction::ALL.iter().any(|direction| place_of(direction).is_none()) {
            return Err("An order has each of u, d, l and r once, as in: ulrd".into());
        }
        let mut directions = Direction::ALL;
        directions.sort_by_key(place_of);
        Ok(Self(directions))
    }
}
