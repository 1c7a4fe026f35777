//! Observes a Lights-On that plays by itself. Its rows do not say which light was pressed, so the simplest rule that
//! gives every change is looked for, and the presses are read by that.

use anyhow::Result;

use super::{
    judge::{After, LINES, Press, judge},
    row::{LightRow, Lights, rows_in},
};
use crate::marking::{
    check::{
        finding::{Evidence, Finding, describe_output_and_ending},
        player::{Player, Transcript},
        rubric::Findings,
    },
    run::python::RunEnd,
};

const RUNS_IN_A_ROUND: usize = 4;
const MAX_ROUNDS: usize = 3;
/// How many times Enter is pressed for a game that waits for it before each move.
const PAUSES_ANSWERED: usize = 300;
/// A file may print a few rows as tests before its game.
const STRAY_CHANGES: usize = 3;
/// The fewest changes in an average run that a rule must explain. A single change may fit by chance.
const FEWEST_CHANGES: usize = 2;

/// Which lights flip, counted from the pressed one.
#[derive(Clone, Copy)]
struct Rule {
    offsets: &'static [i64],
    wraps_left: bool,
    wraps_right: bool,
    /// Whether the pressed light may end up either way, as when a program only ever turns it on.
    is_erratic: bool,
    /// Whether the program also presses just outside the row.
    presses_outside: bool,
}

impl Rule {
    /// Returns every rule: the correct one first, and then the others by how much each assumes.
    fn all() -> Vec<Self> {
        let mut rules = Vec::new();
        for (is_erratic, presses_outside) in [(false, false), (false, true), (true, false)] {
            for offsets in [&[-1, 0, 1][..], &[0], &[-1, 1], &[0, 1], &[-1, 0]] {
                for (wraps_left, wraps_right) in [(false, false), (true, false), (false, true), (true, true)]
                {
                    rules.push(Self { offsets, wraps_left, wraps_right, is_erratic, presses_outside });
                }
            }
        }
        rules
    }

    fn flips(self, index: i64, length: i64) -> Lights {
        let mut lights = 0;
        for light in self.offsets.iter().map(|offset| index + offset) {
            if (light >= 0 || self.wraps_left) && (light < length || self.wraps_right) {
                lights ^= 1 << light.rem_euclid(length);
            }
        }
        lights
    }

    /// Finds the press that turns one row into the other.
    fn index(self, before: LightRow, after: LightRow) -> Option<i64> {
        let length = before.length as i64;
        let outside = [-1, length].into_iter().filter(|_| self.presses_outside);
        let free = |index: i64| if self.is_erratic { 1 << index } else { 0 };
        let gives = |&index: &i64| (self.flips(index, length) ^ before.lit ^ after.lit) & !free(index) == 0;
        (0..length).chain(outside).find(gives).filter(|_| before.length == after.length)
    }

    /// Returns the end of a run, as far back as this rule gives every change.
    fn game(self, rows: &[LightRow]) -> &[LightRow] {
        let last_stray = rows.windows(2).rposition(|pair| self.index(pair[0], pair[1]).is_none());
        &rows[last_stray.map_or(0, |at| at + 1)..]
    }
}

struct WatchedRun {
    /// The rows that the run printed, without immediate repeats.
    rows: Vec<LightRow>,
    transcript: Transcript,
}

impl WatchedRun {
    fn new(transcript: Transcript) -> Self {
        let mut rows = rows_in(&transcript.whole_text());
        rows.dedup();
        Self { rows, transcript }
    }

    /// Returns whether what comes before the game that `rule` finds is only tests, or an earlier game.
    fn follows(&self, rule: Rule) -> bool {
        let game = rule.game(&self.rows);
        let earlier = &self.rows[..self.rows.len() - game.len()];
        let is_another_game =
            earlier.last().zip(game.first()).is_some_and(|(a, b)| a.is_won() || a.length != b.length);
        earlier.len() <= STRAY_CHANGES || is_another_game
    }
}

pub async fn check(player: &Player<'_>, first: Transcript) -> Result<Findings> {
    let pauses = if first.ending == RunEnd::Asked { PAUSES_ANSWERED } else { 0 };
    let mut runs = vec![WatchedRun::new(first)];
    let mut findings = Findings::new();
    for _ in 0..MAX_ROUNDS {
        let more = player.runs(0..RUNS_IN_A_ROUND, |_, _| vec![String::new(); pauses]).await?;
        runs.extend(more.into_iter().map(|(_, transcript)| WatchedRun::new(transcript)));
        findings = judge_runs(&runs);
        if findings.iter().all(|(&line, finding)| line == "invalid" || !finding.is_unseen()) {
            break;
        }
    }
    Ok(findings)
}

fn judge_runs(runs: &[WatchedRun]) -> Findings {
    let changes =
        |rule: Rule| runs.iter().map(|run| rule.game(&run.rows).len().saturating_sub(1)).sum::<usize>();
    // `max_by_key` keeps the last of equals, so the list is reversed to prefer the simplest rule.
    let best = Rule::all().into_iter().rev().max_by_key(|&rule| changes(rule));
    let most = runs.iter().map(|run| run.rows.len()).max().unwrap_or(0);
    let explains_the_runs = |rule: Rule| {
        2 * changes(rule) >= most
            && changes(rule) >= FEWEST_CHANGES * runs.len()
            && runs.iter().all(|run| run.follows(rule))
    };
    let Some(rule) = best.filter(|&rule| explains_the_runs(rule)) else {
        let Transcript { opening, ending, excuse, .. } = &runs[0].transcript;
        let evidence = Evidence::new("Typed", "nothing", describe_output_and_ending(opening, ending));
        let reason = evidence.against("each row differs from the last by one press");
        let unseen = Finding::Unseen(format!("it reads no index, and its rows show no presses.\n{reason}"));
        return LINES.map(|line| (line, excuse.clone().unwrap_or(unseen.clone()))).into();
    };
    let mut presses: Vec<Press> = Vec::new();
    for pair in runs.iter().flat_map(|run| rule.game(&run.rows).windows(2)) {
        let Some(index) = rule.index(pair[0], pair[1]) else { continue };
        let evidence =
            Evidence::new("Saw", format!("its own press of {index}, on {}", pair[0]), pair[1].to_string());
        presses.push(Press { before: pair[0], index, after: After::Row(pair[1], evidence) });
    }
    let mut findings = judge(&presses);
    // One light alone at an end is a bad index only if that end is also pressed as it should be.
    if findings["edges"] != Finding::Right || !rule.presses_outside {
        let reason = "it plays by itself, so its rows cannot show what an index outside the row does.";
        findings.insert("invalid", Finding::Unseen(reason.into()));
    }
    findings.insert("stops", stops(runs, rule));
    findings
}

fn stops(runs: &[WatchedRun], rule: Rule) -> Finding {
    let mut has_stopped_at_a_win = false;
    let mut early_ends = Vec::new();
    let mut has_gone_on = None;
    for run in runs {
        let Some((&last, earlier)) = rule.game(&run.rows).split_last() else { continue };
        has_gone_on = earlier.iter().find(|row| row.is_won()).copied().or(has_gone_on);
        // A program may leave out the winning row.
        let is_a_win = last.is_won() || rule.index(last, LightRow { lit: last.all(), ..last }).is_some();
        match run.transcript.ending {
            RunEnd::Left if is_a_win => has_stopped_at_a_win = true,
            RunEnd::Crashed(_) | RunEnd::Asked if last.is_won() => has_stopped_at_a_win = true,
            // A program may give up on a dead end, which a row can be only at these lengths.
            RunEnd::Left if last.length % 3 != 2 => {
                early_ends.push((rows_in(&run.transcript.whole_text()).len(), last))
            }
            _ => {}
        }
    }
    // If every early end comes after the same number of moves, the program has a move limit of its own.
    let is_a_limit = early_ends.iter().all(|end| end.0 == early_ends[0].0);
    match (early_ends.first(), has_gone_on) {
        (Some((_, row)), _) if !is_a_limit => {
            Evidence::new("Saw", format!("its own game reach {row}"), "it ended")
                .fault("the game goes on", "It ended before the lights were all on.")
        }
        _ if has_stopped_at_a_win => Finding::Right,
        (_, Some(row)) => Evidence::new("Saw", format!("its own game reach {row}"), "it went on")
            .fault("the end of the game", "It did not end at all ones."),
        (_, None) => Finding::Unseen("its own games never reached all ones.".into()),
    }
}
