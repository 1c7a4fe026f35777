//! Compares what a program printed with the classic look, and sorts the differences into kinds.

use std::collections::BTreeMap;

use crate::{
    marking::check::finding::{Finding, excerpt},
    puzzle::{Board, board_lines},
};

/// The share of the line's points that each kind of difference costs.
const COST_OF_A_DIFFERENCE: f64 = 0.5;
const HEADING: &str = "Puzzle:";
const PROMPT: &str = "Enter choice [up, down, left, right]: ";
const INVALID: &str = "That move is invalid. Please try again.";

/// What happened between two boards.
#[derive(Debug, Clone, Copy)]
pub enum Between {
    Start,
    /// A move off the edge, and then a good one.
    MoveOffTheEdge,
    Win {
        steps: usize,
        has_next_game: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    Heading,
    Drawing,
    Prompt,
    Extra,
    Invalid,
    Win,
    Count,
    EmptyLines,
}

impl Difference {
    fn name(self) -> &'static str {
        match self {
            Self::Heading => "The text before or after a game differs.",
            Self::Drawing => "The board is drawn differently.",
            Self::Prompt => "The prompt differs.",
            Self::Extra => "There is more between two boards than the prompt.",
            Self::Invalid => "The answer to a move off the edge differs.",
            Self::Win => "The winning line differs. N is the number of legal moves in that game.",
            Self::Count => "The number of steps differs from the legal moves that were typed.",
            Self::EmptyLines => "The line breaks differ. Each \\n is one.",
        }
    }
}

#[derive(Default)]
pub struct Look {
    /// The first difference of each kind: what was expected, and what came.
    differences: BTreeMap<Difference, (String, String)>,
    /// The prompt that the program uses, right or wrong.
    prompt: Option<String>,
    /// The lines that the program prints with every move, besides its prompt and the board.
    extra_lines: Vec<String>,
    has_seen_invalid: bool,
    has_seen_win: bool,
    /// The complaint and the board, if the program drew the board again after a move off the edge.
    reprint: Option<String>,
}

/// Spaces at the end of a line cannot be seen, so they do not count.
fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

/// Puts N for each number, which differs from one move or game to the next.
fn without_numbers(line: &str) -> String {
    let mut plain = String::new();
    for (at, c) in line.char_indices() {
        if !c.is_ascii_digit() {
            plain.push(c);
        } else if !line[..at].ends_with(|c: char| c.is_ascii_digit()) {
            plain.push('N');
        }
    }
    plain
}

impl Look {
    fn compare(&mut self, kind: Difference, expected: &str, came: &str) -> bool {
        if expected != came {
            self.differences.entry(kind).or_insert_with(|| (expected.into(), came.into()));
        }
        expected == came
    }

    /// Notes that the board was drawn again after a move off the edge. `text` is what came before the drawing.
    pub fn note_reprint(&mut self, text: &str, drawing: &str) {
        self.compare(Difference::Invalid, INVALID, &self.answer_in(text));
        self.has_seen_invalid = true;
        self.reprint = Some(format!("{INVALID}\n{drawing}"));
    }

    pub fn note_drawing(&mut self, board: &Board, drawing: &str) {
        let came: Vec<&str> = drawing.lines().map(str::trim_end).collect();
        self.compare(Difference::Drawing, &board_lines(board).join("\n"), &came.join("\n"));
    }

    /// Notes what came between two boards: the text before a legal move was read, and the text after.
    pub fn note_move(&mut self, before: &str, after: &str) {
        let text = format!("{before}{after}");
        // A program that does not flush its output shows its prompt only after it has read the move.
        let own_prompt =
            before.split('\n').rfind(|line| !line.trim().is_empty()).unwrap_or(after.trim_matches('\n'));
        let prompt = if text.contains(PROMPT) { PROMPT } else { own_prompt };
        let rest = text.replacen(prompt, "\n", 1);
        let extra_lines = filled_lines(&rest);
        let has_the_prompt = self.compare(Difference::Prompt, PROMPT, prompt);
        if self.compare(Difference::Extra, "", &extra_lines.join("\n")) && has_the_prompt {
            self.compare_line_breaks(&format!("\n{PROMPT}"), &text);
        }
        if self.prompt.is_none() {
            self.prompt = Some(prompt.into());
            self.extra_lines = extra_lines.into_iter().map(without_numbers).collect();
        }
    }

    /// Returns the program's answer to a move off the edge: `text` without what a legal move prints too.
    fn answer_in(&self, text: &str) -> String {
        let rest =
            self.prompt.as_ref().filter(|it| !it.is_empty()).map_or(text.into(), |it| text.replace(it, "\n"));
        let mut lines = filled_lines(&rest);
        lines.retain(|line| !self.extra_lines.contains(&without_numbers(line)));
        lines.join("\n")
    }

    fn compare_line_breaks(&mut self, expected: &str, came: &str) {
        if !expected.split('\n').map(str::trim_end).eq(came.split('\n').map(str::trim_end)) {
            self.compare(Difference::EmptyLines, &expected.replace('\n', "\\n"), &came.replace('\n', "\\n"));
        }
    }

    /// Compares `text`, which is all that came between two boards, with the classic look.
    pub fn note(&mut self, between: Between, text: &str) {
        let (expected, has_the_words) = match between {
            Between::Start => (
                format!("{HEADING}\n\n"),
                self.compare(Difference::Heading, HEADING, &filled_lines(text).join("\n")),
            ),
            Between::MoveOffTheEdge => {
                let Some(prompt) = self.prompt.clone().filter(|prompt| text.contains(prompt)) else { return };
                self.has_seen_invalid = true;
                let answer = self.answer_in(text);
                (
                    format!("\n{PROMPT}{INVALID}\n{PROMPT}"),
                    self.compare(Difference::Invalid, INVALID, &answer)
                        && prompt == PROMPT
                        && self.extra_lines.is_empty(),
                )
            }
            Between::Win { steps, has_next_game } => self.note_win(steps, has_next_game, text),
        };
        if has_the_words {
            self.compare_line_breaks(&expected, text);
        }
    }

    /// Compares the winning message. Returns the expected text, and whether the words matched.
    fn note_win(&mut self, steps: usize, has_next_game: bool, text: &str) -> (String, bool) {
        self.has_seen_win = true;
        let win = format!("Congratulations - you solved the puzzle in {steps} steps!");
        let mut lines = filled_lines(text);
        let heading = if has_next_game && lines.len() > 1 || lines.last() == Some(&HEADING) {
            lines.pop()
        } else {
            None
        };
        let came = lines.join("\n");
        // The checker wanders before it wins, so its own number would only puzzle a student whose words differ.
        let has_win = if without_numbers(&came) == without_numbers(&win) {
            self.compare(Difference::Count, &win, &came)
        } else {
            self.compare(Difference::Win, &without_numbers(&win), &came)
        };
        if !has_next_game {
            return (format!("\n{win}\n\n"), has_win);
        }
        let has_heading = self.compare(Difference::Heading, HEADING, heading.unwrap_or(""));
        (format!("\n{win}\n\n{HEADING}\n\n"), has_win && has_heading)
    }

    /// Judges the `format` line. It overlooks what follows from a fault that has already cost the `illegal` line.
    pub fn finding(mut self, has_lost_illegal: bool) -> Finding {
        if let Some(reprint) = self.reprint.take().filter(|_| !has_lost_illegal) {
            self.compare(Difference::Invalid, INVALID, &reprint);
        }
        let show = |text: &str| match excerpt(text) {
            quoted if quoted.contains('\n') => format!("\n  {}", quoted.replace('\n', "\n  ")),
            quoted if text.trim().is_empty() => format!(" {quoted}"),
            quoted => format!(" \"{quoted}\""),
        };
        let mut feedback = Vec::new();
        for (kind, (expected, came)) in &self.differences {
            feedback.push(format!("{}\nExpected:{}\nCame:{}", kind.name(), show(expected), show(came)));
        }
        let share = 1.0 - COST_OF_A_DIFFERENCE * self.differences.len() as f64;
        let unseen = [
            (self.prompt.is_some(), "the prompt"),
            (self.has_seen_invalid || has_lost_illegal, "the answer to a move off the edge"),
            (self.has_seen_win, "the winning line"),
        ];
        match unseen.iter().find(|(is_seen, _)| !is_seen) {
            _ if share <= 0.0 => Finding::Wrong(feedback.join("\n")),
            Some((_, part)) => {
                feedback.insert(0, format!("no move that worked showed {part}."));
                Finding::Unseen(feedback.join("\n"))
            }
            None if feedback.is_empty() => Finding::Right,
            None => Finding::Partly(share, feedback.join("\n")),
        }
    }
}
