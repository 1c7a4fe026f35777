//! Reads who made each submission from Gradescope's `submission_metadata.yml`.

use anyhow::Result;
use yaml_rust2::{Event, parser::Parser};

use super::names::Label;
use crate::{sheets::gradebook::CourseSystem, text};

pub const METADATA: &str = "submission_metadata.yml";

/// The name of a submission's folder, with one of its authors.
pub type Author = (String, Label);

/// Returns the authors of every submission. It reads events and builds no tree, so that an id keeps its leading zeros
/// and aliases cannot multiply.
pub fn authors(metadata: &str) -> Result<Vec<Author>> {
    let mut parser = Parser::new_from_str(metadata);
    let mut authors = Vec::new();
    // This has an entry for each open mapping, with the key whose value is being read, and `None` for each open list.
    let mut open: Vec<Option<Option<String>>> = Vec::new();
    let mut fields: [String; 3] = Default::default();
    loop {
        let keys: Vec<&str> =
            open.iter().take(4).flatten().flatten().map(|key| key.trim_start_matches(':')).collect();
        let has_ended_a_value = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(authors),
            Event::MappingStart(..) => {
                open.push(Some(None));
                false
            }
            Event::SequenceStart(..) => {
                open.push(None);
                false
            }
            Event::Scalar(key, ..) if open.last() == Some(&Some(None)) => {
                open.pop();
                open.push(Some(Some(key)));
                false
            }
            Event::Scalar(value, ..) => {
                if let [_, "submitters", field] = keys[..]
                    && let Some(at) = ["name", "sid", "email"].iter().position(|&name| name == field)
                    && !["~", "null"].contains(&value.as_str())
                {
                    fields[at] = text::clean(&value);
                }
                true
            }
            Event::MappingEnd => {
                if let [folder, "submitters"] = keys[..] {
                    authors.push((folder.into(), label(folder, std::mem::take(&mut fields))));
                }
                open.pop();
                true
            }
            Event::SequenceEnd => {
                open.pop();
                true
            }
            Event::Alias(_) => true,
            Event::Nothing | Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => false,
        };
        if has_ended_a_value && let Some(Some(key)) = open.last_mut() {
            *key = None;
        }
    }
}

/// A course need not have ids, and then its gradebook knows students by their email.
fn label(folder: &str, [name, sid, email]: [String; 3]) -> Label {
    let id = if sid.is_empty() { email } else { sid };
    Label {
        system: CourseSystem::Gradescope,
        prefix: format!("{folder}_"),
        student: if name.is_empty() { id.clone() } else { name },
        id,
        late: None,
        order: folder.rsplit('_').next().and_then(|number| number.parse().ok()).into_iter().collect(),
        file: String::new(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_author_of_a_pair_is_read_and_ids_stay_text() {
        let metadata = "---\nsubmission_901:\n  :submitters:\n  - :name: Zoë O'Brien\n    :sid: 0041\n    :email: z@x\n  \
            - :name: \"Lee, Sam\"\n    :sid:\n    :email: s@x\n  :results:\n    tests:\n    - name: a\n  \
            :history:\n  - :submitters:\n    - :name: Old\nsubmission_7:\n  :submitters: []\n";
        let authors = super::authors(metadata).unwrap();
        let authors: Vec<_> =
            authors.iter().map(|(folder, it)| format!("{folder}|{}|{}", it.student, it.id)).collect();
        assert_eq!(authors, ["submission_901|Zoë O'Brien|0041", "submission_901|Lee, Sam|s@x"]);
    }
}
