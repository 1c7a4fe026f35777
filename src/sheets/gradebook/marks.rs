//! The marks that are to go into a gradebook.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CourseSystem {
    Canvas,
    Moodle,
    Brightspace,
    Blackboard,
    Gradescope,
}

#[derive(Debug, Default)]
pub struct Marks {
    /// Students who get no mark have a row too, so that a namesake is not taken for them.
    pub rows: Vec<Mark>,
    /// The names in the hall of those who solved boards without logging in.
    pub guests: Vec<String>,
    /// Whether the scores count solved boards, which are never taken to be out of the column's points.
    pub are_boards: bool,
}

#[derive(Debug)]
pub struct Mark {
    /// The name is empty where the download had only an id, and the id is empty where it had none.
    pub name: String,
    pub id: String,
    /// The course system that issued the id, if the name of the submission shows that.
    pub system: Option<CourseSystem>,
    /// The score, or the reason why there is none.
    pub score: Result<Score, String>,
    /// What the teacher should know about a score that goes in.
    pub caution: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub points: f64,
    pub out_of: Option<f64>,
}

impl Mark {
    pub const NOT_STARTED: &str = "they have not started";
    pub const DROPPED: &str = "they have dropped";

    /// Gives the name and the id, for a message.
    pub fn shown(&self) -> String {
        if self.name.is_empty() || self.id.is_empty() {
            format!("{}{}", self.name, self.id)
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}
