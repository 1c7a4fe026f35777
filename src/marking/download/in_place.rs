//! A class for the words after `--`, which get the path of each entry of a folder as it is.

use std::{
    fs::{
        File, {self},
    },
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::{
    Author, MAX_STUDENTS,
    listing::{EntryKind, Listing},
    names, unpack,
};
use crate::{marking::run::Program, sheets::gradebook::CourseSystem, text};

/// What a download or a file manager adds.
const CLUTTER: [&str; 5] = ["index.html", "__macosx", "__pycache__", "thumbs.db", "desktop.ini"];
const MAX_UNZIPPED_BYTES: u64 = 2 << 30;

pub struct Entrant {
    pub author: Author,
    /// The name of the file or folder.
    pub entry: String,
    pub program: Program,
}

pub struct ClassInPlace {
    /// In the order of their names.
    pub entrants: Vec<Entrant>,
    _unzipped: Option<TempDir>,
}

impl ClassInPlace {
    pub fn read(path: &Path, program: &Program) -> Result<Self> {
        if !program.has_placeholder() {
            bail!(
                "with --each, put {{}} where each submission's path goes, as in: -- python3 {{}}. In PowerShell, write '{{}}'."
            );
        }
        let cannot_read = || format!("cannot read {}", path.display());
        let unzipped = if path.is_file() { Some(unzip(path).with_context(cannot_read)?) } else { None };
        let entrants = entrants(unzipped.as_ref().map_or(path, TempDir::path), program)
            .with_context(|| format!("cannot read the folder {}", path.display()))?;
        if entrants.is_empty() {
            bail!("{} has no submissions in it", path.display());
        }
        Ok(Self { entrants, _unzipped: unzipped })
    }
}

fn unzip(path: &Path) -> Result<TempDir> {
    let listing = Listing::of_zip(File::open(path)?, &Default::default())?;
    if listing.entries.iter().fold(0, |bytes: u64, entry| bytes.saturating_add(entry.size))
        > MAX_UNZIPPED_BYTES
    {
        bail!("it holds over {} GB", MAX_UNZIPPED_BYTES >> 30);
    }
    let folder = TempDir::with_prefix("puzzlehall-")?;
    for entry in listing.entries.iter().filter(|entry| entry.kind == EntryKind::File) {
        let path = folder.path().join(entry.parts.iter().collect::<PathBuf>());
        unpack::write(&listing, entry, &path).with_context(|| entry.parts.join("/"))?;
    }
    Ok(folder)
}

fn entrants(folder: &Path, program: &Program) -> Result<Vec<Entrant>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file_name = entry?.file_name();
        let name = text::clean(&file_name.to_string_lossy());
        if name.starts_with('.') || CLUTTER.contains(&name.to_lowercase().as_str()) {
            continue;
        }
        if entries.len() == MAX_STUDENTS {
            bail!("it has over {MAX_STUDENTS} entries");
        }
        // A path that starts with a dash would be taken for a flag.
        let start = if folder.to_string_lossy().starts_with('-') { "." } else { "" };
        entries.push((name, PathBuf::from(start).join(folder).join(&file_name)));
    }
    let labels = names::labels(&entries.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>());
    let mut entrants = Vec::new();
    for ((entry, path), label) in entries.into_iter().zip(labels) {
        let author = match (label, entry.rsplit_once('.')) {
            (Some(label), _) => {
                let is_in_an_export =
                    [CourseSystem::Canvas, CourseSystem::Blackboard].contains(&label.system);
                let id = Some(label.id).filter(|_| is_in_an_export);
                Author { name: label.student, id, late: label.late, prefix: label.prefix }
            }
            (None, Some((stem, _))) if !path.is_dir() => Author::named(stem),
            (None, _) => Author::named(&entry),
        };
        entrants.push(Entrant { author, entry, program: program.on(&path) });
    }
    entrants.sort_by_cached_key(|entrant| (text::fold(&entrant.author.name), entrant.entry.clone()));
    Ok(entrants)
}
