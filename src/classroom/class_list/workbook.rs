//! The rows of an Excel or OpenDocument file, as text.

use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetVisible, Xlsx};

use super::rows::Row;
use crate::text;

const MAX_UNPACKED_BYTES: u128 = 200 << 20;
/// A class list has nothing of use further down or to the right.
const MAX_ROWS: u32 = 20_000;
const MAX_COLUMNS: u32 = 256;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// Each sheet that is not hidden.
pub fn read(bytes: &[u8]) -> anyhow::Result<Vec<Vec<Row>>> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES) {
        anyhow::bail!("it unpacks to over {} MB", MAX_UNPACKED_BYTES >> 20);
    }
    if archive.index_for_name("content.xml").is_some() { open_document(bytes) } else { excel(bytes) }
}

fn visible<'a>(workbook: &impl Reader<Cursor<&'a [u8]>>) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    sheets.map(|sheet| sheet.name.clone()).collect()
}

fn open_document(bytes: &[u8]) -> anyhow::Result<Vec<Vec<Row>>> {
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for name in visible(&workbook) {
        let range = workbook.worksheet_range(&name)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut rows = Vec::new();
        for (row, column, cell) in range.used_cells() {
            put(&mut rows, (top + row as u32, left + column as u32), &cell.to_string());
        }
        sheets.push(rows);
    }
    Ok(sheets)
}

fn excel(bytes: &[u8]) -> anyhow::Result<Vec<Vec<Row>>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for name in visible(&workbook) {
        let mut rows = Vec::new();
        let mut cells = workbook.worksheet_cells_reader(&name)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            put(&mut rows, cell.get_position(), &as_shown(&cell.get_value().clone().into(), format));
        }
        sheets.push(rows);
    }
    Ok(sheets)
}

/// The format `000` shows 7 as 007.
fn as_shown(value: &Data, format: &str) -> String {
    let is_number = matches!(value, Data::Int(_) | Data::Float(_));
    let width = if is_number && format.bytes().all(|byte| byte == b'0') { format.len() } else { 0 };
    format!("{:0>width$}", value.to_string())
}

fn put(rows: &mut Vec<Row>, (row, column): (u32, u32), cell: &str) {
    let cell = text::clean(cell);
    if cell.is_empty() || row >= MAX_ROWS || column >= MAX_COLUMNS || rows.len() >= MAX_ROWS as usize {
        return;
    }
    let line = u64::from(row) + 1;
    if rows.last().is_none_or(|last| last.line != line) {
        rows.push(Row { line, cells: Vec::new(), runs_over_lines: Vec::new() });
    }
    if let Some(Row { cells, .. }) = rows.last_mut() {
        cells.resize(cells.len().max(column as usize + 1), String::new());
        cells[column as usize] = cell;
    }
}
