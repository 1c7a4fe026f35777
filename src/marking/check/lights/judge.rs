//! Judges the lines of Lights-On's rubric that are about presses, however the presses were observed.

use super::row::LightRow;
use crate::marking::check::{
    finding::{Evidence, Finding},
    rubric::Findings,
};

pub(super) const LINES: [&str; 5] = ["toggle", "neighbours", "edges", "invalid", "stops"];

#[derive(Debug, Clone)]
pub struct Press {
    pub before: LightRow,
    /// The pressed index, which may be outside the row.
    pub index: i64,
    pub after: After,
}

#[derive(Debug, Clone)]
pub enum After {
    Row(LightRow, Evidence),
    /// The program crashed or hung, or showed no row.
    Failed(Evidence),
    /// Each light was asked for on its own. `None` is an error, or anything but 0 and 1.
    Lights(Vec<(Option<bool>, Evidence)>),
}

/// One light that came out wrong.
struct WrongLight<'a> {
    press: &'a Press,
    light: usize,
    came: Option<bool>,
    evidence: &'a Evidence,
}

impl Press {
    fn wrong_lights(&self) -> Vec<WrongLight<'_>> {
        let lights: Vec<(usize, Option<bool>, &Evidence)> = match &self.after {
            After::Row(row, evidence) => {
                (0..row.length).map(|at| (at, Some(row.is_on(at)), evidence)).collect()
            }
            After::Failed(evidence) => {
                vec![(self.index.clamp(0, self.before.length as i64 - 1) as usize, None, evidence)]
            }
            After::Lights(lights) => lights.iter().enumerate().map(|(at, it)| (at, it.0, &it.1)).collect(),
        };
        let expected = self.before.pressed(self.index);
        let is_wrong = |&(at, came, _): &(usize, Option<bool>, _)| {
            came != Some(expected.is_on(at)) || matches!(self.after, After::Failed(_))
        };
        lights
            .into_iter()
            .filter(is_wrong)
            .map(|(light, came, evidence)| WrongLight { press: self, light, came, evidence })
            .collect()
    }

    pub fn is_right(&self) -> bool {
        self.wrong_lights().is_empty()
    }

    fn is_valid(&self) -> bool {
        self.before.has_index(self.index)
    }

    /// Returns whether the press is far enough from both ends that no rule about them can apply, if the row is long
    /// enough for that.
    fn is_inner(&self) -> bool {
        let margin = if self.before.length >= 5 { 2 } else { 1 };
        (margin..self.before.length as i64 - margin).contains(&self.index)
    }

    fn has_failed(&self) -> bool {
        matches!(self.after, After::Failed(_))
    }

    /// Returns whether each light was asked for on its own, and came as 0 or 1.
    pub fn gave_every_light(&self) -> bool {
        matches!(&self.after, After::Lights(lights) if lights.iter().all(|(came, _)| came.is_some()))
    }

    fn flips(&self, light: i64) -> bool {
        if !self.before.has_index(light) {
            return false;
        }
        let light = light as usize;
        let came = match &self.after {
            After::Row(row, _) => Some(row.is_on(light)),
            After::Failed(_) => None,
            After::Lights(lights) => lights.get(light).and_then(|(came, _)| *came),
        };
        came == Some(!self.before.is_on(light))
    }

    fn changes_something(&self) -> bool {
        (0..self.before.length as i64).any(|light| self.flips(light))
    }
}

impl WrongLight<'_> {
    fn offset(&self) -> i64 {
        self.light as i64 - self.press.index
    }

    /// Returns whether the wrong light cannot be blamed on the handling of the row's ends.
    fn is_inner(&self) -> bool {
        let is_at_an_end = self.light == 0 || self.light + 1 == self.press.before.length;
        self.press.is_inner() && (!is_at_an_end || self.press.before.length < 5)
    }

    fn fault(&self, cause: &str) -> Finding {
        let row = self.press.before.pressed(self.press.index);
        let expected = match self.press.after {
            After::Lights(_) => u8::from(row.is_on(self.light)).to_string(),
            After::Row(..) | After::Failed(_) => row.to_string(),
        };
        let gave_none = self.came.is_none() && self.evidence.came == "None";
        self.evidence
            .fault(&expected, if gave_none { "Some path through the function has no return." } else { cause })
    }
}

/// The wrong lights in the middle of the row. They say what the program's rule is, so that the ends are not blamed for
/// it.
struct InnerWrongLights<'a>(Vec<WrongLight<'a>>);

impl InnerWrongLights<'_> {
    fn explain(&self, wrong: &WrongLight) -> bool {
        self.0.iter().any(|inner| inner.offset() == wrong.offset())
    }

    fn reach_far(&self) -> bool {
        self.0.iter().any(|wrong| {
            wrong.offset().abs() > 2 || (wrong.offset().abs() == 2 && wrong.press.before.length < 7)
        })
    }
}

pub fn judge(presses: &[Press]) -> Findings {
    let valid: Vec<&Press> = presses.iter().filter(|press| press.is_valid()).collect();
    let (inner, outer): (Vec<WrongLight>, Vec<WrongLight>) =
        valid.iter().flat_map(|press| press.wrong_lights()).partition(WrongLight::is_inner);
    let inner = InnerWrongLights(inner);
    let toggle = toggle(&valid, &inner);
    let excuse = inner.0.iter().find_map(|wrong| wrong.evidence.excuse.clone());
    let unseen = |reason: &str| excuse.clone().unwrap_or(Finding::Unseen(reason.into()));
    let is_called = valid.iter().any(|press| press.gave_every_light());
    let (edges, invalid) = if !valid.iter().any(|press| press.changes_something()) && !is_called {
        (unseen("no press changed the row."), unseen("no press changed the row."))
    } else if !inner.reach_far() {
        (edges(&valid, &inner, &outer), invalid(presses))
    } else if let (Finding::Wrong(_), Some(wrong)) = (&toggle, outer.first()) {
        (wrong.fault("It follows no rule of the game yet, at the ends or in the middle."), invalid(presses))
    } else {
        (
            unseen("lights far from the press change too. Once that is mended, the ends can be checked."),
            invalid(presses),
        )
    };
    // A line that only forbids something is not earned by leaving out what it limits.
    let flips_a_neighbour = flips_a_neighbour(presses);
    let unearned = |finding: Finding, is_earned: bool, reason: &str| match finding {
        Finding::Right if !is_earned => excuse.clone().unwrap_or(Finding::Wrong(reason.into())),
        finding => finding,
    };
    let has_a_rule = toggle == Finding::Right || flips_a_neighbour;
    let edges = unearned(
        edges,
        flips_a_neighbour,
        "No neighbour flips yet, so there is nothing to stop at the ends.",
    );
    let invalid =
        unearned(invalid, has_a_rule, "No press works yet, so there is nothing to keep a bad index from.");
    Findings::from([
        ("toggle", toggle),
        ("neighbours", neighbours(&valid, &inner)),
        ("edges", edges),
        ("invalid", invalid),
    ])
}

pub fn flips_a_neighbour(presses: &[Press]) -> bool {
    let flips_one = |press: &Press| [-1, 1].iter().any(|offset| press.flips(press.index + offset));
    presses.iter().filter(|press| press.is_valid()).any(flips_one)
}

fn toggle(valid: &[&Press], inner: &InnerWrongLights) -> Finding {
    match inner.0.iter().find(|wrong| wrong.offset() == 0) {
        Some(wrong) if wrong.came.is_none() => wrong.fault(""),
        Some(wrong) => wrong.fault("The pressed light must always become the opposite of what it was."),
        None if valid.iter().any(|press| press.is_inner()) => Finding::Right,
        None => Finding::Unseen("no press in the middle of the row was seen.".into()),
    }
}

fn neighbours(valid: &[&Press], inner: &InnerWrongLights) -> Finding {
    let Some(wrong) =
        inner.0.iter().filter(|wrong| wrong.offset() != 0).min_by_key(|wrong| wrong.offset().abs())
    else {
        if valid.iter().any(|press| press.is_inner() && !press.has_failed()) {
            return Finding::Right;
        }
        let excuse = inner.0.iter().find_map(|wrong| wrong.evidence.excuse.clone());
        return excuse.unwrap_or(Finding::Unseen("no press in the middle of the row gave a new row.".into()));
    };
    wrong.fault(match wrong.offset() {
        _ if wrong.came.is_none() => "",
        -1 => "The light to the left of the pressed one must flip too.",
        1 => "The light to the right of the pressed one must flip too.",
        _ => "A light that is not next to the pressed one must stay as it was.",
    })
}

fn edges(valid: &[&Press], inner: &InnerWrongLights, outer: &[WrongLight]) -> Finding {
    if let Some(wrong) = outer.iter().find(|wrong| !inner.explain(wrong)) {
        let wraps = wrong.offset().unsigned_abs() as usize + 1 == wrong.press.before.length;
        return wrong.fault(match wrong.came {
            None => "The first and the last light have only one neighbour, so look at indices past the ends.",
            Some(_) if wraps => "The row does not wrap around. Look for a % or an index of -1.",
            Some(_) => "It works in the middle of the row, so look at how the ends are handled.",
        });
    }
    let has_first = valid.iter().any(|press| press.index == 0);
    let has_last = valid.iter().any(|press| press.index + 1 == press.before.length as i64);
    if has_first && has_last {
        Finding::Right
    } else {
        Finding::Unseen("a press at one of the ends was never seen.".into())
    }
}

fn invalid(presses: &[Press]) -> Finding {
    let outside: Vec<&Press> = presses.iter().filter(|press| !press.is_valid()).collect();
    if let Some(wrong) = outside.iter().flat_map(|press| press.wrong_lights()).next() {
        let index = wrong.press.index;
        let why = match wrong.offset().abs() {
            1 if wrong.came.is_some() => format!("Light {} counts as a neighbour of {index}. ", wrong.light),
            _ => String::new(),
        };
        return wrong
            .fault(&format!("{why}Test first that the index is at least 0 and less than the row's length."));
    }
    if outside.iter().any(|press| press.index < 0) && outside.iter().any(|press| press.index > 0) {
        Finding::Right
    } else {
        Finding::Unseen("it was never seen with an index outside the row.".into())
    }
}
