//! Secrets that are easy to type: resume tokens, and passes to the results.

use std::{collections::VecDeque, fmt, time::Duration};

use crate::{game::Time, puzzle::Dice, text};

/// Twelve characters that are hard to mix up: 59 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token([u8; 12]);

impl Token {
    const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

    pub fn new(dice: &mut Dice) -> Self {
        Self(std::array::from_fn(|_| Self::ALPHABET[dice.below(Self::ALPHABET.len())]))
    }

    /// Case, spaces and dashes do not matter.
    pub fn parse(typed: &str) -> Option<Self> {
        let letters: Vec<u8> = text::fold(typed).bytes().filter(u8::is_ascii_alphanumeric).collect();
        letters.try_into().ok().map(Self)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.0.chunks(4).map(String::from_utf8_lossy).collect();
        f.write_str(&groups.join("-"))
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

/// One-time passes to the results, which a teacher's browser trades for the file.
#[derive(Debug, Default)]
pub struct Passes(VecDeque<(Token, Time)>);

impl Passes {
    const KEPT: usize = 8;
    const VALID_FOR: Duration = Duration::from_secs(60);

    pub fn issue(&mut self, pass: Token, now: Time) {
        self.0.push_front((pass, now + Self::VALID_FOR));
        self.0.truncate(Self::KEPT);
    }

    pub fn admit(&mut self, pass: Token, now: Time) -> bool {
        let found = self.0.iter().position(|&(issued, until)| issued == pass && now < until);
        found.and_then(|index| self.0.remove(index)).is_some()
    }
}
