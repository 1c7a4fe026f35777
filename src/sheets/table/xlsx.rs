//! Reads the sheets of an Excel file.

use std::collections::HashMap;

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::workbook::{Node, Workbook, append, attribute, number_as_text, put};
use crate::sheets::{
    SheetError,
    row::{Budget, PEOPLE_COLUMNS, Row, too_large},
};

const STRINGS: &str = "xl/sharedStrings.xml";
const STYLES: &str = "xl/styles.xml";
/// Both limits on number formats are above what Excel allows.
const MAX_FORMAT_BYTES: usize = 1000;
const MAX_FORMATS: usize = 1000;
const MAX_SHEETS: usize = 1000;
/// Excel shows no date after the year 9999, and no more than 15 digits of a number.
const LAST_DAY: f64 = 2_958_465.0;
const LARGEST_EXACT: f64 = 1e15;

/// Gives the rows of each sheet that is neither hidden nor a chart.
pub fn read(workbook: &mut Workbook) -> Result<Vec<Vec<Row>>, SheetError> {
    let mut reader = SheetReader::default();
    if workbook.has(STRINGS) {
        reader.read_strings(workbook)?;
    }
    if workbook.has(STYLES) {
        reader.read_styles(workbook)?;
    }
    let mut sheet_paths = sheet_paths(workbook, &mut reader.budget)?;
    let mut visible = Vec::new();
    workbook.walk("xl/workbook.xml", &[], |node| {
        match node {
            Node::Open("workbookPr", tag) if ["1", "true"].contains(&&*attribute(tag, "date1904")) => {
                reader.options.date_system = DateSystem::Date1904;
            }
            Node::Open("sheet", tag) if ["", "visible"].contains(&&*attribute(tag, "state")) => {
                visible.extend(sheet_paths.remove(&attribute(tag, "id")));
            }
            _ => {}
        }
        Ok(())
    })?;
    visible.iter().map(|path| reader.read_sheet(workbook, path)).collect()
}

/// Gives the path of each worksheet by the id that the workbook has for it.
fn sheet_paths(workbook: &mut Workbook, budget: &mut Budget) -> Result<HashMap<String, String>, SheetError> {
    let mut paths = HashMap::new();
    workbook.walk("xl/_rels/workbook.xml.rels", &[], |node| {
        if let Node::Open("Relationship", tag) = node
            && attribute(tag, "Type").ends_with("/worksheet")
        {
            if paths.len() == MAX_SHEETS {
                return Err(too_large(MAX_SHEETS, "sheets"));
            }
            budget.spend(0, tag.len())?;
            let target = attribute(tag, "Target");
            let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
            paths.insert(attribute(tag, "Id"), path);
        }
        Ok(())
    })?;
    Ok(paths)
}

#[derive(Default)]
struct SheetReader {
    budget: Budget,
    /// The texts that cells refer to by number.
    strings: Row,
    /// The id of each style's number format.
    styles: Vec<u32>,
    /// Each format by its id, with the length of its code.
    formats: HashMap<u32, (NumberFormat, usize)>,
    options: FormatOptions,
}

impl SheetReader {
    fn read_strings(&mut self, workbook: &mut Workbook) -> Result<(), SheetError> {
        let (mut string, mut is_in_text) = (String::new(), false);
        // An `rPh` has the pronunciation of a Japanese name.
        workbook.walk(STRINGS, &["rPh"], |node| {
            match node {
                Node::Open(name, _) => is_in_text = name == "t",
                Node::Text(text) if is_in_text => append(&mut string, text)?,
                Node::Text(_) => {}
                Node::Close("si") => {
                    self.budget.push_cell(&mut self.strings, &string.replace("_x000D_", ""))?;
                    string.clear();
                }
                Node::Close(_) => is_in_text = false,
            }
            Ok(())
        })
    }

    fn read_styles(&mut self, workbook: &mut Workbook) -> Result<(), SheetError> {
        workbook.walk(STYLES, &["cellStyleXfs", "dxfs"], |node| {
            let Node::Open(name @ ("numFmt" | "xf"), tag) = node else { return Ok(()) };
            self.budget.spend(1, 0)?;
            let id = attribute(tag, "numFmtId").parse().unwrap_or(0);
            let mut code = attribute(tag, "formatCode");
            if name == "xf" {
                self.styles.push(id);
                code = ssfmt::format_code_from_id(id).unwrap_or_default().into();
            }
            let is_plain = ["", "general", "@"].contains(&code.to_lowercase().as_str());
            if !is_plain && !self.formats.contains_key(&id) && self.formats.len() < MAX_FORMATS {
                self.budget.spend(0, code.len())?;
                if code.len() <= MAX_FORMAT_BYTES
                    && let Ok(format) = NumberFormat::parse(&code)
                {
                    self.formats.insert(id, (format, code.len()));
                }
            }
            Ok(())
        })
    }

    fn read_sheet(&mut self, workbook: &mut Workbook, path: &str) -> Result<Vec<Row>, SheetError> {
        let mut rows = Vec::new();
        let (mut row, mut line) = (Row::default(), 0_u64);
        let (mut column, mut next_column) = (0, 0);
        let (mut kind, mut style) = (String::new(), 0);
        let (mut value, mut is_in_value) = (String::new(), false);
        workbook.walk(path, &["rPh", "extLst"], |node| {
            match node {
                Node::Open("row", tag) => {
                    line = attribute(tag, "r").parse().unwrap_or(line.saturating_add(1));
                    (row, next_column) = (Row::at(line), 0);
                }
                Node::Open("c", tag) => {
                    column = column_number(&attribute(tag, "r")).map_or(next_column, |number| number - 1);
                    next_column = column + 1;
                    (kind, style) = (attribute(tag, "t"), attribute(tag, "s").parse().unwrap_or(0));
                    value.clear();
                }
                Node::Open("mergeCell", tag) => self.merge(&mut rows, &attribute(tag, "ref"))?,
                Node::Open(name, _) => is_in_value = name == "v" || name == "t",
                Node::Text(text) if is_in_value => append(&mut value, text)?,
                Node::Text(_) => {}
                Node::Close("c") if (row.cell_count()..PEOPLE_COLUMNS).contains(&column) => {
                    let cell = self.as_shown(&kind, style, value.trim())?;
                    put(&mut self.budget, &mut row, column, &cell)?;
                }
                Node::Close("row") => self.budget.push_row(&mut rows, std::mem::take(&mut row))?,
                Node::Close(_) => is_in_value = false,
            }
            Ok(())
        })?;
        Ok(rows)
    }

    /// Notes that the cells of a range such as `C2:C9` are one.
    fn merge(&mut self, rows: &mut [Row], range: &str) -> Result<(), SheetError> {
        let line_in = |cell: &str| cell.trim_start_matches(char::is_alphabetic).parse::<u64>().unwrap_or(0);
        if let Some((first, last)) = range.split_once(':')
            && let Some(column) = column_number(first)
            && let Ok(index) = rows.binary_search_by_key(&line_in(first), |row| row.line)
        {
            self.budget.merge_down(&mut rows[index], column - 1, line_in(last))?;
        }
        Ok(())
    }

    fn as_shown(&mut self, kind: &str, style: usize, value: &str) -> Result<String, SheetError> {
        let number = match (kind, value.parse::<f64>()) {
            ("s", _) => return Ok(self.strings.cell(value.parse().unwrap_or(usize::MAX)).into()),
            ("" | "n", Ok(number)) if number.abs() < LARGEST_EXACT => number,
            _ => return Ok(value.into()),
        };
        let Some((format, code_length)) = self.styles.get(style).and_then(|id| self.formats.get(id)) else {
            return Ok(number.to_string());
        };
        // A long format costs time even where it shows nothing.
        self.budget.spend(0, *code_length)?;
        if !format.is_date_format() {
            Ok(number_as_text(number, format.format(number, &self.options).trim()))
        } else if (0.0..=LAST_DAY).contains(&number) {
            Ok(format.format(number, &self.options))
        } else {
            Ok(number.to_string())
        }
    }
}

/// Gives 3 for `C12`.
fn column_number(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
    letters.map(|letter| usize::from(letter - b'A') + 1).reduce(|number, digit| number * 26 + digit)
}
