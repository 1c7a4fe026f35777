//! The teacher's desk.

use super::{Handled, Turn};
use crate::{
    game::QuotaOwner,
    hall::{Act, Irreversible, Name, Named, Projection, Switch},
    protocol::ErrorCode,
    session::{Body, Dialect, Download, Job, Outcome, Reply},
    text,
    text::{Wording, advised},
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
        let gathered = self.room().gather(id);
        self.race_reply(id, format!("Gathered {}.", text::count(gathered, "student")))
    }

    pub fn kick(&mut self, name: &str) -> Handled {
        let (named, name) = self.subject_on_record(name)?;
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
    pub fn kick_all(&mut self, name: &str) -> Handled {
        let (named, name) = self.subject_on_record(name)?;
        let quota_owner = if let Named::Player(player) = named { Some(player.quota_owner()) } else { None };
        let Some(QuotaOwner::Guest(address)) = quota_owner else {
            return ErrorCode::BadArgument
                .refuse(format!("{name} is no guest. With all, name one of the guests who are to go."));
        };
        let guests = text::count(self.people().guests_at(address).len() as u64, "guest");
        if !self.hall.confirms(self.connection, Irreversible::ClearOut(address)) {
            return Ok(Reply::note(format!(
                "The address of {name} has {guests}, here or away. A whole class can share one address, but students \
                 who have logged in stay. To remove them all, send this again."
            ))
            .into());
        }
        self.hall.clear_out(address);
        self.hall.log(|| format!("the teacher kicked {guests} at the address of {name}"));
        Ok(Reply::note(advised(
            format!("Kicked {guests}, with their races and bots."),
            "To keep them out, type: set door off",
        ))
        .into())
    }

    pub fn mute(&mut self, name: &str, muted: bool) -> Handled {
        let (named, name) = self.subject(name)?;
        self.hall.set_muted(&named, muted);
        Ok(Reply::note(format!("You {} {name}.", if muted { "muted" } else { "unmuted" })).into())
    }

    pub fn rename(&mut self, old: &str, new: Name) -> Handled {
        self.check_no_secret(&new.text)?;
        let (named, old) = self.subject_on_record(old)?;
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
        let (named, name) = self.subject(name)?;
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
        self.room().project(projection);
        self.hall.refresh_projector(self.room);
        Ok(Reply::note(format!("The wall shows {shown}.")).into())
    }

    pub fn download(&mut self, what: Download) -> Handled {
        match &what {
            Download::Report(Some(title)) => _ = self.titled(title)?,
            Download::Slips if self.course().roster.is_empty() => {
                return ErrorCode::NotNow
                    .refuse("There is no class list yet. At a shell, run: puzzlehall roster FILE");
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
