//! Turns the transcript of one game into observations, up to the first board that is not as its script expects.

use super::{
    look::Between,
    observed::{Observations, ObservedWord, StepCount, WinClaim, draw_board},
    reading::{PrintedBoard, boards_in, steps_claimed, winning_line, without_printed_array},
    script::{TypedWord, Word},
};
use crate::{
    marking::{
        check::{
            finding::{Evidence, describe_output_and_ending, excerpt},
            player::Transcript,
        },
        run::python::RunEnd,
    },
    puzzle::Board,
};

/// Returns the board on which the program waits for its first move.
pub fn starting_board(opening: &str, goal: Board) -> Option<Board> {
    boards_in(opening).last().map(|shown| shown.board.towards(&goal))
}

struct Follower<'a> {
    run: &'a Transcript,
    seen: &'a mut Observations,
    goal: Board,
    /// All that the program has printed since its last board.
    since: String,
    /// A line of the program's prompt that reads like a winning line, and must not be taken for one.
    false_winning_line: Option<String>,
    moves: usize,
    /// The illegal moves and unknown words that have been typed in this game.
    bad_words: Vec<TypedWord>,
    /// The bad word that was typed since the last board was drawn, if any.
    fresh_bad_word: Option<Word>,
}

pub fn follow(run: &Transcript, script: &[TypedWord], goal: Board, seen: &mut Observations) {
    let (since, false_winning_line, moves, bad_words, fresh_bad_word) = Default::default();
    let mut follower =
        Follower { run, seen, goal, since, false_winning_line, moves, bad_words, fresh_bad_word };
    follower.opening();
    if script.first().map(|turn| turn.board) != starting_board(&run.opening, goal) {
        return;
    }
    for (number, (&turn, (_, reply))) in script.iter().zip(&run.turns).enumerate() {
        let ending = run.ending_after(number);
        let goes_on = match turn.word {
            Word::Move(..) => follower.after_a_move(turn, reply, ending),
            Word::OffTheEdge(_) | Word::Unknown => follower.after_a_bad_word(turn, reply, ending),
        };
        if !goes_on {
            return;
        }
    }
}

impl Follower<'_> {
    fn board(&self, shown: &PrintedBoard) -> Board {
        shown.board.towards(&self.goal)
    }

    fn evidence(&self, tried: String, came: String) -> Evidence {
        Evidence::new("Typed", tried, came).excused_by(self.run.excuse.clone())
    }

    fn claim(&mut self, board: Board, is_won: bool, printed: &str) {
        let tried =
            if self.moves == 0 { "nothing yet, on this board" } else { "moves that lead to this board" };
        let came =
            if is_won { excerpt(printed) } else { format!("{}\n(and the game went on)", excerpt(printed)) };
        let evidence = self.evidence(format!("{tried}:\n{}", draw_board(&board)), came);
        self.seen.claims.push(WinClaim {
            board,
            is_won: Some(is_won),
            is_stated: winning_line(printed).is_some(),
            evidence,
        });
    }

    /// Notes the boards before the first move. Any that a winning line follows was won in 0 steps.
    fn opening(&mut self) {
        let text = without_printed_array(&self.run.opening);
        let boards = boards_in(&text);
        let is_waiting = self.run.ending == RunEnd::Asked || !self.run.turns.is_empty();
        for (index, shown) in boards.iter().enumerate() {
            let next = boards.get(index + 1);
            let after = &text[shown.span.end..next.map_or(text.len(), |next| next.span.start)];
            if index == 0 {
                self.seen.look.note(Between::Start, &text[..shown.span.start]);
            }
            self.seen.look.note_drawing(&shown.board, &text[shown.span.clone()]);
            if next.is_none() && is_waiting {
                self.false_winning_line = winning_line(after).map(String::from);
                self.since = after.into();
                self.claim(self.board(shown), false, after);
            } else if winning_line(after).is_some() {
                self.seen.look.note(Between::Win { steps: 0, has_next_game: next.is_some() }, after);
                self.claim(self.board(shown), true, after);
            } else if next.is_some() {
                self.seen.look.note(Between::Start, after);
            }
        }
    }

    fn step(&mut self, turn: TypedWord, after: Option<Board>, reply: &str, ending: Option<&RunEnd>) -> bool {
        let came = match (boards_in(reply).first(), ending) {
            (Some(shown), _) if self.board(shown) == turn.board => "the same board again".into(),
            (Some(shown), _) => excerpt(&reply[shown.span.clone()]),
            (None, Some(ending)) => describe_output_and_ending(reply, ending),
            (None, None) => format!("{}\n(and no new board)", excerpt(reply)),
        };
        let expected = turn.expected();
        let typed = turn.word.typed();
        let step = match self.bad_words.last() {
            Some(&bad) if after != Some(expected) && matches!(turn.word, Word::Move(..)) => {
                // Unless this move has worked alone, the fault may be its own or the bad word's.
                if !self.seen.knowledge().works(&turn.board, turn.word) {
                    return false;
                }
                let tried = format!(
                    "{}, which is illegal, and later {typed}, on this board:\n{}",
                    bad.word.typed(),
                    draw_board(&turn.board)
                );
                ObservedWord { turn: bad, expected, after, evidence: self.evidence(tried, came) }
            }
            Some(_) | None => {
                let evidence =
                    self.evidence(format!("{typed}, on this board:\n{}", draw_board(&turn.board)), came);
                ObservedWord { turn, expected, after, evidence }
            }
        };
        self.seen.steps.push(step);
        after == Some(expected)
    }

    fn after_a_bad_word(&mut self, turn: TypedWord, reply: &str, ending: Option<&RunEnd>) -> bool {
        let boards = boards_in(reply);
        let after = boards.first().map_or(turn.board, |shown| self.board(shown));
        if !self.step(turn, Some(after).filter(|_| ending.is_none()), reply, ending) {
            return false;
        }
        self.bad_words.push(turn);
        self.fresh_bad_word = Some(turn.word);
        match boards.first() {
            None => self.since += reply,
            Some(shown) => {
                if turn.word != Word::Unknown {
                    let before = format!("{}{}", self.since, &reply[..shown.span.start]);
                    self.seen.look.note_reprint(&before, &reply[shown.span.clone()]);
                }
                self.since = reply[shown.span.end..].into();
                self.fresh_bad_word = None;
            }
        }
        true
    }

    fn after_a_move(&mut self, turn: TypedWord, reply: &str, ending: Option<&RunEnd>) -> bool {
        let win = winning_line(reply)
            .filter(|line| self.false_winning_line.as_ref().is_none_or(|it| !line.contains(it.trim())));
        let win_starts = win.and_then(|line| reply.find(line)).unwrap_or(reply.len());
        let boards = boards_in(reply);
        let shown = boards.first().filter(|shown| shown.span.start <= win_starts);
        let is_over = win.is_some() || ending == Some(&RunEnd::Left);
        if let Some(failure) =
            ending.filter(|it| **it != RunEnd::Asked && !is_over && turn.expected().is_solved())
            && shown.is_none_or(|shown| self.board(shown).is_solved())
            && (shown.is_some() || self.has_worked(turn.word))
        {
            self.note_failure_at_the_goal(describe_output_and_ending(reply, failure));
            return false;
        }
        let after = match shown {
            Some(shown) => Some(self.board(shown)),
            // A program may end a game without drawing its last board.
            None if win.is_some() || (is_over && turn.expected().is_solved()) => Some(turn.expected()),
            None => Some(turn.board).filter(|_| ending.is_none()),
        };
        if !self.step(turn, after, reply, ending) {
            return false;
        }
        self.moves += 1;
        if let Some(shown) = shown {
            let before_the_board = &reply[..shown.span.start];
            match self.fresh_bad_word.take() {
                None => self.seen.look.note_move(&self.since, before_the_board),
                Some(Word::OffTheEdge(_)) => {
                    self.seen
                        .look
                        .note(Between::MoveOffTheEdge, &format!("{}{before_the_board}", self.since));
                }
                Some(Word::Unknown | Word::Move(..)) => {}
            }
            self.seen.look.note_drawing(&shown.board, &reply[shown.span.clone()]);
        }
        let from = shown.map_or(0, |shown| shown.span.end);
        let next_game = boards.iter().find(|next| next.span.start >= from);
        self.since = reply[from..next_game.map_or(reply.len(), |next| next.span.start)].into();
        if is_over || ending.is_none() {
            self.claim(turn.expected(), is_over, &self.since.clone());
        }
        if win.is_some() || (is_over && turn.expected().is_solved()) {
            self.note_win(next_game.is_some());
        }
        !is_over && !turn.expected().is_solved()
    }

    fn has_worked(&self, word: Word) -> bool {
        self.seen.steps.iter().any(|step| step.turn.word == word && step.is_right())
    }

    /// A program that fails only once it is won has a fault in how it ends, and not in the move.
    fn note_failure_at_the_goal(&mut self, came: String) {
        let evidence =
            self.evidence(format!("moves that lead to this board:\n{}", draw_board(&self.goal)), came);
        self.seen.claims.push(WinClaim { board: self.goal, is_won: None, is_stated: false, evidence });
    }

    fn note_win(&mut self, has_next_game: bool) {
        // A count that includes illegal moves costs the `illegal` line, and must not cost `format` too.
        if self.bad_words.is_empty() {
            self.seen.look.note(Between::Win { steps: self.moves, has_next_game }, &self.since);
        }
        let bad_words = self.bad_words.iter().map(|turn| turn.word.typed()).collect();
        self.seen.counts.push(StepCount {
            moves: self.moves as i64,
            bad_words,
            claimed: steps_claimed(&self.since),
        });
    }
}
