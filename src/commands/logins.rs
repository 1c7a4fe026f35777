//! Commands that take a secret: a token, a student's code or the teacher key.

use super::{
    Asker, Body, Handled, Job, Outcome, SecretKind, general,
    job::{Guess, Secret},
    rooms, watching,
};
use crate::{
    course::Token,
    hall::{self, Cost, Hall, People, Room, arrivals},
    protocol::ErrorCode,
    text::{Wording, advised},
};

pub fn token(people: &People, asker: &Asker) -> Handled {
    Ok(Body::Token(asker.member(people)?.token()).into())
}

/// Resumes a session. A word that is no token may be a student's code, and then counts as a guess at one.
pub fn resume(hall: &mut Hall, asker: &Asker, token: Token) -> Handled {
    if hall.people().members.with_token(token).is_none() && !hall.course().roster.is_empty() {
        return offer_code(&mut hall.room(asker.room), asker, token);
    }
    arrivals::resume(hall, asker.connection, token)?;
    greet(hall, asker, "Welcome back")
}

fn greet(hall: &mut Hall, asker: &Asker, greeting: &str) -> Handled {
    let asker = &Asker::new(hall, asker.connection, asker.dialect);
    let name = asker.player()?.name();
    let token = asker.member(hall.people())?.token();
    let note = Wording::from(format!("{greeting}, {name}."))
        .and(rooms::pause_notice(hall.view(asker.room)).unwrap_or_default());
    Ok(Body::Resumed(general::newest_scene(&mut hall.room(asker.room), asker), token).with(note))
}

fn wait_before(room: &Room, asker: &Asker, guess: Guess, wrong: Cost) -> Handled {
    let delay = room.people().connections.guess_delay(asker.connection, wrong, room.view().now.real)?;
    Ok(Outcome::Job(Box::new(Job::DelayGuess(delay, guess))))
}

pub fn offer_code(room: &mut Room, asker: &Asker, code: Token) -> Handled {
    if room.course().roster.is_empty() {
        return ErrorCode::NotFound.refuse("This hall has no class list, so nobody needs to log in.");
    }
    wait_before(room, asker, Guess::Code(code), Cost::WrongCode)
}

pub fn check_code(hall: &mut Hall, asker: &Asker, code: Token) -> Handled {
    if hall.course().roster.with_code(code).is_none() {
        hall::logins::note_wrong_guess(hall, asker.connection, Cost::WrongCode);
    }
    let room = asker.room;
    let given_up = watching::giving_up_notice(hall.rooms().get(asker.room), asker);
    let was_guest = asker.player()?.student().is_none();
    hall::logins::log_in(hall, asker.connection, code)?;
    let welcome = greet(hall, asker, "Welcome")?;
    Ok(welcome.after(given_up.filter(|_| was_guest && asker.room != room)))
}

/// Begins to say what a code or a token would do. It is slowed as any guess at a code is.
pub fn offer_login_to_check(room: &mut Room, asker: &Asker, secret: Token) -> Handled {
    wait_before(room, asker, Guess::CodeToCheck(secret), Cost::WrongCode)
}

pub fn describe_login(hall: &mut Hall, asker: &Asker, secret: Token) -> Handled {
    let effects = hall::logins::effects_of_login(hall, asker.connection, secret);
    if effects.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::NotFound) {
        hall::logins::note_wrong_guess(hall, asker.connection, Cost::WrongCode);
    }
    let effects = effects?;
    let mut note = Wording::from("That code is right.");
    if effects.brings_work {
        note = note.and("This guest's games would go on your record, with any help that they had.");
    }
    if effects.ends_game {
        note = note.and("Logging in would end the game in play.");
    }
    Ok(Body::LoginEffects(effects).with(note))
}

pub fn log_out(hall: &mut Hall, asker: &Asker) -> Handled {
    hall.room(asker.room).charge(asker.connection, Cost::Name)?;
    hall::logins::log_out(hall, asker.connection);
    greet(hall, asker, "You have logged out. Welcome")
}

/// Has a person type a secret on the next line. A program expects one reply for each line, and is told to resend.
pub fn ask_for_secret(asker: &Asker, kind: SecretKind) -> Handled {
    if !asker.dialect.is_text() {
        return ErrorCode::BadArgument.refuse(kind.description());
    }
    Ok(Body::AskSecret(kind).with("Type it on the next line, or only Enter to go back."))
}

pub fn offer_key(room: &mut Room, asker: &Asker, key: Secret) -> Handled {
    wait_before(room, asker, Guess::Key(key), Cost::WrongKey)
}

pub fn check_key(hall: &mut Hall, asker: &Asker, offered: &Secret) -> Handled {
    let me = asker.player()?;
    if !hall::logins::is_teacher_key(hall, &offered.0) {
        hall::logins::note_wrong_guess(hall, asker.connection, Cost::WrongKey);
        hall.log(|| format!("seat {} gave a wrong teacher key", me.id));
        return ErrorCode::Forbidden.refuse("That is not the teacher key.");
    }
    let token = hall::logins::make_teacher(hall, asker.connection, &me);
    Ok(Body::Token(token).with(advised("You are the teacher.", "Type help teacher for your commands.")))
}
