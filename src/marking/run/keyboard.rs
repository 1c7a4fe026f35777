//! A program's standard input, as a pipe that shows when the program has read what was typed.

use std::{
    io::{self, PipeReader, PipeWriter, Write},
    time::Duration,
};

pub struct Keyboard {
    writer: PipeWriter,
    /// Some systems count what waits in a pipe only at this end.
    #[cfg(unix)]
    reader: PipeReader,
}

impl Keyboard {
    /// Returns the keyboard, and the end of the pipe that the program reads.
    pub fn new() -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        let keyboard = Self {
            writer,
            #[cfg(unix)]
            reader: reader.try_clone()?,
        };
        Ok((keyboard, reader))
    }

    /// Types the keys. This never blocks, since only a few are typed, and only after the last have been read.
    pub fn press(&mut self, keys: &str) {
        _ = self.writer.write_all(keys.as_bytes());
    }

    /// Ends when the program has taken all that was typed.
    #[cfg(unix)]
    pub async fn wait_until_read(&self) {
        while rustix::io::ioctl_fionread(&self.reader).is_ok_and(|waiting| waiting > 0) {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }

    /// Ends when the program has taken all that was typed, which is what flushing a pipe waits for on Windows.
    #[cfg(windows)]
    pub async fn wait_until_read(&self) {
        let pipe = self.writer.try_clone().map(std::os::windows::io::OwnedHandle::from);
        let flushed = tokio::task::spawn_blocking(move || std::fs::File::from(pipe?).sync_all()).await;
        if !matches!(flushed, Ok(Ok(()))) {
            tokio::time::sleep(Duration::MAX).await;
        }
    }
}
