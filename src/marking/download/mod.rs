//! Turns a course system's download, as a zip or a folder, into one submission for each student.

mod gradescope;
mod listing;
mod names;
mod students;
mod unpack;

use std::{fs::File, path::Path, sync::Arc};

use anyhow::{Context, Result, bail};

use super::{Obstacle, run::Unpacked};
use crate::{files::EncodingHint, sheets::gradebook::CourseSystem, text};

use listing::{EntryKind, Listing};
pub use names::labels;
pub use students::{Class, Programs};
use unpack::Packed;

const MAX_STUDENTS: usize = 5000;
const NAMES_SHOWN: usize = 5;

#[derive(Debug, Clone, Default)]
pub struct Author {
    pub name: String,
    pub id: Option<String>,
    pub late: Option<bool>,
    /// The course system that named the author's files.
    pub system: Option<CourseSystem>,
    /// What a file's name must start with for their course system to hand it back.
    pub prefix: String,
}

impl Author {
    fn named(name: &str) -> Self {
        Self { name: text::clean(name), id: None, late: None, system: None, prefix: format!("{name}_") }
    }
}

#[derive(Clone)]
pub struct Submission {
    pub author: Author,
    /// The submission's name in the download.
    pub name: String,
    /// Whether the work was handed in as a folder or a zip, and not as single files.
    pub is_a_folder: bool,
    /// Whether there are several attempts, and their dates do not show which is the newest.
    is_in_doubt: bool,
    files: Vec<Packed>,
    listing: Arc<Listing>,
}

impl Submission {
    /// Reads one student's file, folder or zip.
    pub fn read(path: &Path) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let listing = if path.is_dir() { Listing::of_folder(path) } else { Listing::of_file(path) };
        let listing = Arc::new(listing.with_context(cannot_read)?);
        if let Ok(class) = Class::read(path, &EncodingHint::default(), Programs::InKnownLanguages)
            && class.is_labelled
            && class.submissions.len() > 1
        {
            bail!(
                "{} is the work of {} students: put --each before it",
                path.display(),
                class.submissions.len()
            );
        }
        let files = listing.entries.iter().map(Packed::as_it_is).collect();
        let name = text::clean(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
        Ok(Self {
            author: Author::named(&name),
            name,
            is_a_folder: path.is_dir(),
            is_in_doubt: false,
            files,
            listing,
        })
    }

    pub fn unpack(&self, folder: &Path) -> Result<Vec<Unpacked>, Obstacle> {
        if self.is_in_doubt {
            return Err(Obstacle::UndatedAttempts);
        }
        let unpacked = unpack::unpack(&self.listing, &self.files, folder);
        unpacked.map_err(|error| Obstacle::CannotUnpack(text::clean(&format!("{error:#}."))))
    }

    /// Returns the obstacle for a submission without a program, which names the files that it does have.
    pub fn no_program(&self, unpacked: &[Unpacked]) -> Obstacle {
        let name = |file: &Unpacked| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let links = self.files.iter().filter(|file| file.entry.kind == EntryKind::Link);
        let names = unpacked.iter().map(name).chain(links.map(|_| "a link".into()));
        Obstacle::NoProgram(names.take(NAMES_SHOWN).map(|name| text::shorten(&name)).collect())
    }
}

impl Class {
    pub fn read(path: &Path, hint: &EncodingHint, programs: Programs) -> Result<Self> {
        let read = || {
            let listing = if path.is_dir() {
                Listing::of_folder(path)?
            } else {
                Listing::of_zip(File::open(path)?, hint)?
            };
            students::class(&Arc::new(listing), !path.is_dir(), programs)
        };
        let class = read().with_context(|| format!("cannot read {}", path.display()))?;
        match class.submissions.len() {
            0 => bail!("{} has no submissions in it", path.display()),
            1..=MAX_STUDENTS => Ok(class),
            _ => bail!("{} has over {} submissions", path.display(), text::grouped(MAX_STUDENTS as u64)),
        }
    }
}

/// Reads names and metadata in every way that a download's are.
#[cfg(fuzzing)]
pub fn read_names(text: &str) {
    for label in labels(&text.lines().collect::<Vec<_>>()).into_iter().flatten() {
        names::without_canvas_suffix(&label.file);
    }
    _ = gradescope::authors(text);
}
