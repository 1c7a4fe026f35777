//! A teacher's commands about one person: kick, mute, rename and a new secret.

use crate::{
    commands::{
        Asker, Body, Dialect, Handled, Reply,
        finding::{self, Subject},
        secrets,
    },
    game::{AddressHash, QuotaOwner},
    hall::{Hall, Irreversible, Name, Named, People, logins, moderation, naming},
    protocol::{ErrorCode, Refusal},
    text::{self, Wording, advised},
};

pub fn kick(hall: &mut Hall, asker: &Asker, Subject { named, name }: Subject) -> Handled {
    if name == asker.player()?.name() {
        return ErrorCode::BadArgument.refuse(advised("That is you.", "To go, type quit."));
    }
    moderation::kick(hall, &named);
    hall.log(|| format!("the teacher kicked {name}"));
    let next = match named.student() {
        Some(_) => {
            advised("Their code no longer works.", format!("To give them a new one, type: token {name}"))
        }
        None => Wording::advice("To keep newcomers out, type: set door off"),
    };
    Ok(Reply::note(Wording::from(format!("Kicked {name}.")).and(next)).into())
}

/// The name may be a house bot's, which stands for its starter, or that of a guest who is left only in `progress`.
pub fn kick_all(hall: &mut Hall, asker: &Asker, subject: &Subject) -> Handled {
    let (address, guests) = guests_at_address_of(hall.people(), subject)?;
    if moderation::confirms(hall, asker.connection, Irreversible::ClearOut(address)) {
        return kick_address(hall, subject);
    }
    Ok(Reply::note(format!(
        "The address of {} has {guests}, here or away. A whole class can share one address, but students \
             who have logged in stay. To remove them all, send this again.",
        subject.name
    ))
    .into())
}

fn guests_at_address_of(
    people: &People,
    Subject { named, name }: &Subject,
) -> Result<(AddressHash, String), Refusal> {
    let quota_owner = if let Named::Player(player) = named { Some(player.quota_owner()) } else { None };
    let Some(QuotaOwner::Guest(address)) = quota_owner else {
        return ErrorCode::BadArgument
            .refuse(format!("{name} is no guest. With all, name one of the guests who are to go."));
    };
    Ok((address, text::count(people.guests_at(address).len() as u64, "guest")))
}

pub fn kick_address(hall: &mut Hall, subject: &Subject) -> Handled {
    let (address, guests) = guests_at_address_of(hall.people(), subject)?;
    let name = &subject.name;
    moderation::kick_address(hall, address);
    hall.log(|| format!("the teacher kicked {guests} at the address of {name}"));
    Ok(Reply::note(advised(
        format!("Kicked {guests}, with their races and bots."),
        "To keep them out, type: set door off",
    ))
    .into())
}

pub fn mute(hall: &mut Hall, Subject { named, name }: Subject, muted: bool) -> Handled {
    moderation::set_muted(hall, &named, muted);
    Ok(Reply::note(format!("You {} {name}.", if muted { "muted" } else { "unmuted" })).into())
}

pub fn rename(hall: &mut Hall, asker: &Asker, Subject { named, name: old }: Subject, new: Name) -> Handled {
    secrets::check_no_secret(&hall.room(asker.room), asker, &new.text)?;
    hall.people().check_name_is_free(&named, &new)?;
    naming::impose_name(hall, &named, &new);
    Ok(Reply::note(format!("{old} is now {}.", new.text)).into())
}

pub fn new_token(hall: &mut Hall, asker: &Asker, name: &str) -> Handled {
    asker.situation.admits("token with a name", true)?;
    if asker.dialect == Dialect::Screen {
        return ErrorCode::NotNow
            .refuse(advised("Secrets stay off this screen, so nothing has changed.", "Type plain first."));
    }
    give_new_secret(hall, finding::find_subject(hall.course(), hall.people(), asker, name)?)
}

pub fn give_new_secret(hall: &mut Hall, Subject { named, name }: Subject) -> Handled {
    if matches!(&named, Named::Player(player) if player.is_house_bot()) {
        return ErrorCode::BadArgument.refuse("A house bot has no token.");
    }
    let token = logins::replace_secret(hall, &named);
    hall.log(|| format!("the teacher gave {name} a new token or code"));
    let command = if named.student().is_some() { "login" } else { "resume" };
    Ok(Body::NewToken { name, token, command }.into())
}
