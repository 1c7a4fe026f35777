//! Random commands, disconnects and restarts from many connections must never break the hall.

use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestCaseResult, TestRunner},
};

use super::harness::{Guest, TestHall};
use crate::{
    commands::{Line, ScreenOptions},
    game::{Game, RoomId, Time},
    hall::{Hall, Member, assigning, invariants, saving},
    session::{Activity, Switch},
    testing::seeded,
    view::{Screen, View},
};

const GUESTS: usize = 6;
#[rustfmt::skip]
const LINES: &[&str] = &[
    "play lights 3", "play slide 2x2", "play lights:111", "play lights 5 any", "play", "again", "again", "0", "1", "2", "0 1 2",
    "1", "u l d r", "undo", "restart", "hint", "solve", "leave", "leave", "quit", "look", "games", "who", "say hi", "name a",
    "name b", "name c", "watch", "watch all", "watch a", "watch b", "watch race", "watch 3", "watch random-1", "bot lights 3",
    "bot solver speed max", "bot lights:01111", "bot takeover", "bot takeover solver", "versus lights 3", "compare lights 3", "pause",
    "step", "go", "stop", "speed 20", "race lights 3", "race lights:000 blind time 5", "race lights 3 host-only fewest", "join", "join",
    "join", "add greedy", "add solver speed 5", "start", "start", "end", "history", "replay 1", "replay 4", "json bot", "teacher sesame",
    "gather", "kick a", "kick random-1", "kick solver-1", "rename b c", "mute a", "assign lights 3", "progress", "set play off",
    "set play on", "set door off", "set door on", "set bots off", "set hints off", "set bots on",
    "set hints on", "assign lights:000", "play lights:000", "assign off", "play lights-coin:0000", "kick b", "watch random-1",
    "assign lights 3 + lights:000 as lab", "assign lights 4 par 2 each", "assign lab", "kick Ada", "kick a all", "kick a all", "mute Bob",
    "rename Ada d", "token Bob", "who all", "project me", "project a", "project all", "explain", "race lights 3 rounds 3 time 2 pace 20", "race lights:000 rounds 2", "skip", "next", "bot bfs", "bot takeover astar", "add iddfs",
    "room A", "room A", "room B", "room B", "room main", "room close", "rooms", "logout", "teacher sesame", "announce hi", "step 3",
    "assignments open 1", "assignments delete 1", "assignments title 2 lab", "play lab", "assign lights:01111 + lights:000",
    "challenge a lights 3", "challenge b", "challenge Ada", "versus c", "challenge anyone lights 3", "challenge anyone", "accept", "accept",
    "accept a", "decline", "cancel", "wait", "add a", "add b", "tell a hi", "tell teacher hi", "reply hi", "next game", "previous", "wall",
    "set races off", "set races on", "bring", "replay 1 anyway", "watch solver-1 anyway", "login check aaaa-bbbb-2222",
    "bot astar slide easy speed 2", "compare bfs astar slide easy speed 5", "compare bfs dfs random lights 4 speed 50", "versus astar lights 3 goal off", "play slide 2x2 goal spiral", "bot bfs lights:01111 speed max",
];

#[derive(Debug, Clone)]
enum Step {
    Send(usize, &'static str),
    Drop(usize),
    Resume(usize, usize),
    Login(usize, usize),
    Wait(f64),
    Save,
    Restart { clean: bool },
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        30 => (0..GUESTS, prop::sample::select(LINES)).prop_map(|(guest, line)| Step::Send(guest, line)),
        1 => (0..GUESTS).prop_map(Step::Drop),
        1 => (0..GUESTS, 0..40_usize).prop_map(|(guest, token)| Step::Resume(guest, token)),
        2 => (0..GUESTS, 0..3_usize).prop_map(|(guest, student)| Step::Login(guest, student)),
        3 => Just(Step::Save),
        1 => any::<bool>().prop_map(|clean| Step::Restart { clean }),
        4 => prop::sample::select(&[0.05, 0.3, 3.5][..]).prop_map(Step::Wait),
    ]
}

/// Describes, as text, everything that a restart must bring back.
fn lasting(core: &Hall) -> Vec<String> {
    let mut facts = Vec::new();
    for room in core.rooms().iter() {
        facts.push(format!("{:?} {:?} {:?}", core.now_in(room.id()), room.switches(), room.assigned()));
        facts.push(format!("{:?} {:?}", room.name(), room.saved().announcement));
    }
    for member in core.people().members.iter().filter(|member| member.activity() != Activity::Outside) {
        let (room, now) = (core.rooms().get(member.room()), core.now_in(member.room()));
        facts.push(format!("{:?}", room.id()));
        let away_since = member.away_since().unwrap_or(now.lesson);
        let (token, naming, muted) = (member.token(), member.naming(), member.is_muted());
        facts.push(format!("{:?} {token} {naming:?} {muted} {away_since:?}", member.player()));
        let is_theirs = |game: &&Game| {
            game.state().owner.id == member.id()
                && game.state().race.is_none()
                && game.state().replay_of.is_none()
        };
        if let Some(record) = room.games.newest_first().find(is_theirs).map(Game::record) {
            let game = &record.game;
            let figures = (
                game.id,
                game.start,
                game.board,
                game.moves,
                game.par,
                game.assisted,
                game.last,
                game.solvable,
            );
            facts.push(format!(
                "{figures:?} {:?} {:?} {:?} {}",
                game.elapsed(now),
                game.idle(now),
                record.log,
                record.game.fresh
            ));
        }
    }
    facts.extend(core.course().roster.iter().map(|student| format!("{student:?} {}", student.code)));
    for assignment in core.course().assignments.iter() {
        facts.push(format!("{:?}", assignment.plan()));
        assert_eq!(assignment.people_in(|_| true).count(), assignment.records().count());
        for (person, record) in assignment.records() {
            assert!(assignment.people_in(|room| room == &*record.room).any(|it| it == person));
            let guest = record.guest.as_ref().map(ToString::to_string);
            facts.push(format!(
                "{person:?} {guest:?} {:?} {:?}",
                (record.last_win, &record.room, record.called_away, record.kicked, record.finished_at),
                record.work
            ));
        }
    }
    facts
}

/// The commands that may affect other rooms: they move people, or concern a shared person, assignment or ban.
const HALL_WIDE: &[&str] = &["logout", "bring", "room ", "kick", "mute", "rename", "assign", "set hints"];

/// Describes, as text, the live state of every room except `own`.
fn live_outside(core: &Hall, own: RoomId) -> Vec<String> {
    let mut facts = Vec::new();
    for room in core.rooms().iter().filter(|room| room.id() != own) {
        let saved = room.saved();
        facts.push(format!(
            "{:?} {:?} {}",
            (saved.clock, saved.assigned, &saved.announcement, saved.projection.name()),
            room.switches(),
            room.bots.len()
        ));
        facts.extend(
            room.games.newest_first().map(|game| format!("{} {}", game.state().id, game.state().version)),
        );
        facts.extend(
            room.races.iter().map(|race| format!("{} {:?} {:?}", race.id(), race.phase(), race.present())),
        );
        facts.extend(
            core.people().members.in_room(room.id()).map(|it| format!("{} {:?}", it.id(), it.activity())),
        );
    }
    facts
}

/// Sends a line, and checks that no other room changes or hears of it.
fn send_within_room(hall: &mut TestHall, guests: &mut [Guest], sender: usize, line: &str) -> String {
    let room_of = |hall: &TestHall, guest: &Guest| hall.core.people().room_of(guest.link.id);
    let own = room_of(hall, &guests[sender]);
    for guest in &mut guests[2..] {
        hall.pushed(guest);
    }
    let before = (hall.core.real_time(), live_outside(&hall.core, own));
    let reply = hall.send(&mut guests[sender], line);
    if hall.core.real_time() == before.0 && !HALL_WIDE.iter().any(|start| line.starts_with(start)) {
        assert_eq!(live_outside(&hall.core, own), before.1, "{line}");
        for guest in &mut guests[2..] {
            assert!(room_of(hall, guest) == own || hall.pushed(guest).is_empty(), "{line}");
        }
    }
    reply
}

/// This is the slowest test by far, so its 200 cases are shared out between threads.
#[test]
fn the_hall_keeps_its_invariants_and_empties_when_all_have_gone() {
    std::thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || {
                let config = ProptestConfig { rng_seed: RngSeed::Fixed(seed), ..seeded(50) };
                let lesson = (prop::collection::vec(step(), 300), (12..200_u16, 5..60_u16));
                TestRunner::new(config).run(&lesson, |(steps, window)| play_lesson(steps, window)).unwrap();
            });
        }
    });
}

fn play_lesson(steps: Vec<Step>, window: (u16, u16)) -> TestCaseResult {
    let mut hall = TestHall::with(|settings| settings.hold = std::time::Duration::from_secs(20));
    let logins = hall.enrol("name,section\nAda,A\nBob,B\nCy,");
    hall.teacher_who(&["room A", "room B", "quit"]);
    let mut guests: Vec<Guest> = (0..GUESTS).map(|_| hall.arrive()).collect();
    for (guest, room) in guests.iter_mut().zip(["A", "A", "B"]) {
        hall.ok(guest, &format!("room {room}"));
    }
    let mut tokens = Vec::new();
    let mut wall = hall.wall();
    let mut screens = [(80, 24), window].map(|window| {
        let mut screen = Screen::new(false, Time::ZERO);
        screen.configure(ScreenOptions { ascii: Some(window.0 % 2 == 1), window: Some(window) });
        screen
    });
    for (number, step) in steps.into_iter().enumerate() {
        match step {
            Step::Send(guest, line) => {
                let reply = send_within_room(&mut hall, &mut guests, guest, line);
                prop_assert!(guest == 0 || reply.lines().count() == 1, "{line}: {reply}");
            }
            Step::Drop(guest) => hall.drop_connection(&guests[guest]),
            Step::Resume(guest, token) => {
                _ = hall.send(
                    &mut guests[guest],
                    &format!("resume {}", tokens.get(token).unwrap_or(&String::new())),
                )
            }
            Step::Wait(seconds) => hall.pass(seconds),
            Step::Login(guest, student) => _ = hall.send(&mut guests[guest], &logins[student]),
            Step::Save => _ = hall.save(),
            Step::Restart { clean } => {
                let inside = |guest: &Guest| {
                    hall.core.people().member_on(guest.link.id).filter(|it| it.is_inside()).map(Member::token)
                };
                let returning: Vec<_> = guests.iter().map(inside).collect();
                if clean {
                    saving::close(&mut hall.core);
                }
                let before = lasting(&hall.core);
                hall.restart(5);
                let after = lasting(&hall.core);
                prop_assert_eq!(after.iter().zip(&before).find(|(after, before)| after != before), None);
                prop_assert_eq!(after.len(), before.len());
                guests = (0..GUESTS).map(|_| hall.arrive()).collect();
                wall = hall.wall();
                // The last guest comes back without the token.
                for (guest, token) in guests.iter_mut().zip(returning).take(GUESTS - 1) {
                    if let Some(token) = token {
                        hall.ok(guest, &format!("resume {token}"));
                    }
                }
            }
        }
        for (index, guest) in guests.iter_mut().enumerate() {
            // A guest who has become a wall is replaced now and then, or soon nobody would be left to play.
            if hall.core.people().member_on(guest.link.id).is_none() && number % 10 == 0 {
                hall.drop_connection(guest);
            }
            if guest.link.wakeup.farewell().is_some() {
                *guest = hall.arrive();
            }
            if !tokens.contains(&guest.token) {
                tokens.push(guest.token.clone());
            }
            // One guest reads plain text, and another never reads at all.
            match index {
                0 => guest.view = View::Plain(Default::default()),
                1 => continue,
                _ => {}
            }
            hall.pushed(guest);
        }
        hall.pushed(&mut wall);
        // Each screen shows every guest and the wall in turn, so a scene is also drawn over whatever came before.
        for (index, screen) in screens.iter_mut().enumerate() {
            hall.draw(guests.get((number + index) % (GUESTS + 1)).unwrap_or(&wall), screen);
        }
        invariants::assert_invariants(&hall.core);
    }
    guests.iter().chain([&wall]).for_each(|guest| hall.drop_connection(guest));
    for room in hall.core.rooms().ids() {
        assigning::set_switch(&mut hall.core, room, Switch::Play, true);
    }
    hall.pass(700.0);
    invariants::assert_empty(&hall.core);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn case_spaces_and_invisible_characters_change_nothing(line in prop::sample::select(LINES), gap in "[ \t\u{a0}]{1,3}") {
        prop_assume!(!["name", "rename", "teacher"].iter().any(|keeps_case| line.starts_with(keeps_case)));
        let answer = |line: &str| {
            let mut hall = TestHall::new();
            let mut guest = hall.guest(&["play lights 3 par 3"]);
            hall.send(&mut guest, line).to_lowercase()
        };
        prop_assert_eq!(answer(&format!("\u{feff}{gap}{}\u{200b}{gap}", line.to_uppercase().replace(' ', &gap))), answer(line));
    }

    #[test]
    fn any_visible_line_is_read_as_something(line in "\\PC{0,6}[a-z]\\PC{0,30}") {
        prop_assert!(Line::parse(&line).is_some());
    }
}
