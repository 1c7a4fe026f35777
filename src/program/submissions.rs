//! A folder of students' submissions, as a course system's download unpacks.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Program;
use crate::text;

const MAX_SUBMISSIONS: usize = 5000;
/// What a download or a file manager adds.
const CLUTTER: [&str; 5] = ["index.html", "__macosx", "__pycache__", "thumbs.db", "desktop.ini"];

#[derive(Debug, Clone)]
pub struct Submission {
    pub student: String,
    /// Where the entry's name has the student's id.
    pub id: Option<String>,
    /// The name of the file or folder.
    pub entry: String,
    pub program: Program,
}

/// In the order of their names, each with `program` made to run it.
pub fn in_folder(folder: &Path, program: &Program) -> Result<Vec<Submission>> {
    if !program.has_placeholder() {
        bail!("with --each, put {{}} where each submission's path goes, as in: -- python3 {{}}");
    }
    let cannot_read = || format!("cannot read the folder {}", folder.display());
    let mut submissions = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(cannot_read)? {
        let file_name = entry.with_context(cannot_read)?.file_name();
        let entry = text::clean(&file_name.to_string_lossy());
        if entry.starts_with('.') || CLUTTER.contains(&entry.to_lowercase().as_str()) {
            continue;
        }
        if submissions.len() == MAX_SUBMISSIONS {
            bail!("{} has over {MAX_SUBMISSIONS} entries", folder.display());
        }
        // A path that starts with a dash would be taken for a flag.
        let start = if folder.to_string_lossy().starts_with('-') { "." } else { "" };
        let path = PathBuf::from(start).join(folder).join(&file_name);
        let (student, id) = author(&entry, path.is_dir());
        submissions.push(Submission {
            student: student.into(),
            id: id.map(String::from),
            program: program.on(&path),
            entry,
        });
    }
    if submissions.is_empty() {
        bail!("{} has no submissions in it", folder.display());
    }
    submissions.sort_by_cached_key(|submission| (text::fold(&submission.student), submission.entry.clone()));
    Ok(submissions)
}

fn author(entry: &str, is_folder: bool) -> (&str, Option<&str>) {
    if let Some(name) = moodle(entry).or_else(|| brightspace(entry)) {
        return (name, None);
    }
    if let Some((name, id)) = canvas(entry) {
        return (name, Some(id));
    }
    match entry.rsplit_once('.') {
        Some((stem, _)) if !is_folder => (stem, None),
        Some(_) | None => (entry, None),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Zoë O'Brien_5512_assignsubmission_file_`
fn moodle(entry: &str) -> Option<&str> {
    let (name, number) = entry.split_once("_assignsubmission_")?.0.rsplit_once('_')?;
    if is_number(number) { Some(name) } else { None }
}

/// `310-4411 - Zoë O'Brien - Oct 10, 2025 1022 AM`
fn brightspace(entry: &str) -> Option<&str> {
    let mut parts = entry.split(" - ");
    let (user, folder) = parts.next()?.split_once('-')?;
    parts.next().filter(|_| is_number(user) && is_number(folder))
}

/// `leesam_LATE_7102_88220_bot-1.py`
fn canvas(entry: &str) -> Option<(&str, &str)> {
    let mut parts = entry.split('_').filter(|part| !part.eq_ignore_ascii_case("late"));
    let name = parts.next()?;
    let id = parts.next()?;
    let file_number = parts.next()?;
    if is_number(id) && is_number(file_number) { Some((name, id)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::author;

    #[test]
    fn the_author_is_read_from_each_systems_names() {
        for (entry, is_folder, expected) in [
            ("obrienzoe_7101_88213_bot.py", false, ("obrienzoe", Some("7101"))),
            ("leesam_LATE_7102_88220_bot-1.py", false, ("leesam", Some("7102"))),
            ("Zoë O'Brien_5512_assignsubmission_file_", true, ("Zoë O'Brien", None)),
            ("Zoë O'Brien_5512_assignsubmission_file", true, ("Zoë O'Brien", None)),
            ("Sam Lee_5513_assignsubmission_file_my_1_2_bot.py", false, ("Sam Lee", None)),
            ("310-4411 - Zoë O'Brien - Oct 10, 2025 1022 AM", true, ("Zoë O'Brien", None)),
            ("ada_lovelace.py", false, ("ada_lovelace", None)),
            ("J. Smith", true, ("J. Smith", None)),
        ] {
            assert_eq!(author(entry, is_folder), expected);
        }
    }
}
