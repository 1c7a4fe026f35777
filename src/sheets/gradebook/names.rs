//! Whether two spellings are one name.

use unicode_normalization::UnicodeNormalization;

use crate::text;

const MAX_WORDS: usize = 8;
const MAX_CHARS: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Name {
    /// Each form is the words run together, starting from another, since any of them may start the last name.
    pub forms: Vec<String>,
    /// The forms are kept a second time, with every letter outside ASCII left out.
    ascii_forms: Vec<String>,
    /// A system or a spreadsheet may have dropped such letters from it, or put question marks for them.
    may_have_lost_letters: bool,
}

fn forms(name: &str) -> Vec<String> {
    let mut words: Vec<String> =
        name.split([' ', ',', '_', '-', '.']).map(text::plain).filter(|word| !word.is_empty()).collect();
    let mut forms = vec![words.concat()];
    for _ in 1..words.len().min(MAX_WORDS) {
        words.rotate_left(1);
        forms.push(words.concat());
    }
    forms
}

impl Name {
    pub fn new(name: &str) -> Self {
        let name: String = name.nfc().take(MAX_CHARS).collect();
        let mut whole = forms(&name);
        whole.retain(|form| !form.is_empty());
        let ascii_forms = forms(&name.replace(|c: char| !c.is_ascii(), ""));
        Self { forms: whole, ascii_forms, may_have_lost_letters: name.is_ascii() || name.contains('?') }
    }

    /// Whether the two are alike enough to confirm an id, which is less than it takes to find a student.
    pub fn confirms(&self, other: &Self) -> bool {
        let is_damaged = self.may_have_lost_letters || other.may_have_lost_letters;
        self.forms.iter().any(|form| other.forms.contains(form))
            || (is_damaged && self.ascii_forms.iter().any(|form| other.ascii_forms.contains(form)))
    }
}
