//! What the desk's controls ask for. Its page has asked first about whatever cannot be undone.

use super::{Handled, Turn};
use crate::{
    commands::{
        Body, Reply, arguments,
        assigning::{self, Assign, AssignmentChange, Draft, MAX_BOARDS},
    },
    course::{Assignment, AssignmentId},
    game::RaceId,
    hall::{BotControl, Projection, StartRequest, Switch},
    protocol::{ErrorCode, Refusal, desk::Action},
    text,
};

impl Turn<'_> {
    pub fn act_at_desk(&mut self, action: Action) -> Handled {
        match action {
            Action::SetSwitch { name, on } => {
                let switch =
                    Switch::named(&name).ok_or(ErrorCode::BadArgument.because("There is no such switch."))?;
                self.set(Some((switch, on)))
            }
            Action::Announce { text } => self.announce(&arguments::message(&text::clean(&text))?),
            Action::ShowEveryone => self.show_on_wall(Projection::All),
            Action::ShowProgress => self.show_on_wall(Projection::Progress),
            Action::ShowDemonstration => self.show_on_wall(Projection::Teacher(self.me()?)),
            Action::ShowPerson { who } => self.show_person(who),
            Action::Assign { title, boards, each } => self.assign_boards(&text::clean(&title), &boards, each),
            Action::AssignAgain { assignment } => self.put_up(self.numbered(assignment)?.id()),
            Action::Unassign => self.assign(Assign::Off),
            Action::OpenAssignment { assignment, open } => {
                self.apply_to(self.numbered(assignment)?.id(), AssignmentChange::Open(open))
            }
            Action::TitleAssignment { assignment, title } => {
                let title = assigning::title(&text::clean(&title))?;
                self.apply_to(self.numbered(assignment)?.id(), AssignmentChange::Title(title))
            }
            Action::DeleteAssignment { assignment } => {
                self.apply_to(self.numbered(assignment)?.id(), AssignmentChange::Delete)
            }
            Action::OpenRace { rules } => self.open_class_race(&rules),
            Action::OpenRematch => self.open_rematch(),
            Action::Gather { only } => self.gather_only(only.as_deref()),
            Action::AddBot { race, bot } => self.add_named_bot(RaceId(race), &bot),
            Action::StartRace { race } => self.start_race(Some(RaceId(race))),
            Action::EndRound { race, round } => self.end_numbered_round(RaceId(race), round),
            Action::EndRace { race } => self.end_race(Some(RaceId(race))),
            Action::Demonstrate { bots, board, held } => self.demonstrate(&bots, &board, held),
            Action::PutUpBoard { board } => self.start(StartRequest::Play(arguments::board_request(&board)?)),
            Action::Explain => self.explain(),
            Action::SetSpeed { speed } => self.set_speed(arguments::speed(&speed)?),
            Action::PauseBots { paused: true } => self.control(BotControl::Pause),
            Action::PauseBots { paused: false } => self.control(BotControl::Go),
            Action::StepBots => self.control(BotControl::Step(1)),
            Action::StopBots if self.situation.controls.is_some() => self.stop(),
            Action::StopBots => self.leave(""),
            Action::Mute { who, muted } => self.mute(self.person(who)?, muted),
            Action::Rename { who, name } => self.rename_person(who, &name),
            Action::Kick { who } => self.kick(self.person(who)?),
            Action::KickAddress { who } => self.clear_out(&self.person(who)?),
            Action::NewCode { who } => self.give_new_secret(self.person(who)?),
            Action::OpenRoom { name } => self.open_room_if_new(&text::clean(&name)),
            Action::CloseRoom => self.close_room(),
        }
    }

    pub(super) fn show_on_wall(&mut self, projection: Projection) -> Handled {
        self.room().project(projection);
        self.hall.refresh_projector(self.room);
        Ok(Body::Nothing.into())
    }

    fn numbered(&self, id: u64) -> Result<&Assignment, Refusal> {
        let deleted = || ErrorCode::NotFound.because("That assignment has been deleted.");
        self.course().assignments.get(AssignmentId(id)).ok_or_else(deleted)
    }

    /// The same title and boards carry on with the assignment, so a second press resets nobody.
    fn assign_boards(&mut self, title: &str, boards: &[String], each: bool) -> Handled {
        let title = assigning::title(title)?;
        if !(1..=MAX_BOARDS).contains(&boards.len()) {
            return ErrorCode::BadArgument.refuse(format!("An assignment has 1 to {MAX_BOARDS} boards."));
        }
        let requests =
            boards.iter().map(|board| arguments::board_request(board)).collect::<Result<_, _>>()?;
        let words = boards.iter().map(|board| arguments::board_words(board)).collect::<Vec<_>>().join(" + ");
        if let Some(stored) = self.course().assignments.titled(&title)
            && (&stored.plan().words, stored.plan().each) != (&words, each)
        {
            let taken = format!("{} exists already, with other boards. Choose another title.", stored.name());
            return ErrorCode::NameTaken.refuse(taken);
        }
        self.assign(Assign::New(Draft { title: Some(title), words, requests, each, dealt: Vec::new() }))
    }

    fn open_room_if_new(&mut self, name: &str) -> Handled {
        if name.is_empty() {
            return ErrorCode::BadArgument.refuse("Give the room a name.");
        }
        let room = match self.hall.rooms().named(name) {
            Some(room) => room,
            None => self.open_room(name)?,
        };
        Ok(Reply::note(format!("The room {} is open.", self.hall.rooms().get(room).name())).into())
    }
}
