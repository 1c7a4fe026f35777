//! Which columns of a sheet hold the name, the id and the section.

use crate::text;

/// Headings without their case, spaces and punctuation. Of several that a sheet has, the earlier here is used.
const WHOLE_NAME: [&str; 5] = ["name", "student", "fullname", "studentname", "displayname"];
const GIVEN_NAME: [&str; 5] = ["firstname", "givenname", "first", "forename", "givennames"];
const FAMILY_NAME: [&str; 4] = ["lastname", "surname", "familyname", "last"];
const ID: [&str; 8] =
    ["id", "idnumber", "orgdefinedid", "studentid", "studentnumber", "studentno", "sisuserid", "userid"];
const SECTION: [&str; 5] = ["section", "sections", "group", "groups", "class"];

pub struct Columns {
    headings: Vec<String>,
    /// One column, or the given and then the family name.
    name: Vec<usize>,
    id: Option<usize>,
    section: Option<usize>,
}

impl Columns {
    /// `None` if this row is no header.
    pub fn find(headings: &[String]) -> Option<Self> {
        let plain = |heading: &String| text::fold(heading).replace(|c: char| !c.is_alphanumeric(), "");
        let plain: Vec<String> = headings.iter().map(plain).collect();
        let column =
            |known: &[&str]| known.iter().find_map(|known| plain.iter().position(|heading| heading == known));
        let name = match (column(&GIVEN_NAME), column(&FAMILY_NAME), column(&WHOLE_NAME)) {
            // Beside a surname, a column called name has the given name. Beside a first name, it has the other.
            (Some(given), Some(family), _)
            | (None, Some(family), Some(given))
            | (Some(given), None, Some(family)) => {
                vec![given, family]
            }
            (None, None, Some(only)) | (Some(only), None, None) | (None, Some(only), None) => vec![only],
            (None, None, None) => return None,
        };
        Some(Self { headings: headings.to_vec(), name, id: column(&ID), section: column(&SECTION) })
    }

    pub fn width(&self) -> usize {
        self.headings.len()
    }

    pub fn used(&self) -> Vec<usize> {
        self.name.iter().copied().chain(self.id).chain(self.section).collect()
    }

    pub fn name(&self, cells: &[String]) -> String {
        let parts: Vec<&str> =
            self.name.iter().filter_map(|&column| cells.get(column)).map(String::as_str).collect();
        text::clean(&parts.join(" "))
    }

    /// Without Brightspace's `#`, and the marks that keep a spreadsheet from dropping leading zeros.
    pub fn id(&self, cells: &[String]) -> String {
        let cell = self.id.and_then(|column| cells.get(column)).map_or("", String::as_str);
        cell.trim_start_matches(['#', '\'', '=']).trim_matches('"').trim().into()
    }

    pub fn section(&self, cells: &[String]) -> String {
        self.section.and_then(|column| cells.get(column)).cloned().unwrap_or_default()
    }

    pub fn describe(&self) -> String {
        let heading = |column: usize| text::quote(&self.headings[column]);
        let optional = |column: Option<usize>| column.map_or("none".into(), heading);
        let name: Vec<String> = self.name.iter().map(|&column| heading(column)).collect();
        let id = optional(self.id);
        let section = optional(self.section);
        format!(
            "Columns used: {} for the name, {id} for the id, {section} for the section.",
            name.join(" and ")
        )
    }
}
