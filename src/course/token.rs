//! Secrets that are easy to type.

use std::fmt;

use crate::{puzzle::Dice, text};

/// Twelve characters that are hard to mix up: about 59 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token([u8; 12]);

impl Token {
    const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

    /// Draws a token that has at least one digit, which is how chat tells a token from words.
    pub fn new(dice: &mut Dice) -> Self {
        let mut letters: [u8; 12] = std::array::from_fn(|_| Self::ALPHABET[dice.below(Self::ALPHABET.len())]);
        if !letters.iter().any(u8::is_ascii_digit) {
            letters[11] = b'2' + letters[11] % 8;
        }
        Self(letters)
    }

    pub fn can_have(letter: u8) -> bool {
        Self::ALPHABET.contains(&letter)
    }

    /// Reads a typed token, ignoring case, spaces and dashes.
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
