//! Names: which are valid, which collide, and the friendly ones that newcomers get.

use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::skeleton;

use super::{Hall, Refusal};
use crate::{game::SeatId, protocol::ErrorCode, puzzle::Dice, text};

const MAX_NAME_CHARS: usize = 20;
const ADJECTIVES: [&str; 48] = [
    "able", "amber", "bold", "brave", "bright", "brisk", "calm", "clever", "cosy", "daring", "deft", "eager",
    "fair", "fleet", "frank", "gentle", "glad", "golden", "grand", "happy", "hardy", "jolly", "keen", "kind",
    "lively", "loyal", "lucky", "mellow", "merry", "mighty", "neat", "nimble", "noble", "plucky", "proud",
    "quick", "quiet", "ready", "sharp", "silver", "smart", "snappy", "steady", "sunny", "swift", "tidy",
    "wise", "witty",
];
const ANIMALS: [&str; 48] = [
    "alpaca", "badger", "bison", "crane", "deer", "dingo", "dove", "eagle", "egret", "elk", "falcon",
    "ferret", "finch", "fox", "gecko", "hare", "hawk", "heron", "ibex", "ibis", "jay", "kiwi", "koala",
    "lark", "lemur", "lion", "llama", "lynx", "marten", "moose", "newt", "orca", "otter", "owl", "panda",
    "puffin", "puma", "quail", "raven", "robin", "seal", "stork", "swan", "tapir", "tiger", "wolf", "wren",
    "zebra",
];

/// A valid name, with the forms in which it is compared.
#[derive(Debug, Clone)]
pub struct Name {
    pub text: Arc<str>,
    /// What it looks like whatever its case, and what it looks like as written. `Ian` needs both: it
    /// must meet `ian` and `lan`, which need not meet each other.
    keys: [Box<str>; 2],
}

impl Name {
    pub fn parse(typed: &str) -> Result<Self, Refusal> {
        let name = Self::new(&Self::tidy(typed));
        let allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || c == '-' || c == '_';
        if !name.text.starts_with(|c: char| c.is_alphabetic() && !is_combining_mark(c)) {
            return ErrorCode::BadArgument.refuse("A name starts with a letter, as in: name Ada");
        }
        if !name.text.chars().all(allowed) {
            return ErrorCode::BadArgument.refuse("A name has only letters, digits, - and _.");
        }
        if name.text.chars().count() > MAX_NAME_CHARS {
            return ErrorCode::BadArgument.refuse(format!("A name has at most {MAX_NAME_CHARS} characters."));
        }
        Ok(name)
    }

    /// Keeps one character too many, so that a long name is refused rather than cut.
    fn tidy(typed: &str) -> String {
        text::clean(typed).nfkc().take(MAX_NAME_CHARS + 1).map(|c| if c == ' ' { '-' } else { c }).collect()
    }

    pub(super) fn new(text: &str) -> Self {
        let look = |text: &str| skeleton(text).collect::<String>().to_lowercase();
        let keys = [look(&text.to_uppercase().to_lowercase()), look(&look(text))];
        Self { text: text.into(), keys: keys.map(String::into_boxed_str) }
    }

    /// Whether some part of this looks like a word in lower-case ASCII.
    pub fn contains(&self, word: &str) -> bool {
        self.keys[0].replace(['-', '_'], "").contains(&*Self::new(word).keys[0])
    }

    /// Whether this could be taken for a word in lower-case ASCII.
    pub fn resembles(&self, word: &str) -> bool {
        let word = Self::new(word);
        // In capitals, an I is read as itself: ALI is no attempt at `all`.
        let capitals = self.text.bytes().all(|byte| byte.is_ascii_uppercase());
        self.keys[0] == word.keys[0] || (!capitals && self.keys[1] == word.keys[0])
    }
}

impl Hall {
    /// The seat that has this name or its look-alike, held seats included.
    pub fn holder(&self, name: &Name) -> Option<SeatId> {
        name.keys.iter().find_map(|key| self.names.get(key)).copied()
    }

    pub fn find(&self, typed: &str) -> Result<SeatId, Refusal> {
        self.holder(&Name::new(&Name::tidy(typed))).ok_or_else(|| {
            let some_names = self.seats.values().filter(|seat| seat.is_listed()).take(500);
            let near = text::suggestion(&text::fold(typed), some_names.map(|seat| &*seat.name.text));
            ErrorCode::NotFound
                .because(format!("Nobody here is called {}.{near} Type who for a list.", text::quote(typed)))
        })
    }

    /// Whether nobody but `seat` has this name or its look-alike.
    pub fn is_free_for(&self, seat: SeatId, name: &Name) -> bool {
        name.keys.iter().filter_map(|key| self.names.get(key)).all(|&holder| holder == seat)
    }

    pub(super) fn claim(&mut self, seat: SeatId, name: &Name) {
        self.names.extend(name.keys.iter().map(|key| (key.clone(), seat)));
    }

    pub(super) fn unclaim(&mut self, seat: SeatId, name: &Name) {
        for key in &name.keys {
            if self.names.get(key) == Some(&seat) {
                self.names.remove(key);
            }
        }
    }

    /// The first of `candidate(0)`, `candidate(1)`, ... that nobody has.
    pub(super) fn free_name(&mut self, candidate: impl Fn(u64, &mut Dice) -> String) -> Name {
        let mut attempt = 0;
        loop {
            let name = Name::new(&candidate(attempt, &mut self.dice));
            if self.holder(&name).is_none() {
                return name;
            }
            attempt += 1;
        }
    }

    pub(super) fn friendly_name(&mut self) -> Name {
        self.free_name(|attempt, dice| {
            let name = format!(
                "{}-{}",
                ADJECTIVES[dice.below(ADJECTIVES.len())],
                ANIMALS[dice.below(ANIMALS.len())]
            );
            if attempt < 4 { name } else { format!("{name}-{}", dice.below(1000)) }
        })
    }
}
