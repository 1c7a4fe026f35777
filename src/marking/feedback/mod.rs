//! A page for each student to be handed back, and one for the teacher.

mod index;
mod page;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{Marked, Marker};
use crate::files::NewFile;

const INDEX: &str = "index.html";
/// A file name has at most 255 bytes, and the prefix must leave room for the ending.
const MAX_PREFIX_BYTES: usize = 230;

pub struct FeedbackFolder(PathBuf);

impl FeedbackFolder {
    /// Creates the folder, and fails before any marking is done if pages cannot be written there.
    pub fn at(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        NewFile::at(&folder.join(INDEX))?;
        Ok(Self(folder.into()))
    }

    pub fn index(&self) -> PathBuf {
        self.0.join(INDEX)
    }

    /// Writes every page. Returns the names of the pages that an earlier run has left there.
    pub fn write(&self, class: &[Marked], marker: &Marker) -> Result<Vec<String>> {
        let names = file_names(class);
        for (marked, name) in class.iter().zip(&names) {
            NewFile::at(&self.0.join(name))?.save_with(page::for_student(marked, marker).as_bytes())?;
        }
        NewFile::at(&self.index())?.save_with(index::for_teacher(class, &names, marker).as_bytes())?;
        let all =
            fs::read_dir(&self.0)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut older: Vec<String> =
            all.filter(|name| name.ends_with("feedback.html") && !names.contains(name)).collect();
        older.sort_unstable();
        Ok(older)
    }
}

/// Returns a file name for each student's page. The names differ even on a disk that ignores case.
fn file_names(class: &[Marked]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for Marked { author, .. } in class {
        let fitting = author.prefix.char_indices().take_while(|(at, _)| *at < MAX_PREFIX_BYTES);
        let prefix: String = fitting.map(|(_, c)| c).collect();
        let mut name = format!("{prefix}feedback.html");
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{prefix}feedback-{number}.html");
        }
        names.push(name);
    }
    names
}
