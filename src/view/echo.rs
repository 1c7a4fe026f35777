//! The line that is being typed, as the hall may show it.

use crate::{commands::is_secret_command, text};

/// Leaves out what is invisible, and masks a key, a code or a token. With `is_a_secret` the whole line is one.
pub fn echo_of(typed: &str, is_a_secret: bool) -> String {
    let typed: String = typed.chars().filter(|&c| !text::is_invisible(c)).collect();
    let mask = |secret: &str| "*".repeat(secret.chars().count());
    match typed.trim_start().split_once(char::is_whitespace) {
        _ if is_a_secret => mask(&typed),
        Some((word, secret)) if is_secret_command(word) => format!("{word} {}", mask(secret)),
        Some(_) | None => typed,
    }
}
