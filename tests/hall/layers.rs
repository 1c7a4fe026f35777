//! Holds the lines that docs/architecture.md draws.

use std::{fs, path::Path};

/// A module may use only those before it.
const LAYERS: [&str; 24] = [
    "text",
    "puzzle",
    "search",
    "strategy",
    "game",
    "protocol",
    "shares",
    "course",
    "hall",
    "session",
    "view",
    "wire",
    "files",
    "solver",
    "config",
    "class_list",
    "client",
    "marking",
    "store",
    "server",
    "web",
    "service",
    "lab",
    "cli",
];
const PURE: usize = 11;
const IMPURE: [&str; 9] = [
    "tokio",
    "std::net",
    "std::fs",
    "Instant",
    "SystemTime",
    "thread::",
    "rand::rng(",
    "tracing",
    "println!",
];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        _ if path.file_stem().unwrap() == "tests" => String::new(),
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs"))
            .unwrap_or_default()
            .lines()
            .filter(|line| !line.trim().starts_with("//"))
            .flat_map(|line| [line, "\n"])
            .collect(),
    }
}

/// The first name of each path after `prefix`, also inside braces.
fn imports<'a>(source: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for rest in source.split(prefix).skip(1) {
        let (mut depth, mut at_start) = (0, true);
        for piece in rest.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            if at_start && !word.is_empty() {
                found.push(word);
                at_start = false;
            }
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            at_start |= depth == 1 && piece.ends_with(',');
            if depth <= 0 {
                break;
            }
        }
    }
    found
}

#[test]
fn modules_use_only_those_above_them_and_the_core_is_pure() {
    for (index, layer) in LAYERS.into_iter().enumerate() {
        let source = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        assert!(!source.is_empty(), "{layer}");
        for used in imports(&source, "crate::") {
            assert!(LAYERS[..=index].contains(&used), "{layer} uses {used}");
        }
        for word in IMPURE.into_iter().filter(|_| index < PURE) {
            assert!(!source.contains(word), "{layer} uses {word}");
        }
    }
    assert_eq!(
        imports("use crate::{a::{B, c},\n d, e::F}; crate::g::h(x, y)", "crate::"),
        ["a", "d", "e", "g"]
    );
}

#[test]
fn marking_uses_nothing_of_the_hall() {
    let source = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/marking"));
    for used in imports(&source, "crate::") {
        assert!(
            ["text", "puzzle", "search", "game", "protocol", "files", "client", "marking"].contains(&used),
            "{used}"
        );
    }
}

#[test]
fn no_part_of_the_hall_takes_the_whole_hall() {
    let hall = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/hall");
    for part in fs::read_dir(hall).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        assert!(!source(&part).split(|c: char| !c.is_alphanumeric()).any(|word| word == "Hall"), "{part:?}");
    }
}

/// The siblings that a module uses, by their own names or by what `mod.rs` takes from them.
fn siblings_used(folder: &Path, module: &str, siblings: &[String]) -> Vec<String> {
    let (own, parent) = (source(&folder.join(module)), source(&folder.join("mod")));
    let mut names = imports(&own, "super::");
    names.extend(imports(&own, &format!("crate::{}::", folder.file_name().unwrap().display())));
    let is_used = |sibling: &&String| {
        let exported = imports(&parent, &format!("use {sibling}::"));
        *sibling != module && names.iter().any(|name| name == sibling || exported.contains(name))
    };
    siblings.iter().filter(is_used).cloned().collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in ["puzzle", "puzzle/slide", "session"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
        let stem = |entry: fs::DirEntry| entry.path().file_stem().unwrap().display().to_string();
        let mut left: Vec<String> = fs::read_dir(&folder).unwrap().flatten().map(stem).collect();
        left.retain(|module| module != "mod");
        while let Some(index) =
            left.iter().position(|module| siblings_used(&folder, module, &left).is_empty())
        {
            left.remove(index);
        }
        assert!(left.is_empty(), "a circle among {left:?}");
    }
}

#[test]
fn every_choice_between_the_puzzles_is_a_match_that_the_compiler_checks() {
    let source = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    for line in source.lines().filter(|line| line.contains("Kind::Lights") || line.contains("Kind::Slide")) {
        let before = line.split("Kind::").next().unwrap().trim_end();
        let is_a_test = before.ends_with("==") || before.ends_with("!=") || before.ends_with("if let");
        assert!(!is_a_test && !before.contains("matches!("), "{line}");
    }
}
