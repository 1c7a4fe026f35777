//! Secrets: tokens, students' codes and the teacher key.

use super::{Handled, Turn};
use crate::{
    commands::{
        Body, Job, Outcome,
        job::{Guess, Secret},
    },
    course::Token,
    hall::Cost,
    protocol::ErrorCode,
    text::{Wording, advised},
};

impl Turn<'_> {
    pub fn token(&self) -> Handled {
        Ok(Body::Token(self.member()?.token()).into())
    }

    /// What is no token may be a code, and is then a guess at one.
    pub fn resume(&mut self, token: Token) -> Handled {
        if self.people().members.with_token(token).is_none() && !self.course().roster.is_empty() {
            return self.offer_code(token);
        }
        self.hall.resume(self.connection, token)?;
        self.greet("Welcome back")
    }

    fn greet(&mut self, greeting: &str) -> Handled {
        self.follow();
        let name = self.me()?.name();
        let token = self.member()?.token();
        let note =
            Wording::from(format!("{greeting}, {name}.")).and(self.word_of_pause().unwrap_or_default());
        Ok(Body::Resumed(self.scene(), token).with(note))
    }

    fn wait_before(&self, guess: Guess, wrong: Cost) -> Handled {
        let delay = self.people().connections.guess_delay(self.connection, wrong, self.view().now.real)?;
        Ok(Outcome::Job(Box::new(Job::Wait(delay, guess))))
    }

    pub fn offer_code(&mut self, code: Token) -> Handled {
        if self.course().roster.is_empty() {
            return ErrorCode::NotFound.refuse("This hall has no class list, so nobody needs to log in.");
        }
        self.wait_before(Guess::Code(code), Cost::WrongCode)
    }

    pub fn check_code(&mut self, code: Token) -> Handled {
        if self.course().roster.with_code(code).is_none() {
            self.hall.note_wrong_guess(self.connection, Cost::WrongCode);
        }
        let room = self.room;
        let given_up = self.game_given_up();
        let was_guest = self.me()?.student().is_none();
        self.hall.log_in(self.connection, code)?;
        let welcome = self.greet("Welcome")?;
        Ok(welcome.after(given_up.filter(|_| was_guest && self.room != room)))
    }

    pub fn log_out(&mut self) -> Handled {
        self.charge(Cost::Name)?;
        self.hall.log_out(self.connection);
        self.greet("You have logged out. Welcome")
    }

    pub fn offer_key(&mut self, key: Secret) -> Handled {
        if key.0.is_empty() {
            return ErrorCode::BadArgument
                .refuse("Put the key after teacher. The server says where to find it when it starts.");
        }
        self.wait_before(Guess::Key(key), Cost::WrongKey)
    }

    pub fn check_key(&mut self, offered: &Secret) -> Handled {
        let me = self.me()?;
        if !self.hall.is_teacher_key(&offered.0) {
            self.hall.note_wrong_guess(self.connection, Cost::WrongKey);
            self.hall.log(|| format!("seat {} gave a wrong teacher key", me.id));
            return ErrorCode::Forbidden.refuse("That is not the teacher key.");
        }
        let token = self.hall.make_teacher(self.connection, &me);
        Ok(Body::Token(token).with(advised("You are the teacher.", "Type help teacher for your commands.")))
    }
}
