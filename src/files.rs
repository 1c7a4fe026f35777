//! Reading the text files that people hand us, and writing tables for their spreadsheets.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use crate::text;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_text(path: &Path) -> Result<String, String> {
    File::open(path).and_then(read_all).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

pub fn read_all(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than 16 MB"));
    }
    Ok(text::decode_file(&bytes))
}

pub fn create_spreadsheet(path: &Path, header: &[&str]) -> anyhow::Result<Spreadsheet<File>> {
    let created = File::create(path).and_then(|file| Spreadsheet::new(file, header));
    created.map_err(|error| anyhow::anyhow!("cannot write {}: {error}", path.display()))
}

/// CSV that opens correctly with a double click.
pub struct Spreadsheet<W: Write>(csv::Writer<W>);

impl<W: Write> Spreadsheet<W> {
    pub fn new(mut out: W, header: &[&str]) -> io::Result<Self> {
        // Without this mark, Excel reads accents in the local code page.
        out.write_all("\u{feff}".as_bytes())?;
        let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
        writer.write_record(header)?;
        Ok(Self(writer))
    }

    /// Null is an empty cell. Text that would run as a formula gets a leading apostrophe.
    pub fn row(&mut self, cells: impl IntoIterator<Item = serde_json::Value>) -> io::Result<()> {
        let cell = |value| match value {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{text}")
            }
            serde_json::Value::String(text) => text,
            other => other.to_string(),
        };
        self.0.write_record(cells.into_iter().map(cell)).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_cell_runs_as_a_formula() {
        let mut bytes = Vec::new();
        let mut sheet = Spreadsheet::new(&mut bytes, &["a", "b", "c", "d"]).unwrap();
        sheet.row([json!("=1+1"), json!("Zoë, M"), json!(null), json!(-2)]).unwrap();
        sheet.finish().unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), "\u{feff}a,b,c,d\r\n'=1+1,\"Zoë, M\",,-2\r\n");
    }
}
