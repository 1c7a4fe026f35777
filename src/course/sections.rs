//! A student may be in several sections, which a class list gives in one cell.

use crate::text;

/// Gives the whole cell, and then each section that it names, as Canvas's `Lab A and Lecture` and Moodle's `A, B` do.
pub fn sections_in(cell: &str) -> Vec<&str> {
    let mut sections = vec![cell];
    for part in cell.split(" and ").flat_map(|part| part.split(", ")) {
        let part = part.trim_end_matches(',');
        if !part.is_empty() && !sections.contains(&part) {
            sections.push(part);
        }
    }
    sections
}

pub fn is_in_section(cell: &str, section: &str) -> bool {
    let section = text::fold(section);
    sections_in(cell).into_iter().any(|own| text::fold(own) == section)
}
