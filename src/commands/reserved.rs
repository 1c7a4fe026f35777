//! The words that nobody may have as a name.

use crate::{
    hall::Name,
    protocol::{ErrorCode, Refusal},
};

/// The first release's commands and bots. The list never grows, since a name that works must go on working.
const RESERVED: &str = "\
    play again watch bot versus compare race join undo restart hint solve speed pause step go stop add \
    start end help name who games look say leave quit ping screen plain json top history replay token \
    resume teacher announce assign progress gather kick mute unmute rename set download all hall server \
    random greedy solver";

/// Parses a name, and refuses one that could be mistaken for a reserved word.
pub fn parse_unreserved_name(typed: &str) -> Result<Name, Refusal> {
    let name = Name::parse(typed)?;
    match RESERVED.split(' ').find(|word| name.resembles(word)) {
        Some(word) => {
            ErrorCode::NameTaken.refuse(format!("The word {word} is reserved. Choose another name."))
        }
        None => Ok(name),
    }
}
