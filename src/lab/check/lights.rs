//! Checks a Lights-On program. Every press is tried in a run of its own, so that one fault hides nothing else.

use std::{ops::Range, time::Duration};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};

use super::{
    Check, Finding, comparison,
    talk::{Ending, Talk, Transcript, excerpt},
};
use crate::program::Program;

const POINTS: u32 = 20;
/// The programs spend most of their time in a pause.
const RUNS_AT_ONCE: usize = 4;
const LENGTHS: Range<usize> = 3..17;
/// A program that deals its own row may deal a dead end.
const TRIES_TO_WIN: usize = 8;

/// One bit for each light, from the lowest.
type Lights = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Row {
    lit: Lights,
    length: usize,
}

impl Row {
    fn all(self) -> Lights {
        (1 << self.length) - 1
    }

    fn is_won(self) -> bool {
        self.lit == self.all()
    }

    fn flipped(self, lights: Lights) -> Self {
        Self { lit: self.lit ^ lights, ..self }
    }

    /// What a press should flip.
    fn around(self, index: usize) -> Lights {
        0b111 << index >> 1 & self.all()
    }

    fn written(self) -> String {
        format!("{:?}", (0..self.length).map(|index| self.lit >> index & 1).collect::<Vec<_>>())
    }
}

/// Every list of zeros and ones in the text, with where it ends.
pub(super) fn rows_in(text: &str) -> Vec<(Row, usize)> {
    let mut rows = Vec::new();
    for (end, _) in text.match_indices(']') {
        let Some(start) = text[..end].rfind(['[', ']']).filter(|&start| text[start..].starts_with('['))
        else {
            continue;
        };
        let cells = text[start + 1..end].split([',', ' ', '\n']).filter(|cell| !cell.is_empty());
        let lights: Option<Vec<Lights>> = cells.map(light).collect();
        if let Some(lights) = lights.filter(|lights| LENGTHS.contains(&lights.len())) {
            let lit = lights.iter().rev().fold(0, |lit, light| lit << 1 | light);
            rows.push((Row { lit, length: lights.len() }, end + 1));
        }
    }
    rows
}

fn light(cell: &str) -> Option<Lights> {
    match cell.trim_matches(['\'', '"']) {
        "0" | "False" | "false" => Some(0),
        "1" | "True" | "true" => Some(1),
        _ => None,
    }
}

/// One run that showed a row.
struct Run {
    first: Row,
    typed: Vec<i64>,
    /// Each row that differed from the one before it, with where it ends.
    changes: Vec<(Row, usize)>,
    first_end: usize,
    /// How often the last row was printed.
    repeats_of_last: usize,
    transcript: Transcript,
}

impl Run {
    fn row(&self, changes: usize) -> Option<Row> {
        changes
            .checked_sub(1)
            .map_or(Some(self.first), |index| self.changes.get(index).map(|change| change.0))
    }

    /// The next row after so many changes, or else what it printed instead.
    fn came_after(&self, changes: usize) -> String {
        if let Some(row) = self.row(changes + 1) {
            return row.written();
        }
        let from = changes.checked_sub(1).map_or(self.first_end, |index| self.changes[index].1);
        match &self.transcript.ending {
            Ending::AskedForMore | Ending::Left if self.repeats_of_last > 1 => "the same row again".into(),
            ending => format!("{}\n{}", excerpt(&self.transcript.text[from..]), ending.in_words()),
        }
    }
}

struct Checker<'a> {
    program: &'a Program,
    patience: Duration,
}

#[derive(Default)]
struct Faults {
    toggle: Option<String>,
    neighbours: Option<String>,
    edges: Option<String>,
}

pub async fn check(program: &Program, patience: Duration) -> Result<Vec<Check>> {
    let checker = Checker { program, patience };
    let findings = match checker.run(|_| Vec::new()).await? {
        Ok(opening) => checker.findings(opening.first).await?,
        Err(Transcript { text, ending }) => {
            let came = format!("{}\n{}", excerpt(&text), ending.in_words());
            let why = comparison("nothing yet", "a row of 3 to 16 lights, such as [0, 0, 0, 0, 0, 0]", &came);
            std::array::from_fn(|_| Finding::Unseen(format!("the program showed no row.\n{why}")))
        }
    };
    let [toggle, neighbours, edges, invalid, stops] = findings;
    Ok(vec![
        toggle.check("toggle", POINTS, "The pressed light flips."),
        neighbours.check("neighbours", POINTS, "Both neighbours flip, and no other light."),
        edges.check("edges", POINTS, "Nothing wraps around the ends."),
        invalid.check("invalid", POINTS, "An index outside the row changes nothing."),
        stops.check("stops", POINTS, "It ends at all ones, and not before."),
    ])
}

impl Checker<'_> {
    /// The error is all that a program printed that showed no row.
    async fn run(&self, script: impl Fn(Row) -> Vec<i64>) -> Result<Result<Run, Transcript>> {
        let mut talk = Talk::start(self.program, self.patience)?;
        talk.listen(self.patience, |text| !rows_in(text).is_empty()).await;
        let typed = rows_in(&talk.text()).first().map(|&(row, _)| script(row)).unwrap_or_default();
        let transcript = talk.finish(&typed.iter().map(i64::to_string).collect::<Vec<_>>()).await;
        let rows = rows_in(&transcript.text);
        let mut groups = rows.chunk_by(|one, next| one.0 == next.0);
        let Some(opening) = groups.next() else { return Ok(Err(transcript)) };
        let repeats_of_last = groups.clone().last().unwrap_or(opening).len();
        let (first, first_end) = opening[0];
        let changes = groups.map(|group| group[0]).collect();
        Ok(Ok(Run { first, typed, changes, first_end, repeats_of_last, transcript }))
    }

    /// A run for each case. One that starts on a row that is won already shows nothing, and is left out.
    async fn runs<C: Copy>(
        &self,
        cases: Vec<C>,
        script: impl Fn(C, Row) -> Vec<i64>,
    ) -> Result<Vec<(C, Run)>> {
        let script = &script;
        let run = |case: C| async move {
            anyhow::Ok(self.run(|row| script(case, row)).await?.ok().map(|run| (case, run)))
        };
        let runs: Vec<_> = stream::iter(cases).map(run).buffered(RUNS_AT_ONCE).try_collect().await?;
        Ok(runs.into_iter().flatten().filter(|(_, run)| !run.first.is_won()).collect())
    }

    async fn findings(&self, opening: Row) -> Result<[Finding; 5]> {
        let presses = self.runs((0..opening.length).collect(), |index, _| vec![index as i64; 2]).await?;
        let presses: Vec<_> =
            presses.into_iter().filter(|(_, run)| run.first.length == opening.length).collect();
        // What each press really flips, rightly or not, so that the other checks can do without it being right.
        let effects: Vec<(usize, Lights)> = presses
            .iter()
            .filter_map(|(index, run)| Some((*index, run.first.lit ^ run.row(1)?.lit)))
            .collect();
        if effects.is_empty() {
            return Ok(without_any_press(&presses));
        }
        let [toggle, neighbours, edges] = judge_presses(&presses);
        Ok([
            toggle,
            neighbours,
            edges,
            self.invalid(opening, &effects).await?,
            self.stops(opening, &effects).await?,
        ])
    }

    /// A good press follows the bad index. If the first change is that press's, the bad one did nothing.
    async fn invalid(&self, opening: Row, effects: &[(usize, Lights)]) -> Result<Finding> {
        let (good, effect) = effects[effects.len() / 2];
        let runs = self.runs(vec![-1, opening.length as i64], |bad, _| vec![bad, good as i64]).await?;
        for (bad, run) in &runs {
            let expected = run.first.flipped(effect);
            if run.row(1) != Some(expected) && !(expected.is_won() && run.changes.is_empty()) {
                let typed = format!("{bad} and then {good}, on {}", run.first.written());
                let expected = format!("no change for {bad}, and then {}", expected.written());
                return Ok(Finding::Wrong(comparison(&typed, &expected, &run.came_after(0))));
            }
        }
        Ok(if runs.len() == 2 {
            Finding::Right
        } else {
            Finding::Unseen("it gave no row to play on.".into())
        })
    }

    /// Goes to every row that lacks one light, and to all ones, and presses once more there.
    async fn stops(&self, opening: Row, effects: &[(usize, Lights)]) -> Result<Finding> {
        let script = |dark: Lights, row: Row| {
            let target = row.all() ^ dark;
            let mut presses = route(row, target, effects);
            presses.extend(effects.iter().find(|(_, effect)| *effect != dark));
            presses.iter().map(|&(index, _)| index as i64).collect::<Vec<_>>()
        };
        let mut runs =
            self.runs((0..opening.length).map(|index| 1 << index).chain([0]).collect(), script).await?;
        let mut has_won = false;
        for _ in 0..TRIES_TO_WIN {
            for (_, run) in &runs {
                match judge_stopping(run, effects) {
                    Finding::Right => has_won = true,
                    wrong @ Finding::Wrong(_) => return Ok(wrong),
                    Finding::Unseen(_) => {}
                }
            }
            if has_won {
                return Ok(Finding::Right);
            }
            runs = self.runs(vec![0], script).await?;
        }
        Ok(Finding::Unseen("no presses led to all ones.".into()))
    }
}

/// The fewest of these presses that lead to `target`, or none if it cannot be reached.
fn route(from: Row, target: Lights, effects: &[(usize, Lights)]) -> Vec<(usize, Lights)> {
    let chosen = |set: u32| {
        effects.iter().enumerate().filter(move |(place, _)| set >> place & 1 == 1).map(|(_, press)| *press)
    };
    let arrives = |&set: &u32| chosen(set).fold(from.lit, |lit, (_, effect)| lit ^ effect) == target;
    chosen((0..1 << effects.len()).filter(arrives).min_by_key(|set| set.count_ones()).unwrap_or(0)).collect()
}

fn without_any_press(presses: &[(usize, Run)]) -> [Finding; 5] {
    let mut findings = std::array::from_fn(|_| Finding::Unseen("no press changed the row.".into()));
    let Some((index, run)) = presses.get(presses.len() / 2) else { return findings };
    let expected = run.first.flipped(run.first.around(*index)).written();
    let why = comparison(&format!("{index}, on {}", run.first.written()), &expected, &run.came_after(0));
    if run.transcript.ending == Ending::Left && run.repeats_of_last == 1 {
        findings[4] = Finding::Wrong(format!("It ended before the lights were all on.\n{why}"));
    } else {
        findings[0] = Finding::Wrong(why);
    }
    findings
}

/// `toggle`, `neighbours` and `edges`, from runs that press one light twice.
fn judge_presses(presses: &[(usize, Run)]) -> [Finding; 3] {
    let mut faults = Faults::default();
    let mut middles_seen = 0;
    let mut ends_seen = 0;
    let mut flips_far_lights = false;
    for (index, run) in presses {
        let last = run.first.length - 1;
        let other_end: Lights = match *index {
            0 => 1 << last,
            index if index == last => 1,
            _ => 0,
        };
        for press in 0..2 {
            let Some(before) = run.row(press).filter(|row| !row.is_won()) else { break };
            let expected = before.flipped(before.around(*index));
            let why = || {
                comparison(
                    &format!("{index}, on {}", before.written()),
                    &expected.written(),
                    &run.came_after(press),
                )
            };
            let Some(after) = run.row(press + 1) else {
                match run.transcript.ending {
                    Ending::Crashed(_) if other_end != 0 && press == 0 => {
                        _ = faults.edges.get_or_insert_with(why)
                    }
                    // It may have ended here, which is for `stops` to judge.
                    Ending::Left if run.repeats_of_last == 1 && (press > 0 || expected.is_won()) => {}
                    Ending::Left
                    | Ending::AskedForMore
                    | Ending::Crashed(_)
                    | Ending::Hung
                    | Ending::Flooded => _ = faults.toggle.get_or_insert_with(why),
                }
                break;
            };
            let wrong = after.lit ^ expected.lit;
            if wrong & 1 << index != 0 {
                faults.toggle.get_or_insert_with(why);
            }
            if wrong & other_end != 0 {
                faults.edges.get_or_insert_with(why);
            }
            if wrong & !other_end & !(1 << index) != 0 {
                faults.neighbours.get_or_insert_with(why);
            }
            if other_end == 0 {
                middles_seen += 1;
                flips_far_lights |= (wrong & !before.around(*index)).count_ones() > 1;
            } else if press == 0 {
                ends_seen += 1;
            }
        }
    }
    let finding = |fault: Option<String>, is_seen: bool, what: &str| match fault {
        Some(why) => Finding::Wrong(why),
        None if is_seen => Finding::Right,
        None => Finding::Unseen(format!("no press {what} changed the row.")),
    };
    let edges = if flips_far_lights {
        Finding::Unseen(
            "a press flips far lights wherever it is, so wrapping cannot be told from that.".into(),
        )
    } else {
        finding(faults.edges, ends_seen == 2, "at one of the ends")
    };
    [finding(faults.toggle, true, ""), finding(faults.neighbours, middles_seen > 0, "in the middle"), edges]
}

/// `Right` only if this run reached all ones.
fn judge_stopping(run: &Run, effects: &[(usize, Lights)]) -> Finding {
    let unseen = Finding::Unseen(String::new());
    let mut row = run.first;
    for (press, &index) in run.typed.iter().enumerate() {
        let Some(&(_, effect)) = effects.iter().find(|effect| effect.0 as i64 == index) else {
            return unseen;
        };
        let expected = row.flipped(effect);
        let came = run.row(press + 1);
        let typed = format!("{index}, on {}", row.written());
        let has_ended = came.is_none() && run.repeats_of_last == 1 && run.transcript.ending == Ending::Left;
        if row.is_won() {
            let goes_on = came == Some(expected) || (came.is_none() && run.transcript.ending != Ending::Left);
            let why = comparison(&typed, "the end of the program", &run.came_after(press));
            return if goes_on {
                Finding::Wrong(format!("It did not end at all ones.\n{why}"))
            } else {
                Finding::Right
            };
        }
        if has_ended && expected.is_won() {
            return Finding::Right;
        }
        if has_ended {
            let why = comparison(&typed, &expected.written(), &run.came_after(press));
            return Finding::Wrong(format!("It ended before the lights were all on.\n{why}"));
        }
        if came != Some(expected) {
            return unseen;
        }
        row = expected;
    }
    unseen
}
