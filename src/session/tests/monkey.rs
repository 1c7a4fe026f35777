//! Random commands and disconnects from many connections must never break the hall.

use proptest::prelude::*;

use super::room::{Guest, Room};
use crate::{session::Line, testing::seeded, view::View};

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
];

#[derive(Debug, Clone)]
enum Deed {
    Send(usize, &'static str),
    Drop(usize),
    Resume(usize, usize),
    Wait(f64),
}

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        30 => (0..GUESTS, prop::sample::select(LINES)).prop_map(|(guest, line)| Deed::Send(guest, line)),
        1 => (0..GUESTS).prop_map(Deed::Drop),
        1 => (0..GUESTS, 0..40_usize).prop_map(|(guest, token)| Deed::Resume(guest, token)),
        4 => prop::sample::select(&[0.05, 0.3, 3.5][..]).prop_map(Deed::Wait),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_hall_keeps_its_invariants_and_empties_when_all_have_gone(deeds in prop::collection::vec(deed(), 300)) {
        let mut room = Room::new();
        room.hall.settings.hold = std::time::Duration::from_secs(20);
        let mut guests: Vec<Guest> = (0..GUESTS).map(|_| room.arrive()).collect();
        let mut tokens = Vec::new();
        for deed in deeds {
            match deed {
                Deed::Send(guest, line) => {
                    let reply = room.send(&mut guests[guest], line);
                    prop_assert!(guest == 0 || reply.lines().count() == 1, "{line}: {reply}");
                }
                Deed::Drop(guest) => room.drop_connection(&guests[guest]),
                Deed::Resume(guest, token) => _ = room.send(&mut guests[guest], &format!("resume {}", tokens.get(token).unwrap_or(&String::new()))),
                Deed::Wait(seconds) => room.pass(seconds),
            }
            for (index, guest) in guests.iter_mut().enumerate() {
                if guest.link.bell.farewell().is_some() {
                    *guest = room.arrive();
                }
                if !tokens.contains(&guest.token) {
                    tokens.push(guest.token.clone());
                }
                // One reads plain text, and one never reads at all.
                match index {
                    0 => guest.view = View::Plain(Default::default()),
                    1 => continue,
                    _ => {}
                }
                room.pushed(guest);
            }
            room.hall.assert_invariants();
        }
        guests.iter().for_each(|guest| room.drop_connection(guest));
        room.pass(60.0);
        room.hall.assert_empty();
    }

    #[test]
    fn case_spaces_and_invisible_characters_change_nothing(line in prop::sample::select(LINES), gap in "[ \t\u{a0}]{1,3}") {
        prop_assume!(!["name", "rename", "teacher"].iter().any(|keeps_case| line.starts_with(keeps_case)));
        let answer = |line: &str| {
            let mut room = Room::new();
            let mut guest = room.guest(&["play lights 3 par 3"]);
            room.send(&mut guest, line).to_lowercase()
        };
        prop_assert_eq!(answer(&format!("\u{feff}{gap}{}\u{200b}{gap}", line.to_uppercase().replace(' ', &gap))), answer(line));
    }

    #[test]
    fn any_visible_line_is_read_as_something(line in "\\PC{0,6}[a-z]\\PC{0,30}") {
        prop_assert!(Line::parse(&line).is_some());
    }
}
