//! What `.xlsx` and `.ods` share: each is a zip of XML files, which are streamed so that none can fill the memory.
//!
//! The calamine crate builds whole sheets and styles in memory, where a file of a few hundred bytes can take gigabytes.

use std::{
    collections::HashMap,
    fmt::Display,
    io::{BufReader, Cursor, Read},
};

use quick_xml::{
    XmlVersion,
    escape::resolve_xml_entity,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

use crate::{
    sheets::{
        SheetError,
        row::{Budget, MAX_CELL_BYTES, MAX_CELLS, Row, too_large},
    },
    text,
};

const MAX_XML_BYTES: u64 = 50 << 20;
/// Each cell takes about two elements, and even an empty one takes time to read.
const MAX_ELEMENTS: usize = 4_000_000;
const MAX_DEPTH: usize = 100;

pub enum Node<'a> {
    /// An element starts, with this name after any prefix.
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub struct Workbook<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index of each file by its path in lower case, since programs differ in the case that they write.
    files: HashMap<String, usize>,
    /// The sizes that a zip states may be false, so the bytes are counted as they come.
    xml_bytes_left: u64,
    elements: usize,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, SheetError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let names = archive.file_names().enumerate();
        let files = names.filter_map(|(index, name)| Some((name.ok()?.to_lowercase(), index))).collect();
        Ok(Self { archive, files, xml_bytes_left: MAX_XML_BYTES, elements: 0 })
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(&path.to_lowercase())
    }

    /// Visits the nodes of one XML file, but for the `skipped` elements and all that is in them.
    pub fn walk(
        &mut self,
        path: &str,
        skipped: &[&str],
        mut visit: impl FnMut(Node) -> Result<(), SheetError>,
    ) -> Result<(), SheetError> {
        let index =
            self.files.get(&path.to_lowercase()).ok_or_else(|| damaged(format!("it has no {path}")))?;
        let file = self.archive.by_index(*index).map_err(damaged)?;
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(file.take(self.xml_bytes_left)));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        let (mut depth, mut skipped_depth) = (0, 0);
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer);
            self.xml_bytes_left = reader.get_ref().get_ref().limit();
            if self.xml_bytes_left == 0 {
                return Err(too_large((MAX_XML_BYTES >> 20) as usize, "MB when it is unpacked"));
            }
            match event.map_err(damaged)? {
                Event::Eof => return Ok(()),
                Event::Start(_) if depth == MAX_DEPTH => return Err(damaged("it is nested too deeply")),
                Event::Start(_) if self.elements == MAX_ELEMENTS => {
                    return Err(too_large(MAX_CELLS, "cells"));
                }
                Event::Start(tag) => {
                    self.elements += 1;
                    depth += 1;
                    let name = tag.local_name().into_inner();
                    if skipped_depth > 0 || skipped.contains(&name) {
                        skipped_depth += 1;
                    } else {
                        visit(Node::Open(name, &tag))?;
                    }
                }
                Event::End(tag) => {
                    depth -= 1;
                    if skipped_depth > 0 {
                        skipped_depth -= 1;
                    } else {
                        visit(Node::Close(tag.local_name().into_inner()))?;
                    }
                }
                _ if skipped_depth > 0 => {}
                Event::Text(text) => visit(Node::Text(&text))?,
                Event::CData(text) => visit(Node::Text(&text))?,
                Event::GeneralRef(reference) => match reference.resolve_char_ref().map_err(damaged)? {
                    Some(character) => visit(Node::Text(&character.to_string()))?,
                    None => visit(Node::Text(resolve_xml_entity(&reference).unwrap_or_default()))?,
                },
                Event::Empty(_) | Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            }
        }
    }
}

/// Gives the attribute that has this name after any prefix. It is empty if there is none of a sensible length.
pub fn attribute(tag: &BytesStart, name: &str) -> String {
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        if attribute.key.local_name().into_inner() == name && attribute.value.len() <= MAX_CELL_BYTES {
            return attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_default().into_owned();
        }
    }
    String::new()
}

pub fn append(cell: &mut String, text: &str) -> Result<(), SheetError> {
    if cell.len() + text.len() > MAX_CELL_BYTES {
        return Err(too_large(MAX_CELL_BYTES, "bytes in one cell"));
    }
    *cell += text;
    Ok(())
}

/// A number is taken as the sheet shows it, such as `007` or `9:20`, but an id is never `1.2E+11` or `4,100.00`.
pub fn number_as_text(number: f64, shown: &str) -> String {
    if shown.is_empty() || (number.fract() == 0.0 && shown.contains(['.', ','])) {
        number.to_string()
    } else {
        shown.into()
    }
}

/// Puts a cell into its column, after any empty ones that the file has left out.
pub fn put(budget: &mut Budget, row: &mut Row, column: usize, cell: &str) -> Result<(), SheetError> {
    if cell.is_empty() {
        return Ok(());
    }
    while row.cell_count() < column {
        budget.push_cell(row, "")?;
    }
    budget.push_cell(row, cell)
}

pub fn damaged(cause: impl Display) -> SheetError {
    SheetError::new(format!(
        "this is not text, and no .xlsx or .ods sheet ({}). Save it as one of those, or as CSV.",
        text::printable(&cause.to_string(), 100)
    ))
}
