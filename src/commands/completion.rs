//! Completes a command or a name when Tab is pressed.

use super::table;
use crate::{game::ConnectionId, hall::Hall, text};

/// The commands whose first word after them is a name, with the other words that may stand there.
const TAKE_A_NAME: &[(&str, &[&str])] = &[
    ("challenge", &["anyone"]),
    ("tell", &["teacher"]),
    ("watch", &["all", "race"]),
    ("versus", &["random", "greedy", "solver"]),
    ("add", &["random", "greedy", "solver"]),
    ("project", &["me", "progress", "all"]),
    ("accept", &[]),
    ("decline", &[]),
    ("history", &[]),
    ("kick", &[]),
    ("mute", &[]),
    ("unmute", &[]),
    ("rename", &[]),
    ("token", &[]),
];
const PUZZLE_WORDS: [&str; 5] = ["lights", "slide", "easy", "medium", "hard"];

pub struct Completion {
    /// This is the typed line, with its last word taken as far as all candidates agree.
    pub line: String,
    /// When Tab could complete the word in several ways, they are listed here.
    pub candidates: Vec<String>,
}

pub fn complete(hall: &Hall, id: ConnectionId, typed: &str) -> Completion {
    let (before, word) = typed.split_at(typed.rfind(' ').map_or(0, |space| space + 1));
    let start = text::fold(word);
    let mut candidates = words_after(hall, id, &text::fold(before));
    candidates.retain(|candidate| text::fold(candidate).starts_with(&start));
    candidates.sort_by_cached_key(|candidate| text::fold(candidate));
    let line = match &candidates[..] {
        [] => typed.into(),
        [only] => return Completion { line: format!("{before}{only} "), candidates: Vec::new() },
        [first, .., last] => {
            let pairs = first.chars().zip(last.chars());
            let shared: String =
                pairs.take_while(|(a, b)| a.to_lowercase().eq(b.to_lowercase())).map(|(a, _)| a).collect();
            if shared.chars().count() > word.chars().count() {
                format!("{before}{shared}")
            } else {
                typed.into()
            }
        }
    };
    Completion { line, candidates }
}

/// Lists the words that could follow these folded ones.
fn words_after(hall: &Hall, id: ConnectionId, before: &str) -> Vec<String> {
    let people = hall.people();
    let Some(asker) = people.member_on(id).filter(|member| member.is_inside()) else { return Vec::new() };
    let words: Vec<&str> = before.split_whitespace().collect();
    let commands = || table::names_for(people.connections.is_teacher(id)).map(String::from).collect();
    let Some(first) = words.first() else { return commands() };
    let Some(spec) = table::find(first) else { return Vec::new() };
    if let Some((_, others)) = TAKE_A_NAME.iter().find(|(command, _)| *command == spec.name)
        && words.len() == 1
    {
        let members =
            people.members.in_room(asker.room()).filter(|it| it.is_inside() && it.id() != asker.id());
        let names = members.map(|member| member.player().name().to_string());
        return names.chain(others.iter().map(|word| word.to_string())).collect();
    }
    match spec.name {
        "help" if words.len() == 1 => commands(),
        _ if spec.usage.contains("PUZZLE") => PUZZLE_WORDS.map(String::from).into(),
        _ => Vec::new(),
    }
}
