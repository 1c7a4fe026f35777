//! Takes one submission from its files to its verdict.

use anyhow::Result;

use super::{
    Obstacle, Status, Verdict,
    builder::{BOT_WORDS, Builder, Built},
    check::Checker,
    download::{Author, Submission},
    grade::Grader,
    run::{Purpose, Runnable},
};

const CHARS_OF_CODE_KEPT: usize = 40_000;

/// What programs are marked on.
pub enum Marker {
    Check(Checker),
    Grade(Grader),
}

/// One student's marked submission.
pub struct Marked {
    pub author: Author,
    /// The file that was marked, by its name in the download.
    pub submission: String,
    pub code: Option<String>,
    pub verdict: Verdict,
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

    /// Marks one program. Fails only if this computer does, or if the program cannot be started.
    pub async fn mark(&self, runnable: &Runnable) -> Result<Verdict> {
        let verdict = match self {
            Self::Check(checker) => checker.check(runnable).await,
            Self::Grade(grader) => grader.grade(&runnable.program).await,
        };
        verdict.or_else(|error| Ok(self.unmarked(error.downcast()?)))
    }

    /// A program can wreck its own copy so that it starts no more, which must not stop the rest of the class.
    fn failed(&self, error: anyhow::Error) -> Verdict {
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
        let built = builder.build(submission, number, words, purpose).await.unwrap_or_else(|error| Built {
            shown: submission.name.clone(),
            code: None,
            is_the_lab: false,
            candidates: 0,
            runnable: Err(error),
        });
        let verdict =
            async { self.mark(&built.runnable?).await }.await.unwrap_or_else(|error| self.failed(error));
        let code = built.code.map(|code| code.chars().take(CHARS_OF_CODE_KEPT).collect());
        let marked = Marked { author, submission: built.shown, code, verdict };
        Candidate { marked, is_the_lab: built.is_the_lab, count: built.candidates }
    }
}

/// One of a submission's programs.
struct Candidate {
    marked: Marked,
    is_the_lab: bool,
    /// How many candidates the submission has.
    count: usize,
}

impl Candidate {
    fn is_full(&self) -> bool {
        self.marked.verdict.score >= Some(self.marked.verdict.out_of.rounded())
    }

    /// Returns the key by which the best candidate is chosen. A version of the lab that cannot run may be the real
    /// work, for which a starter or a draft must not stand in.
    fn rank(&self) -> (bool, bool, Option<f64>, Status) {
        let verdict = &self.marked.verdict;
        (self.is_full(), self.is_the_lab && verdict.obstacle.is_some(), verdict.score, verdict.status)
    }
}
