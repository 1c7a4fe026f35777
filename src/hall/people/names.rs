//! Names: which are valid, which collide, who has which, and the friendly ones that newcomers get.
//!
//! Members and house bots share one set of names and numbers. A student's name is kept for them all term.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::skeleton;

use crate::{
    game::{NameWriter, Nature, Origin, Player, PlayerId, StudentId},
    protocol::{ErrorCode, Refusal},
    puzzle::Dice,
    text,
};

pub const MAX_NAME_CHARS: usize = 20;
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
    /// Two names collide if they share a key. The first two are the name in any letter case, with foreign
    /// look-alikes read before and after it is lowered. The last is how it looks as written: `Ian` must
    /// meet `ian` and `lan`, but not `Lan`.
    keys: [Box<str>; 3],
}

impl Name {
    pub fn parse(typed: &str) -> Result<Self, Refusal> {
        let name = Self::new(&Self::tidy(typed));
        let allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '-' | '_' | '\'');
        if !name.text.starts_with(|c: char| c.is_alphabetic() && !is_combining_mark(c)) {
            return ErrorCode::BadArgument.refuse("A name starts with a letter, as in: name Ada");
        }
        if !name.text.chars().all(allowed) {
            return ErrorCode::BadArgument.refuse("A name has only letters, digits, -, _ and '.");
        }
        if name.text.chars().count() > MAX_NAME_CHARS {
            return ErrorCode::BadArgument.refuse(format!("A name has at most {MAX_NAME_CHARS} characters."));
        }
        Ok(name)
    }

    /// Keeps one character too many, so that a long name is refused rather than cut.
    fn tidy(typed: &str) -> String {
        let plain = |c| match c {
            ' ' => '-',
            '\u{2019}' | '\u{2bc}' => '\'',
            _ => c,
        };
        text::clean(typed).nfkc().take(MAX_NAME_CHARS + 1).map(plain).collect()
    }

    pub fn new(text: &str) -> Self {
        let lowered = text.to_uppercase().to_lowercase();
        let keys = [
            replace_lookalikes(&lowered).to_lowercase(),
            replace_lookalikes(text).to_lowercase(),
            format!("={}", replace_lookalikes(text).replace('I', "l")),
        ];
        Self { text: text.into(), keys: keys.map(String::into_boxed_str) }
    }

    /// Returns whether part of the name looks like `word`, which must be lower-case ASCII.
    pub fn contains(&self, word: &str) -> bool {
        self.bare_keys().any(|key| key.contains(word))
    }

    /// Gives the keys without accents or separators. A guest who shares one with a student could pass for them.
    fn bare_keys(&self) -> impl Iterator<Item = Box<str>> {
        // Other scripts write vowels as combining marks, so only the block of accents is left out.
        let is_a_letter = |c: &char| !matches!(c, '-' | '_' | '\'' | '\u{300}'..='\u{36f}');
        self.keys.iter().map(move |key| key.nfd().filter(is_a_letter).collect::<String>().into())
    }

    /// Returns whether the name could be mistaken for `word`, which must be lower-case ASCII.
    pub fn resembles(&self, word: &str) -> bool {
        // In capitals, an I is read as itself: ALI is no attempt at `all`.
        let capitals = self.text.bytes().all(|byte| byte.is_ascii_uppercase());
        let [lowered, read, as_written] = &self.keys;
        **lowered == *word
            || **read == *word
            || (!capitals && as_written.to_lowercase() == format!("={word}"))
    }
}

/// Replaces digits and foreign letters with the Latin letters that they resemble. Latin letters stay as they are, or
/// `m` would collide with `rn`.
fn replace_lookalikes(text: &str) -> String {
    let mut look = String::new();
    for c in text.chars() {
        match c {
            '1' => look.push('l'),
            '0' => look.push('O'),
            _ if c.is_ascii() => look.push(c),
            _ => look.extend(skeleton(c.encode_utf8(&mut [0; 4]))),
        }
    }
    look
}

#[derive(Debug, Default)]
pub struct Names {
    writer: NameWriter,
    /// The player who has each name, listed under each of the name's keys.
    holders: HashMap<Box<str>, Player>,
    reserved: HashMap<Box<str>, StudentId>,
    reservations: HashMap<StudentId, Name>,
    /// How many reservations have each bare key. Zoe and Zoë may both be students.
    reserved_bare: HashMap<Box<str>, usize>,
    last_number: u64,
}

impl Names {
    pub fn new(last_number: u64) -> Self {
        Self { last_number, ..Self::default() }
    }

    pub fn last_number(&self) -> u64 {
        self.last_number
    }

    /// Creates a player with the next id. The caller must have checked that the name is free.
    pub fn create_player(&mut self, name: &Name, nature: Nature, origin: Origin) -> Player {
        self.last_number += 1;
        let player = Player::new(PlayerId(self.last_number), name.text.clone(), nature, origin);
        self.hold(&player, name);
        player
    }

    fn hold(&mut self, player: &Player, name: &Name) {
        for key in &name.keys {
            self.holders.insert(key.clone(), player.clone());
        }
    }

    /// Returns everyone who has this name or one that looks like it.
    pub fn holders(&self, name: &Name) -> impl Iterator<Item = &Player> {
        name.keys.iter().filter_map(|key| self.holders.get(key))
    }

    /// Keeps a name for a student, in place of any that was kept for them before.
    pub fn reserve(&mut self, student: StudentId, name: &Name) {
        self.release_reservation(student);
        self.reservations.insert(student, name.clone());
        self.reserved.extend(name.keys.iter().map(|key| (key.clone(), student)));
        for key in name.bare_keys() {
            *self.reserved_bare.entry(key).or_default() += 1;
        }
    }

    pub fn release_reservation(&mut self, student: StudentId) {
        let Some(name) = self.reservations.remove(&student) else { return };
        for key in &name.keys {
            if self.reserved.get(key) == Some(&student) {
                self.reserved.remove(key);
            }
        }
        for key in name.bare_keys() {
            if let Entry::Occupied(mut count) = self.reserved_bare.entry(key) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
    }

    /// Returns whether a name differs from a student's by no more than its accents and separators.
    pub fn could_pass_for_a_student(&self, name: &Name) -> bool {
        name.bare_keys().any(|key| self.reserved_bare.contains_key(&key))
    }

    /// Lists the guests and bots who could pass for a student, in the order of their arrival.
    pub fn guests_with_reserved_names(&self) -> Vec<Player> {
        let mut guests: Vec<&Player> = self.holders.values().filter(|it| it.student().is_none()).collect();
        guests.sort_unstable_by_key(|guest| guest.id);
        guests.dedup();
        guests
            .into_iter()
            .filter(|guest| self.could_pass_for_a_student(&Name::new(&guest.name())))
            .cloned()
            .collect()
    }

    /// Returns the students for whom this name, or one that looks like it, is reserved.
    pub fn reserved_for(&self, name: &Name) -> impl Iterator<Item = StudentId> {
        name.keys.iter().filter_map(|key| self.reserved.get(key)).copied()
    }

    pub fn is_free(&self, name: &Name) -> bool {
        self.holders(name).next().is_none() && self.reserved_for(name).next().is_none()
    }

    pub fn find_student(&self, typed: &str) -> Option<StudentId> {
        self.reserved_for(&Name::new(&Name::tidy(typed))).next()
    }

    pub fn find(&self, typed: &str) -> Option<Player> {
        self.holders(&Name::new(&Name::tidy(typed))).next().cloned()
    }

    /// Registers the name that a player already goes by. Returns false if it is now somebody else's.
    pub fn reclaim(&mut self, player: &Player) -> bool {
        let name = Name::new(&player.name());
        let is_free = self.holders(&name).all(|holder| holder == player)
            && self.reserved_for(&name).all(|student| player.student() == Some(student))
            && (player.student().is_some() || !self.could_pass_for_a_student(&name));
        if is_free {
            self.hold(player, &name);
        }
        is_free
    }

    /// Frees a player's name for others. The player still goes by it in what they have played.
    pub fn release(&mut self, player: &Player) {
        for key in &Name::new(&player.name()).keys {
            if self.holders.get(key) == Some(player) {
                self.holders.remove(key);
            }
        }
    }

    pub fn rename(&mut self, player: &Player, name: &Name) {
        self.release(player);
        self.relabel(player, name.text.clone());
        self.hold(player, name);
    }

    /// Changes the name that a player shows, without reserving it. No other code can write a name.
    pub fn relabel(&mut self, player: &Player, name: Arc<str>) {
        self.writer.set_name(player, name);
    }

    fn first_free(&self, mut candidate: impl FnMut(usize) -> String) -> Name {
        let mut attempt = 0;
        loop {
            let name = Name::new(&candidate(attempt));
            if self.is_free(&name) && !self.could_pass_for_a_student(&name) {
                return name;
            }
            attempt += 1;
        }
    }

    pub fn generate_name(&self, dice: &mut Dice) -> Name {
        self.first_free(|attempt| {
            let adjective = ADJECTIVES[dice.below(ADJECTIVES.len())];
            let animal = ANIMALS[dice.below(ANIMALS.len())];
            if attempt < 4 {
                format!("{adjective}-{animal}")
            } else {
                format!("{adjective}-{animal}-{}", dice.below(1000))
            }
        })
    }

    /// Returns a free name `stem-N`, with N from `lowest` up. Low numbers are friendlier, but from 10 on they are drawn
    /// at random, since trying each in turn is slow in a crowd.
    pub fn numbered(&self, stem: &str, lowest: usize, dice: &mut Dice) -> Name {
        self.first_free(|attempt| {
            let in_turn = lowest + attempt;
            let number = if in_turn < 10 { in_turn } else { 10 + dice.below(attempt * attempt) };
            let ending = format!("-{number}");
            stem.chars().take(MAX_NAME_CHARS - ending.len()).chain(ending.chars()).collect()
        })
    }

    #[cfg(test)]
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.holders.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_shows_through_every_reference_and_frees_the_old_one() {
        let mut names = Names::new(0);
        let player = names.create_player(&Name::new("rude"), Nature::Person, Origin::default());
        let in_a_standing = player.clone();
        names.rename(&player, &Name::new("Sam"));
        assert_eq!(&*in_a_standing.name(), "Sam");
        assert_eq!([names.find("RUDE"), names.find("sam")], [None, Some(player)]);
    }

    #[test]
    fn a_released_name_comes_back_only_if_it_is_still_free() {
        let (mut names, name) = (Names::new(0), Name::new("Wilhelmina-Wordsmith"));
        let first = names.create_player(&name, Nature::Person, Origin::default());
        names.release(&first);
        let second = names.create_player(&name, Nature::Person, Origin::default());
        assert!(!names.reclaim(&first));
        assert_eq!(&*names.numbered(&first.name(), 2, &mut Dice::from_word("")).text, "Wilhelmina-Wordsmi-2");
        names.release(&second);
        assert!(names.reclaim(&first));
    }
}
