//! Calls the functions of a Python file, all in one interpreter, through the scripts beside this file.

mod messages;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use tokio::{sync::Mutex, time::timeout};

use super::{Program, Progress, Running, program::Workspace};
use crate::{marking::Obstacle, text};

pub use messages::{Action, Loaded, Need, RunEnd, STEPS_FOR_A_GAME, Task, TaskResult, Watch, shown};
use messages::{Answer, Problem, Request};

const RUNNER: &str = "puzzlehall_runner.py";
const SCRIPTS: [(&str, &str); 3] = [
    (RUNNER, include_str!("puzzlehall_runner.py")),
    ("puzzlehall_console.py", include_str!("puzzlehall_console.py")),
    ("puzzlehall_source.py", include_str!("puzzlehall_source.py")),
];
/// Python gets this long to start or to import, since a slow or busy computer is not the student's fault.
const TIME_TO_START: Duration = Duration::from_secs(30);
const MAX_STATEMENTS_SKIPPED: usize = 3;
const MAX_ANSWER_BYTES: usize = 8 << 20;

#[derive(Debug, Clone)]
pub struct PythonFile {
    runner: Program,
    path: PathBuf,
}

impl PythonFile {
    pub(super) fn new(workspace: &Workspace, path: &Path) -> Result<Self> {
        for (name, script) in SCRIPTS {
            fs::write(workspace.scratch.marker_folder().join(name), script)?;
        }
        Ok(Self {
            runner: workspace
                .program(&workspace.tool.program)
                .with([workspace.scratch.marker_folder().join(RUNNER)]),
            path: path.into(),
        })
    }

    pub(super) fn as_program(&self) -> Program {
        self.runner.clone().with([Path::new("run"), &self.path])
    }

    pub(super) async fn compile(&self) -> Result<()> {
        RunnerProcess::open(self, &[]).await.map(drop)
    }
}

/// One process that runs the script.
struct RunnerProcess {
    running: Running,
    unread: Vec<u8>,
}

impl RunnerProcess {
    async fn open(file: &PythonFile, variables: &[(&str, &str)]) -> Result<Self> {
        let running = file.runner.clone().with([Path::new("serve"), &file.path]).start(variables)?;
        let mut process = Self { running, unread: Vec::new() };
        match process.receive(TIME_TO_START).await {
            Ok(Answer::Compiled(None)) => Ok(process),
            Ok(Answer::Compiled(Some(Problem::Python2))) => Err(Obstacle::Python2.into()),
            Ok(Answer::Compiled(Some(Problem::Syntax(error)))) => {
                Err(Obstacle::DoesNotCompile(text::clean(&error)).into())
            }
            Err(RunEnd::Crashed(crash)) => {
                Err(Obstacle::CannotStart(format!("Python failed: {crash}")).into())
            }
            Ok(_) | Err(_) => Err(Obstacle::CannotStart("Python did not answer.".into()).into()),
        }
    }

    async fn send(&mut self, request: &Request<'_>, patience: Duration) {
        _ = timeout(patience, self.running.send(&serde_json::json!(request).to_string())).await;
    }

    async fn receive(&mut self, patience: Duration) -> Result<Answer, RunEnd> {
        let mut searched = 0;
        let next = async {
            loop {
                if let Some(end) = self.unread[searched..].iter().position(|&byte| byte == b'\n') {
                    let line: Vec<u8> = self.unread.drain(..=searched + end).collect();
                    return serde_json::from_slice(&line).map_err(|_| RunEnd::Flooded);
                }
                searched = self.unread.len();
                match self.running.listen(&mut self.unread).await {
                    Progress::More if self.unread.len() <= MAX_ANSWER_BYTES => {}
                    Progress::More | Progress::Flooded => return Err(RunEnd::Flooded),
                    Progress::Ended => {
                        return Err(self.running.crash().map_or(RunEnd::Left, RunEnd::Crashed));
                    }
                }
            }
        };
        timeout(patience, next).await.unwrap_or(Err(RunEnd::Hung))
    }
}

/// The options with which a file is loaded.
pub struct LoadOptions {
    /// The wanted functions, with the number of arguments that each must take.
    pub functions: BTreeMap<&'static str, usize>,
    /// The budget of steps for each statement of the top level.
    pub steps: u64,
    /// The time limit for each statement, and for each task.
    pub patience: Duration,
    pub variables: Vec<(&'static str, String)>,
}

/// A loaded file. If its process has to be stopped, it is loaded again for the next task.
pub struct Interpreter {
    file: PythonFile,
    loading: LoadOptions,
    skipped: Vec<usize>,
    pub loaded: Loaded,
    process: Mutex<Option<RunnerProcess>>,
}

impl Interpreter {
    pub async fn load(file: &PythonFile, loading: LoadOptions) -> Result<Self> {
        let (skipped, loaded, process) = Default::default();
        let mut interpreter = Self { file: file.clone(), loading, skipped, loaded, process };
        while interpreter.skipped.len() <= MAX_STATEMENTS_SKIPPED {
            match interpreter.start().await? {
                Ok((process, loaded)) => {
                    return Ok(Self { loaded, process: Mutex::new(Some(process)), ..interpreter });
                }
                Err(statement) => interpreter.skipped.push(statement),
            }
        }
        Err(Obstacle::CannotStart("Its top level hangs or ends Python, again and again.".into()).into())
    }

    /// Starts Python and loads the file. The inner error is the index of the statement that loading did not get past.
    async fn start(&self) -> Result<Result<(RunnerProcess, Loaded), usize>> {
        let LoadOptions { functions, steps, patience, variables } = &self.loading;
        let variables: Vec<(&str, &str)> =
            variables.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let mut process = RunnerProcess::open(&self.file, &variables).await?;
        process.send(&Request::Load { functions, skip: &self.skipped, steps: *steps }, *patience).await;
        let mut statement = 0;
        let mut limit = *patience;
        loop {
            match process.receive(limit).await {
                Ok(Answer::Statement(index, is_an_import)) if index >= statement => {
                    statement = index;
                    limit = if is_an_import { TIME_TO_START.max(*patience) } else { *patience };
                }
                Ok(Answer::Loaded(loaded)) => return Ok(Ok((process, loaded))),
                Ok(_) | Err(_) => return Ok(Err(statement)),
            }
        }
    }

    pub fn python(&self) -> String {
        self.file.runner.name()
    }

    /// Returns the tasks' results in order. They end with the first task that takes all the time or memory, as the rest
    /// well might.
    pub async fn perform(&self, tasks: &[Task]) -> Result<Vec<TaskResult>> {
        let mut slot = self.process.lock().await;
        let mut process = match slot.take() {
            Some(process) => process,
            None => {
                self.start().await?.map_err(|_| Obstacle::CannotStart("It loads only at times.".into()))?.0
            }
        };
        process.send(&Request::Perform(tasks), self.loading.patience).await;
        let mut outcomes = Vec::new();
        while outcomes.len() < tasks.len() {
            let ending = match process.receive(self.loading.patience).await {
                Ok(Answer::Done(outcome)) if outcome.ending != RunEnd::OutOfMemory => {
                    outcomes.push(outcome);
                    continue;
                }
                Ok(Answer::Done(outcome)) => outcome.ending,
                Ok(_) => RunEnd::Flooded,
                Err(ending) => ending,
            };
            outcomes.push(TaskResult { ending, printed: vec![String::new()], ..TaskResult::default() });
            return Ok(outcomes);
        }
        *slot = Some(process);
        Ok(outcomes)
    }

    pub async fn perform_one(&self, task: Task) -> Result<TaskResult> {
        Ok(self.perform(&[task]).await?.pop().unwrap_or_default())
    }
}

#[cfg(fuzzing)]
pub fn task_result_in(message: &[u8]) -> Option<TaskResult> {
    match serde_json::from_slice(message) {
        Ok(Answer::Done(result)) => Some(result),
        Ok(_) | Err(_) => None,
    }
}
