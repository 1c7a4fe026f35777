//! Turns a name on a class list into a name in the hall.

use super::parse_unreserved_name;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{
    hall::{MAX_NAME_CHARS, Name, Names},
    puzzle::Dice,
    text,
};

/// Splits a name into words, given name first, and drops the characters that a name in the hall may not have.
fn words(name: &str) -> Vec<String> {
    let in_order = match name.split_once(',') {
        Some((family, given)) => format!("{given} {family}"),
        None => name.into(),
    };
    let is_allowed = |c: &char| c.is_alphanumeric() || is_combining_mark(*c) || *c == '-';
    let words = in_order.split_whitespace().map(|word| word.nfkc().filter(is_allowed).collect::<String>());
    words.filter(|word| word.contains(char::is_alphanumeric)).collect()
}

/// Returns a key for comparing names, which is the same for `Lee, Sam` and `sam lee`.
pub fn name_key(name: &str) -> String {
    text::fold(&words(name).join(" "))
}

/// Names a bot after its author, shortened to fit and ending in `-bot`. A `number` above 1 is included.
pub fn bot_name(author: &str, number: usize) -> String {
    let ending = if number > 1 { format!("-{number}-bot") } else { "-bot".into() };
    let words = words(&author.replace(['_', '.'], " "));
    let whole = words.join("-");
    let room = MAX_NAME_CHARS - ending.len();
    let stem = match &words[..] {
        [first, .., last] if whole.chars().count() > room => format!("{first}-{last}"),
        _ => whole,
    };
    let start = if stem.starts_with(char::is_alphabetic) { "" } else { "no-" };
    let stem: String = format!("{start}{stem}").chars().take(room).collect();
    format!("{}{ending}", stem.trim_end_matches('-'))
}

/// Makes a free hall name from as much of the name as fits, with a number if somebody has it already.
pub fn hall_name(name: &str, taken: &Names, dice: &mut Dice) -> Name {
    let words = words(name);
    let first = words.first().map_or("", String::as_str);
    let last = words.last().map_or("", String::as_str);
    let cut = |name: String| name.chars().take(MAX_NAME_CHARS).collect::<String>();
    let mut forms = vec![words.join("-")];
    if words.len() > 1 {
        forms.push(cut(format!("{first}-{last}")));
    }
    forms.extend([cut(first.into()), cut(format!("student-{first}"))]);
    let usable = forms
        .iter()
        .filter_map(|form| parse_unreserved_name(form).ok())
        .find(|name| !name.contains("teacher"));
    let wanted = usable.unwrap_or_else(|| Name::new("student"));
    if taken.is_free(&wanted) { wanted } else { taken.numbered(&wanted.text, 2, dice) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::StudentId;

    #[test]
    fn hall_names_are_valid_distinct_and_recognisable() {
        let (mut taken, mut dice) = (Names::default(), Dice::from_word("names"));
        for (number, (listed, expected)) in (1..).zip([
            ("O'Brien, Zoë", "Zoë-OBrien"),
            ("Lee, Sam", "Sam-Lee"),
            ("SAM LEE", "SAM-LEE-2"),
            ("李, 明", "明-李"),
            ("María de los Ángeles García", "María-García"),
            ("Watch", "student-Watch"),
            ("=cmd|calc", "cmdcalc"),
            ("Tom Teacher", "Tom"),
        ]) {
            let name = hall_name(listed, &taken, &mut dice);
            assert_eq!(&*name.text, expected);
            taken.reserve(StudentId(number), &name);
        }
    }
}
