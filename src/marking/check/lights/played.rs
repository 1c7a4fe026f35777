//! Observes Lights-On by playing it. Every press is tried in a run of its own, so that one fault hides nothing else.

use std::time::Duration;

use anyhow::Result;

use super::{
    judge::{After, LINES, Press, judge},
    row::{LightRow, Lights, rows_in},
    watched,
};
use crate::marking::{
    check::{
        finding::{Evidence, Finding, describe_ending, describe_output_and_ending, excerpt},
        player::{Player, RunMethod, Transcript},
        rubric::Findings,
    },
    run::python::RunEnd,
};

/// How often a step is tried, since a program that deals its own row may deal a dead end, a won row or another length.
const TRIES: usize = 8;

/// An index and the lights that pressing it flips, rightly or not, so that other lines can be judged despite a wrong
/// rule.
type Effect = (i64, Lights);

struct LightsDriver<'a> {
    player: Player<'a>,
    length: usize,
    /// The index that the program gives its first light: 0 or 1.
    first_index: i64,
}

/// One line that the program read.
struct LineRead {
    before: LightRow,
    index: i64,
    /// The first printed row that differs from `before`, or else the unchanged row, if the program printed any.
    shown: Option<LightRow>,
    ending: Option<RunEnd>,
    evidence: Evidence,
}

pub async fn check(method: RunMethod<'_>, patience: Duration) -> Result<Findings> {
    let (player, mut first) =
        Player::start_past_welcome(method, patience, |text| rows_in(text).len()).await?;
    if rows_in(&first.opening).is_empty() {
        let finding = first.finding_without_a_board("a row of 3 to 16 lights, such as [0, 0, 0, 0, 0, 0]");
        return Ok(LINES.map(|line| (line, finding.clone())).into());
    }
    for _ in 0..TRIES {
        if first.ending == RunEnd::Asked || !rows_in(&first.opening).iter().all(|row| row.is_won()) {
            break;
        }
        first = player.run(|_| Vec::new()).await?;
    }
    let asks_for_an_index = first.ending == RunEnd::Asked && !first.is_at_a_pause();
    let Some(start) = starting_row(&first.opening).filter(|row| asks_for_an_index && !row.is_won()) else {
        return watched::check(&player, first).await;
    };
    let game =
        LightsDriver { player, length: start.length, first_index: first_index(&first.opening, start.length) };
    let mut presses = game.press_each_light().await?;
    let mut effects: Vec<Effect> = Vec::new();
    for press in &presses {
        if let After::Row(after, _) = press.after
            && after != press.before
            && press.before.length == game.length
            && effects.iter().all(|effect| effect.0 != press.index)
        {
            effects.push((press.index, after.lit ^ press.before.lit));
        }
    }
    let always_has = |&&(index, effect): &&Effect| {
        let has_it =
            |press: &Press| matches!(press.after, After::Row(row, _) if row.lit ^ press.before.lit == effect);
        presses.iter().filter(|press| press.index == index).all(has_it)
    };
    let reliable = effects.iter().find(always_has).copied();
    if !effects.is_empty() {
        presses.extend(game.press_outside(reliable).await?);
    }
    let mut findings = judge(&presses);
    findings.insert("stops", game.stops(&effects).await?);
    Ok(findings)
}

fn starting_row(opening: &str) -> Option<LightRow> {
    rows_in(opening).pop()
}

/// Returns the index of the first light, which is 1 only if the prompt says so, as in "Light (1-6)?".
fn first_index(opening: &str, length: usize) -> i64 {
    let text = opening.replace(' ', "");
    let says = |first: usize| {
        ["-", "to", "..", "and"].iter().any(|to| text.contains(&format!("{first}{to}{}", first + length - 1)))
    };
    i64::from(says(1) && !says(0))
}

impl LineRead {
    fn press(&self) -> Option<Press> {
        let after = match (self.shown, &self.ending) {
            (Some(row), _) if row.length == self.before.length => After::Row(row, self.evidence.clone()),
            (None, None) => After::Row(self.before, self.evidence.clone()),
            // A program may quit on an index outside the row. Otherwise that is for `stops` to judge.
            (None, Some(RunEnd::Left)) if !self.before.has_index(self.index) => {
                After::Row(self.before, self.evidence.clone())
            }
            (None, Some(RunEnd::Left)) => return None,
            _ => After::Failed(self.evidence.clone()),
        };
        // A program may announce the win without the row, or deal a new one.
        let may_have_won =
            self.before.pressed(self.index).is_won() && self.shown.is_none_or(|row| !row.is_won());
        if self.before.is_won() || may_have_won {
            None
        } else {
            Some(Press { before: self.before, index: self.index, after })
        }
    }
}

impl LightsDriver<'_> {
    /// Runs the program once for each case, and types the presses that `plan` chooses for its first row.
    async fn runs<C: Copy>(
        &self,
        cases: Vec<C>,
        plan: impl Fn(C, LightRow) -> Vec<i64>,
    ) -> Result<Vec<(C, Vec<LineRead>)>> {
        let typed = |case, opening: &str| {
            let indices = starting_row(opening).map(|row| plan(case, row)).unwrap_or_default();
            indices.iter().map(|index| (index + self.first_index).to_string()).collect()
        };
        let runs = self.player.runs(cases, typed).await?;
        Ok(runs.into_iter().map(|(case, run)| (case, self.turns(&run))).collect())
    }

    fn turns(&self, run: &Transcript) -> Vec<LineRead> {
        let mut turns = Vec::new();
        let Some(mut before) = starting_row(&run.opening) else { return turns };
        for (number, (typed, reply)) in run.turns.iter().enumerate() {
            let rows = rows_in(reply);
            let shown = rows.iter().find(|&&row| row != before).or(rows.first()).copied();
            let ending = run.ending_after(number).cloned();
            let came = match (shown, &ending) {
                (Some(row), _) => row.to_string(),
                (None, Some(ending)) => describe_output_and_ending(reply, ending),
                (None, None) => format!("{}\n(and no new row)", excerpt(reply)),
            };
            let evidence =
                Evidence::new("Typed", format!("{typed}, on {before}"), came).excused_by(run.excuse.clone());
            let index = typed.parse().unwrap_or(0) - self.first_index;
            turns.push(LineRead { before, index, shown, ending, evidence });
            before = rows.last().copied().unwrap_or(before);
        }
        turns
    }

    /// Presses each light twice, so that it is met both on and off. The middle comes first, in case the ends hang the
    /// program.
    async fn press_each_light(&self) -> Result<Vec<Press>> {
        let mut presses: Vec<Press> = Vec::new();
        for _ in 0..TRIES {
            let mut left: Vec<i64> =
                (0..self.length as i64).filter(|&x| presses.iter().all(|it| it.index != x)).collect();
            left.sort_by_key(|index| (2 * index - self.length as i64).abs());
            let runs = self.runs(left, |index, row| vec![index.min(row.length as i64 - 1); 2]).await?;
            let before = presses.len();
            presses.extend(runs.iter().flat_map(|(_, turns)| turns.iter().map_while(LineRead::press)));
            if presses.len() == before {
                break;
            }
        }
        Ok(presses)
    }

    /// Presses outside the row. A press that is known to be `reliable` follows the bad index, and shows any change that
    /// was not printed.
    async fn press_outside(&self, reliable: Option<Effect>) -> Result<Vec<Press>> {
        let mut presses: Vec<Press> = Vec::new();
        for _ in 0..TRIES {
            let left =
                [true, false].into_iter().filter(|&is_low| presses.iter().all(|it| (it.index < 0) != is_low));
            let plan = |is_low, row: LightRow| {
                let bad = if is_low { -1 } else { row.length as i64 };
                [bad].into_iter().chain(reliable.map(|(index, _)| index)).collect()
            };
            for (_, turns) in self.runs(left.collect(), plan).await? {
                let Some(mut press) = turns.first().and_then(LineRead::press) else { continue };
                if let Some(LineRead { shown: Some(row), .. }) = turns.get(1)
                    && let Some((_, effect)) = reliable
                    && turns[0].shown.is_none()
                    && let After::Row(after, evidence) = &mut press.after
                {
                    *after = row.flipped(effect);
                    evidence.came = format!("{after}, as the next press showed");
                }
                presses.push(press);
            }
        }
        Ok(presses)
    }

    /// Goes to every row that lacks one light, and to all ones, and presses once more there.
    async fn stops(&self, effects: &[Effect]) -> Result<Finding> {
        let plan = |dark: Lights, row: LightRow| {
            let mut presses = route(row, row.all() ^ dark, effects);
            presses.push(effects.iter().find(|(_, effect)| *effect != dark).map_or(1, |effect| effect.0));
            presses
        };
        let mut targets: Vec<Lights> = (0..self.length).map(|index| 1 << index).chain([0]).collect();
        for _ in 0..TRIES {
            let runs = self.runs(targets, plan).await?;
            let findings: Vec<Finding> =
                runs.iter().filter_map(|(_, turns)| judge_stopping(turns, effects)).collect();
            if let Some(finding) = findings.iter().find(|it| **it != Finding::Right).or(findings.first()) {
                return Ok(finding.clone());
            }
            targets = vec![0];
        }
        Ok(Finding::Unseen("no presses led to all ones.".into()))
    }
}

/// Returns the fewest of these presses that lead to `target`, or none if it cannot be reached.
fn route(from: LightRow, target: Lights, effects: &[Effect]) -> Vec<i64> {
    let chosen =
        |set: u32| effects.iter().enumerate().filter(move |(place, _)| set >> place & 1 == 1).map(|it| *it.1);
    let arrives = |&set: &u32| chosen(set).fold(from.lit, |lit, (_, effect)| lit ^ effect) == target;
    let fewest = (0..1 << effects.len()).filter(arrives).min_by_key(|set| set.count_ones());
    chosen(fewest.unwrap_or(0)).map(|(index, _)| index).collect()
}

/// Judges whether one run stopped at the right time. Returns `None` if it neither reached all ones nor ended.
fn judge_stopping(turns: &[LineRead], effects: &[Effect]) -> Option<Finding> {
    let expected = |turn: &LineRead| match effects.iter().find(|effect| effect.0 == turn.index) {
        Some(&(_, effect)) => turn.before.flipped(effect),
        None => turn.before.pressed(turn.index),
    };
    for (number, turn) in turns.iter().enumerate() {
        let row = turn.shown.unwrap_or_else(|| expected(turn));
        let fault = |came: &str, expected: &str, cause: &str| {
            let came = format!("{}\n(and {came})", turn.evidence.came);
            let came = if turn.shown.is_some() { came } else { turn.evidence.came.clone() };
            Some(Evidence { came, ..turn.evidence.clone() }.fault(expected, cause))
        };
        let next = turns.get(number + 1);
        let goes_on = next.is_some_and(|next| next.before.is_won() && next.shown == Some(expected(next)));
        match (row.is_won() || expected(turn).is_won(), &turn.ending) {
            (true, None) if goes_on => {
                return fault("it went on", "the end of the game", "It did not end at all ones.");
            }
            (true, Some(RunEnd::Hung | RunEnd::Looped | RunEnd::Flooded)) => {
                return fault("it never ended", "the end of the game", "It did not end at all ones.");
            }
            // A press that works on other rows is not the cause.
            (true, Some(ending @ (RunEnd::Crashed(_) | RunEnd::OutOfMemory)))
                if turn.shown.is_some() || effects.iter().any(|effect| effect.0 == turn.index) =>
            {
                return fault(&describe_ending(ending), "the end of the game", "");
            }
            (true, Some(RunEnd::Left)) => return Some(Finding::Right),
            (true, None) if next.is_some() && turn.shown.is_none_or(LightRow::is_won) => {
                return Some(Finding::Right);
            }
            (true, _) => return None,
            (false, Some(RunEnd::Left)) => {
                return fault("it ended", "the game goes on", "It ended before the lights were all on.");
            }
            (false, _) => {}
        }
    }
    None
}
