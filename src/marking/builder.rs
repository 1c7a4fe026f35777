//! Makes a submission ready to run, in a scratch copy of its own.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;

use super::{
    Language,
    download::Submission,
    run::{self, ClassCommand, MAX_CANDIDATES, Purpose, Runnable, Scratch, Tools, Unpacked},
};
use crate::files;

/// Lower-case keywords that suggest that a source file is a bot.
pub const BOT_WORDS: [&str; 10] = [
    "input(",
    "stdin",
    "system.in",
    "scanf",
    "fgets",
    "getline",
    "readline",
    "dead end",
    "puzzlehall_goal",
    "bot",
];

pub struct Builder {
    pub tools: Tools,
    pub is_confined: bool,
    /// The command after `--`. Without one, each program is found and compiled by its language.
    pub command: Option<ClassCommand>,
}

/// One of the programs in a submission that may be the work.
pub struct Built {
    /// The program's name in the download.
    pub shown: String,
    pub code: Option<String>,
    /// Whether the source has enough keywords to be taken for the lab, or for a version of it.
    pub is_the_lab: bool,
    /// How many candidate programs the submission has.
    pub candidates: usize,
    /// The error is an [`Obstacle`](super::Obstacle), unless this computer has failed.
    pub runnable: Result<Runnable>,
}

impl Builder {
    /// Builds the candidate with this `number`, where 0 is the likeliest. Candidates are ranked by how many of the
    /// keywords in `words` their source has.
    pub async fn build(
        &self,
        submission: &Submission,
        number: usize,
        words: &'static [&str],
        purpose: Purpose,
    ) -> Result<Built> {
        let scratch = Arc::new(Scratch::new(self.is_confined)?);
        let (copied, folder) = (submission.clone(), scratch.clone());
        let unpack = move || {
            let files = copied.unpack(&folder.files())?;
            anyhow::Ok((run::programs_in(&files, words), files))
        };
        let (sources, files) = tokio::task::spawn_blocking(unpack).await??;
        if let Some(command) = &self.command {
            let targets = targets(submission, &files, &scratch, command.needs_a_folder());
            let (target, shown) = targets.get(number).ok_or_else(|| submission.no_program(&files))?;
            let code = files::read_text(target).ok().filter(|code| !code.contains('\0'));
            let runnable = command.on(target, scratch).map(Runnable::from);
            return Ok(Built {
                shown: shown.clone(),
                code,
                is_the_lab: false,
                candidates: targets.len(),
                runnable,
            });
        }
        let source = sources.get(number).ok_or_else(|| submission.no_program(&files))?;
        Ok(Built {
            shown: source.shown.clone(),
            code: Some(source.text.clone()),
            is_the_lab: source.is_the_lab,
            candidates: sources.len(),
            runnable: run::build(source, scratch, &self.tools, purpose).await,
        })
    }

    pub async fn bot(&self, submission: &Submission) -> Result<Runnable> {
        self.build(submission, 0, &BOT_WORDS, Purpose::Bot).await?.runnable
    }
}

/// Gives each path that `{}` may stand for, with its name in the download: the student's folder, or else their files.
fn targets(
    submission: &Submission,
    files: &[Unpacked],
    scratch: &Scratch,
    needs_a_folder: bool,
) -> Vec<(PathBuf, String)> {
    let mut programs: Vec<&Unpacked> =
        files.iter().filter(|file| !file.is_replaced && Language::may_be_any(&file.path)).collect();
    if programs.is_empty() {
        return Vec::new();
    }
    if submission.is_a_folder || needs_a_folder {
        return vec![(scratch.files(), submission.name.clone())];
    }
    programs.truncate(MAX_CANDIDATES);
    programs.into_iter().map(|file| (file.path.clone(), file.shown.clone())).collect()
}
