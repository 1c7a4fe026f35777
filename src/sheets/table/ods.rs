//! Reads the sheets of an OpenDocument file.

use std::collections::HashSet;

use super::workbook::{Node, Workbook, append, attribute, number_as_text, put};
use crate::sheets::{
    SheetError,
    row::{Budget, PEOPLE_COLUMNS, Row},
};

pub const CONTENT: &str = "content.xml";
/// Comments and drawings have paragraphs too.
const NO_CELL_TEXT: [&str; 4] = ["annotation", "frame", "custom-shape", "shapes"];

/// Gives the rows of each sheet that is not hidden.
pub fn read(workbook: &mut Workbook) -> Result<Vec<Vec<Row>>, SheetError> {
    let mut budget = Budget::default();
    let (mut style, mut hidden_styles) = (String::new(), HashSet::new());
    let (mut sheets, mut rows, mut is_hidden) = (Vec::new(), Vec::new(), false);
    let (mut row, mut line, mut row_repeats) = (Row::default(), 1_u64, 1);
    let (mut cell, mut number, mut column, mut cell_repeats) = (String::new(), None, 0_usize, 1);
    workbook.walk(CONTENT, &NO_CELL_TEXT, |node| {
        match node {
            Node::Open("style", tag) => style = attribute(tag, "name"),
            Node::Open("table-properties", tag) if attribute(tag, "display") == "false" => {
                budget.spend(1, style.len())?;
                hidden_styles.insert(std::mem::take(&mut style));
            }
            Node::Open("table", tag) => {
                (line, is_hidden) = (1, hidden_styles.contains(&attribute(tag, "style-name")))
            }
            Node::Open("table-row", tag) => {
                row_repeats = attribute(tag, "number-rows-repeated").parse().unwrap_or(1);
                (row, column) = (Row::at(line), 0);
            }
            Node::Open("table-cell" | "covered-table-cell", tag) => {
                cell_repeats = attribute(tag, "number-columns-repeated").parse().unwrap_or(1);
                number = attribute(tag, "value").parse::<f64>().ok();
                cell.clear();
                let rows_below = attribute(tag, "number-rows-spanned").parse().unwrap_or(1_u64).max(1) - 1;
                budget.merge_down(&mut row, column, line.saturating_add(rows_below))?;
            }
            Node::Open("p" | "s" | "tab" | "line-break", _) => append(&mut cell, " ")?,
            Node::Text(text) => append(&mut cell, text)?,
            Node::Close("table-cell" | "covered-table-cell") if !is_hidden => {
                if let Some(number) = number {
                    cell = number_as_text(number, cell.trim());
                }
                let end = column.saturating_add(cell_repeats);
                if !cell.trim().is_empty() {
                    for column in column..end.min(PEOPLE_COLUMNS) {
                        put(&mut budget, &mut row, column, cell.trim())?;
                    }
                }
                column = end;
            }
            Node::Close("table-row") => {
                let row = std::mem::take(&mut row);
                let end = line.saturating_add(row_repeats);
                // A blank row may stand for a million.
                for line in (line..end).take_while(|_| row.width() > 0) {
                    budget.push_copy(&mut rows, &row, line)?;
                }
                line = end;
            }
            Node::Close("table") if !rows.is_empty() => sheets.push(std::mem::take(&mut rows)),
            Node::Open(..) | Node::Close(_) => {}
        }
        Ok(())
    })?;
    Ok(sheets)
}
