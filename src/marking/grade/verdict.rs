//! Adds a bot's boards up.

use super::{BoardMark, BoardResult, rounded};
use crate::{
    marking::{Details, Points, Status, Verdict},
    text,
};

const OUT_OF: f64 = 100.0;
pub const ALL_IS_READ: &str =
    "All that a bot prints is read as moves, also a prompt. Start any other line with #.";

pub fn of(marks: Vec<BoardMark>) -> Verdict {
    let counted = marks.iter().filter(|mark| mark.counts()).count();
    let waiting = marks.iter().filter(|mark| mark.waits_for_a_person()).count();
    let sum = marks.iter().filter_map(|mark| mark.score).fold(0.0, |sum, score| sum + score);
    let summary = summary(&marks, waiting);
    let needs_feedback =
        |mark: &&BoardMark| (mark.counts() && mark.score != Some(1.0)) || mark.illegal_moves > 0;
    let lines =
        marks.iter().filter(needs_feedback).map(|mark| format!("{}: {}", mark.start, mark.feedback()));
    let printed_other_text = marks.iter().any(|mark| mark.printed_other_text);
    let lines = lines.chain(printed_other_text.then(|| ALL_IS_READ.into()));
    Verdict {
        score: if counted > 0 { Some(rounded(OUT_OF * sum / counted as f64, 2)) } else { None },
        out_of: Points(OUT_OF),
        status: Status::of(counted - waiting, waiting),
        feedback: [summary.clone()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"),
        summary,
        details: Details::Boards(marks),
        strength: None,
        obstacle: None,
    }
}

fn summary(marks: &[BoardMark], waiting: usize) -> String {
    let count = |outcome: BoardResult| marks.iter().filter(|mark| mark.outcome == outcome).count();
    let at_par =
        marks.iter().filter(|mark| mark.outcome == BoardResult::Solved && mark.score == Some(1.0)).count();
    let mut summary = format!("Solved {} of {}.", count(BoardResult::Solved), marks.len());
    if count(BoardResult::Solved) > 0 {
        summary += &format!(" {at_par} at par.");
    }
    for (outcome, words, noun) in [
        (BoardResult::DeadEnd, "Found", "dead end"),
        (BoardResult::Crashed, "Crashed on", "board"),
        (BoardResult::Timeout, "Did not finish", "board"),
    ] {
        if count(outcome) > 0 {
            summary += &format!(" {words} {}.", text::count(count(outcome) as u64, noun));
        }
    }
    if waiting > 0 {
        summary +=
            &format!(" A person must judge {} without a proven par.", text::count(waiting as u64, "board"));
    }
    summary
}
