//! A whole copy of the database, as one plain file.

use std::{fs::File, path::Path};

use anyhow::{Context, Result, bail};
use rusqlite::Connection;

use super::{SIGN_INS_FILE, database, folder::UNSAVED_FILE};

/// Copies the database to `target`, even while a server is writing. The copy keeps the database's format, and only its
/// owner can read it.
pub fn back_up(folder: &Path, target: &Path) -> Result<()> {
    let stored = database::open_existing(folder)?;
    database::check(&stored, &folder.join(database::FILE_NAME))?;
    let cannot_write = || format!("cannot write {}", target.display());
    let whole_path = std::path::absolute(target).with_context(cannot_write)?;
    let beside = whole_path.parent().unwrap_or(&whole_path).canonicalize().with_context(cannot_write)?;
    let is_ours = |name: &str| {
        name.starts_with(database::FILE_NAME)
            || ["lock", "teacher-key", SIGN_INS_FILE, UNSAVED_FILE].contains(&name)
    };
    if beside == folder.canonicalize()?
        && target.file_name().is_some_and(|name| is_ours(&name.to_string_lossy().to_lowercase()))
    {
        bail!(
            "{} would take the place of one of the server's own files. Choose another name.",
            target.display()
        );
    }
    if target.metadata().is_ok_and(|old| !old.is_file()) {
        bail!("{} is no file. Name the copy itself, such as backup.sqlite.", target.display());
    }
    let draft = tempfile::NamedTempFile::new_in(&beside).with_context(cannot_write)?.into_temp_path();
    copy_to(&stored, &draft).with_context(cannot_write)?;
    draft.persist(target).with_context(cannot_write)
}

/// Returns a copy that has no name, and so is deleted when it is closed.
pub fn temporary_copy(stored: &Connection) -> Result<File> {
    let draft = tempfile::NamedTempFile::new()?.into_temp_path();
    copy_to(stored, &draft)?;
    Ok(File::open(draft)?)
}

fn copy_to(stored: &Connection, path: &Path) -> rusqlite::Result<()> {
    let mut copy = Connection::open(path)?;
    database::copy(stored, &mut copy)?;
    copy.execute_batch("PRAGMA journal_mode = DELETE")
}
