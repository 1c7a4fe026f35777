//! Which columns of a sheet hold the name, the id and the section.

use std::str::FromStr;

use super::addresses;
use crate::text;

/// Headings without their case, accents, spaces and punctuation. Of several that a sheet has, the earlier here is used.
const WHOLE_NAME: &str =
    "name student fullname studentname displayname vollstandigername nomcomplet nombrecompleto";
const GIVEN_NAME: &str = "firstname givenname first forename givennames preferredname vorname prenom nombre";
const FAMILY_NAME: &str = "lastname surname familyname last nachname nomdefamille nom apellidos apellido";
const ID: &str = "id idnumber orgdefinedid studentid studentnumber studentno sisuserid userid idnummer numerodidentification numerodeid";
const SECTION: &str = "section sections group groups class gruppen gruppe groupes groupe grupos grupo";
const EMAIL: &str = "email emailaddress emailadresse adressedecourriel direcciondecorreo";

/// The headings that a teacher has named. What is `None` is looked for, and what is empty is ignored.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ColumnChoice {
    pub name: Option<Vec<String>>,
    pub id: Option<String>,
    pub section: Option<String>,
    /// The headings are the cells of the first student.
    pub no_header: bool,
}

impl ColumnChoice {
    pub fn headings(&self) -> impl Iterator<Item = &String> {
        self.name.iter().flatten().chain(&self.id).chain(&self.section).filter(|heading| !heading.is_empty())
    }
}

impl FromStr for ColumnChoice {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        // A heading may have a comma in it.
        let mut pairs: Vec<(String, String)> = Vec::new();
        for piece in typed.split([',', ';']) {
            match (piece.split_once('='), pairs.last_mut()) {
                (Some((key, heading)), _) => pairs.push((text::fold(key), heading.into())),
                (None, Some((_, heading))) => *heading += piece,
                (None, None) => {
                    return Err("write it as in name=Vorname+Nachname,id=Matrikel,section=Gruppe".into());
                }
            }
        }
        let mut choice = Self::default();
        for (key, heading) in pairs {
            let heading = if text::fold(&heading) == "none" { String::new() } else { text::clean(&heading) };
            match key.as_str() {
                "name" if heading.is_empty() => return Err("a list needs a column for the name".into()),
                "name" => choice.name = Some(heading.split('+').map(text::clean).collect()),
                "id" => choice.id = Some(heading),
                "section" => choice.section = Some(heading),
                _ => return Err(format!("{} is none of name, id and section", text::quote(&key))),
            }
        }
        Ok(choice)
    }
}

pub struct Columns {
    headings: Vec<String>,
    /// One column, or the given and then the family name.
    name: Vec<usize>,
    id: Option<usize>,
    section: Option<usize>,
    pub no_header: bool,
}

/// A heading such as `#` has nothing but punctuation.
pub fn position_of(headings: &[String], wanted: &str) -> Option<usize> {
    let plain = text::plain(wanted);
    let exact = headings.iter().position(|heading| text::fold(heading) == text::fold(wanted));
    exact.or_else(|| headings.iter().position(|heading| !plain.is_empty() && text::plain(heading) == plain))
}

impl Columns {
    /// `None` if this row is no header, or lacks a column that was chosen.
    pub fn find(headings: &[String], choice: &ColumnChoice) -> Option<Self> {
        let plain: Vec<String> = headings.iter().map(|heading| text::plain(heading)).collect();
        let column = |known: &str| {
            known.split(' ').find_map(|known| plain.iter().position(|heading| heading == known))
        };
        let mut id = column(ID);
        let mut section = column(SECTION);
        let name = match (&choice.name, column(GIVEN_NAME), column(FAMILY_NAME), column(WHOLE_NAME)) {
            (Some(chosen), ..) => {
                chosen.iter().map(|heading| position_of(headings, heading)).collect::<Option<_>>()?
            }
            // Beside a surname, a column called name has the given name. Beside a first name, it has the other.
            (None, Some(given), Some(family), _)
            | (None, None, Some(family), Some(given))
            | (None, Some(given), None, Some(family)) => vec![given, family],
            (None, None, None, Some(only))
            | (None, Some(only), None, None)
            | (None, None, Some(only), None) => vec![only],
            (None, None, None, None) => {
                id = id.or(column(EMAIL));
                vec![column(EMAIL)?]
            }
        };
        for (found, chosen) in [(&mut id, &choice.id), (&mut section, &choice.section)] {
            match chosen.as_deref() {
                None => {}
                Some("") => *found = None,
                Some(heading) => *found = Some(position_of(headings, heading)?),
            }
        }
        Some(Self { headings: headings.to_vec(), name, id, section, no_header: choice.no_header })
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
        let name = text::clean(&parts.join(" "));
        addresses::plain_address(&name).map_or(name, |address| addresses::name_in(&address))
    }

    /// Without Brightspace's `#`, and the marks that keep a spreadsheet from dropping leading zeros.
    pub fn id(&self, cells: &[String]) -> String {
        let cell = self.id.and_then(|column| cells.get(column)).map_or("", String::as_str);
        cell.trim_start_matches(['#', '\'', '=']).trim_matches('"').trim().into()
    }

    pub fn section(&self, cells: &[String]) -> String {
        self.section.and_then(|column| cells.get(column)).cloned().unwrap_or_default()
    }

    /// The choice that would find these columns.
    pub fn choice(&self) -> ColumnChoice {
        let heading =
            |column: Option<usize>| Some(column.map(|at| self.headings[at].clone()).unwrap_or_default());
        ColumnChoice {
            name: Some(self.name.iter().map(|&at| self.headings[at].clone()).collect()),
            id: heading(self.id),
            section: heading(self.section),
            no_header: self.no_header,
        }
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
