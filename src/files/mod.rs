//! Reading the text files that people hand us, and writing tables for their spreadsheets.

mod new_file;
mod sheets;

use std::{
    fs::File,
    io::{
        Read, {self},
    },
    path::Path,
};

pub use new_file::{BYTES_IN_MEMORY, NewFile};
pub use sheets::{JsonRows, Sheet, SheetFormat, Spreadsheet, create_spreadsheet};

use crate::text;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_text(path: &Path) -> Result<String, String> {
    File::open(path).and_then(read_all).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

pub fn read_all(reader: impl Read) -> io::Result<String> {
    Ok(text::decode_file(&read_bytes(reader)?))
}

pub fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than 16 MB"));
    }
    Ok(bytes)
}
