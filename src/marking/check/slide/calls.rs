//! Observes an 8-puzzle by calling the methods of the starter's class, on boards that are put into it.

use std::{collections::HashMap, time::Duration};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    MAIN,
    follow::starting_board,
    judge::judge,
    observed::{Observations, ObservedWord, WinClaim, draw_board},
    played::{self, SlideDriver},
    script::{Case, Knowledge, Script, TypedWord, Word, blank_cell, near_misses},
};
use crate::{
    marking::{
        check::{
            finding::{Evidence, Finding, describe_ending, excerpt},
            player::RunMethod,
            rubric::Findings,
        },
        run::python::{Action, Interpreter, RunEnd, Task, TaskResult, shown},
    },
    puzzle::{Board, Direction},
};

const IS_SOLVED: &str = "is_puzzle_solved";
const MOVE_BLANK: &str = "move_blank";
/// The length of a game that has to end elsewhere than at the goal. It is over 1, so that "steps" is the right word.
const MOVES_TO_A_FALSE_GOAL: usize = 3;

/// The object after its methods have been called.
#[derive(Default, Deserialize)]
struct State {
    results: Vec<Value>,
    truth: Option<bool>,
    #[serde(default)]
    cells: Vec<u8>,
    #[serde(default)]
    fields: HashMap<String, Value>,
}

impl State {
    fn of(outcome: &TaskResult) -> Self {
        outcome.values.first().and_then(|state| Self::deserialize(state).ok()).unwrap_or_default()
    }

    fn board(&self, goal: Board) -> Option<Board> {
        let mut sorted = self.cells.clone();
        sorted.sort_unstable();
        if sorted.into_iter().eq(0..9) { Some(goal.with_cells(&self.cells)) } else { None }
    }
}

#[cfg(fuzzing)]
pub fn read_result(result: &TaskResult) {
    if let Some(board) = State::of(result).board(crate::puzzle::Shape::SLIDE.goal()) {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
}

fn method(name: &'static str, board: Option<&Board>, times: usize) -> Task {
    let cells = board.map(Board::flat_cells);
    Task::new(Action::Method { name, cells, times, until_read: times, truth: name == IS_SOLVED })
}

/// Returns `None` if the class is not built as the starter's is, so that no board can be put into it.
pub async fn check(interpreter: &Interpreter, goal: Board, patience: Duration) -> Result<Option<Findings>> {
    let made = interpreter.perform_one(method(IS_SOLVED, None, 0)).await?;
    let state = State::of(&made);
    let Some(board) = state.board(goal) else {
        let lines = judge(Observations::default()).into_keys();
        return Ok(Finding::excuse(&made, interpreter)
            .map(|excuse| lines.map(|line| (line, excuse.clone())).collect()));
    };
    let place = ["blank_x", "blank_y"].map(|name| state.fields.get(name).cloned());
    let is_the_starters = place == [blank_cell(&board) / 3, blank_cell(&board) % 3].map(|at| Some(json!(at)));
    let has_no_other_state = state.fields.keys().all(|name| ["puzzle", "solution"].contains(&name.as_str()));
    if !is_the_starters && !has_no_other_state {
        return Ok(None);
    }
    let mut seen = Observations { claims: claims(interpreter, goal).await?, ..Observations::default() };
    let reads = try_words(interpreter, goal, &mut seen).await?;
    let game = play(interpreter, goal, patience, &seen.knowledge()).await?;
    let mut findings = judge(Observations { counts: game.counts, look: game.look, ..seen });
    if !reads {
        // The program may read its moves elsewhere, and pass them to `move_blank`.
        let mut played =
            played::check(RunMethod::Python(interpreter, whole_game(interpreter, &[goal])), goal, patience)
                .await?;
        if Direction::ALL.iter().any(|direction| played[direction.name()] == Finding::Right) {
            played.remove("solved");
            findings.extend(played);
        }
    }
    Ok(Some(findings))
}

async fn claims(interpreter: &Interpreter, goal: Board) -> Result<Vec<WinClaim>> {
    let mut boards = [vec![goal], near_misses(goal)].concat();
    for (one, other) in (0..9).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let mut cells = goal.flat_cells();
        cells.swap(one, other);
        boards.push(goal.with_cells(&cells));
    }
    boards.push(goal.with_cells(&[8, 6, 7, 2, 5, 4, 3, 0, 1]));
    let tasks: Vec<Task> = boards.iter().map(|board| method(IS_SOLVED, Some(board), 1)).collect();
    let mut claims = Vec::new();
    for (board, outcome) in boards.into_iter().zip(interpreter.perform(&tasks).await?) {
        let state = State::of(&outcome);
        let came = state
            .results
            .first()
            .filter(|_| state.truth.is_some())
            .map_or_else(|| describe_ending(&outcome.ending), shown);
        let evidence = Evidence::new(
            "Called",
            format!("is_puzzle_solved(), on this board:\n{}", draw_board(&board)),
            came,
        );
        claims.push(WinClaim {
            board,
            is_won: state.truth,
            is_stated: true,
            evidence: evidence.excused_by(Finding::excuse(&outcome, interpreter)),
        });
    }
    Ok(claims)
}

/// Returns a board with the blank in this cell. No such board is within two moves of the usual goal.
fn board_with_blank_at(cell: usize, goal: Board) -> Board {
    let mut cells = vec![4, 1, 3, 7, 2, 5, 8, 6];
    cells.insert(cell, 0);
    goal.with_cells(&cells)
}

/// Tries every word from every cell, and then every move after each word that worked. Returns whether `move_blank` ever
/// read a word.
async fn try_words(interpreter: &Interpreter, goal: Board, seen: &mut Observations) -> Result<bool> {
    let mut reads = false;
    let mut asks_again = true;
    for batch in batches_of_single_words(goal) {
        for (step, outcome) in type_words(interpreter, &batch).await? {
            reads |= outcome.lines_read() > 0;
            if !matches!(step.turn.word, Word::Move(..)) && step.is_right() {
                asks_again &= outcome.ending == RunEnd::Asked;
            }
            seen.steps.push(step);
        }
    }
    seen.asks_again = Some(asks_again);
    let known = seen.knowledge();
    let mut pairs = Vec::new();
    for first in seen.steps.iter().map(|step| step.turn) {
        let is_plain = !matches!(first.word, Word::Move(_, Case::Upper | Case::Mixed));
        for next in Direction::ALL.map(Word::lower) {
            if is_plain && known.works(&first.board, first.word) && known.works(&first.expected(), next) {
                pairs.push(vec![first, TypedWord { board: first.expected(), word: next }]);
            }
        }
    }
    seen.steps.extend(type_words(interpreter, &pairs).await?.into_iter().map(|(step, _)| step));
    Ok(reads)
}

/// Returns a batch for each line of the rubric, since a call that hangs ends its batch.
fn batches_of_single_words(goal: Board) -> Vec<Vec<Vec<TypedWord>>> {
    let boards: Vec<Board> = [4, 7, 0, 1, 2, 3, 5, 6, 8].map(|cell| board_with_blank_at(cell, goal)).into();
    let mut batches = Vec::new();
    let mut bad_words = Vec::new();
    for direction in Direction::ALL {
        let mut moves = Vec::new();
        for &board in &boards {
            if board.is_legal(direction.into()) {
                let cases = [Case::Lower, Case::Upper, Case::Mixed];
                moves.extend(cases.map(|case| vec![TypedWord { board, word: Word::Move(direction, case) }]));
            } else {
                bad_words.push(vec![TypedWord { board, word: Word::OffTheEdge(direction) }]);
            }
        }
        batches.push(moves);
    }
    bad_words.extend(boards.iter().map(|&board| vec![TypedWord { board, word: Word::Unknown }]));
    batches.push(bad_words);
    batches
}

/// Types each list of words to a new object. A fault is blamed on the first word of its list.
async fn type_words(
    interpreter: &Interpreter,
    lists: &[Vec<TypedWord>],
) -> Result<Vec<(ObservedWord, TaskResult)>> {
    let task = |turns: &Vec<TypedWord>| Task {
        lines: turns.iter().map(|turn| turn.word.typed()).collect(),
        ..method(MOVE_BLANK, Some(&turns[0].board), turns.len())
    };
    let tasks: Vec<Task> = lists.iter().map(task).collect();
    let mut steps = Vec::new();
    for ((turns, task), outcome) in lists.iter().zip(&tasks).zip(interpreter.perform(&tasks).await?) {
        let (first, last) = (turns[0], turns[turns.len() - 1]);
        let state = State::of(&outcome);
        let board = state.board(first.board.goal());
        let has_read = outcome.lines_read() > 0;
        let typed = match task.lines[..outcome.lines_read().min(turns.len())].join(" and then ") {
            typed if has_read => format!("move_blank(), and typed {typed}"),
            _ => "move_blank()".into(),
        };
        let is_sound = matches!(outcome.ending, RunEnd::Left | RunEnd::Asked);
        let came = match board {
            _ if !is_sound => describe_ending(&outcome.ending),
            _ if !has_read => "it returned without asking for a move".into(),
            Some(board) if board == first.board => {
                let said = outcome.printed[1].lines().find(|line| !line.trim().is_empty());
                format!(
                    "no change{}",
                    said.map(|line| format!(", and it printed: {}", excerpt(line))).unwrap_or_default()
                )
            }
            Some(board) => draw_board(&board),
            None => format!("a tile is lost or doubled: {:?}, with 0 for a blank", state.cells),
        };
        let evidence =
            Evidence::new("Called", format!("{typed}, on this board:\n{}", draw_board(&first.board)), came);
        let evidence = evidence.excused_by(Finding::excuse(&outcome, interpreter));
        let after = board.filter(|_| is_sound && has_read);
        steps.push((ObservedWord { turn: first, expected: last.expected(), after, evidence }, outcome));
    }
    Ok(steps)
}

/// Returns the task that runs the file's own game, in which exactly these boards are solved.
fn whole_game(interpreter: &Interpreter, goals: &[Board]) -> Task {
    let task = if interpreter.loaded.has(MAIN) {
        Task::calls(MAIN, vec![json!([])])
    } else {
        Task::new(Action::Run {})
    };
    Task { goals: Some(goals.iter().map(Board::flat_cells).collect()), ..task.long() }
}

/// Plays for the look and the count of steps alone, and so keeps clear of every fault that is known.
async fn play(
    interpreter: &Interpreter,
    goal: Board,
    patience: Duration,
    known: &Knowledge,
) -> Result<Observations> {
    let start_game = async |goals: &[Board]| {
        SlideDriver::start_past_welcome(
            RunMethod::Python(interpreter, whole_game(interpreter, goals)),
            goal,
            patience,
        )
        .await
    };
    let mut game = start_game(&[goal]).await?;
    let Some(start) = starting_board(&game.first.opening, goal) else { return Ok(game.seen) };
    if Script::from(start).route_to_the_goal(known).is_none() {
        let mut script = Script::from(start);
        script.walk(&short_safe_route(start, known));
        if script.board != start {
            game = start_game(&[goal, script.board]).await?;
        }
    }
    let off_the_edges = Direction::ALL.map(Word::OffTheEdge);
    for bad_words in [&[][..], &off_the_edges, &[Word::Unknown]] {
        let plan = |script: &mut Script, _: &Knowledge| {
            let route =
                script.route_to_the_goal(known).unwrap_or_else(|| short_safe_route(script.board, known));
            let mut is_typed = false;
            for direction in route {
                let is_harmless = |word: &&Word| known.works(&script.board, **word);
                if let Some(&word) = bad_words.iter().find(is_harmless).filter(|_| !is_typed) {
                    script.add(word);
                    is_typed = true;
                }
                script.add(Word::lower(direction));
            }
        };
        game.run(plan).await?;
    }
    Ok(game.seen)
}

/// Returns a few moves that work, none of which undoes the last.
fn short_safe_route(mut board: Board, known: &Knowledge) -> Vec<Direction> {
    let mut route: Vec<Direction> = Vec::new();
    while route.len() < MOVES_TO_A_FALSE_GOAL {
        let onwards = known.safe_moves(&board).into_iter().find(|way| route.last() != Some(&way.opposite()));
        let Some(direction) = onwards else { break };
        board.apply(direction.into());
        route.push(direction);
    }
    route
}
