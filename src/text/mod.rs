//! Makes what people type safe to parse and safe to show to others.

mod page;
mod spelling;
mod wording;

pub use page::{Page, pad};
pub use spelling::{name_words, plain, words};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
pub use wording::{Wording, advised};

/// More marks than this on one letter only serve to smear it over other lines.
const MAX_STACKED_MARKS: usize = 3;
const MAX_QUOTED_CHARS: usize = 24;
const MAX_WORD_CHARS: usize = 48;
/// One character can normalize to eighteen, and no command has use for more of them than this.
const MAX_NORMALIZED_CHARS: usize = 128;

/// Whether a character takes no room, or reorders the text around it.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}'
            | '\u{e000}'..='\u{f8ff}')
}

/// Drops invisible characters, and turns each run of white space into one space.
pub fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    let mut marks = 0;
    for word in text.split_whitespace() {
        if !cleaned.is_empty() && !cleaned.ends_with(' ') {
            cleaned.push(' ');
        }
        for c in word.chars().filter(|&c| !is_invisible(c)) {
            marks = if !c.is_ascii() && is_combining_mark(c) { marks + 1 } else { 0 };
            if marks <= MAX_STACKED_MARKS {
                cleaned.push(c);
            }
        }
    }
    cleaned.truncate(cleaned.trim_end().len());
    cleaned
}

/// Returns the form in which words are compared: clean, lower case, with wide letters and dashes made plain.
pub fn fold(text: &str) -> String {
    let cleaned = clean(text);
    if cleaned.is_ascii() || cleaned.chars().filter(|c| !c.is_ascii()).count() > MAX_NORMALIZED_CHARS {
        return cleaned.to_ascii_lowercase();
    }
    let plain = |c| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{d7}' => 'x',
        _ => c,
    };
    cleaned.nfkc().flat_map(char::to_lowercase).map(plain).collect()
}

/// Strips the quotation marks that a shell would need around the text.
pub fn unquoted(text: &str) -> &str {
    let inside = text
        .strip_prefix(['"', '\'', '\u{201c}'])
        .and_then(|rest| rest.strip_suffix(['"', '\'', '\u{201d}']));
    inside.map_or(text, str::trim)
}

/// Cuts text that should be a word or two, so that looking it up stays cheap.
pub fn shorten(text: &str) -> String {
    text.chars().take(MAX_WORD_CHARS).collect()
}

/// Returns the visible start of a line that a program printed, with its spaces as they were.
pub fn printable(line: &str, most_chars: usize) -> String {
    line.replace('\t', "    ").chars().filter(|&c| !is_invisible(c)).take(most_chars).collect()
}

/// Returns a short, harmless copy of someone's input, for an error message.
pub fn quote(text: &str) -> String {
    let cleaned = clean(text).replace(char::REPLACEMENT_CHARACTER, "?");
    let shown: String = cleaned.chars().take(MAX_QUOTED_CHARS).collect();
    let rest = if shown.len() < cleaned.len() { "..." } else { "" };
    format!("\"{shown}{rest}\"")
}

/// Returns the candidate that `word` is most likely a typo of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = match word.chars().count() {
        0..=1 | 25.. => return None,
        2..=4 => 1,
        _ => 2,
    };
    let distance = |candidate: &str| match strsim::osa_distance(word, candidate) {
        far if far > allowed && word.len() >= 3 && candidate.starts_with(word) => allowed,
        distance => distance,
    };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate), candidate));
    scored
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|found| found.1)
}

/// Returns ` Did you mean ...?` with the nearest candidate, or an empty string if none is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|near| format!(" Did you mean {near}?")).unwrap_or_default()
}

/// Writes a number with its noun, as in `1 move` and `2 moves`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Ends a list that was cut with how many more there are, if there are any.
pub fn with_more(list: String, left_out: usize) -> String {
    if left_out == 0 { list } else { format!("{list} and {} more", grouped(left_out as u64)) }
}

/// Joins the first few of `total` things, as in `Ada, Ben and Cy` or `Ada, Ben and 7 more`.
pub fn enumerate(first: &[impl ToString], total: usize) -> String {
    let words: Vec<String> = first.iter().map(ToString::to_string).collect();
    match &words[..] {
        [before @ .., last] if total == words.len() && total > 1 => {
            format!("{} and {last}", before.join(", "))
        }
        _ => with_more(words.join(", "), total.saturating_sub(words.len())),
    }
}

/// Writes a number with commas between the thousands, as in `530,189`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Writes a span of time in the largest unit that suits it.
pub fn span(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "year"), (86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (length, unit) = UNITS.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "second"));
    count((seconds / length).round() as u64, unit)
}

/// Writes a time as minutes and seconds, as in `4:07`.
pub fn clock(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Reads the words people use for yes and no.
pub fn on_off(word: &str) -> Option<bool> {
    match fold(word).as_str() {
        "on" | "true" | "yes" | "1" => Some(true),
        "off" | "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_keeps_only_what_can_be_seen() {
        assert_eq!(clean("\u{feff} a\u{202e}b\t\u{200b} \u{a0}c\x07\u{9b} \u{200b}"), "ab c");
        assert_eq!(clean(&format!("e{}", "\u{301}".repeat(50))).chars().count(), 4);
        assert_eq!(fold("ＰＬＡＹ 8\u{2013}Puzzle 3\u{d7}3"), "play 8-puzzle 3x3");
    }

    #[test]
    fn folding_cannot_be_made_to_multiply_a_line() {
        let line = "\u{fdfa}".repeat(1300);
        assert_eq!(fold(&line).len(), line.len());
    }

    #[test]
    fn only_near_misses_are_suggested() {
        let words = ["watch", "who", "history"];
        assert_eq!(nearest("wacth", words), Some("watch"));
        assert_eq!(nearest("hist", words), Some("history"));
        assert_eq!(nearest("banana", words), None);
    }

    #[test]
    fn figures_are_worded_for_people() {
        assert_eq!(count(530_189, "move"), "530,189 moves");
        assert_eq!(span(265_000.0), "3 days");
        assert_eq!(clock(247), "4:07");
    }
}
