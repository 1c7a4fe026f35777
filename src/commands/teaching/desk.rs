//! Carries out the desk's requests. Its page has already asked about whatever cannot be undone.

use crate::{
    commands::{
        Asker, Handled, Reply, arguments, assigned,
        assigning::{self, Assign, AssignmentChange, Draft, MAX_BOARDS},
        bots, lobby, racing, rooms, talking,
        teaching::{
            assignment_list, assignments, demonstrations, desk_people, desk_races, people, room_controls,
        },
    },
    course::{Assignment, AssignmentId, Course},
    game::RaceId,
    hall::{BotControl, Hall, Projection, actions::projector},
    protocol::{ErrorCode, Refusal, desk::Action},
    session::Switch,
    text,
};

pub fn act_at_desk(hall: &mut Hall, asker: &Asker, action: Action) -> Handled {
    match action {
        Action::SetSwitch { name, on } => {
            let switch =
                Switch::named(&name).ok_or(ErrorCode::BadArgument.because("There is no such switch."))?;
            room_controls::set_switch(hall, asker, Some((switch, on)))
        }
        Action::Announce { text } => {
            talking::announce(&mut hall.room(asker.room), asker, &arguments::message(&text::clean(&text))?)
        }
        Action::ShowEveryone => room_controls::show_on_wall(&mut hall.room(asker.room), Projection::All),
        Action::ShowProgress => room_controls::show_on_wall(&mut hall.room(asker.room), Projection::Progress),
        Action::ShowDemonstration => {
            room_controls::show_on_wall(&mut hall.room(asker.room), Projection::Teacher(asker.player()?))
        }
        Action::TakeDownPodium => {
            projector::take_down_podium(&mut hall.room(asker.room));
            room_controls::show_on_wall(&mut hall.room(asker.room), Projection::All)
        }
        Action::ShowPerson { who } => desk_people::show_person(hall, asker, who),
        Action::Assign { title, boards, each } => {
            assign_boards(hall, asker, &text::clean(&title), &boards, each)
        }
        Action::AssignAgain { assignment } => {
            assignments::assign_stored(hall, asker, numbered_assignment(hall.course(), assignment)?.id())
        }
        Action::AssignTitled { title } => {
            let id = assigned::find_assignment(hall.course(), &text::clean(&title))?.id();
            assignments::assign_stored(hall, asker, id)
        }
        Action::Unassign => assignments::assign(hall, asker, Assign::Off),
        Action::OpenAssignment { assignment, open } => assignment_list::apply_change(
            hall,
            asker,
            numbered_assignment(hall.course(), assignment)?.id(),
            AssignmentChange::Open(open),
        ),
        Action::TitleAssignment { assignment, title } => {
            let title = assigning::title(&text::clean(&title))?;
            assignment_list::apply_change(
                hall,
                asker,
                numbered_assignment(hall.course(), assignment)?.id(),
                AssignmentChange::Title(title),
            )
        }
        Action::DeleteAssignment { assignment } => assignment_list::apply_change(
            hall,
            asker,
            numbered_assignment(hall.course(), assignment)?.id(),
            AssignmentChange::Delete,
        ),
        Action::OpenRace { rules } => desk_races::open_class_race(hall, asker, &rules),
        Action::OpenRematch => desk_races::open_rematch(hall, asker),
        Action::Gather { only } => desk_races::gather_only(&mut hall.room(asker.room), only.as_deref()),
        Action::AddBot { race, bot } => desk_races::add_named_bot(hall, asker, RaceId(race), &bot),
        Action::StartRace { race } => {
            racing::start_race(&mut hall.room(asker.room), asker, Some(RaceId(race)))
        }
        Action::EndRound { race, round } => {
            desk_races::end_numbered_round(&mut hall.room(asker.room), asker, RaceId(race), round)
        }
        Action::EndRace { race } => racing::end_race(&mut hall.room(asker.room), asker, Some(RaceId(race))),
        Action::Demonstrate { bots, board, held, pauses_class } => {
            demonstrations::show_bots(hall, asker, &bots, &board, held, pauses_class)
        }
        Action::Explain { board, pauses_class } => {
            demonstrations::show_explanation(hall, asker, &board, pauses_class)
        }
        Action::SetSpeed { speed } => {
            bots::set_speed(&mut hall.room(asker.room), asker, arguments::speed(&speed)?)
        }
        Action::PauseBots { paused: true } => {
            bots::control_bots(&mut hall.room(asker.room), asker, BotControl::Pause)
        }
        Action::PauseBots { paused: false } => {
            bots::control_bots(&mut hall.room(asker.room), asker, BotControl::Go)
        }
        Action::StepBots => bots::control_bots(&mut hall.room(asker.room), asker, BotControl::Step(1)),
        Action::StopBots if asker.situation.controls.is_some() => {
            bots::stop_bots(&mut hall.room(asker.room), asker)
        }
        Action::StopBots => lobby::leave(&mut hall.room(asker.room), asker, ""),
        Action::Mute { who, muted } => people::mute(hall, desk_people::find_person(hall, asker, who)?, muted),
        Action::Rename { who, name } => desk_people::rename_person(hall, asker, who, &name),
        Action::Kick { who } => people::kick(hall, asker, desk_people::find_person(hall, asker, who)?),
        Action::KickAddress { who } => {
            people::kick_address(hall, &desk_people::find_person(hall, asker, who)?)
        }
        Action::NewCode { who } => people::give_new_secret(hall, desk_people::find_person(hall, asker, who)?),
        Action::OpenRoom { name } => open_room_if_new(hall, asker, &text::clean(&name)),
        Action::BringSection => Ok(rooms::bring_section(hall, asker)),
        Action::CloseRoom => rooms::close_room(hall, asker),
    }
}

fn numbered_assignment(course: &Course, id: u64) -> Result<&Assignment, Refusal> {
    let deleted = || ErrorCode::NotFound.because("That assignment has been deleted.");
    course.assignments.get(AssignmentId(id)).ok_or_else(deleted)
}

/// The same title and boards carry on with the assignment, so a second press resets nobody.
fn assign_boards(hall: &mut Hall, asker: &Asker, title: &str, boards: &[String], each: bool) -> Handled {
    let title = assigning::title(title)?;
    if !(1..=MAX_BOARDS).contains(&boards.len()) {
        return ErrorCode::BadArgument.refuse(format!("An assignment has 1 to {MAX_BOARDS} boards."));
    }
    let requests = boards.iter().map(|board| arguments::board_request(board)).collect::<Result<_, _>>()?;
    let words = boards.iter().map(|board| arguments::board_words(board)).collect::<Vec<_>>().join(" + ");
    if let Some(stored) = hall.course().assignments.titled(&title)
        && (&stored.plan().words, stored.plan().each) != (&words, each)
    {
        let taken = format!("{} exists already, with other boards.", stored.name());
        return ErrorCode::NameTaken.refuse(taken);
    }
    assignments::assign(
        hall,
        asker,
        Assign::New(Draft { title: Some(title), words, requests, each, dealt: Vec::new(), redeals: 0 }),
    )
}

fn open_room_if_new(hall: &mut Hall, asker: &Asker, name: &str) -> Handled {
    if name.is_empty() {
        return ErrorCode::BadArgument.refuse("Give the room a name.");
    }
    let room = match hall.rooms().names.named(name) {
        Some(room) => room,
        None => rooms::open_room(hall, asker, name)?,
    };
    Ok(Reply::note(format!("The room {} is open.", hall.rooms().get(room).name())).into())
}
