//! What is said to the embedded script, and what it answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Budgets of steps, which are loop turns and calls. The first is ample for one move, and the second for a whole game.
pub const STEPS_FOR_A_CALL: u64 = 5_000;
pub const STEPS_FOR_A_GAME: u64 = 300_000;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Request<'a> {
    /// Runs the file's top level. `functions` has the number of arguments that each must take. `skip` has statements
    /// that hung before.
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
    /// Calls a function once for each list of arguments, until one fails. `earlier` counts back from the last
    /// definition.
    Call { function: &'static str, earlier: usize, arguments: Vec<Value>, tuples: bool },
    /// Runs the whole file afresh.
    Run {},
    /// Calls a method of a new `EightPuzzle` with these cells, `times` times or until it has read `until_read` lines.
    Method { name: &'static str, cells: Option<Vec<u8>>, times: usize, until_read: usize, truth: bool },
}

#[derive(Debug, Clone, Serialize)]
pub struct Watch {
    pub function: &'static str,
    /// The values that the watched function returns in turn, in place of being run.
    pub answers: Option<Vec<Value>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Task {
    pub action: Action,
    /// What `input()` gives.
    pub lines: Vec<String>,
    pub steps: u64,
    pub seed: u32,
    /// Whether the task's output is thrown away, so that it can never be too much.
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

    /// Gives the task enough steps for a whole game.
    pub fn long(self) -> Self {
        Self { steps: STEPS_FOR_A_GAME, ..self }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Answer {
    Compiled(Option<Problem>),
    /// The index of the top-level statement that runs next, and whether it is an import, which is slow on a cold disk.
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
    /// The names of all the file's functions and classes.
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
    /// The code returned or exited, without an error.
    #[default]
    Left,
    /// The code asked for more input than there was.
    Asked,
    Crashed(String),
    /// The code used up its steps.
    Looped,
    /// The code used up its time.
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
    /// The value of each call that returned. Anything but a number, a truth value, `None` or a list is its `repr`.
    pub values: Vec<Value>,
    /// The output before the first line was read, and then after each.
    pub printed: Vec<String>,
    pub ending: RunEnd,
    pub needs: Option<Need>,
    /// The last argument of each call of the watched function.
    pub watched: Vec<Value>,
    /// How many random choices the task made.
    pub draws: u64,
}

impl TaskResult {
    pub fn lines_read(&self) -> usize {
        self.printed.len().saturating_sub(1)
    }
}

/// Formats a value as Python would print it.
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
