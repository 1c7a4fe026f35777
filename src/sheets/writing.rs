//! Writing tables for people's spreadsheets, terminals and programs.

use std::{
    io::{self, Write},
    path::Path,
};

use serde_json::Value;

use crate::{files::NewFile, text::Page};

pub fn create_spreadsheet(path: &Path, header: &[&str]) -> anyhow::Result<Spreadsheet<NewFile>> {
    Ok(Spreadsheet::new(NewFile::at(path)?, header)?)
}

impl Spreadsheet<NewFile> {
    pub fn save(self) -> anyhow::Result<()> {
        self.0.into_inner().map_err(|error| error.into_error())?.save()
    }
}

/// CSV that opens correctly with a double click.
pub struct Spreadsheet<W: Write>(csv::Writer<W>);

impl<W: Write> Spreadsheet<W> {
    pub fn new(mut out: W, header: &[impl AsRef<str>]) -> io::Result<Self> {
        // Without this mark, Excel reads accents in the local code page.
        out.write_all("\u{feff}".as_bytes())?;
        let mut builder = csv::WriterBuilder::new();
        // Naming a comment mark is the one way to have the cells that hold it quoted.
        builder.terminator(csv::Terminator::CRLF).comment(Some(b';'));
        let mut sheet = Self(builder.from_writer(out));
        sheet.row(header.iter().map(|heading| heading.as_ref().into()))?;
        Ok(sheet)
    }

    /// Null is an empty cell. Text that would run as a formula gets a leading apostrophe.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Value>) -> io::Result<()> {
        let cell = |value| match value {
            Value::String(text) => defused(&text),
            other => in_a_cell(&other),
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

/// A spreadsheet that parts cells at `;` or a tab starts a new cell there, and may do so even inside quotes.
fn defused(text: &str) -> String {
    let mut safe = String::new();
    for piece in text.split_inclusive([';', '\t', '\n', '\r']) {
        // The indented lines of feedback, such as a board's rules, are no formulas.
        let start = if safe.ends_with('\n') { piece } else { piece.trim_start_matches([' ', '"']) };
        if start.starts_with(['=', '+', '-', '@']) {
            safe.push('\'');
        }
        safe += piece;
    }
    safe
}

/// A list is its items with spaces between them.
fn in_a_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_a_cell).collect::<Vec<_>>().join(" "),
        Value::Bool(_) | Value::Number(_) | Value::Object(_) => value.to_string(),
    }
}

/// One array, with an object on each line whose fields are in the header's order.
pub struct JsonRows<W: Write> {
    out: W,
    names: Vec<String>,
    is_empty: bool,
}

impl<W: Write> JsonRows<W> {
    pub fn new(mut out: W, header: &[impl AsRef<str>]) -> io::Result<Self> {
        out.write_all(b"[")?;
        let names = header.iter().map(|name| Value::from(name.as_ref()).to_string()).collect();
        Ok(Self { out, names, is_empty: true })
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Value>) -> io::Result<()> {
        self.out.write_all(if self.is_empty { b"\n{" } else { b",\n{" })?;
        self.is_empty = false;
        for (index, (name, value)) in self.names.iter().zip(cells).enumerate() {
            write!(self.out, "{}{name}:{value}", if index == 0 { "" } else { "," })?;
        }
        self.out.write_all(b"}")
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(b"\n]\n")?;
        self.out.flush()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SheetFormat {
    #[default]
    Table,
    Csv,
    Json,
}

impl SheetFormat {
    pub fn of_file(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

/// Rows under a header, for a terminal, a spreadsheet or a program.
#[derive(Debug)]
pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Sheet {
    pub fn render(self, format: SheetFormat) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match format {
            SheetFormat::Json => {
                let mut array = JsonRows::new(&mut bytes, &self.header)?;
                for row in self.rows {
                    array.row(row)?;
                }
                array.finish()?;
            }
            SheetFormat::Csv => {
                let mut sheet = Spreadsheet::new(&mut bytes, &self.header)?;
                for row in self.rows {
                    sheet.row(row)?;
                }
                sheet.finish()?;
            }
            SheetFormat::Table => {
                let rows = self.rows.iter().map(|row| row.iter().map(in_a_cell).collect());
                let mut page = Page::new(usize::MAX);
                page.table(&[self.header].into_iter().chain(rows).collect::<Vec<_>>());
                for line in page.lines {
                    writeln!(bytes, "{line}")?;
                }
            }
        }
        Ok(bytes)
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
        sheet.row([json!("x;=1+1"), json!("x\t@a"), json!("x\n-1\n  +-+"), json!("a;b")]).unwrap();
        sheet.finish().unwrap();
        let rows =
            ["\u{feff}a,b,c,d", "'=1+1,\"Zoë, M\",,-2", "\"x;'=1+1\",x\t'@a,\"x\n'-1\n  +-+\",\"a;b\"", ""];
        assert_eq!(String::from_utf8(bytes).unwrap(), rows.join("\r\n"));
    }
}
