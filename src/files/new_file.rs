//! A file that takes the place of an older one only when it is whole.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, SpooledTempFile};

/// The most bytes that are buffered in memory. Longer contents wait in a temporary file.
pub const BYTES_IN_MEMORY: usize = 8 << 20;
const MAX_COPIES: usize = 1000;

/// A file being written.
/// Nothing shows on the disk before [`save`](Self::save), so a command that is stopped leaves no trace.
pub struct NewFile {
    path: PathBuf,
    contents: SpooledTempFile,
}

impl NewFile {
    /// Starts a file, and fails at once if it could not be saved at `path`, so that a long run is not wasted.
    pub fn at(path: &Path) -> Result<Self> {
        let file = Self { path: path.into(), contents: SpooledTempFile::new(BYTES_IN_MEMORY) };
        if !file.is_a_device() {
            file.temporary_file().with_context(|| file.cannot_write())?;
        }
        Ok(file)
    }

    pub fn save_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).with_context(|| self.cannot_write())?;
        self.save()
    }

    /// Saves these bytes. An old file with other contents is first copied beside it, and the copy's path is returned.
    pub fn save_keeping_the_old(self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let mut copy = None;
        if !self.is_a_device() && self.path.exists() && self.differs_from(bytes) {
            let ending =
                self.path.extension().map(|it| format!(".{}", it.to_string_lossy())).unwrap_or_default();
            let mut names =
                (1..=MAX_COPIES).map(|number| self.path.with_extension(format!("edited-{number}{ending}")));
            let name = names.find(|name| name.symlink_metadata().is_err());
            let name = name.with_context(|| format!("{} has too many older copies", self.path.display()))?;
            fs::copy(&self.path, &name).with_context(|| format!("cannot write {}", name.display()))?;
            copy = Some(name);
        }
        self.save_with(bytes)?;
        Ok(copy)
    }

    /// Whether saving would lose the old contents. An empty file has none, and an unreadable one may have any.
    fn differs_from(&self, bytes: &[u8]) -> bool {
        match fs::metadata(&self.path).map(|old| old.len()) {
            Ok(0) => false,
            Ok(length) if length == bytes.len() as u64 => !fs::read(&self.path).is_ok_and(|old| old == bytes),
            Ok(_) | Err(_) => true,
        }
    }

    pub fn save(mut self) -> Result<()> {
        self.replace().with_context(|| self.cannot_write())
    }

    fn replace(&mut self) -> io::Result<()> {
        self.contents.rewind()?;
        if self.is_a_device() {
            io::copy(&mut self.contents, &mut File::options().append(true).open(&self.path)?)?;
            return Ok(());
        }
        let mut temporary_file = self.temporary_file()?;
        io::copy(&mut self.contents, temporary_file.as_file_mut())?;
        temporary_file.as_file().sync_all()?;
        temporary_file.persist(self.target())?;
        Ok(())
    }

    /// Whether the path is a pipe or a device such as `/dev/stdout`, which must be written to and never replaced.
    fn is_a_device(&self) -> bool {
        self.path.parent().is_some_and(|folder| ["/dev", "/dev/fd"].map(Path::new).contains(&folder))
            || fs::metadata(&self.path).is_ok_and(|old| !old.is_file() && !old.is_dir())
    }

    /// Returns the path with links resolved, so that a link stays and the file behind it is replaced.
    fn target(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    /// Creates a temporary file beside the target, since a file can be renamed only within one disk.
    fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let target = std::path::absolute(self.target())?;
        let folder = target.parent().unwrap_or(&target);
        let temporary_file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        match File::options().append(true).open(&target) {
            Ok(old) => temporary_file.as_file().set_permissions(old.metadata()?.permissions())?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(temporary_file)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.contents.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_new_one_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("marks.csv");
        fs::write(&path, "old").unwrap();
        let mut stopped = NewFile::at(&path).unwrap();
        stopped.write_all(b"half").unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        drop(stopped);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        NewFile::at(&path).unwrap().save_with(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert!(NewFile::at(folder.path()).is_err() && NewFile::at(&path.join("below")).is_err());
    }
}
