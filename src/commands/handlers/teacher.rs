//! A teacher's commands.

use super::{Handled, Turn, finding::Subject};
use crate::{
    commands::{Body, Dialect, Download, Job, Outcome, Reply},
    game::{AddressHash, QuotaOwner},
    hall::{Act, Irreversible, Name, Named, Projection, Switch},
    protocol::{ErrorCode, Refusal},
    text::{self, Wording, advised},
};

impl Turn<'_> {
    pub fn announce(&mut self, text: &str) -> Handled {
        self.check_no_secret(text)?;
        let own = self.connection;
        let told = self.room().announce(own, text);
        Ok(Reply::note(format!("Announced to {}.", text::count(told as u64, "connection"))).into())
    }

    pub fn gather(&mut self) -> Handled {
        let id = self.hosted_race(None, Act::Gather)?;
        let gathered = self.room().gather(id, |_| true);
        self.race_reply(id, format!("Gathered {}.", text::count(gathered, "student")))
    }

    pub fn kick(&mut self, Subject { named, name }: Subject) -> Handled {
        if name == self.me()?.name() {
            return ErrorCode::BadArgument.refuse(advised("That is you.", "To go, type quit."));
        }
        self.hall.kick(&named);
        self.hall.log(|| format!("the teacher kicked {name}"));
        let next = match named.student() {
            Some(_) => {
                advised("Their code no longer works.", format!("To give them a new one, type: token {name}"))
            }
            None => Wording::advice("To keep newcomers out, type: set door off"),
        };
        Ok(Reply::note(Wording::from(format!("Kicked {name}.")).and(next)).into())
    }

    /// The name may be a house bot's, which stands for its starter, or that of a guest who is left only in `progress`.
    pub fn kick_all(&mut self, subject: &Subject) -> Handled {
        let (address, guests) = self.guests_beside(subject)?;
        if self.hall.confirms(self.connection, Irreversible::ClearOut(address)) {
            return self.clear_out(subject);
        }
        Ok(Reply::note(format!(
            "The address of {} has {guests}, here or away. A whole class can share one address, but students \
             who have logged in stay. To remove them all, send this again.",
            subject.name
        ))
        .into())
    }

    fn guests_beside(&self, Subject { named, name }: &Subject) -> Result<(AddressHash, String), Refusal> {
        let quota_owner = if let Named::Player(player) = named { Some(player.quota_owner()) } else { None };
        let Some(QuotaOwner::Guest(address)) = quota_owner else {
            return ErrorCode::BadArgument
                .refuse(format!("{name} is no guest. With all, name one of the guests who are to go."));
        };
        Ok((address, text::count(self.people().guests_at(address).len() as u64, "guest")))
    }

    pub(super) fn clear_out(&mut self, subject: &Subject) -> Handled {
        let (address, guests) = self.guests_beside(subject)?;
        let name = &subject.name;
        self.hall.clear_out(address);
        self.hall.log(|| format!("the teacher kicked {guests} at the address of {name}"));
        Ok(Reply::note(advised(
            format!("Kicked {guests}, with their races and bots."),
            "To keep them out, type: set door off",
        ))
        .into())
    }

    pub fn mute(&mut self, Subject { named, name }: Subject, muted: bool) -> Handled {
        self.hall.set_muted(&named, muted);
        Ok(Reply::note(format!("You {} {name}.", if muted { "muted" } else { "unmuted" })).into())
    }

    pub fn rename(&mut self, Subject { named, name: old }: Subject, new: Name) -> Handled {
        self.check_no_secret(&new.text)?;
        self.people().check_name_is_free(&named, &new)?;
        self.hall.impose_name(&named, &new);
        Ok(Reply::note(format!("{old} is now {}.", new.text)).into())
    }

    pub fn new_token(&mut self, name: &str) -> Handled {
        self.admits("token with a name", true)?;
        if self.dialect == Dialect::Screen {
            return ErrorCode::NotNow.refuse(advised(
                "Secrets stay off this screen, so nothing has changed.",
                "Type plain first.",
            ));
        }
        self.give_new_secret(self.subject(name)?)
    }

    pub(super) fn give_new_secret(&mut self, Subject { named, name }: Subject) -> Handled {
        if matches!(&named, Named::Player(player) if player.is_house_bot()) {
            return ErrorCode::BadArgument.refuse("A house bot has no token.");
        }
        let token = self.hall.replace_secret(&named);
        self.hall.log(|| format!("the teacher gave {name} a new token or code"));
        let command = if named.student().is_some() { "login" } else { "resume" };
        Ok(Body::NewToken { name, token, command }.into())
    }

    pub fn project(&mut self, what: &str) -> Handled {
        let (projection, shown) = match text::fold(what).as_str() {
            "" => return ErrorCode::BadArgument.refuse("After project comes a name, me, progress or all."),
            "all" => (Projection::All, "everyone".into()),
            "progress" => (Projection::Progress, "the class's progress, without names".into()),
            "me" => (Projection::Teacher(self.me()?), "whatever you play or watch".into()),
            _ => {
                let player = self.find(what)?;
                (Projection::Player(player.clone()), player.to_string())
            }
        };
        self.show_on_wall(projection)?;
        Ok(Reply::note(format!("The wall shows {shown}.")).into())
    }

    pub fn download(&mut self, what: Download) -> Handled {
        match &what {
            Download::Report(Some(title)) => _ = self.called(title)?,
            Download::Slips if self.course().roster.is_empty() => {
                return ErrorCode::NotNow
                    .refuse("There is no class list yet. Add one at the desk, or at a shell run: puzzlehall roster FILE");
            }
            Download::Results | Download::AllResults | Download::Report(None) | Download::Slips => {}
        }
        Ok(Outcome::Job(Box::new(Job::Download(what))))
    }

    pub fn set(&mut self, change: Option<(Switch, bool)>) -> Handled {
        if let Some((switch, on)) = change {
            self.hall.set_switch(self.room, switch, on);
            self.hall.log(|| format!("the teacher set {} {}", switch.name(), if on { "on" } else { "off" }));
        }
        Ok(Body::Switches(self.here().switches()).into())
    }
}
