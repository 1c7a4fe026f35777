//! What is said to the embedded script, and what it answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Loop turns and calls. The first is ample for one press or move, and the second for a whole game.
pub const STEPS_FOR_A_CALL: u64 = 5_000;
pub const STEPS_FOR_A_GAME: u64 = 300_000;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Request<'a> {
    /// `functions` has the number of arguments that each must take. `skip` has statements that hung before.
    Load {
        functions: &'a BTreeMap<&'static str, usize>,
        skip: &'a [usize],
        steps: u64,
    },
    Perform(&'a [Task]),
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Once for each list of arguments, until one fails. `earlier` counts back from the last definition.
    Call { function: &'static str, earlier: usize, arguments: Vec<Value>, tuples: bool },
    /// The whole file, afresh.
    Run {},
    /// On a new `EightPuzzle` with these cells, so many times or until it has read `until_read` lines.
    Method { name: &'static str, cells: Option<Vec<u8>>, times: usize, until_read: usize, truth: bool },
}

#[derive(Debug, Clone, Serialize)]
pub struct Watch {
    pub function: &'static str,
    /// What it returns each time, in place of being run.
    pub answers: Option<Vec<Value>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Task {
    pub action: Action,
    /// What `input()` gives.
    pub lines: Vec<String>,
    pub steps: u64,
    pub seed: u32,
    /// What it prints is thrown away, and so is never too much.
    pub is_muted: bool,
    /// What the first random choice gives.
    pub draw: Option<i64>,
    pub watch: Option<Watch>,
    /// The boards on which an `EightPuzzle` counts as solved, whatever it says itself.
    pub goals: Option<Vec<Vec<u8>>>,
}

impl Task {
    pub fn new(action: Action) -> Self {
        Self {
            action,
            lines: Vec::new(),
            steps: STEPS_FOR_A_CALL,
            seed: 1,
            is_muted: false,
            draw: None,
            watch: None,
            goals: None,
        }
    }

    /// Each of `arguments` is a list, for one call.
    pub fn calls(function: &'static str, arguments: Vec<Value>) -> Self {
        Self::new(Action::Call { function, earlier: 0, arguments, tuples: false })
    }

    /// With the steps for a whole game.
    pub fn long(self) -> Self {
        Self { steps: STEPS_FOR_A_GAME, ..self }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Answer {
    Compiled(Option<Problem>),
    /// It is about to run this one, and whether that is an import, which takes long on a cold disk.
    Statement(usize, bool),
    Loaded(Loaded),
    Done(TaskResult),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Problem {
    Python2,
    Syntax(String),
}

#[derive(Debug, Default, Deserialize)]
pub struct Loaded {
    /// How many definitions of each wanted function take its arguments.
    definitions: BTreeMap<String, usize>,
    /// Of all functions and classes.
    pub names: Vec<String>,
}

impl Loaded {
    pub fn definitions(&self, function: &str) -> usize {
        self.definitions.get(function).copied().unwrap_or(0)
    }

    pub fn has(&self, function: &str) -> bool {
        self.definitions(function) > 0
    }
}

/// How a call, or a run of any program, came to its end.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunEnd {
    /// It returned or exited, without an error.
    #[default]
    Left,
    /// It asked for more input than there was.
    Asked,
    Crashed(String),
    /// It used up its steps.
    Looped,
    /// It used up its time.
    Hung,
    Flooded,
    OutOfMemory,
}

/// What a task used that could not be loaded.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Module(String),
    /// A variable that the file's top level did not get as far as setting.
    Name(String),
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct TaskResult {
    /// One for each call that returned. Anything but a number, a truth value, `None` or a list is its `repr`.
    pub values: Vec<Value>,
    /// Before the first line was read, and then after each.
    pub printed: Vec<String>,
    pub ending: RunEnd,
    pub needs: Option<Need>,
    /// The last argument of each call of the watched function.
    pub watched: Vec<Value>,
    /// How many random choices it made.
    pub draws: u64,
}

impl TaskResult {
    pub fn lines_read(&self) -> usize {
        self.printed.len().saturating_sub(1)
    }
}

/// As Python would print it.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::String(repr) => crate::text::printable(repr, 100),
        Value::Array(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(", ")),
        Value::Number(_) | Value::Object(_) => value.to_string(),
    }
}
