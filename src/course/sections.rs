//! A student may be in several sections, which a class list gives in one cell.

use crate::text;

/// Gives the whole cell, and then each section that it names, as Canvas's `Lab A and Lecture` and Moodle's `A, B` do.
pub fn sections_in(cell: &str) -> Vec<&str> {
    let mut sections = vec![cell];
    for part in cell.split(" and ").flat_map(|part| part.split([',', ';'])) {
        let part = part.trim();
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

#[cfg(test)]
mod tests {
    use super::is_in_section;

    #[test]
    fn a_cell_may_name_several_sections() {
        for cell in ["Lab A and Lecture", "Lecture, Lab A", "Lab A; Lecture", "Talk, Lecture, and lab a"] {
            assert!(is_in_section(cell, "Lab A") && is_in_section(cell, "lecture"), "{cell}");
            assert!(is_in_section(cell, cell) && !is_in_section(cell, "Lab"), "{cell}");
        }
    }
}
