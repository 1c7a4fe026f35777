//! Observes an 8-puzzle by playing it: first each move from each cell, then winning, and then what must change
//! nothing. Later runs go round a move that has gone wrong, so that one fault costs one line.

use std::time::Duration;

use anyhow::Result;

use super::{
    follow::{follow, starting_board},
    judge::judge,
    observed::{Observations, WinClaim},
    reading::boards_in,
    script::{Case, Knowledge, Script, Word, blank_cell},
};
use crate::{
    marking::{
        check::{
            player::{Player, RunMethod, Transcript},
            rubric::Findings,
        },
        run::python::RunEnd,
    },
    puzzle::{Board, Direction},
};

const MAX_RUNS_FOR_MOVES: usize = 30;
/// A program that shuffles its own board deals a dead end half the time.
const TRIES_TO_WIN: usize = 8;

pub struct SlideDriver<'a> {
    player: Player<'a>,
    goal: Board,
    pub first: Transcript,
    pub seen: Observations,
}

pub async fn check(method: RunMethod<'_>, goal: Board, patience: Duration) -> Result<Findings> {
    let mut game = SlideDriver::start_past_welcome(method, goal, patience).await?;
    let Some(start) = starting_board(&game.first.opening, goal) else {
        let finding = game.first.finding_without_a_board("a board of three rows that is not solved");
        let lines = judge(game.seen).into_keys();
        return Ok(lines.map(|line| (line, finding.clone())).collect());
    };
    if game.first.ending == RunEnd::Asked {
        game.try_moves().await?;
        game.try_winning(&[]).await?;
        game.try_bad_words().await?;
    }
    let mut findings = judge(game.seen);
    if game.first.ending != RunEnd::Asked && !start.is_solved() {
        let reason = game.first.finding_without_a_board("a prompt for a move");
        for finding in findings.values_mut().filter(|finding| finding.is_unseen()) {
            *finding = reason.clone();
        }
    }
    Ok(findings)
}

impl<'a> SlideDriver<'a> {
    pub async fn start_past_welcome(method: RunMethod<'a>, goal: Board, patience: Duration) -> Result<Self> {
        let (player, first) =
            Player::start_past_welcome(method, patience, |text| boards_in(text).len()).await?;
        let mut seen = Observations::default();
        follow(&first, &[], goal, &mut seen);
        Ok(Self { player, goal, first, seen })
    }

    /// Runs the program once, and types the script that `plan` writes for its first board.
    pub async fn run(&mut self, plan: impl Fn(&mut Script, &Knowledge)) -> Result<()> {
        if self.player.has_hung_too_often() {
            return Ok(());
        }
        let known = self.seen.knowledge();
        let mut turns = Vec::new();
        let lines = |opening: &str| {
            let Some(mut script) = starting_board(opening, self.goal).map(Script::from) else {
                return Vec::new();
            };
            plan(&mut script, &known);
            turns.clone_from(&script.turns);
            script.lines()
        };
        let run = self.player.run(lines).await?;
        follow(&run, &turns, self.goal, &mut self.seen);
        Ok(())
    }

    async fn try_moves(&mut self) -> Result<()> {
        for _ in 0..MAX_RUNS_FOR_MOVES {
            let plan = |script: &mut Script, known: &Knowledge| {
                while script.go_and_type(known, |script, board| untried_move(script, board, known)) {}
            };
            let steps_before = self.seen.steps.len();
            self.run(plan).await?;
            // A broken direction can shut the blank in, so then even a run without a fault may have left moves out.
            if self.seen.steps.len() == steps_before || self.seen.steps.iter().all(|step| step.is_right()) {
                break;
            }
        }
        Ok(())
    }

    /// Plays to the goal by way of these bad words, or else of the boards that a careless test takes for the goal.
    async fn try_winning(&mut self, bad_words: &[Word]) -> Result<()> {
        for _ in 0..TRIES_TO_WIN {
            let plan = |script: &mut Script, known: &Knowledge| {
                if bad_words.is_empty() {
                    script.visit_near_misses(known);
                }
                for &word in bad_words {
                    script.go_and_type(known, |_, board| with_a_good_move(word, board, known));
                }
                script.walk(&script.route_to_the_goal(known).unwrap_or_default());
            };
            let claims_before = self.seen.claims.len();
            self.run(plan).await?;
            let is_an_end = |claim: &WinClaim| claim.board.is_solved() || claim.is_won == Some(true);
            let has_faults = self.seen.steps.iter().any(|step| !step.is_right());
            if has_faults
                || (self.seen.claims.len() > claims_before && self.seen.claims.last().is_some_and(is_an_end))
            {
                break;
            }
        }
        Ok(())
    }

    /// Tries each bad word in a run of its own, so that a fault at one edge does not hide how it answers at the others.
    async fn try_bad_words(&mut self) -> Result<()> {
        for word in Direction::ALL.map(Word::OffTheEdge).into_iter().chain([Word::Unknown]) {
            let plan = |script: &mut Script, known: &Knowledge| {
                let untried = |script: &Script, board: &Board| {
                    with_a_good_move(word, board, known)
                        .filter(|_| !script.has(Some(blank_cell(board)), word))
                };
                while script.go_and_type(known, untried) {}
            };
            self.run(plan).await?;
        }
        self.try_winning(&[Word::OffTheEdge(Direction::Down), Word::Unknown]).await
    }
}

/// Finds a move that is still to be tried on this board. Lower case is tried from every cell, and each other case once.
fn untried_move(script: &Script, board: &Board, known: &Knowledge) -> Option<Vec<Word>> {
    let is_tried = |cell: Option<usize>, word: Word| {
        script.has(cell, word)
            || known.worked.keys().any(|&(at, it)| it == word && cell.is_none_or(|cell| cell == at))
    };
    for direction in known.safe_moves(board) {
        for (case, cell) in [(Case::Lower, Some(blank_cell(board))), (Case::Upper, None), (Case::Mixed, None)]
        {
            if !is_tried(cell, Word::Move(direction, case)) {
                return Some(vec![Word::Move(direction, case)]);
            }
        }
    }
    None
}

/// Returns the bad word and then a move that is known to work, which shows any change that was not printed.
fn with_a_good_move(word: Word, board: &Board, known: &Knowledge) -> Option<Vec<Word>> {
    if matches!(word, Word::OffTheEdge(direction) if board.is_legal(direction.into())) {
        return None;
    }
    let good = known.safe_moves(board).into_iter().map(Word::lower).find(|&good| known.works(board, good))?;
    Some(vec![word, good])
}
