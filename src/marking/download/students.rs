//! Sorts a download's entries into one submission for each student.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail};

use super::{
    Author, Submission, gradescope,
    listing::{Entry, EntryKind, Listing, is_a_zip},
    names::{self, Label},
    unpack::Packed,
};
use crate::{files, marking::Language, sheets::gradebook::CourseSystem, text};

/// A file with one of these endings, in a folder that no course system made, is the teacher's and is not marked.
const NOTES: [&str; 12] =
    ["txt", "md", "csv", "tsv", "xls", "xlsx", "ods", "html", "json", "yml", "log", "sh"];
/// Endings of files that may hold a program. Only a zip can be marked, but none is passed over for an older attempt.
const PACKED_PROGRAMS: [&str; 8] = ["zip", "ipynb", "rar", "7z", "tar", "gz", "tgz", "jar"];
/// Gradescope's metadata can be large, since it also has the results of every attempt.
const MAX_METADATA_BYTES: u64 = 200 << 20;

/// Which files count as programs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Programs {
    InKnownLanguages,
    /// A command after `--` may run anything that is no document.
    InAnyLanguage,
}

pub struct Class {
    pub submissions: Vec<Submission>,
    /// The names at the top that are nobody's.
    pub left_out: Vec<String>,
    /// Whether a course system named the download's files.
    pub is_labelled: bool,
    /// Which encoding was taken for the names, if they are not Unicode.
    pub encoding_note: Option<text::Wording>,
}

/// A file at the top of a download, or a folder there with all that is in it.
struct Item<'a> {
    name: &'a str,
    is_a_folder: bool,
    entries: Vec<&'a Entry>,
    /// How many wrapping folders lie above the item.
    depth: usize,
    programs: Programs,
}

impl Item<'_> {
    /// Gives the names, without their endings, of the files that are programs or plain text.
    fn plain_stems(&self, label: &Label) -> Vec<String> {
        let mut stems = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.kind != EntryKind::Folder) {
            let name = Path::new(if self.is_a_folder { entry.name() } else { &label.file });
            let is_text = name.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("txt"));
            if let Some(stem) = name.file_stem().filter(|_| is_text || Language::of(name).is_some()) {
                stems.push(text::fold(&stem.to_string_lossy()));
            }
        }
        stems
    }

    fn has_a_program(&self) -> bool {
        let may_be_one = |name: &Path| {
            let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            // An editor may save `lab.py` as `lab.py.txt`.
            let inner = Path::new(name.file_stem().unwrap_or_default());
            Language::of(name).or(Language::of(inner)).is_some()
                || (self.programs == Programs::InAnyLanguage && Language::may_be_any(name))
                || PACKED_PROGRAMS.contains(&extension.as_str())
        };
        self.entries
            .iter()
            .any(|entry| entry.kind != EntryKind::Folder && may_be_one(Path::new(entry.name())))
    }

    fn unpacks_to_a_folder(&self) -> bool {
        self.is_a_folder || is_a_zip(Path::new(self.name))
    }

    /// `name` is what a lone file is called in the copy.
    fn files(&self, name: &str) -> Vec<Packed> {
        let packed = |entry: &&Entry| {
            let parts = &entry.parts[self.depth..];
            let place = if self.is_a_folder { parts[1..].to_vec() } else { vec![name.into()] };
            Packed { entry: (*entry).clone(), place, shown: parts.join("/"), is_replaced: false }
        };
        // What is left of a name such as `a_1_2_..` must not lead out of the copy.
        let has_a_name =
            |file: &Packed| file.place.last().is_some_and(|name| !name.trim_matches(['.', ' ']).is_empty());
        self.entries.iter().map(packed).filter(has_a_name).collect()
    }
}

fn items(listing: &Listing, depth: usize, programs: Programs) -> Vec<Item<'_>> {
    let mut items: BTreeMap<&str, Item> = BTreeMap::new();
    for entry in &listing.entries {
        let Some(name) = entry.parts.get(depth) else { continue };
        let item = items.entry(name).or_insert(Item {
            name,
            is_a_folder: false,
            entries: Vec::new(),
            depth,
            programs,
        });
        item.is_a_folder |= entry.kind == EntryKind::Folder || entry.parts.len() > depth + 1;
        item.entries.push(entry);
    }
    items.into_values().collect()
}

/// Pairs each item with its authors, of whom a pair's submission has two.
fn with_labels<'a>(listing: &Listing, items: Vec<Item<'a>>) -> Result<Vec<(Item<'a>, Vec<Label>)>> {
    let mut labels: Vec<Vec<Label>> = Vec::new();
    if let Some(metadata) =
        items.iter().find(|item| item.name == gradescope::METADATA && item.entries[0].kind == EntryKind::File)
    {
        let mut bytes = Vec::new();
        if metadata.entries[0].size > MAX_METADATA_BYTES {
            bail!("{} is larger than {} MB", gradescope::METADATA, MAX_METADATA_BYTES >> 20);
        }
        listing.copy(metadata.entries[0], &mut bytes)?;
        let authors = gradescope::authors(&files::decode_text(&bytes)).context(gradescope::METADATA)?;
        for item in &items {
            labels.push(
                authors.iter().filter(|(folder, _)| folder == item.name).map(|it| it.1.clone()).collect(),
            );
        }
    } else {
        let names: Vec<&str> = items.iter().map(|item| item.name).collect();
        labels.extend(names::labels(&names).into_iter().map(Vec::from_iter));
    }
    Ok(items.into_iter().zip(labels).collect())
}

pub fn class(listing: &Arc<Listing>, is_a_zip: bool, programs: Programs) -> Result<Class> {
    let mut top = with_labels(listing, items(listing, 0, programs))?;
    // Zipping a folder, or unzipping, puts a folder around everything. On the disk it may also be a class of one.
    if let [(only, labels)] = &top[..]
        && only.is_a_folder
        && labels.is_empty()
    {
        let inner = with_labels(listing, items(listing, 1, programs))?;
        if is_a_zip || inner.iter().any(|(_, labels)| !labels.is_empty()) {
            top = inner;
        }
    }
    let mut by_key: BTreeMap<_, Vec<(&Item, &Label)>> = BTreeMap::new();
    for (item, labels) in &top {
        for label in labels {
            let name = if label.id.is_empty() { label.student.as_str() } else { "" };
            by_key.entry((label.system, &label.id, name)).or_default().push((item, label));
        }
    }
    let is_labelled = !by_key.is_empty();
    let mut submissions: Vec<Submission> =
        by_key.into_values().map(|items| labelled_submission(listing, items)).collect();
    let unlabelled: Vec<&Item> =
        top.iter().filter(|(_, labels)| labels.is_empty()).map(|(item, _)| item).collect();
    let (plain, left_out) = unlabelled_submissions(listing, &unlabelled, is_labelled);
    submissions.extend(plain);
    submissions.sort_by_cached_key(|it| (text::fold(&it.author.name), it.author.id.clone()));
    Ok(Class { submissions, left_out, is_labelled, encoding_note: listing.encoding_note.clone() })
}

/// Makes one student's submission from their labelled `items`, of which there is at least one.
fn labelled_submission(listing: &Arc<Listing>, mut items: Vec<(&Item, &Label)>) -> Submission {
    // The newest attempt comes first. A report that was handed in later does not take the place of a program.
    // `lab.txt` after `lab.py` is that program again, saved wrongly.
    let programs = items.iter().filter(|(item, _)| item.has_a_program());
    let program_stems: HashSet<String> = programs.flat_map(|(item, label)| item.plain_stems(label)).collect();
    items.sort_by_cached_key(|(item, label)| {
        let is_an_attempt =
            item.has_a_program() || item.plain_stems(label).iter().any(|stem| program_stems.contains(stem));
        std::cmp::Reverse((is_an_attempt, &label.order))
    });
    let (item, newest) = items[0];
    let mut files: Vec<Packed> = Vec::new();
    for (number, (item, label)) in items.iter().enumerate() {
        if label.system == CourseSystem::Canvas {
            let name = names::without_canvas_suffix(&label.file);
            let is_replaced = files.iter().any(|file| file.place == [name.as_str()]);
            for mut file in item.files(&name) {
                if is_replaced {
                    file.place.insert(0, format!("earlier-{number}"));
                }
                files.push(Packed { is_replaced, ..file });
            }
        } else if label.order == newest.order {
            files.extend(item.files(&label.file));
        }
    }
    let id = Some(newest.id.clone()).filter(|id| !id.is_empty());
    let author = Author {
        name: text::clean(&newest.student),
        id,
        late: newest.late,
        system: Some(newest.system),
        prefix: newest.prefix.clone(),
    };
    let attempts = || items.iter().filter(|(item, _)| item.has_a_program()).map(|(_, label)| label);
    let is_in_doubt = newest.system == CourseSystem::Brightspace
        && attempts().any(|label| label.order.is_empty())
        && attempts().any(|label| label.prefix != newest.prefix);
    let is_a_folder = item.unpacks_to_a_folder();
    Submission { author, name: item.name.into(), is_a_folder, is_in_doubt, files, listing: listing.clone() }
}

/// Sorts unlabelled items into submissions: one for each folder, and one for the files that share a stem. Also returns
/// the names that are nobody's.
fn unlabelled_submissions(
    listing: &Arc<Listing>,
    items: &[&Item],
    only_programs: bool,
) -> (Vec<Submission>, Vec<String>) {
    let mut students: BTreeMap<String, Submission> = BTreeMap::new();
    let mut left_out = Vec::new();
    let (programs, others): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|item| item.has_a_program());
    for item in programs.into_iter().chain(others) {
        let (name, extension) =
            item.name.rsplit_once('.').filter(|_| !item.is_a_folder).unwrap_or((item.name, ""));
        let key = text::fold(name);
        // An extra is a file such as `ada-report.pdf` beside `ada.py`.
        let is_an_extra =
            || key.match_indices(['-', '_', ' ']).any(|(at, _)| students.contains_key(&key[..at]));
        let is_a_note =
            || NOTES.contains(&extension.to_lowercase().as_str()) || extension.is_empty() || is_an_extra();
        if !item.has_a_program()
            && !students.contains_key(&key)
            && (only_programs || (!item.is_a_folder && is_a_note()))
        {
            left_out.push(item.name.to_owned());
            continue;
        }
        let new = || Submission {
            author: Author::named(name),
            name: item.name.into(),
            is_a_folder: item.unpacks_to_a_folder(),
            is_in_doubt: false,
            files: Vec::new(),
            listing: listing.clone(),
        };
        students.entry(key).or_insert_with(new).files.extend(item.files(item.name));
    }
    left_out.retain(|name| !["index.html", gradescope::METADATA].contains(&name.as_str()));
    (students.into_values().collect(), left_out)
}
