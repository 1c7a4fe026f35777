//! The state machine of one connection: a command goes in, and a reply or a job comes out.

mod arguments;
mod assigning;
mod command;
pub mod hall_name;
mod handlers;
mod help;
mod job;
mod line;
mod reply;
mod reserved;
mod secrets;
mod table;
#[cfg(test)]
mod tests;

use crate::{
    hall::{BotControl, Hall, Link, Member},
    protocol::{Refusal, desk::Action},
};
pub use arguments::board_request;
use command::Command;
pub use command::{ScreenOptions, ViewChange};
use handlers::Turn;
pub use help::Help;
pub use job::{Done, Download, DownloadLink, Found, Job, Query};
use job::{Guess, Purpose};
pub use line::Line;
pub use reply::{
    Body, ClassProgress, Context, Listed, ListedAssignment, ListedRoom, Listing, MAX_CLASS_LISTED,
    MAX_LISTED, Mistake, Moved, Outcome, Reply,
};
pub use reserved::free_word;
use table::Group;
pub use table::is_secret_command;

/// How a connection talks, as far as commands care.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Text,
    /// Text on the live screen, which may be on a projector.
    Screen,
    Json,
    /// JSON that cannot change to another view.
    WebSocket,
}

impl Dialect {
    fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Screen)
    }
}

/// Carries out one line.
pub fn handle(hall: &mut Hall, link: &Link, dialect: Dialect, line: Line) -> Outcome {
    if link.wakeup.farewell().is_some() {
        return Outcome::Close;
    }
    let (name, teachers_only) =
        line.spec.map_or(("", false), |spec| (spec.name, spec.group == Group::Teacher));
    let mut turn = Turn::new(hall, link, dialect);
    turn.note_spoken();
    let outcome =
        turn.admits(name, teachers_only).and(line.command).and_then(|command| turn.dispatch(command));
    outcome.unwrap_or_else(Outcome::Refused)
}

/// Carries out what a room's desk asks for.
pub fn act_at_desk(hall: &mut Hall, desk: &Link, action: Action) -> Outcome {
    Turn::new(hall, desk, Dialect::WebSocket).act_at_desk(action).unwrap_or_else(Outcome::Refused)
}

/// Goes on with a command whose job is done. The hall may have changed meanwhile, so all is checked again.
pub fn finish(hall: &mut Hall, link: &Link, dialect: Dialect, done: Result<Done, Refusal>) -> Outcome {
    if link.wakeup.farewell().is_some() {
        return Outcome::Close;
    }
    done.and_then(|done| Turn::new(hall, link, dialect).finish(done)).unwrap_or_else(Outcome::Refused)
}

/// The first thing that a terminal is shown.
pub fn welcome(hall: &Hall, link: &Link) -> Outcome {
    let token = hall.people().member_on(link.id).map(Member::token);
    Body::Welcome(Box::new(hall.scene(link.id)), token).into()
}

impl Turn<'_> {
    fn dispatch(&mut self, command: Command) -> Result<Outcome, Refusal> {
        match command {
            Command::Moves(words, bare) => self.moves(words, bare.map(|bare| *bare)),
            Command::Help(topic) => self.help(&topic),
            Command::Name(name) => self.name(name),
            Command::Who { all } => self.who(all),
            Command::Games => self.games(),
            Command::Look => Ok(self.look().into()),
            Command::Say(text) => self.say(text),
            Command::Leave => self.leave("You are already in the lobby."),
            Command::Interrupt => self.leave("To disconnect, type quit."),
            Command::Quit => self.quit(),
            Command::Ping => Ok(Reply::note("pong").into()),
            Command::View(change) => self.change_view(change),
            Command::Start(what) => self.start(what),
            Command::PlayTitled(title, not_a_puzzle) => self.play_titled(&title, not_a_puzzle),
            Command::Room(name) => self.go_to_room(&name),
            Command::Rooms => Ok(self.list_rooms()),
            Command::CloseRoom => self.close_room(),
            Command::Assignments => self.list_assignments(),
            Command::ChangeAssignment(which, change) => self.change_assignment(&which, change),
            Command::Logout => self.log_out(),
            Command::History(name) => self.history(&name),
            Command::Again => self.again(),
            Command::Watch(whom) => self.watch(&whom),
            Command::Join(race) => self.join(race),
            Command::Undo => self.undo(),
            Command::Restart => self.restart(),
            Command::Hint { whole } => self.hint(whole),
            Command::Explain => self.explain(),
            Command::Takeover(strategy, speed) => self.takeover(strategy, speed),
            Command::BotControl(BotControl::Speed(speed)) => self.set_speed(speed),
            Command::BotControl(control) => self.control(control),
            Command::Stop => self.stop(),
            Command::Add(strategy, speed) => self.add_bot(None, strategy, speed),
            Command::StartRace(race) => self.start_race(race),
            Command::EndRace(race) => self.end_race(race),
            Command::SkipRound => self.skip_round(),
            Command::NextRound => self.next_round(None),
            Command::Crashed => self.note_crash(),
            Command::Query(query) => self.query(query),
            Command::Token => self.token(),
            Command::NewToken(name) => self.new_token(&name),
            Command::Resume(token) => self.resume(token),
            Command::Login(code) => self.offer_code(code),
            Command::Teacher(key) => self.offer_key(key),
            Command::Announce(text) => self.announce(&text),
            Command::Assign(request) => self.assign(request),
            Command::Progress(title) => self.progress(title.as_deref()),
            Command::Project(what) => self.project(&what),
            Command::Gather => self.gather(),
            Command::Kick { name, all: false } => self.kick(self.subject_on_record(&name)?),
            Command::Kick { name, all: true } => self.kick_all(&self.subject_on_record(&name)?),
            Command::Mute(name, muted) => self.mute(self.subject(&name)?, muted),
            Command::Rename(old, new) => self.rename(self.subject_on_record(&old)?, new),
            Command::Set(change) => self.set(change),
            Command::Download(what) => self.download(what),
        }
    }

    fn finish(&mut self, done: Done) -> Result<Outcome, Refusal> {
        match done {
            Done::Dealt(Purpose::Start(what), deal) => self.begin(what, deal),
            Done::Dealt(Purpose::Assign(draft), deal) => self.add_to_draft(*draft, deal),
            Done::Dealt(Purpose::Own(what, slot, tries), deal) => {
                self.take_own_board(what, slot, tries, deal)
            }
            Done::Dealt(Purpose::Round(what, earlier), deal) => self.add_round(what, earlier, deal),
            Done::Paced(line) => self.make_moves(line),
            Done::Searched { game, solution, whole } => self.give_hint(&game, solution, whole),
            Done::Issued(link) => Ok(Body::Download(link).into()),
            Done::Found(found) => self.show_found(found),
            Done::Waited(Guess::Key(key)) => self.check_key(&key),
            Done::Waited(Guess::Code(code)) => self.check_code(code),
        }
    }
}
