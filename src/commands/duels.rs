//! Challenging somebody to a duel, and answering a challenge.

use std::sync::Arc;

use super::{Asker, Handled, Reply, dealing, finding, general, help, watching};
use crate::{
    game::Player,
    hall::{
        Challenge, ChallengeEnd, DuelRequest, Hall, Member, Room, RoomState,
        actions::{challenge_endings, duels},
        limits,
    },
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Request},
    session::{Act, Activity},
    text::{self, Wording, advised},
};

/// More challenges than this at once would only pester a person. A bot works through its queue.
const MAX_TO_A_PERSON: usize = 5;
const MAX_TO_A_BOT: usize = 100;

/// Finds whom a challenge is for.
pub fn request(
    room: &Room,
    asker: &Asker,
    name: &str,
    puzzle: Option<Request>,
) -> Result<DuelRequest, Refusal> {
    asker.may(Act::Challenge)?;
    let is_to_anyone = matches!(text::fold(name).as_str(), "anyone" | "anybody");
    let opponent = if is_to_anyone { None } else { Some(finding::find_in_room(room, asker, name)?) };
    Ok(DuelRequest { opponent, puzzle, is_rematch: false })
}

/// Refuses a challenge that could not be sent now. An answer to the opponent's own challenge always can.
pub fn check_may_challenge(room: &Room, asker: &Asker, request: &DuelRequest) -> Result<(), Refusal> {
    let me = asker.player()?;
    let challenges = &room.state().challenges;
    if find_match(room, &me, request).is_some() {
        return Ok(());
    }
    if let Some(own) = challenges.made_by(me.id) {
        let open = format!("Your challenge to {} is still open.", recipient_in_words(own));
        return ErrorCode::NotNow.refuse(advised(open, "To withdraw it, type cancel."));
    }
    let Some(opponent) = &request.opponent else { return Ok(()) };
    if *opponent == me {
        return ErrorCode::BadArgument.refuse(advised("That is you.", "Type who to see the others."));
    }
    if opponent.is_house_bot() {
        let house_bot = format!("{} is a house bot, which takes no challenges.", opponent.name());
        return ErrorCode::BadArgument.refuse(advised(house_bot, "To race one like it, type versus."));
    }
    finding::find_connected(room, opponent)?;
    if challenges.has_declined(me.id, opponent.id, room.now().lesson) {
        return ErrorCode::NotNow
            .refuse(format!("{opponent} has just declined. You can ask again in a minute."));
    }
    let most = if opponent.is_bot() { MAX_TO_A_BOT } else { MAX_TO_A_PERSON };
    if challenges.made_to(Some(opponent.id)).count() >= most {
        return ErrorCode::Busy
            .refuse(format!("{opponent} has too many challenges to answer. Try again soon."));
    }
    Ok(())
}

/// Sends a challenge whose board has been dealt, or starts the duel if the other has asked for it already.
pub fn open_challenge(hall: &mut Hall, asker: &Asker, request: DuelRequest, deal: Deal) -> Handled {
    let me = asker.player()?;
    dealing::check_winnable(hall.course(), asker, &deal)?;
    let room = &mut hall.room(asker.room);
    check_may_challenge(room, asker, &request)?;
    if let Some(theirs) = find_match(room, &me, &request) {
        if let (None, Some(game)) = (theirs.to(), room.state().games.current_of(me.id)) {
            let waiting =
                format!("{} is waiting for a duel, which would end your game {}.", theirs.from, game.id);
            return Ok(Reply::note(advised(waiting, format!("Type: accept {}", theirs.from.name()))).into());
        }
        if theirs.request.puzzle.is_none() {
            return start_duel(hall, asker, &theirs.from, &request, deal);
        }
        return start_duel(hall, asker, &theirs.from, &theirs.request, theirs.deal);
    }
    let challenge = duels::open_challenge(room, &me, request, deal);
    let puzzle = challenge.puzzle_in_words();
    let mut note = Wording::from(match challenge.to() {
        None => format!("You have challenged anyone to {puzzle}. Waiting for somebody to take it up."),
        Some(to) if challenge.request.is_rematch => {
            format!("You have offered {to} a rematch. Waiting for an answer.")
        }
        Some(to) => format!("You have challenged {to} to {puzzle}. Waiting for an answer."),
    });
    if let Some(to) = challenge.to().filter(|to| room.view().member(to.id).is_some_and(is_racing)) {
        note = note.and(format!("{to} is in a race just now."));
    }
    if let Some(game) = room.state().games.current_of(me.id) {
        note = note.and(format!("If it is accepted, your game {} ends.", game.id));
    }
    Ok(Reply::note(note).into())
}

/// Finds an open challenge that this request answers: the opponent's own to the asker, or the oldest to anyone.
fn find_match(room: &Room, me: &Player, request: &DuelRequest) -> Option<Arc<Challenge>> {
    let recipient = request.opponent.as_ref().map(|_| me.id);
    let answers = |theirs: &&Arc<Challenge>| {
        theirs.from != *me
            && request.opponent.as_ref().is_none_or(|opponent| *opponent == theirs.from)
            && request.agrees_with(&theirs.request)
            && check_is_free(room, &theirs.from).is_ok()
    };
    room.state().challenges.made_to(recipient).find(answers).cloned()
}

pub fn accept(hall: &mut Hall, asker: &Asker, name: &str) -> Handled {
    let room = hall.room(asker.room);
    let challenge = find_challenge(&room, asker, name)?;
    asker.may(Act::Accept)?;
    check_is_free(&room, &challenge.from)?;
    start_duel(hall, asker, &challenge.from, &challenge.request, challenge.deal)
}

fn start_duel(
    hall: &mut Hall,
    asker: &Asker,
    challenger: &Player,
    terms: &DuelRequest,
    deal: Deal,
) -> Handled {
    limits::make_room_for_race(hall, challenger, 0)?;
    let room = &mut hall.room(asker.room);
    let given_up = watching::giving_up_notice(room.state(), asker);
    duels::start_duel(room, challenger, &asker.player()?, terms, deal);
    let duel = format!("You duel {challenger} on {}.", terms.puzzle_or_default().in_words());
    let note = Wording::lines([duel.into(), help::rules(&deal.board)]);
    Ok(general::look(room, asker).with(note).after(given_up))
}

pub fn decline(room: &mut Room, asker: &Asker, name: &str) -> Handled {
    let challenge = find_challenge(room, asker, name)?;
    if challenge.to().is_none() {
        return ErrorCode::NotNow.refuse("That challenge is to anyone, so it needs no answer.");
    }
    duels::decline(room, challenge.from.id, asker.player()?.id);
    Ok(Reply::note(format!("You have declined {}'s challenge.", challenge.from.name())).into())
}

pub fn cancel(room: &mut Room, asker: &Asker) -> Handled {
    let me = asker.player()?.id;
    let Some(own) = room.state().challenges.made_by(me).cloned() else {
        return ErrorCode::NotNow.refuse("You have no challenge out.");
    };
    challenge_endings::end_challenge(room, me, &ChallengeEnd::Withdrawn, Some(me));
    Ok(Reply::note(format!("You have withdrawn your challenge to {}.", recipient_in_words(&own))).into())
}

/// Lists a program in the lobby as an opponent. The reply has the challenges that wait for it.
pub fn wait_as_opponent(room: &mut Room, asker: &Asker) -> Handled {
    let me = asker.player()?;
    if !me.is_bot() {
        let for_programs = "That lists a program as an opponent.";
        return ErrorCode::NotNow.refuse(advised(for_programs, "To wait for a duel, type: challenge anyone"));
    }
    duels::offer_bot(room, me.id);
    Ok(general::look(room, asker).into())
}

/// Warns somebody who starts a game that a challenge could end it.
pub fn warning_for_new_game(state: &RoomState, me: &Player) -> Option<Wording> {
    if let Some(own) = state.challenges.made_by(me.id) {
        let at_stake =
            format!("If your challenge to {} is accepted, this game ends.", recipient_in_words(own));
        return Some(advised(at_stake, "To withdraw it, type cancel."));
    }
    let theirs = state.challenges.made_to(Some(me.id)).next_back()?;
    Some(format!("If you accept {}'s challenge, this game ends.", theirs.from.name()).into())
}

/// Finds the named person's challenge to the asker or to anyone, or else the newest to the asker.
fn find_challenge(room: &Room, asker: &Asker, name: &str) -> Result<Arc<Challenge>, Refusal> {
    const LIFETIME: &str = "A challenge lasts a minute, and ends with a restart.";
    let me = asker.player()?;
    let challenges = &room.state().challenges;
    if name.is_empty() {
        let newest = challenges.made_to(Some(me.id)).next_back().cloned();
        return newest
            .ok_or_else(|| ErrorCode::NotFound.because(format!("Nobody is challenging you. {LIFETIME}")));
    }
    let challenger = finding::find_in_room(room, asker, name)?;
    match challenges.made_by(challenger.id) {
        Some(challenge) if challenger != me && challenge.to().is_none_or(|to| *to == me) => {
            Ok(challenge.clone())
        }
        Some(_) | None => {
            ErrorCode::NotFound.refuse(format!("{challenger} is not challenging you. {LIFETIME}"))
        }
    }
}

fn check_is_free(room: &Room, challenger: &Player) -> Result<(), Refusal> {
    if is_racing(finding::find_connected(room, challenger)?) {
        return ErrorCode::NotNow
            .refuse(format!("{challenger} is in a race just now. Try again when it has ended."));
    }
    Ok(())
}

fn is_racing(member: &Member) -> bool {
    matches!(member.activity(), Activity::Racing(..))
}

fn recipient_in_words(challenge: &Challenge) -> String {
    challenge.to().map_or_else(|| "anyone".into(), Player::to_string)
}
