//! Takes one submission from its files to its verdict.

use std::sync::Arc;

use anyhow::Result;

use super::{
    Obstacle, Status, Verdict,
    check::Checker,
    download::{Author, Submission},
    grade::Grader,
    run::{
        Purpose, Runnable, Scratch, Source, Tools, {self},
    },
};

/// What a bot's source has, in lower case.
const BOT_WORDS: [&str; 10] = [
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
const CHARS_OF_CODE_KEPT: usize = 40_000;

/// What programs are marked on.
pub enum Marker {
    Check(Checker),
    Grade(Grader),
}

/// One student's row.
pub struct Marked {
    pub author: Author,
    /// The file that was marked, by its name in the download.
    pub submission: String,
    pub code: Option<String>,
    pub verdict: Verdict,
}

/// Makes submissions ready to run.
pub struct Builder {
    pub tools: Tools,
    pub is_confined: bool,
}

impl Builder {
    /// A fresh copy, and the programs in it that may be the work, the likeliest first. There is at least one.
    async fn unpack(
        &self,
        submission: &Submission,
        words: &'static [&str],
    ) -> Result<(Arc<Scratch>, Vec<Source>)> {
        let scratch = Arc::new(Scratch::new(self.is_confined)?);
        let submission = submission.clone();
        let unpack = move || {
            let files = submission.unpack(&scratch.files())?;
            let sources = run::programs_in(&files, words);
            if sources.is_empty() {
                Err(submission.no_program(&files).into())
            } else {
                Ok((scratch, sources))
            }
        };
        tokio::task::spawn_blocking(unpack).await?
    }

    /// The error is an [`Obstacle`], unless this computer has failed.
    pub async fn bot(&self, submission: &Submission) -> Result<Runnable> {
        let (scratch, sources) = self.unpack(submission, &BOT_WORDS).await?;
        run::build(&sources[0], scratch, &self.tools, Purpose::Bot).await
    }
}

impl Marker {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Check(checker) => checker.rubric.lab.title(),
            Self::Grade(_) => "A bot",
        }
    }

    pub fn unmarked(&self, obstacle: Obstacle) -> Verdict {
        match self {
            Self::Check(checker) => checker.rubric.unmarked(&obstacle),
            Self::Grade(_) => Grader::unmarked(obstacle),
        }
    }

    /// It fails if this computer does, or if the program is none that can be started.
    pub async fn mark(&self, runnable: &Runnable) -> Result<Verdict> {
        let verdict = match self {
            Self::Check(checker) => checker.check(runnable).await,
            Self::Grade(grader) => grader.grade(&runnable.program).await,
        };
        verdict.or_else(|error| Ok(self.unmarked(error.downcast()?)))
    }

    /// A program can wreck its own copy so that it starts no more, which must not stop the rest of the class.
    pub fn failed(&self, error: anyhow::Error) -> Verdict {
        self.unmarked(error.downcast().unwrap_or_else(|error| Obstacle::CannotStart(format!("{error:#}"))))
    }

    /// Where several programs may be the work, each is marked in a copy of its own, and the best counts.
    pub async fn mark_submission(&self, submission: &Submission, builder: &Builder) -> Marked {
        let mut best = self.mark_candidate(submission, builder, 0).await;
        for number in 1..best.count {
            if best.is_full() {
                break;
            }
            let other = self.mark_candidate(submission, builder, number).await;
            if other.rank() > best.rank() {
                best = other;
            }
        }
        best.marked
    }

    async fn mark_candidate(&self, submission: &Submission, builder: &Builder, number: usize) -> Candidate {
        let (words, purpose) = match self {
            Self::Check(checker) => (checker.rubric.lab.words(), Purpose::Lab),
            Self::Grade(_) => (&BOT_WORDS[..], Purpose::Bot),
        };
        let author = submission.author.clone();
        let (scratch, sources) = match builder.unpack(submission, words).await {
            Ok(unpacked) => unpacked,
            Err(error) => {
                let marked = Marked {
                    author,
                    submission: submission.name.clone(),
                    code: None,
                    verdict: self.failed(error),
                };
                return Candidate { marked, is_the_lab: false, count: 0 };
            }
        };
        let source = sources.get(number).unwrap_or(&sources[0]);
        let marking = async { self.mark(&run::build(source, scratch, &builder.tools, purpose).await?).await };
        let verdict = marking.await.unwrap_or_else(|error| self.failed(error));
        let code = Some(source.text.chars().take(CHARS_OF_CODE_KEPT).collect());
        let marked = Marked { author, submission: source.shown.clone(), code, verdict };
        Candidate { marked, is_the_lab: source.is_the_lab, count: sources.len() }
    }
}

/// One of a submission's programs.
struct Candidate {
    marked: Marked,
    is_the_lab: bool,
    /// Of all its programs.
    count: usize,
}

impl Candidate {
    fn is_full(&self) -> bool {
        self.marked.verdict.score >= Some(self.marked.verdict.out_of.rounded())
    }

    /// A version of the lab that cannot run may be the real work, for which a starter or a draft must not stand in.
    fn rank(&self) -> (bool, bool, Option<f64>, Status) {
        let verdict = &self.marked.verdict;
        (self.is_full(), self.is_the_lab && verdict.obstacle.is_some(), verdict.score, verdict.status)
    }
}
