//! Holds the lines that docs/architecture.md draws.

use std::{fs, path::Path};

/// A module may use only those before it.
const LAYERS: [&str; 22] = [
    "text",
    "puzzle",
    "search",
    "strategy",
    "game",
    "protocol",
    "hall",
    "session",
    "view",
    "wire",
    "files",
    "solver",
    "config",
    "class_list",
    "store",
    "server",
    "web",
    "service",
    "program",
    "client",
    "lab",
    "cli",
];
const PURE: usize = 9;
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

/// The first name of each path after `crate::`, also inside braces.
fn imports(source: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for rest in source.split("crate::").skip(1) {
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
        for used in imports(&source) {
            assert!(LAYERS[..=index].contains(&used), "{layer} uses {used}");
        }
        for word in IMPURE.into_iter().filter(|_| index < PURE) {
            assert!(!source.contains(word), "{layer} uses {word}");
        }
    }
    assert_eq!(imports("use crate::{a::{B, c},\n d, e::F}; crate::g::h(x, y)"), ["a", "d", "e", "g"]);
}

#[test]
fn no_part_of_the_hall_takes_the_whole_hall() {
    let hall = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/hall");
    for part in fs::read_dir(hall).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        assert!(!source(&part).split(|c: char| !c.is_alphanumeric()).any(|word| word == "Hall"), "{part:?}");
    }
}
