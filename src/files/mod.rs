//! Reads the files that people hand in, and writes files so that an old one is never replaced by half a new one.

mod encoding;
mod new_file;

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::Context;

pub use encoding::{Encoding, EncodingHint, decode_text};
pub use new_file::{BYTES_IN_MEMORY, NewFile};

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_text(path: &Path) -> Result<String, String> {
    read_file(path).map(|bytes| decode_text(&bytes)).map_err(|error| format!("{error:#}"))
}

pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    File::open(path).and_then(read_bytes).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_all(reader: impl Read) -> io::Result<String> {
    Ok(decode_text(&read_bytes(reader)?))
}

fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than 16 MB"));
    }
    Ok(bytes)
}
