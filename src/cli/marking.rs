//! What `grade` and `check` share: marking one program or a whole class, and handing out the marks.

use std::{
    ffi::OsString,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail};
use futures::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::submissions::BuildOptions;
use crate::{
    files::NewFile,
    marking::{
        Builder, Marked, Marker, Obstacle,
        download::{Author, Submission},
        feedback::FeedbackFolder,
        run::Program,
        sheets::{gradescope, rows, screen},
    },
    sheets::gradebook::CourseSystem,
    text::{self, Page},
};

const REDRAW_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Marking {
    /// The student's file, folder or zip, in Python, Java, C, C++ or JavaScript
    #[arg(conflicts_with_all = ["each", "program"])]
    submission: Option<PathBuf>,
    /// Mark a whole class: a course system's zip, or a folder
    #[arg(long, value_name = "ZIP|DIR")]
    pub each: Option<PathBuf>,
    /// Also write the marks to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write a page for each student, and index.html for you, in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Also write Gradescope's results.json to this file
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    gradescope: Option<PathBuf>,
    /// Print lines of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub build_options: BuildOptions,
    /// Any other command. With --each it is confined, and {} stands for a submission's path
    #[arg(last = true)]
    pub program: Vec<OsString>,
}

pub async fn run(marking: &Marking, marker: &Marker) -> Result<()> {
    if marking.program.is_empty() && marking.submission.is_none() && marking.each.is_none() {
        bail!("name the student's file, folder or zip, or with --each a whole class's");
    }
    let csv = marking.csv.as_deref().map(NewFile::at).transpose()?;
    let results = marking.gradescope.as_deref().map(NewFile::at).transpose()?;
    let feedback = marking.feedback.as_deref().map(FeedbackFolder::at).transpose()?;
    let mut page = Page::default();
    let class = if let Some(path) = &marking.each {
        let class = mark_class(marking, path, marker).await?;
        if let Some((csv, path)) = csv.zip(marking.csv.as_deref()) {
            save_sheet(csv, path, &rows::class_csv(&class, marker)?)?;
        }
        page.lines =
            if marking.json { rows::class_json(&class)? } else { screen::class(&class, marker).lines };
        class
    } else {
        let marked = mark_one(marking, marker).await;
        // Without its file, Gradescope tells the student only that the autograder failed.
        if let Some(results) = results {
            let verdict = match &marked {
                Ok(marked) => marked.verdict.clone(),
                Err(error) => marker.unmarked(Obstacle::CannotStart(format!("{error:#}"))),
            };
            results.save_with(gradescope::results(&verdict).as_bytes())?;
        }
        let marked = marked?;
        if let Some((csv, path)) = csv.zip(marking.csv.as_deref()) {
            save_sheet(csv, path, &rows::single_csv(&marked.verdict)?)?;
        }
        page.lines =
            if marking.json { rows::single_json(&marked)? } else { screen::single(&marked, marker).lines };
        vec![marked]
    };
    let mut summary = if marking.each.is_some() { screen::summary(&class) } else { Page::default() };
    if let Some(folder) = feedback {
        let older = folder.write(&class, marker)?;
        if let Some(first) = older.first() {
            let pages = text::count(older.len() as u64, "older page");
            summary.line(format!(
                "The folder also has {pages}, such as {}. Do not hand those back.",
                text::clean(first)
            ));
        }
        if class.iter().any(|marked| marked.author.system == Some(CourseSystem::Canvas)) {
            summary.line("Attach each page to a comment in Canvas. Its Re-Upload Submissions would rename it as the student's file.");
        }
        summary.line(format!("Open {} to see the feedback.", folder.index().display()));
    }
    super::print(&page)?;
    for line in &summary.lines {
        if marking.json { writeln!(io::stderr(), "{line}") } else { super::print_line(line) }?;
    }
    Ok(())
}

/// Marking again must not cost a teacher what they have typed, so a sheet that differs is kept beside the new one.
fn save_sheet(file: NewFile, path: &Path, sheet: &[u8]) -> Result<()> {
    if let Some(copy) = file.save_keeping_the_old(sheet)? {
        let (path, copy) = (path.display(), copy.display());
        super::complain(&format!("{path} differed from the new sheet, and is kept as {copy}"));
    }
    Ok(())
}

async fn mark_one(marking: &Marking, marker: &Marker) -> Result<Marked> {
    let spinner = || {
        let spinner =
            ProgressBar::new_spinner().with_message("marking").with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(REDRAW_EVERY);
        spinner
    };
    if let Some(path) = &marking.submission {
        let submission = Submission::read(path)?;
        let builder = marking.build_options.builder_for_one(path).await?;
        let _spinner = spinner();
        return Ok(marker.mark_submission(&submission, &builder).await);
    }
    let _spinner = spinner();
    let verdict = marker.mark(&Program::new(&marking.program)?.into()).await?;
    Ok(Marked { author: Author::default(), submission: String::new(), code: None, verdict })
}

async fn mark_class(marking: &Marking, path: &Path, marker: &Marker) -> Result<Vec<Marked>> {
    let (submissions, builder) = marking.build_options.class(path, &marking.program).await?;
    let mut class = mark_on_all_cores(&submissions, marker, &builder).await?;
    // If every submission crashed in the same way, the command may be at fault, and nobody should get 0 for that.
    if builder.command.is_some()
        && let [first, rest @ ..] = &class[..]
        && let Some(crash) = first.verdict.crash_on_every_board().map(String::from)
        && rest.iter().all(|other| other.verdict.crash_on_every_board() == Some(&crash))
    {
        for marked in &mut class {
            marked.verdict = marked.verdict.clone().stopped_by(Obstacle::BadCommand(crash.clone()));
        }
    }
    Ok(class)
}

/// Marks one submission on each core at a time, and returns the results in the order of `class`.
async fn mark_on_all_cores(class: &[Submission], marker: &Marker, builder: &Builder) -> Result<Vec<Marked>> {
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len} marked, about {eta} left")?;
    let bar = ProgressBar::new(class.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(REDRAW_EVERY);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mark = async |(place, student)| {
        let marked = marker.mark_submission(student, builder).await;
        bar.inc(1);
        (place, marked)
    };
    let marking = stream::iter(class.iter().enumerate()).map(mark);
    let mut marked: Vec<(usize, Marked)> = marking.buffer_unordered(cores).collect().await;
    marked.sort_unstable_by_key(|&(place, _)| place);
    Ok(marked.into_iter().map(|(_, marked)| marked).collect())
}
