//! Picks out, among a submission's files, the program that is the lab.

use std::{cmp::Reverse, path::PathBuf};

use crate::{files, marking::Language};

/// One of a submission's files, on the disk.
#[derive(Debug, Clone)]
pub struct Unpacked {
    pub path: PathBuf,
    pub shown: String,
    pub is_replaced: bool,
}

/// The most programs that are marked in one submission. The best mark counts.
pub const MAX_CANDIDATES: usize = 5;
/// A file with this many of the lab's keywords is taken for the lab.
const ENOUGH_WORDS: usize = 2;

#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The file's name in the download.
    pub shown: String,
    pub language: Language,
    pub text: String,
    /// Whether the file has enough keywords to be taken for the lab, or for a version of it.
    pub is_the_lab: bool,
    /// The other files in the same language, which the program may need.
    pub neighbours: Vec<PathBuf>,
}

pub(super) fn has_main(text: &str) -> bool {
    let is_word_end = |before: &str| !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
    text.match_indices("main")
        .any(|(at, _)| is_word_end(&text[..at]) && text[at + 4..].trim_start().starts_with('('))
}

/// Returns the files that are most likely the lab, the likeliest first. `words` are the lab's keywords, in lower case.
pub fn programs_in(files: &[Unpacked], words: &[&str]) -> Vec<Source> {
    let mut ranked = Vec::new();
    for file in files {
        let Some(language) = Language::of(&file.path) else { continue };
        let Ok(text) = files::read_text(&file.path) else { continue };
        let can_start = match language {
            Language::Python | Language::JavaScript => !text.trim().is_empty(),
            Language::Java | Language::C | Language::Cpp => has_main(&text),
        };
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let lower = format!("{name} {text}").to_lowercase();
        let found = words.iter().filter(|word| lower.contains(*word)).count();
        let source = Source {
            path: file.path.clone(),
            shown: file.shown.clone(),
            language,
            text,
            is_the_lab: found >= ENOUGH_WORDS,
            neighbours: Vec::new(),
        };
        ranked.push(Ranked { source, can_start, is_current: !file.is_replaced, found });
        // Only the best few are kept, so that a submission of many files is not all in memory.
        ranked.sort_by_key(|it| Reverse((it.tier(), it.found)));
        ranked.truncate(4 * MAX_CANDIDATES);
    }
    let Some(best) = ranked.first().map(Ranked::tier) else { return Vec::new() };
    let mut chosen: Vec<Source> = Vec::new();
    for candidate in &ranked {
        // A file that only starts the game has few of the lab's words.
        let starts_one = || ranked.iter().any(|other| other.tier() == best && candidate.uses(&other.source));
        if candidate.tier() == best || (candidate.can_start && candidate.is_current && starts_one()) {
            chosen.push(candidate.source.clone());
        }
    }
    chosen.truncate(MAX_CANDIDATES);
    for source in &mut chosen {
        let is_near = |path: &&PathBuf| **path != source.path && Language::of(path) == Some(source.language);
        source.neighbours = files
            .iter()
            .filter(|file| !file.is_replaced)
            .map(|file| &file.path)
            .filter(is_near)
            .cloned()
            .collect();
    }
    chosen
}

struct Ranked {
    source: Source,
    can_start: bool,
    is_current: bool,
    found: usize,
}

impl Ranked {
    fn tier(&self) -> (bool, usize, bool) {
        (self.can_start, self.found.min(ENOUGH_WORDS), self.is_current)
    }

    fn uses(&self, other: &Source) -> bool {
        let module = other.path.file_stem().unwrap_or_default().to_string_lossy();
        let names_it =
            |line: &str| (line.contains("import") || line.contains("require")) && line.contains(&*module);
        self.source.language == other.language && self.source.text.lines().any(names_it)
    }
}
