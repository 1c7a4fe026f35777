//! The teacher's desk.

use subtle::ConstantTimeEq;

use super::{Handled, Turn};
use crate::{
    game::Player,
    hall::{Act, Activity, Event, Farewell, Member, Name, Naming, Notice, Switch},
    protocol::ErrorCode,
    puzzle::{Deal, Request},
    session::{Body, Job, Outcome, Reply, command::Secret},
    text,
};

impl Turn<'_> {
    pub fn offer_key(&mut self, key: Secret) -> Handled {
        if key.0.is_empty() {
            return ErrorCode::BadArgument
                .refuse("Put the key after teacher. The server says where to find it when it starts.");
        }
        Ok(Outcome::Job(Box::new(Job::Wait(self.hall.key_delay(self.connection)?, key))))
    }

    pub fn check_key(&mut self, offered: &Secret) -> Handled {
        let me = self.member()?.id();
        if !self.hall.settings().teacher_key.as_deref().is_some_and(|key| keys_match(key, &offered.0)) {
            self.hall.note_wrong_key(self.connection);
            self.hall.log(|| format!("seat {me} gave a wrong teacher key"));
            return ErrorCode::Forbidden.refuse("That is not the teacher key.");
        }
        let token = self.hall.make_teacher(self.connection, me);
        let warning = if self.hall.disk_fault().is_some() {
            " Results are NOT being saved: see the server's log."
        } else {
            ""
        };
        Ok(Body::Token(token)
            .with(format!("You are the teacher. Type help teacher for your commands.{warning}")))
    }

    pub fn announce(&mut self, text: &str) -> Handled {
        let own = self.connection;
        let announcement = Event::Notice(Notice::Announcement(text.into()));
        let told = self
            .hall
            .tell_all(&announcement, |hall, id| id != own && hall.activity_on(id) != Activity::Outside);
        Ok(Reply::note(format!("Announced to {}.", text::count(told as u64, "connection"))).into())
    }

    pub fn assign(&mut self, request: Option<Request>) -> Handled {
        let Some(request) = request else {
            self.hall.assign(None);
            return Ok(Reply::note("Nothing is assigned now.").into());
        };
        Ok(Outcome::Job(Box::new(Job::Deal { request, seed: self.hall.seed(), purpose: None })))
    }

    pub fn assign_board(&mut self, deal: Deal) -> Handled {
        self.hall.assign(Some(deal));
        let remark = match (deal.par, deal.board.is_solvable()) {
            (Some(par), _) => format!(", par {par}"),
            (None, true) => String::new(),
            (None, false) => ", a dead end".into(),
        };
        Ok(Reply::note(format!("Assigned {}{remark}. Students type play; you type progress.", deal.board))
            .into())
    }

    pub fn progress(&self) -> Handled {
        let nothing = || ErrorCode::NotNow.because("Nothing is assigned. Type assign and a puzzle first.");
        let hall = &*self.hall;
        let assignment = hall.class().assignment().ok_or_else(nothing)?;
        let mut class =
            assignment.progress(hall.students_here().map(Member::player), hall.games(), hall.now());
        class.retain(|progress| !hall.is_teacher(progress.player.id));
        Ok(Body::Progress(assignment.deal().board, class).into())
    }

    pub fn gather(&mut self) -> Handled {
        let id = self.hosted_race(None, Act::Gather)?;
        let students: Vec<Player> = self.hall.students_here().map(Member::player).cloned().collect();
        let mut gathered = 0;
        for student in students {
            if self.hall.join_race(id, &student).is_ok() {
                self.hall.notify(student.id, Notice::Gathered(id));
                gathered += 1;
            }
        }
        self.hall.publish(id);
        self.race_reply(id, format!("Gathered {}.", text::count(gathered, "student")))
    }

    pub fn kick(&mut self, name: &str) -> Handled {
        let player = self.find(name)?;
        if player == self.me()? {
            return ErrorCode::BadArgument.refuse("That is you. To go, type quit.");
        }
        match self.hall.bots().crew_of(player.id) {
            Some(crew) => self.hall.dismiss(crew),
            None => self.hall.remove(player.id, Farewell::Kicked),
        }
        self.hall.log(|| format!("the teacher kicked {player}"));
        Ok(Reply::note(format!("Kicked {player}. To keep newcomers out, type: set door off")).into())
    }

    pub fn mute(&mut self, name: &str, muted: bool) -> Handled {
        let player = self.find(name)?;
        self.hall.set_muted(player.id, muted);
        Ok(Reply::note(format!("You {} {player}.", if muted { "muted" } else { "unmuted" })).into())
    }

    pub fn rename(&mut self, old: &str, new: Name) -> Handled {
        let player = self.find(old)?;
        self.check_name_is_free(player.id, &new)?;
        let note = format!("{} is now {}.", player.name(), new.text);
        self.hall.rename(&player, &new, Naming::Fixed);
        self.hall.notify(player.id, Notice::Renamed(new.text));
        Ok(Reply::note(note).into())
    }

    pub fn set(&mut self, change: Option<(Switch, bool)>) -> Handled {
        if let Some((switch, on)) = change {
            self.hall.set_switch(switch, on);
            self.hall.log(|| format!("the teacher set {} {}", switch.name(), if on { "on" } else { "off" }));
        }
        Ok(Body::Switches(self.hall.class().switches()).into())
    }
}

/// Takes a time that depends on neither the key's bytes nor its length.
fn keys_match(key: &str, offered: &str) -> bool {
    let padded = |text: &str| {
        let mut bytes = [0; crate::protocol::MAX_LINE_BYTES];
        bytes.iter_mut().zip(text.bytes()).for_each(|(slot, byte)| *slot = byte);
        bytes
    };
    padded(key).ct_eq(&padded(offered)).into()
}
