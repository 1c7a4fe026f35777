//! A board that was pasted from a program.

use super::KEYWORDS;

/// Whether there are enough digits for a board, or brackets around some cells.
pub fn has_a_board(words: &str) -> bool {
    words.matches(|c: char| c.is_ascii_digit()).count() > 4
        || words.contains(['[', '(', '{'])
        || words.matches("true").count() + words.matches("false").count() > 1
        || words.split([' ', ',']).filter(|word| word.parse::<u8>().is_ok()).count() > 2
}

/// Drops what a program has around a list: `start = np.array([...], dtype=int)`, or `{"start": [...]}`.
pub fn without_code(words: &str) -> String {
    let words = words.split(", dtype=").next().unwrap_or(words);
    let words = match words.split_once(':') {
        Some((key, list)) if key.starts_with('{') => list,
        Some(_) | None => words,
    };
    let (options, list) = match words.split_once('=') {
        Some((declared, list)) => (declared.trim_end().rsplit_once(' ').unwrap_or_default().0, list),
        None => ("", words),
    };
    let mut kept: Vec<&str> = options.split(' ').filter(|word| KEYWORDS.contains(word)).collect();
    for word in list.split(' ') {
        match word.split_once('(') {
            Some((function, inside)) if function.starts_with(char::is_alphabetic) => {
                kept.extend(["(", inside])
            }
            Some(_) | None => kept.push(word),
        }
    }
    kept.join(" ")
}
