//! The rows of a sheet, and reading them from text.

use crate::text;

pub struct Row {
    pub line: u64,
    /// Without any empty ones at the end.
    pub cells: Vec<String>,
    pub runs_over_lines: Vec<usize>,
}

pub fn from_text(source: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.as_bytes());
    let mut rows = Vec::new();
    // Text in memory, with rows of any length, always reads.
    for record in reader.records().flatten() {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank_lines = source.bytes().skip(start).take_while(|&byte| byte == b'\n').count() as u64;
        let mut cells: Vec<String> = record.iter().map(text::clean).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let runs_over_lines =
            (0..).zip(&record).filter(|(_, cell)| cell.trim().contains('\n')).map(|(index, _)| index);
        if !cells.is_empty() {
            let line = record.position().map_or(0, csv::Position::line) + blank_lines;
            rows.push(Row { line, cells, runs_over_lines: runs_over_lines.collect() });
        }
    }
    rows
}
