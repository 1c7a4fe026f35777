//! Judges the lines of the 8-puzzle's rubric, each from the observations alone.

use super::{
    observed::{Observations, ObservedWord, draw_board},
    script::{Case, Word},
};
use crate::{
    marking::check::{
        finding::{Evidence, Finding},
        rubric::Findings,
    },
    puzzle::Direction,
    text,
};

/// A count that is further off than this, such as always 0, cannot show whether a bad word is counted.
const MAX_USUAL_SURPLUS: i64 = 2;

pub fn judge(seen: Observations) -> Findings {
    let mut findings = Findings::from([("solved", solved(&seen))]);
    findings.extend(Direction::ALL.map(|direction| (direction.name(), moves(&seen, direction))));
    let illegal = illegal(&seen);
    findings.insert("format", seen.look.finding(matches!(illegal, Finding::Wrong(_))));
    findings.insert("illegal", illegal);
    findings
}

fn solved(seen: &Observations) -> Finding {
    if let Some(claim) = seen.claims.iter().find(|claim| claim.is_won != Some(claim.board.is_solved())) {
        let expected = if claim.board.is_solved() { "solved" } else { "not solved" };
        let cause = match claim.is_won {
            Some(true) if !claim.is_stated => "It ended, though this board is not the goal.",
            Some(true) => "This board is not the goal. Every cell must match, the blank too.",
            Some(false) => "This board is the goal, so the game must end here.",
            None if claim.evidence.came.contains("ambiguous") => {
                "Comparing two arrays with == gives an array, and not True or False."
            }
            None => "",
        };
        return claim.evidence.fault(expected, cause);
    }
    if !seen.claims.iter().any(|claim| claim.board.is_solved()) {
        return Finding::Unseen("the moves never led to the goal.".into());
    }
    if seen.claims.iter().all(|claim| claim.board.is_solved()) {
        return Finding::Unseen("it never showed a board that is not the goal.".into());
    }
    Finding::Right
}

fn steps_towards(seen: &Observations, direction: Direction) -> Vec<&ObservedWord> {
    let is_legal = |step: &&ObservedWord| matches!(step.turn.word, Word::Move(way, _) if way == direction);
    let legal: Vec<&ObservedWord> = seen.steps.iter().filter(is_legal).collect();
    if !legal.is_empty() {
        return legal;
    }
    // With two words swapped, the blank may never leave an edge, where the word then shows its fault.
    let goes_back = |step: &&ObservedWord| {
        step.turn.word == Word::OffTheEdge(direction) && direction_moved(step) == Some(direction.opposite())
    };
    seen.steps.iter().filter(goes_back).collect()
}

fn direction_moved(step: &ObservedWord) -> Option<Direction> {
    Direction::ALL
        .into_iter()
        .find(|&way| step.after.is_some() && step.turn.board.after(way.into()) == step.after)
}

fn moves(seen: &Observations, direction: Direction) -> Finding {
    let steps = steps_towards(seen, direction);
    let faults = || steps.iter().filter(|step| !step.is_right());
    let Some(step) = faults().find(|step| step.turn.word == Word::lower(direction)).or(faults().next())
    else {
        if steps.is_empty() {
            return Finding::Unseen("the blank never came to where it can go that way.".into());
        }
        return Finding::Right;
    };
    let works_elsewhere =
        steps.iter().any(|other| other.turn.word == Word::lower(direction) && other.is_right());
    let cause = match (step.turn.word, direction_moved(step)) {
        (Word::Move(_, Case::Upper | Case::Mixed), _) if works_elsewhere => {
            "Any mix of upper and lower case must work.".into()
        }
        _ if step.is_shown_by_the_next_move() => {
            format!(
                "Each move works alone, so {} leaves something wrong, such as the blank's place.",
                direction.name()
            )
        }
        (_, Some(way)) => format!("The blank went {}. The word says where the blank goes.", way.name()),
        _ if step.after == Some(step.turn.board) && works_elsewhere => {
            "This word works from other cells, so look at the test for the edge.".into()
        }
        _ => String::new(),
    };
    step.evidence.fault(&draw_board(&step.expected), &cause)
}

fn illegal(seen: &Observations) -> Finding {
    // A direction that goes wrong anyway has cost its own line.
    let is_broken = |direction| {
        steps_towards(seen, direction).iter().any(|step| {
            step.turn.word.typed() == direction.name()
                && !step.is_right()
                && !step.is_shown_by_the_next_move()
        })
    };
    let counts = |step: &&ObservedWord| match step.turn.word {
        Word::Move(..) => false,
        Word::OffTheEdge(direction) => step.is_right() || !is_broken(direction),
        Word::Unknown => true,
    };
    if let Some(step) = seen.steps.iter().filter(counts).find(|step| !step.is_right()) {
        let cause = match step.turn.word {
            _ if step.is_shown_by_the_next_move() => {
                "The refused word left something changed, which spoils the next move."
            }
            Word::OffTheEdge(_) => "The blank is at that edge, so this move must change nothing.",
            Word::Unknown | Word::Move(..) => "A word that is no direction must change nothing.",
        };
        return step.evidence.fault(&draw_board(&step.expected), cause);
    }
    // Refusing bad words is no achievement in a program that refuses every word.
    if !seen.steps.iter().any(|step| direction_moved(step).is_some()) {
        return match seen.asks_again {
            Some(_) => Finding::Wrong(
                "No word moves the blank yet, so there is nothing to keep a bad one from.".into(),
            ),
            None => Finding::Unseen(
                "no word moved the blank, so no bad word could be told from a good one.".into(),
            ),
        };
    }
    match (judge_step_count(seen), seen.asks_again) {
        (Some(finding), _) => finding,
        (None, Some(true)) => Finding::Right,
        (None, Some(false)) => {
            Evidence::new("Called", "move_blank(), and an illegal move was typed", "it returned")
                .fault("it asks again", "Illegal moves are then counted as steps. Ask until a move is legal.")
        }
        (None, None) if !seen.steps.iter().any(|step| counts(&step)) => {
            Finding::Unseen("no illegal move could be tried.".into())
        }
        (None, None) => {
            Finding::Unseen("no bad word changed the board, but no win showed whether one is counted.".into())
        }
    }
}

/// Judges whether bad words are counted as steps, if a game with them and one without were both won.
fn judge_step_count(seen: &Observations) -> Option<Finding> {
    let clean = seen.counts.iter().find(|count| count.bad_words.is_empty() && count.moves > 0)?;
    // A program that prints no count cannot print a wrong one, so only the behaviour of `move_blank` can count against
    // it.
    let Some(claimed) = clean.claimed else {
        return Some(Finding::Right).filter(|_| seen.asks_again.is_none());
    };
    let usual = Some(claimed - clean.moves).filter(|surplus| surplus.abs() <= MAX_USUAL_SURPLUS)?;
    let mut finding = None;
    for count in seen.counts.iter().filter(|count| !count.bad_words.is_empty()) {
        let Some(claimed) = count.claimed else { continue };
        if claimed - count.moves != usual {
            let moves = text::count(count.moves as u64, "legal move");
            let tried = format!("{moves}, and also {}, where that is illegal", count.bad_words.join(" and "));
            let evidence = Evidence::new("Typed", tried, format!("{claimed} steps"));
            let cause = if claimed - count.moves > usual {
                "Illegal moves were counted as steps. Ask again until a move is legal."
            } else {
                "An illegal move must leave the count as it is."
            };
            return Some(evidence.fault(&format!("{} steps", count.moves + usual), cause));
        }
        finding = Some(Finding::Right);
    }
    finding
}
