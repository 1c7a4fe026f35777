//! Gathers a request word by word, and checks that its parts go together.

use super::keywords::{KEYWORDS, read_name, side_for_tiles};
use crate::{
    puzzle::{Board, Cells, Difficulty, Goal, Kind, Level, PuzzleError, Request, Rule, Shape, refuse},
    text,
};

const MAX_SEED_CHARS: usize = 64;
/// The length of the longest word that may stand for a cell, such as `blank`, `empty` or `false`.
const LONGEST_BLANK: usize = 5;

/// Whether the words were typed or pasted, which decides what a word that is no option is taken for.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum InputStyle {
    /// The word is a typo, unless it starts as a cell does.
    #[default]
    Typed,
    /// The word is a cell, such as the blank in `8 x 6` or `8, None, 6`.
    Pasted,
}

/// The parts of a request, as far as they have been read.
#[derive(Default)]
pub struct Draft {
    style: InputStyle,
    kind: Option<Kind>,
    size: Option<(usize, usize)>,
    rule: Option<Rule>,
    level: Option<Level>,
    seed: Option<String>,
    any: bool,
    goal: Option<Goal>,
    is_code: bool,
    cells: String,
}

impl Draft {
    pub fn read(words: &str, style: InputStyle, default: Shape) -> Result<Request, PuzzleError> {
        let mut draft = Self { style, ..Self::default() };
        let mut words = words.split_whitespace();
        while let Some(word) = words.next() {
            draft.take(word, &mut words)?;
        }
        draft.finish(default)
    }

    /// Whether a word that looks like a size is a row: `8x6` after `413 725` has x as its blank.
    fn is_packed_row(&self, word: &str) -> bool {
        let follows_a_row = self.cells.split(' ').next_back().is_some_and(|last| last.len() == 3);
        self.style == InputStyle::Pasted && word.len() == 3 && follows_a_row
    }

    fn take<'a>(
        &mut self,
        word: &'a str,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), PuzzleError> {
        if let Some((board, goal)) = word.split_once('@') {
            set_once(&mut self.goal, goal.parse()?, "goal")?;
            return self.take(board, rest);
        }
        let (head, cells) = word.split_once(':').map_or((word, None), |(head, cells)| (head, Some(cells)));
        if let Some((kind, rule, side)) = read_name(head) {
            self.is_code |= cells.is_some();
            self.cells += cells.unwrap_or_default();
            if let Some(rule) = rule {
                set_once(&mut self.rule, rule, "rule")?;
            }
            if let Some(side) = side {
                set_once(&mut self.size, (side, side), "size")?;
            }
            return set_once(&mut self.kind, kind, "puzzle");
        }
        if let Ok(difficulty) = word.parse::<Difficulty>() {
            return set_once(&mut self.level, Level::Band(difficulty), "difficulty");
        }
        if let Some(size) = read_size(head)
            && !self.is_packed_row(word)
        {
            if cells.is_some() && size.0 != size.1 {
                return refuse(format!(
                    "Programs differ on whether {head}: gives the rows or the columns first. Put / between the rows."
                ));
            }
            self.cells += cells.unwrap_or_default();
            return set_once(&mut self.size, size, "size");
        }
        match word {
            "full" => set_once(&mut self.rule, Rule::Full, "rule"),
            "single" => set_once(&mut self.rule, Rule::Single, "rule"),
            "coin" => set_once(&mut self.rule, Rule::Coin, "rule"),
            "par" => match rest.next().and_then(|number| number.parse().ok()) {
                Some(par) => set_once(&mut self.level, Level::Par(par), "difficulty"),
                None => refuse("After par comes a number of moves, as in: par 5"),
            },
            "seed" => match rest.next().filter(|seed| seed.chars().count() <= MAX_SEED_CHARS) {
                Some(seed) => set_once(&mut self.seed, seed.to_owned(), "seed"),
                None => refuse("After seed comes one word of up to 64 letters, as in: seed monday"),
            },
            "goal" => set_once(&mut self.goal, rest.next().unwrap_or("").parse()?, "goal"),
            "any" => {
                self.any = true;
                Ok(())
            }
            "spiral" | "blank-first" => refuse(format!("Put goal before it, as in: slide goal {word}")),
            _ if self.is_typo(head) => {
                let hint = match text::suggestion(head, KEYWORDS) {
                    hint if hint.is_empty() => " Try lights or slide.".into(),
                    hint => hint,
                };
                refuse(format!("{} is not a puzzle, a size or an option.{hint}", text::quote(word)))
            }
            _ => {
                self.cells += " ";
                self.cells += word;
                Ok(())
            }
        }
    }

    fn is_typo(&self, word: &str) -> bool {
        let is_word = word.starts_with(char::is_alphabetic) || word.contains("puz");
        match self.style {
            InputStyle::Typed => is_word,
            InputStyle::Pasted => {
                is_word
                    && (word.len() > LONGEST_BLANK || text::nearest(word, KEYWORDS).is_some())
                    && !word.contains([',', '/', ']', ')', ';', '|'])
            }
        }
    }

    fn finish(mut self, default: Shape) -> Result<Request, PuzzleError> {
        let cells = std::mem::take(&mut self.cells);
        let mut cells = cells.trim();
        if !self.is_code && (1..=2).contains(&cells.len()) && cells.bytes().all(|byte| byte.is_ascii_digit())
        {
            let size = self.lone_number(cells)?;
            set_once(&mut self.size, size, "size")?;
            cells = "";
        }
        let rule = self.rule.unwrap_or(Rule::Full);
        let has_cells = self.is_code || !cells.is_empty();
        let board =
            if has_cells { Some(Board::read(&Cells::new(cells), self.kind, rule, self.size)?) } else { None };
        if let (None, Some(goal)) = (board, &self.goal) {
            let kind = *self.kind.get_or_insert(goal.kind());
            if self.size.is_none() && kind == goal.kind() {
                self.size = goal.size()?;
            }
        }
        let shape = match (board, self.kind, self.size) {
            (Some(board), ..) => board.shape(),
            (None, Some(kind), Some((rows, cols))) => Shape::new(kind, rows, cols, rule)?,
            (None, None, Some((rows, cols))) => {
                return refuse(format!("Which puzzle? Write lights {rows}x{cols} or slide {rows}x{cols}."));
            }
            (None, Some(Kind::Lights), None) => Shape { rule, ..Shape::LIGHTS },
            (None, Some(Kind::Slide), None) => Shape::SLIDE,
            (None, None, None) => Shape { rule, ..default },
        };
        if rule != Rule::Full && !shape.kind.has_rules() {
            return refuse("The rules single and coin are for Lights-On only.");
        }
        if board.is_some() && (self.level.is_some() || self.seed.is_some() || self.any) {
            return refuse("A typed board is played as it is, so it takes no difficulty, seed or any.");
        }
        if self.any && self.level.is_some() {
            return refuse("With any, every board may come up, so it takes no difficulty or par.");
        }
        let mut request = Request {
            shape,
            board: board.map(Box::new),
            level: self.level,
            seed: self.seed,
            any: self.any,
            goal: None,
        };
        if let Some(goal) = &self.goal {
            request.aim_at(goal)?;
        }
        Ok(request)
    }

    fn lone_number(&self, digits: &str) -> Result<(usize, usize), PuzzleError> {
        let number: usize = digits.parse().unwrap_or(0);
        match self.kind {
            Some(Kind::Lights) if matches!(digits, "00" | "01") => refuse(format!(
                "Is {digits} a size or a board? Write lights:{digits} for that board, or a size such as lights 2."
            )),
            Some(Kind::Lights) => Ok((1, number)),
            Some(Kind::Slide) => match side_for_tiles(number).filter(|&side| side >= 3) {
                Some(side) => Ok((side, side)),
                None => {
                    let side = if (2..=10).contains(&number) { number } else { 4 };
                    refuse(format!(
                        "Is {number} the side or the tiles? Write rows x columns, as in slide {side}x{side}."
                    ))
                }
            },
            None => refuse(format!(
                "Which puzzle? Write lights {number} for a row of lights, or slide for the 8-puzzle."
            )),
        }
    }
}

fn read_size(word: &str) -> Option<(usize, usize)> {
    let (rows, cols) = word.split_once(['x', '*'])?;
    Some((rows.parse().ok()?, cols.parse().ok()?))
}

fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, what: &str) -> Result<(), PuzzleError> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        return refuse(format!("That names more than one {what}. Choose one."));
    }
    *slot = Some(value);
    Ok(())
}
