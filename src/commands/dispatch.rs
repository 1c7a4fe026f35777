//! Sends each command to its handler.

use super::{
    Asker, Body, Done, Handled, Reply, assigned, bots,
    command::{Browse, Command},
    duels, finding, general, hints,
    job::{Guess, Purpose},
    lobby, logins, playing, racing, records, rooms, starting, talking,
    teaching::{assignment_list, assignments, demonstrations, people, room_controls},
    watching,
};
use crate::hall::{BotControl, Hall, StartRequest};

pub fn run(hall: &mut Hall, asker: &Asker, command: Command) -> Handled {
    let room = asker.room;
    match command {
        Command::Moves(words, _) if asker.situation.activity.game().is_some() => {
            playing::play_line(&mut hall.room(room), asker, words)
        }
        Command::Moves(words, bare) => match watching::game_chosen_by(asker, &words) {
            Some(game) => watching::watch_game(&mut hall.room(room), asker, game),
            None => lobby::choose_from_menu(hall, asker, &words, bare.map(|bare| *bare)),
        },
        Command::Help(topic) => general::help(&hall.room(room), asker, &topic),
        Command::Name(name) => lobby::change_name(hall, asker, name),
        Command::Who { all } => lobby::who(&hall.room(room), asker, all),
        Command::Games => lobby::games(&mut hall.room(room), asker),
        Command::Look => Ok(general::look(&mut hall.room(room), asker).into()),
        Command::Say(text) => talking::say(&mut hall.room(room), asker, text),
        Command::Tell { name, text } => talking::tell(&mut hall.room(room), asker, &name, text),
        Command::Reply(text) => talking::reply(&mut hall.room(room), asker, text),
        Command::Challenge { name, puzzle } => {
            let request = duels::request(&hall.room(room), asker, &name, puzzle)?;
            starting::start(hall, asker, StartRequest::Duel(request))
        }
        Command::IfSomeoneIsCalled(name, command, refusal) => {
            if finding::is_anyone_called(hall.people(), &name) {
                run(hall, asker, (*command)?)
            } else {
                Err(refusal)
            }
        }
        Command::Accept(name) => duels::accept(hall, asker, &name),
        Command::Decline(name) => duels::decline(&mut hall.room(room), asker, &name),
        Command::Cancel => duels::cancel(&mut hall.room(room), asker),
        Command::WaitAsOpponent => duels::wait_as_opponent(&mut hall.room(room), asker),
        Command::Wall => watching::become_wall(hall, asker),
        Command::Next if racing::next_means_next_round(&hall.room(room), asker) => {
            racing::next_round(&mut hall.room(room), asker, None)
        }
        Command::Next => watching::browse(&mut hall.room(room), asker, Browse::Next),
        Command::Browse(way) => watching::browse(&mut hall.room(room), asker, way),
        Command::AskSecret(kind) => logins::ask_for_secret(asker, kind),
        Command::Leave => lobby::leave(&mut hall.room(room), asker, "You are already in the lobby."),
        Command::Interrupt => lobby::leave(&mut hall.room(room), asker, "To disconnect, type quit."),
        Command::Quit => general::quit(hall, asker),
        Command::Ping => Ok(Reply::note("pong").into()),
        Command::View(change) => general::change_view(hall, asker, change),
        Command::Start(what) => starting::start(hall, asker, what),
        Command::PlayTitled(title, not_a_puzzle) => starting::play_titled(hall, asker, &title, not_a_puzzle),
        Command::Room(name) => rooms::go_to_room(hall, asker, &name),
        Command::Rooms => Ok(rooms::list_rooms(hall)),
        Command::CloseRoom => rooms::close_room(hall, asker),
        Command::Assignments => assigned::list_assignments(hall.course(), asker),
        Command::ChangeAssignment(which, change) => {
            assignment_list::change_assignment(hall, asker, &which, change)
        }
        Command::Logout => logins::log_out(hall, asker),
        Command::History(name) => records::history(&mut hall.room(room), asker, &name),
        Command::Again => starting::again(hall, asker),
        Command::Watch(whom) => watching::watch(&mut hall.room(room), asker, &whom),
        Command::Join(race) => racing::join(&mut hall.room(room), asker, race),
        Command::Undo => playing::undo(&mut hall.room(room), asker),
        Command::Restart => playing::restart(&mut hall.room(room), asker),
        Command::Hint { whole } => hints::hint(hall, asker, whole),
        Command::Explain => hints::explain(hall, asker),
        Command::Takeover(strategy, speed) => bots::takeover(hall, asker, strategy, speed),
        Command::BotControl(BotControl::Speed(speed)) => bots::set_speed(&mut hall.room(room), asker, speed),
        Command::BotControl(control) => bots::control_bots(&mut hall.room(room), asker, control),
        Command::Stop => bots::stop_bots(&mut hall.room(room), asker),
        Command::Add(strategy, speed) => racing::add_bot(hall, asker, None, strategy, speed),
        Command::AddWaitingBot(name) => racing::add_waiting_bot(&mut hall.room(room), asker, &name),
        Command::StartRace(race) => racing::start_race(&mut hall.room(room), asker, race),
        Command::EndRace(race) => racing::end_race(&mut hall.room(room), asker, race),
        Command::SkipRound => racing::skip_round(&mut hall.room(room), asker),
        Command::Crashed => racing::note_crash(&mut hall.room(room), asker),
        Command::Query(query) => records::query_store(&mut hall.room(room), asker, query),
        Command::Token => logins::token(hall.people(), asker),
        Command::NewToken(name) => people::new_token(hall, asker, &name),
        Command::Resume(token) => logins::resume(hall, asker, token),
        Command::Login(code) => logins::offer_code(&mut hall.room(room), asker, code),
        Command::CheckLogin(code) => logins::offer_login_to_check(&mut hall.room(room), asker, code),
        Command::Teacher(key) => logins::offer_key(&mut hall.room(room), asker, key),
        Command::Announce(text) => talking::announce(&mut hall.room(room), asker, &text),
        Command::Assign(request) => assignments::assign(hall, asker, request),
        Command::Progress(title) => assignments::progress(&hall.room(room), title.as_deref()),
        Command::Project(what) => room_controls::project(&mut hall.room(room), asker, &what),
        Command::Gather => room_controls::gather(&mut hall.room(room), asker),
        Command::Bring => Ok(rooms::bring_section(hall, asker)),
        Command::Kick { name, all: false } => {
            people::kick(hall, asker, finding::find_subject_on_record(hall, asker, &name)?)
        }
        Command::Kick { name, all: true } => {
            people::kick_all(hall, asker, &finding::find_subject_on_record(hall, asker, &name)?)
        }
        Command::Mute(name, muted) => {
            people::mute(hall, finding::find_subject(hall.course(), hall.people(), asker, &name)?, muted)
        }
        Command::Rename(old, new) => {
            people::rename(hall, asker, finding::find_subject_on_record(hall, asker, &old)?, new)
        }
        Command::Set(change) => room_controls::set_switch(hall, asker, change),
        Command::Download(what) => room_controls::download(&mut hall.room(room), what),
    }
}

/// Hands the result of a job to the handler that goes on with it.
pub fn continue_after(hall: &mut Hall, asker: &Asker, done: Done) -> Handled {
    let room = asker.room;
    match done {
        Done::Dealt(Purpose::Start(what), deal) => starting::begin(hall, asker, what, deal),
        Done::Dealt(Purpose::Assign(draft), deal) => assignments::add_to_draft(hall, asker, *draft, deal),
        Done::Dealt(Purpose::Own(what, slot, tries), deal) => {
            starting::take_own_board(hall, asker, what, slot, tries, deal)
        }
        Done::Dealt(Purpose::Round(what, earlier, tries), deal) => {
            starting::add_round(hall, asker, what, earlier, tries, deal)
        }
        Done::Dealt(Purpose::Demonstration(demonstration), deal) => {
            demonstrations::begin(hall, asker, demonstration, deal)
        }
        Done::Paced(line) => playing::make_moves(&mut hall.room(room), asker, line),
        Done::Searched { game, solution, whole } => hints::give_hint(hall, asker, &game, solution, whole),
        Done::Issued(link) => Ok(Body::Download(link).into()),
        Done::Found(found) => records::show_found(hall, asker, found),
        Done::Waited(Guess::CodeToCheck(code)) => logins::describe_login(hall, asker, code),
        Done::Waited(Guess::Key(key)) => logins::check_key(hall, asker, &key),
        Done::Waited(Guess::Code(code)) => logins::check_code(hall, asker, code),
    }
}
