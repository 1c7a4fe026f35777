//! Spots a code, a token or the teacher key in what is about to be shown to others.
//!
//! Nothing is looked up in the roster, so a refusal never tells whether a code is live.

use super::Asker;
use crate::{
    course::Token,
    hall::Room,
    protocol::{ErrorCode, Refusal},
    text::{self, advised},
};

pub fn check_no_secret(room: &Room, asker: &Asker, typed: &str) -> Result<(), Refusal> {
    let member = asker.member(room.people())?;
    let student = member.player().student().and_then(|student| room.course().roster.get(student));
    let mut own = vec![member.token().to_string()];
    own.extend(student.map(|student| student.code.to_string()));
    if asker.situation.is_teacher() {
        own.extend(room.settings().teacher_key.clone());
    }
    if has_secret(typed, &own) {
        let refusal = "That looks like a code, a token or a key, so nobody was shown it.";
        return ErrorCode::BadArgument.refuse(advised(refusal, "To use a code, type login before it."));
    }
    Ok(())
}

/// Returns whether the text holds something shaped like a code, or one of the speaker's `own` secrets of any shape.
fn has_secret(typed: &str, own: &[String]) -> bool {
    let folded = text::fold(typed);
    let runs = runs_of(&folded);
    own.iter().any(|secret| spells(&runs, &runs_of(&text::fold(secret)).concat()))
        || has_code_shape(&folded, &runs)
}

fn runs_of(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()).collect()
}

/// Returns whether consecutive runs of letters and digits make up the secret, however it was spaced.
fn spells(runs: &[&str], secret: &str) -> bool {
    for start in 0..runs.len() {
        let mut left = secret;
        for run in &runs[start..] {
            match left.strip_prefix(run) {
                Some("") => return true,
                Some(rest) => left = rest,
                None => break,
            }
        }
    }
    false
}

fn has_code_shape(folded: &str, runs: &[&str]) -> bool {
    let has_digit = |letters: &str| letters.contains(|c: char| c.is_ascii_digit());
    let are_fours = |groups: &[&str]| groups.iter().all(|group| group.len() == 4 && group.is_ascii());
    // A word with a code's dashes counts even if mistyped. Undashed text must be a valid code, as it could be words.
    let is_dashed = |word: &str| {
        let groups: Vec<&str> = word.split('-').collect();
        groups.windows(3).any(|groups| are_fours(groups) && has_digit(&groups.concat()))
    };
    let is_code =
        |letters: &str| letters.len() == 12 && has_digit(letters) && letters.bytes().all(Token::can_have);
    folded.split(|c: char| !c.is_alphanumeric() && c != '-').any(is_dashed)
        || runs.iter().any(|run| is_code(run))
        || runs.windows(3).any(|groups| are_fours(groups) && is_code(&groups.concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_found_however_they_are_typed_and_words_are_not() {
        let own = ["abcd-efgh-jkmn".into(), "Open Sesame!".into()];
        for line in [
            "login k7mp-x3qa-9fwd",
            "K7MP X3QA 9FWD!",
            "(k7mpx3qa9fwd)",
            "k7mp\u{2013}x3qa\u{2013}9fw0",
            "is ABCDEFGHJKMN it",
            "open-sesame",
        ] {
            assert!(has_secret(line, &own), "{line}");
        }
        for line in [
            "well-done-team",
            "that were best",
            "lights:010110010110",
            "413/725/8_6",
            "open 2026 quiz",
            "open sesames",
            "2026-12-27",
        ] {
            assert!(!has_secret(line, &own), "{line}");
        }
    }
}
