//! How challenges and duels are put into words, for terminals and pages alike.

use crate::{
    game::{GameId, Player},
    hall::{Challenge, ChallengeEnd, Ranking},
    session::Phase,
    text::{Wording, advised},
};

/// Words a challenge for the one who is challenged.
pub fn invitation(challenge: &Challenge, game_at_stake: Option<GameId>) -> Wording {
    let from = &challenge.from;
    let mut wording = if challenge.request.is_rematch {
        advised(format!("{from} offers you a rematch."), "Type accept or decline.")
    } else {
        advised(
            format!("{from} challenges you to {}.", challenge.puzzle_in_words()),
            "Type accept or decline.",
        )
    };
    if let Some(game) = game_at_stake {
        wording = wording.and(format!("Accepting ends your game {game}."));
    }
    wording
}

/// Words a challenge for the one who made it.
pub fn reminder(challenge: &Challenge) -> Wording {
    advised(format!("Your challenge to {} is open.", recipient(challenge)), "To withdraw it, type cancel.")
}

fn recipient(challenge: &Challenge) -> String {
    challenge.to().map_or_else(|| "anyone".into(), Player::to_string)
}

pub fn ending(challenge: &Challenge, reason: &ChallengeEnd, is_own: bool) -> String {
    let (from, to) = (challenge.from.name(), recipient(challenge));
    let whose = if is_own { format!("Your challenge to {to}") } else { format!("{from}'s challenge") };
    match reason {
        ChallengeEnd::Declined => format!("{to} has declined your challenge."),
        ChallengeEnd::Withdrawn => format!("{whose} has been withdrawn."),
        ChallengeEnd::Lapsed => format!("{whose} has lapsed, after a minute without an answer."),
        ChallengeEnd::Left(leaver) if (*leaver == challenge.from) == is_own => {
            format!("{whose} has ended, because you left the room.")
        }
        ChallengeEnd::Left(leaver) => format!("{whose} has ended, because {leaver} has left the room."),
        ChallengeEnd::RacesOff => format!("{whose} has ended, because the teacher has turned off races."),
    }
}

/// Names the two, with the challenger first so that the order does not follow the lead.
pub fn pairing(head: &Ranking) -> String {
    let mut players: Vec<&Player> = head.standings.iter().map(|standing| &standing.player).collect();
    players.sort_by_key(|player| **player != head.host);
    players.iter().map(ToString::to_string).collect::<Vec<_>>().join(" against ")
}

/// Says who has won a finished duel, and how the running score stands.
pub fn result(head: &Ranking) -> String {
    let outcome = match head.duel_result() {
        Some((winner, loser)) if winner.solved == 0 => {
            format!("{} wins, as {} gave up.", winner.player, loser.player)
        }
        Some((winner, _)) => format!("{} wins the duel.", winner.player),
        None if head.racers() < 2 || head.standings.iter().all(|racer| racer.status.is_none()) => {
            return "The duel was called off.".into();
        }
        None => "The duel is a draw, as nobody solved it.".into(),
    };
    format!("{outcome} {}.", score(head))
}

/// Gives the running score, with the leader first.
pub fn score(head: &Ranking) -> String {
    let mut racers: Vec<_> = head.standings.iter().collect();
    racers.sort_unstable_by_key(|racer| (std::cmp::Reverse(racer.duels_won), racer.player.id));
    let sides: Vec<String> =
        racers.iter().map(|racer| format!("{} {}", racer.player.name(), racer.duels_won)).collect();
    format!("Score: {}", sides.join(", "))
}

/// Says how a duel stands, without its time.
pub fn state(head: &Ranking) -> String {
    match (head.phase, head.standings.iter().find(|racer| racer.solved > 0)) {
        (Phase::Finished, _) => result(head),
        (_, Some(winner)) => format!("{} has won", winner.player),
        (_, None) => score(head),
    }
}
