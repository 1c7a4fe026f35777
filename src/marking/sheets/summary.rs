//! Groups the students who need a person's look by what is the matter.

use crate::{
    marking::{Marked, Obstacle, Status},
    text,
};

pub struct Cause<'a> {
    pub status: Status,
    pub words: String,
    pub remedy: Option<String>,
    /// The students who have this cause, each with their index in the class.
    pub students: Vec<(usize, &'a Marked)>,
}

/// Returns the causes for which students need a look, the commonest first.
pub fn causes(class: &[Marked]) -> Vec<Cause<'_>> {
    let mut causes: Vec<Cause> = Vec::new();
    for (place, marked) in class.iter().enumerate() {
        let Some(words) = marked.verdict.cause() else { continue };
        let status = marked.verdict.status;
        match causes.iter_mut().find(|cause| cause.status == status && cause.words == words) {
            Some(cause) => cause.students.push((place, marked)),
            None => {
                let remedy = marked.verdict.obstacle.as_ref().map(Obstacle::remedy);
                causes.push(Cause { status, words, remedy, students: vec![(place, marked)] });
            }
        }
    }
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.students.len()));
    causes
}

impl std::fmt::Display for Cause<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}: {}", self.students.len(), self.status, self.words)
    }
}

/// Returns a sentence such as `28 of 30 marked, with a mean of 71.3.`
pub fn headline(class: &[Marked]) -> String {
    let marked: Vec<&Marked> = class.iter().filter(|it| it.verdict.status == Status::Marked).collect();
    let scores: Vec<f64> = marked.iter().filter_map(|it| it.verdict.score).collect();
    let count = format!("{} of {} marked", marked.len(), text::grouped(class.len() as u64));
    if scores.is_empty() {
        format!("{count}.")
    } else {
        format!("{count}, with a mean of {:.1}.", scores.iter().sum::<f64>() / scores.len() as f64)
    }
}
