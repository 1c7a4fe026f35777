//! The teacher's desk.

use subtle::ConstantTimeEq;

use super::{Handled, Turn};
use crate::{
    game::SeatId,
    hall::{Assignment, Event, Farewell, Name, RaceKind, State, Switch, Token},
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
        Ok(Outcome::Job(Box::new(Job::Wait(self.hall.key_delay(self.me())?, key))))
    }

    pub fn check_key(&mut self, offered: &Secret) -> Handled {
        let me = self.me();
        if !self.hall.settings.teacher_key.as_deref().is_some_and(|key| keys_match(key, &offered.0)) {
            self.hall.note_wrong_key(me);
            self.hall.log(|| format!("seat {me} gave a wrong teacher key"));
            return ErrorCode::Forbidden.refuse("That is not the teacher key.");
        }
        // The old token may have been on the projector.
        let token = self.hall.replace_token(me)?;
        let seat = self.hall.seat_mut(me)?;
        seat.teacher = true;
        if seat.state == State::Outside {
            seat.state = State::Lobby;
        }
        self.hall.log(|| format!("seat {me} is a teacher"));
        let warning =
            if self.hall.results_lost { " Results are NOT being saved: see the server's log." } else { "" };
        Ok(Body::Token(token)
            .with(format!("You are the teacher. Type help teacher for your commands.{warning}")))
    }

    pub fn announce(&mut self, text: &str) -> Handled {
        let me = self.me();
        let told = self.hall.tell_all(&Event::Announcement(text.into()), |_, seat| {
            seat.id != me && seat.state != State::Outside
        });
        Ok(Reply::note(format!("Announced to {}.", text::count(told as u64, "connection"))).into())
    }

    pub fn assign(&mut self, request: Option<Request>) -> Handled {
        let Some(request) = request else {
            self.hall.assignment = None;
            return Ok(Reply::note("Nothing is assigned now.").into());
        };
        Ok(Outcome::Job(Box::new(Job::Deal { request, seed: self.hall.dice.seed(), purpose: None })))
    }

    pub fn assign_board(&mut self, deal: Deal) -> Handled {
        self.hall.assignment = Some(Assignment::new(deal));
        let notice = format!("The teacher has assigned {}. To start it, type: play", deal.board.shape());
        self.hall.tell_all(&Event::Notice(notice.into()), |_, seat| seat.is_student());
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
        let assignment = self.hall.assignment.as_ref().ok_or_else(nothing)?;
        Ok(Body::Progress(assignment.deal.board, self.hall.progress(assignment)).into())
    }

    pub fn gather(&mut self) -> Handled {
        let race = self.hall.race(self.hosted_race(None)?)?;
        if race.rules.kind != RaceKind::Race {
            return ErrorCode::NotNow.refuse("Open a race first, as in: race slide easy host-only");
        }
        let outsiders = self
            .hall
            .seats
            .values()
            .filter(|seat| seat.is_student() && !seat.is_held() && race.racer(seat.id).is_none());
        let (id, students): (_, Vec<SeatId>) = (race.id, outsiders.map(|seat| seat.id).collect());
        let mut gathered = 0;
        for student in students {
            if self.hall.join_race(id, student).is_ok() {
                self.hall.notify(student, format!("The teacher has brought you into race {id}."));
                gathered += 1;
            }
        }
        self.hall.publish_race(id);
        self.race_reply(id, format!("Gathered {}.", text::count(gathered, "student")))
    }

    pub fn kick(&mut self, name: &str) -> Handled {
        let seat = self.hall.seat(self.hall.find(name)?)?;
        if seat.id == self.me() {
            return ErrorCode::BadArgument.refuse("That is you. To go, type quit.");
        }
        let (player, crew) = (seat.player(), seat.crew);
        match crew {
            Some(crew) => self.hall.dismiss(crew),
            None => self.hall.remove(player.seat, Farewell::Kicked),
        }
        self.hall.log(|| format!("the teacher kicked {player}"));
        Ok(Reply::note(format!("Kicked {player}. To keep newcomers out, type: set door off")).into())
    }

    pub fn mute(&mut self, name: &str, muted: bool) -> Handled {
        let seat = self.hall.seat_mut(self.hall.find(name)?)?;
        seat.muted = muted;
        let (player, done) = (seat.player(), if muted { "muted" } else { "unmuted" });
        self.hall.notify(player.seat, format!("The teacher has {done} you."));
        Ok(Reply::note(format!("You {done} {player}.")).into())
    }

    pub fn rename(&mut self, old: &str, new: Name) -> Handled {
        let id = self.hall.find(old)?;
        self.check_name_is_free(id, &new)?;
        let seat = self.hall.seat_mut(id)?;
        seat.name_fixed = true;
        let note = format!("{} is now {}.", seat.name.text, new.text);
        let notice = format!("The teacher has renamed you {}.", new.text);
        self.hall.rename(id, new)?;
        self.hall.notify(id, notice);
        Ok(Reply::note(note).into())
    }

    pub fn set(&mut self, change: Option<(Switch, bool)>) -> Handled {
        if let Some((switch, on)) = change {
            self.hall.set_switch(switch, on);
            self.hall.log(|| format!("the teacher set {} {}", switch.name(), if on { "on" } else { "off" }));
        }
        Ok(Body::Switches(self.hall.settings.switches).into())
    }

    pub fn download(&mut self) -> Handled {
        let pass = Token::new(&mut self.hall.dice);
        self.hall.passes.issue(pass, self.hall.now);
        Ok(Body::Download(pass).into())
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
