//! The columns of a class list, as the teacher names them.

use std::str::FromStr;

use crate::text;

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
    pub fn headings(&self) -> Vec<String> {
        let all = self.name.iter().flatten().chain(&self.id).chain(&self.section);
        all.filter(|heading| !heading.is_empty()).cloned().collect()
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
