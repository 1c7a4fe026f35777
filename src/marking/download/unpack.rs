//! Copies one submission into a folder, with the zips that are in it.

use std::{
    fs::{self, File},
    io::{self, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::listing::{Entry, EntryKind, Listing, is_a_zip};
use crate::{files::EncodingHint, marking::run::Unpacked, text};

const MAX_BYTES: u64 = 100 << 20;
const MAX_FILES: u64 = 5000;
/// How deep zips may lie within zips.
const MAX_NESTING: usize = 3;

/// A file of a submission, while it is still in the download.
#[derive(Debug, Clone)]
pub struct Packed {
    pub entry: Entry,
    /// The file is unpacked to this path, which is the one that the student gave it.
    pub place: Vec<String>,
    /// The file's name in the download.
    pub shown: String,
    /// Whether the student handed in a file of that name again.
    pub is_replaced: bool,
}

impl Packed {
    pub fn as_it_is(entry: &Entry) -> Self {
        Self {
            entry: entry.clone(),
            place: entry.parts.clone(),
            shown: entry.parts.join("/"),
            is_replaced: false,
        }
    }
}

#[derive(Default)]
struct Unpacker {
    bytes: u64,
    count: u64,
    done: Vec<Unpacked>,
}

pub fn unpack(listing: &Listing, files: &[Packed], folder: &Path) -> Result<Vec<Unpacked>> {
    let mut unpacker = Unpacker::default();
    unpacker.unpack(listing, files, folder, 0)?;
    Ok(unpacker.done)
}

impl Unpacker {
    fn unpack(&mut self, listing: &Listing, files: &[Packed], folder: &Path, nesting: usize) -> Result<()> {
        let files: Vec<&Packed> = files.iter().filter(|file| file.entry.kind == EntryKind::File).collect();
        for file in &files {
            self.bytes = self.bytes.saturating_add(file.entry.size);
            self.count += 1;
        }
        if self.bytes > MAX_BYTES {
            bail!("It holds over {} MB", MAX_BYTES >> 20);
        }
        if self.count > MAX_FILES {
            bail!("It holds over {} files", text::grouped(MAX_FILES));
        }
        for file in files {
            let path = folder.join(file.place.iter().collect::<PathBuf>());
            let name = || text::shorten(file.entry.name());
            if !is_a_zip(&path) {
                write(listing, &file.entry, &path).with_context(name)?;
                self.done.push(Unpacked { path, shown: file.shown.clone(), is_replaced: file.is_replaced });
                continue;
            }
            if nesting == MAX_NESTING {
                bail!("It has zips within zips, over {MAX_NESTING} deep");
            }
            let inner = open_zip(listing, &file.entry).with_context(name)?;
            let within = |entry: &Entry| Packed {
                shown: format!("{}/{}", file.shown, entry.parts.join("/")),
                is_replaced: file.is_replaced,
                ..Packed::as_it_is(entry)
            };
            self.unpack(&inner, &inner.entries.iter().map(within).collect::<Vec<_>>(), &path, nesting + 1)?;
        }
        Ok(())
    }
}

fn open_zip(listing: &Listing, entry: &Entry) -> Result<Listing> {
    let mut copy = tempfile::tempfile()?;
    listing.copy(entry, &mut copy)?;
    copy.rewind()?;
    Listing::of_zip(copy, &EncodingHint::default())
}

fn write(listing: &Listing, entry: &Entry, path: &Path) -> Result<()> {
    fs::create_dir_all(path.parent().ok_or(io::Error::from(io::ErrorKind::InvalidFilename))?)?;
    listing.copy(entry, &mut File::create(path)?)
}
