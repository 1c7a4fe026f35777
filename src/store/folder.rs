//! The data folder: one server at a time, and a teacher key that only its owner can read.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::StoreError;
use crate::{course::Token, files, puzzle::Dice, text};

pub const SIGN_INS_FILE: &str = "sign-ins";
pub const UNSAVED_FILE: &str = "unsaved";

/// An empty file that a server locks while somebody's work waits for the disk, so that `report` can refuse. A lock
/// needs no room on a full disk, and ends with the server.
pub struct UnsavedFlag {
    file: File,
    is_raised: bool,
}

impl UnsavedFlag {
    /// Returns `None` if the file is not there and cannot be made.
    pub fn open(folder: &Path) -> Option<Self> {
        let path = folder.join(UNSAVED_FILE);
        let file = create_private(&path).or_else(|_| File::open(&path)).ok()?;
        Some(Self { file, is_raised: false })
    }

    /// Raises or lowers the flag. If a reader is looking at it just then, the next call tries again.
    pub fn set(&mut self, raised: bool) {
        match (self.is_raised, raised) {
            (false, true) => self.is_raised = self.file.try_lock().is_ok(),
            (true, false) => self.is_raised = self.file.unlock().is_err(),
            (false, false) | (true, true) => {}
        }
    }

    pub fn is_raised_in(folder: &Path) -> bool {
        File::open(folder.join(UNSAVED_FILE))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// Makes the folder if need be, and locks it for as long as the returned file stays open.
pub fn lock(folder: &Path) -> Result<File, StoreError> {
    if folder.is_file() {
        return Err(StoreError::NotAFolder(folder.into()));
    }
    let disk = |error: io::Error| StoreError::Disk(folder.into(), error.to_string());
    create_private_folder(folder).map_err(disk)?;
    let file = create_private(&folder.join("lock")).map_err(disk)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.into())),
        Err(TryLockError::Error(error)) => Err(disk(error)),
    }
}

/// Makes a folder that only its owner can open, unless it is there already.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes the database's file if need be, and closes it and its journals to other users. A file that was copied into the
/// folder may have come with wider permissions.
pub fn make_private(database: &Path) -> io::Result<()> {
    if !database.exists() {
        create_private(database)?;
    }
    for ending in ["", "-wal", "-shm", "-journal"] {
        let mut path = database.as_os_str().to_owned();
        path.push(ending);
        close_to_others(path.as_ref());
    }
    Ok(())
}

/// Closes a file to other users. It ignores failure, since the file may be absent, or on a drive that has no permissions.
pub fn close_to_others(path: &Path) {
    #[cfg(unix)]
    if let Ok(file) = path.metadata() {
        use std::os::unix::fs::PermissionsExt;
        _ = fs::set_permissions(path, fs::Permissions::from_mode(file.permissions().mode() & 0o700));
    }
    #[cfg(not(unix))]
    let _ = path;
}

/// Opens a file for writing without emptying it. A new file can be read only by its owner.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// Returns the teacher key and its file. The first run makes a key of 20 random characters, which is 99 bits.
pub fn teacher_key(folder: &Path, dice: &mut Dice) -> Result<(String, PathBuf), String> {
    let path = folder.join("teacher-key");
    close_to_others(&path);
    let kept = if path.exists() { text::clean(&files::read_text(&path)?) } else { String::new() };
    if !kept.is_empty() {
        return Ok((kept, path));
    }
    let key: String = format!("{}-{}", Token::new(dice), Token::new(dice)).chars().take(24).collect();
    let saved =
        create_private(&path).and_then(|mut file| writeln!(file, "{key}").and_then(|()| file.sync_all()));
    saved.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok((key, path))
}
