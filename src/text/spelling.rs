//! Comparing names that may be spelled in more than one way.

use unicode_normalization::UnicodeNormalization;

use super::fold;

/// Letters whose accent is no mark of its own in Unicode.
const PLAIN_LETTERS: [(char, &str); 8] =
    [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ð', "d"), ('ı', "i"), ('ß', "ss"), ('æ', "ae"), ('œ', "oe")];

/// Returns the text without case, accents, punctuation and spaces.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    for c in fold(text).nfd().filter(|c| c.is_alphanumeric() && *c != 'ʼ') {
        match PLAIN_LETTERS.iter().find(|letter| letter.0 == c) {
            Some((_, letters)) => plain += letters,
            None => plain.push(c),
        }
    }
    plain
}

/// Returns the [`plain`] words of a name, sorted, so that `Lee, Sam` and `sam-lee` compare equal.
pub fn name_words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = fold(name).split([' ', ',', '_', '-', '.']).map(plain).collect();
    words.retain(|word| !word.is_empty());
    words.sort_unstable();
    words
}

/// Gives the [`plain`] words of a heading or a title in their order. `FirstName` and `lab2` have two each.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut before = ' ';
    for c in text.nfc() {
        if (before.is_lowercase() && c.is_uppercase()) || before.is_numeric() != c.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(c);
        before = c;
    }
    spaced.split(|c: char| !c.is_alphanumeric()).map(plain).filter(|word| !word.is_empty()).collect()
}
