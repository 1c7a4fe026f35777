//! Challenges and waiting opponents as JSON values.

use crate::{
    hall::{Challenge, Opponent},
    protocol,
};

pub fn challenge(challenge: &Challenge) -> protocol::Challenge {
    protocol::Challenge {
        from: challenge.from.name().to_string(),
        to: challenge.to().map(|to| to.name().to_string()),
        puzzle: challenge.puzzle_in_words(),
        rematch: challenge.request.is_rematch,
    }
}

pub fn opponent(opponent: &Opponent) -> protocol::Opponent {
    let (player, puzzle) = match opponent {
        Opponent::Person(challenge) => (&challenge.from, Some(challenge.puzzle_in_words())),
        Opponent::Bot(bot) => (bot, None),
    };
    protocol::Opponent { name: player.name().to_string(), bot: player.is_bot(), puzzle }
}
