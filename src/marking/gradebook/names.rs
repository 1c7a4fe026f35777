//! Whether two spellings are one name, or one id.

use unicode_normalization::UnicodeNormalization;

use crate::text::{
    plain, {self},
};

const MAX_WORDS: usize = 12;

#[derive(Debug, Clone, Default)]
pub struct Name {
    /// Its words run together, starting from each, since any of them may start the last name.
    pub forms: Vec<String>,
    /// The same with every letter outside ASCII left out.
    ascii_forms: Vec<String>,
    /// A system or a spreadsheet may have dropped such letters from it, or put question marks for them.
    may_have_lost_letters: bool,
}

fn forms(name: &str) -> Vec<String> {
    let mut words: Vec<String> =
        name.split([' ', ',', '_', '-', '.']).map(plain).filter(|word| !word.is_empty()).collect();
    let mut forms = vec![words.concat()];
    for _ in 1..words.len().min(MAX_WORDS) {
        words.rotate_left(1);
        forms.push(words.concat());
    }
    forms
}

impl Name {
    pub fn new(name: &str) -> Self {
        let name: String = name.nfc().collect();
        let mut whole = forms(&name);
        whole.retain(|form| !form.is_empty());
        let ascii_forms = forms(&name.replace(|c: char| !c.is_ascii(), ""));
        Self { forms: whole, ascii_forms, may_have_lost_letters: name.is_ascii() || name.contains('?') }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.forms.iter().any(|form| other.forms.contains(form))
    }

    /// Enough to confirm an id, though not to find a student.
    pub fn confirms(&self, other: &Self) -> bool {
        let is_damaged = self.may_have_lost_letters || other.may_have_lost_letters;
        self.agrees_with(other)
            || (is_damaged && self.ascii_forms.iter().any(|form| other.ascii_forms.contains(form)))
    }
}

/// Without Brightspace's `#`, and without the leading zeros that Excel drops or the marks that keep them.
pub fn id_key(id: &str) -> String {
    let id = text::fold(id.trim_start_matches(['#', '\'', '=']).trim_matches('"'));
    match id.strip_suffix(".0").unwrap_or(&id).parse::<u128>() {
        Ok(number) => number.to_string(),
        Err(_) => id,
    }
}
