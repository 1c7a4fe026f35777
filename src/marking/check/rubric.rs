//! The lines of each lab's rubric, what they are worth, and the verdict that their findings add up to.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::finding::Finding;
use crate::{
    marking::{Check, Details, Obstacle, Points, Status, Strength, Verdict},
    text,
};

const NOT_JUDGED: &str = "Not judged yet: ";
const MOST_POINTS: f64 = 10_000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::EnumIter)]
pub enum Lab {
    /// The 8-puzzle
    Slide,
    /// Lights-On
    Lights,
    /// A heuristic for the 8-puzzle
    Heuristic,
}

/// A line's name, its usual points, and what is said where it holds.
type RubricLine = (&'static str, f64, &'static str);

const LIGHTS: [RubricLine; 7] = [
    ("toggle", 20.0, "The pressed light flips."),
    ("neighbours", 20.0, "Both neighbours flip, and no other light."),
    ("edges", 20.0, "Nothing wraps around the ends."),
    ("invalid", 20.0, "An index outside the row changes nothing."),
    ("stops", 20.0, "It ends at all ones, and not before."),
    ("random-list", 0.0, "randomBinaryList(n) gives n lights, each chosen at random on its own."),
    ("computer", 0.0, "It plays by random indices, without input."),
];
const SLIDE: [RubricLine; 7] = [
    ("solved", 25.0, "It wins exactly when the board is the goal."),
    ("left", 10.0, "The blank moves left, in any letter case."),
    ("right", 10.0, "The blank moves right, in any letter case."),
    ("up", 10.0, "The blank moves up, in any letter case."),
    ("down", 10.0, "The blank moves down, in any letter case."),
    ("illegal", 10.0, "A move off an edge, or an unknown word, changes nothing and is not counted."),
    ("format", 10.0, "It has the classic look."),
];
const HEURISTIC: [RubricLine; 4] = [
    ("admissible", 25.0, "It is never above the fewest moves, nor below 0."),
    ("consistent", 25.0, "One move never changes it by more than 1."),
    ("misplaced", 25.0, "Its mean is at least that of counting misplaced tiles."),
    ("manhattan", 25.0, "Its mean is at least that of the Manhattan distance."),
];

impl Lab {
    /// Gives the name of each line, with what it is worth without `--points`.
    pub fn usual_points(self) -> impl Iterator<Item = (&'static str, f64)> {
        self.lines().iter().map(|&(name, points, _)| (name, points))
    }

    fn lines(self) -> &'static [RubricLine] {
        match self {
            Self::Slide => &SLIDE,
            Self::Lights => &LIGHTS,
            Self::Heuristic => &HEURISTIC,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Slide => "The 8-puzzle",
            Self::Lights => "Lights-On",
            Self::Heuristic => "A heuristic for the 8-puzzle",
        }
    }

    /// Returns the points that a person gives for style, if the lab has any.
    pub fn style_points(self) -> Option<f64> {
        match self {
            Self::Slide => Some(STYLE_POINTS),
            Self::Lights | Self::Heuristic => None,
        }
    }

    /// Returns lower-case keywords that a solution's source has, and another lab's does not.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Slide => {
                &["eightpuzzle", "move_blank", "puzzle_solved", "blank", "puzzle", "\"left\"", "'left'"]
            }
            Self::Lights => {
                &["rungenerations", "setnewelement", "evolve", "allones", "light", "toggle", "hw3pr1"]
            }
            Self::Heuristic => &["heuristic", "manhattan", "misplaced", "puzzlehall_goal"],
        }
    }
}

pub const STYLE_POINTS: f64 = 15.0;

/// What was found about each line, by its name.
pub type Findings = HashMap<&'static str, Finding>;

#[derive(Debug, Clone)]
pub struct Rubric {
    pub lab: Lab,
    lines: Vec<RubricLine>,
}

impl Rubric {
    /// `points` are the values of `--points`, such as `toggle=10,computer=20`.
    pub fn new(lab: Lab, points: &[String]) -> Result<Self> {
        let mut lines = lab.lines().to_vec();
        let names: Vec<&str> = lines.iter().map(|line| line.0).collect();
        let settings = text::fold(&points.join(",")).replace(':', "=").replace(" =", "=").replace("= ", "=");
        for setting in settings.split([',', ';', ' ']).filter(|setting| !setting.is_empty()) {
            let Some((name, number)) = setting.split_once('=') else {
                bail!(
                    "--points: {} should be a line and its points, such as {}=12.5",
                    text::quote(setting),
                    names[0]
                );
            };
            let name = name.replace('_', "-").replace("neighbors", "neighbours");
            let Some(line) = lines.iter_mut().find(|line| line.0 == name) else {
                let near = text::suggestion(&name, names.iter().copied());
                bail!("--points: {} is none of {}.{near}", text::quote(&name), names.join(", "));
            };
            let Some(number) = number.parse().ok().filter(|number| (0.0..=MOST_POINTS).contains(number))
            else {
                bail!("--points: {name} needs a number from 0 to {MOST_POINTS}, not {}", text::quote(number));
            };
            line.1 = number;
        }
        if lines.iter().all(|line| line.1 == 0.0) {
            bail!("--points leaves no line with any points");
        }
        Ok(Self { lab, lines })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.lines.iter().map(|line| line.0)
    }

    /// Adds the findings up. A line of which nothing was found is left out, unless it has points.
    pub fn verdict(&self, findings: &Findings, strength: Option<Strength>) -> Verdict {
        let unseen =
            Finding::Unseen("this line is judged only by calling the hand-out's Python functions.".into());
        let mut checks = Vec::new();
        let mut obstacle = None;
        let mut first_reason = None;
        for &(name, out_of, success_message) in &self.lines {
            let Some(finding) = findings.get(name).or(Some(&unseen).filter(|_| out_of > 0.0)) else {
                continue;
            };
            let (share, feedback) = match finding {
                Finding::Right => (Some(1.0), success_message.into()),
                Finding::Partly(share, feedback) => (Some(*share), feedback.clone()),
                Finding::Wrong(feedback) => (Some(0.0), feedback.clone()),
                Finding::Unseen(reason) => {
                    first_reason = first_reason.or(Some(reason).filter(|_| out_of > 0.0));
                    (None, format!("{NOT_JUDGED}{reason}"))
                }
                Finding::Blocked(cause) => {
                    obstacle = Some(cause.clone()).filter(|_| out_of > 0.0).or(obstacle);
                    (None, format!("{NOT_JUDGED}{cause}."))
                }
            };
            let points = share.map(|share| Points(share * out_of));
            checks.push(Check {
                name,
                points,
                out_of: Points(out_of),
                feedback,
                passed: share.map(|it| it == 1.0),
            });
        }
        let counted: Vec<&Check> = checks.iter().filter(|check| check.out_of.0 > 0.0).collect();
        let unjudged = counted.iter().filter(|check| check.passed.is_none()).count();
        let status = Status::of(counted.len() - unjudged, unjudged);
        let (summary, feedback) =
            compose_feedback(&checks, first_reason.filter(|_| status == Status::NotMarked));
        let verdict = Verdict {
            score: Some(checks.iter().filter_map(|check| check.points).sum::<Points>().rounded()),
            out_of: checks.iter().map(|check| check.out_of).sum(),
            status,
            summary,
            feedback,
            details: Details::Checks(checks),
            strength: strength.or((self.lab == Lab::Heuristic).then(Strength::default)),
            obstacle: None,
        };
        match obstacle {
            Some(obstacle) if status == Status::NotMarked => verdict.stopped_by(obstacle),
            obstacle => Verdict { obstacle, ..verdict },
        }
    }

    pub fn unmarked(&self, obstacle: &Obstacle) -> Verdict {
        let counted = self.lines.iter().filter(|line| line.1 > 0.0);
        self.verdict(&counted.map(|line| (line.0, Finding::Blocked(obstacle.clone()))).collect(), None)
    }
}

/// Gives the feedback in a line, and in full. `unjudged` is the reason if no line at all could be judged.
fn compose_feedback(checks: &[Check], unjudged: Option<&String>) -> (String, String) {
    let has_failed_an_extra = checks.iter().any(|check| check.out_of.0 == 0.0 && check.passed == Some(false));
    let mut losses = Vec::new();
    let mut details: Vec<&Check> = Vec::new();
    for check in checks.iter().filter(|check| check.out_of.0 > 0.0 && check.passed != Some(true)) {
        losses.push(format!(
            "{} {}",
            check.name,
            check.points.map_or("?".into(), |points| points.to_string())
        ));
        // A program that does not start gets the same feedback on every line, which is shown only once.
        if details.iter().all(|earlier| earlier.feedback != check.feedback) {
            details.push(check);
        }
    }
    let summary = match unjudged {
        None if !details.is_empty() => losses.join(", "),
        None if has_failed_an_extra => "every check with points passed".into(),
        None => "every check passed".into(),
        // The first line has the reason, and the last says how the program ended.
        Some(reason) => {
            let mut lines = reason.lines();
            let reason = lines.next().unwrap_or_default();
            let ending = lines.next_back().unwrap_or_default();
            format!("nothing could be judged: {reason} {}", ending.trim()).trim_end().into()
        }
    };
    let details = details.iter().map(|check| format!("{}:\n{}", check.name, check.feedback));
    let feedback = [summary.clone()].into_iter().chain(details).collect::<Vec<_>>().join("\n\n");
    (summary, feedback)
}
