//! What is in a folder, a zip or a lone file, without any of it being unpacked yet.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, anyhow, bail};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{
    files::EncodingHint,
    text::{self, Wording},
};

/// What a file manager, an editor or a package manager leaves among a student's files, besides names that start with
/// a dot.
const CLUTTER: [&str; 8] = [
    "__macosx",
    "__pycache__",
    "thumbs.db",
    "desktop.ini",
    "node_modules",
    "site-packages",
    "venv",
    "cmakefiles",
];
const MAX_ENTRIES: usize = 100_000;
const MAX_FOLDER_DEPTH: usize = 30;

#[derive(Debug, Clone)]
pub struct Entry {
    /// The entry's path. Each part is a plain name, so that it cannot lead out of the folder that it is joined to.
    pub parts: Vec<String>,
    pub size: u64,
    pub kind: EntryKind,
    index: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A symbolic link, a device or a pipe, none of which is ever opened.
    Link,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }
}

enum Store {
    Disk(Vec<PathBuf>),
    Zip(Mutex<ZipArchive<BufReader<File>>>),
}

pub struct Listing {
    pub entries: Vec<Entry>,
    /// Which encoding was taken for the names in a zip, if they are not Unicode.
    pub encoding_note: Option<Wording>,
    store: Store,
}

pub fn is_a_zip(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || CLUTTER.contains(&name.to_lowercase().as_str())
}

/// Makes a name safe on every system: joins the accents that a Mac writes apart, and replaces what Windows refuses.
fn plain_name(name: &str) -> String {
    let visible = name.nfc().filter(|&c| !text::is_invisible(c));
    visible.map(|c| if "/\\:*?\"<>|".contains(c) { '_' } else { c }).collect()
}

impl Listing {
    pub fn of_folder(folder: &Path) -> Result<Self> {
        fs::read_dir(folder)?;
        let mut entries = Vec::new();
        let mut paths = Vec::new();
        let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_FOLDER_DEPTH).sort_by_file_name();
        let wanted =
            walk.into_iter().filter_entry(|it| !is_clutter(&plain_name(&it.file_name().to_string_lossy())));
        for found in wanted.flatten() {
            if entries.len() == MAX_ENTRIES {
                bail!("it has over {} files", text::grouped(MAX_ENTRIES as u64));
            }
            let kind = match found.file_type() {
                kind if kind.is_file() => EntryKind::File,
                kind if kind.is_dir() => EntryKind::Folder,
                _ => EntryKind::Link,
            };
            let parts =
                found.relative_path().iter().map(|part| plain_name(&part.to_string_lossy())).collect();
            let size = found.metadata().map_or(0, |metadata| metadata.len());
            entries.push(Entry { parts, size, kind, index: paths.len() });
            paths.push(found.into_path());
        }
        Ok(Self { entries, encoding_note: None, store: Store::Disk(paths) })
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        let size = File::open(path)?.metadata()?.len();
        let name = plain_name(&path.file_name().context("it has no name")?.to_string_lossy());
        let entry = Entry { parts: vec![name], size, kind: EntryKind::File, index: 0 };
        Ok(Self { entries: vec![entry], encoding_note: None, store: Store::Disk(vec![path.into()]) })
    }

    pub fn of_zip(file: File, hint: &EncodingHint) -> Result<Self> {
        let archive =
            ZipArchive::new(BufReader::new(file)).map_err(|_| anyhow!("it is no zip, or is cut short"))?;
        if archive.len() > MAX_ENTRIES {
            bail!("it has over {} files", text::grouped(MAX_ENTRIES as u64));
        }
        // A Mac writes UTF-8 without saying so, and Windows writes a code page without saying which.
        let mut legacy_names = Vec::new();
        for index in 0..archive.len() {
            let found = archive.by_index_data(index)?;
            if str::from_utf8(found.name_raw()).is_err() {
                legacy_names.extend(found.name_raw().iter().chain(b"\n"));
            }
        }
        let encoding = hint.encoding_of_zip_names(&legacy_names);
        let sample = encoding.decode(&legacy_names);
        let sample = sample.split(['\n', '/', '\\', '_']).find(|part| !part.is_ascii());
        let encoding_note = sample.map(|sample| encoding.explain(&plain_name(sample)));
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let found = archive.by_index_data(index)?;
            let path = match str::from_utf8(found.name_raw()) {
                Ok(path) => path.into(),
                Err(_) => encoding.decode(found.name_raw()),
            };
            let names = path.split(['/', '\\']).map(plain_name);
            let parts: Vec<String> = names.filter(|part| !part.trim_matches(['.', ' ']).is_empty()).collect();
            if parts.is_empty() || parts.len() > MAX_FOLDER_DEPTH || parts.iter().any(|part| is_clutter(part))
            {
                continue;
            }
            let kind = if found.is_symlink() {
                EntryKind::Link
            } else if path.ends_with(['/', '\\']) {
                EntryKind::Folder
            } else {
                EntryKind::File
            };
            entries.push(Entry { parts, size: found.size(), kind, index });
        }
        Ok(Self { entries, encoding_note, store: Store::Zip(Mutex::new(archive)) })
    }

    /// Copies an entry, but never more than the size that the entry states, so that sizes can be checked before
    /// anything is unpacked.
    pub fn copy(&self, entry: &Entry, to: &mut impl Write) -> Result<()> {
        let mut copy = |from: &mut dyn Read| {
            io::copy(&mut from.take(entry.size), to)?;
            if from.read(&mut [0])? > 0 {
                bail!("it is larger than it says");
            }
            Ok(())
        };
        match &self.store {
            Store::Disk(paths) => copy(&mut File::open(&paths[entry.index])?),
            Store::Zip(archive) => {
                copy(&mut archive.lock().unwrap_or_else(PoisonError::into_inner).by_index(entry.index)?)
            }
        }
    }
}
