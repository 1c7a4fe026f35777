use std::collections::{BTreeMap, BTreeSet};

use super::{Activity, SessionEvent, Target, transition};
use crate::game::{BotGroupId, GameId, RaceId};

const GAME: GameId = GameId(1);
const NEW_GAME: GameId = GameId(2);
const RACE: RaceId = RaceId(1);

const STATES: [Activity; 7] = [
    Activity::Outside,
    Activity::Lobby,
    Activity::Playing(GAME),
    Activity::Racing(RACE, None),
    Activity::Racing(RACE, Some(GAME)),
    Activity::Watching(Target::Race(RACE)),
    Activity::Watching(Target::Tour),
];

/// The diagram draws these once, from the box around all the states inside the door.
const FROM_ANYWHERE_INSIDE: [SessionEvent; 7] = [
    SessionEvent::ShutOut,
    SessionEvent::StartGame(NEW_GAME),
    SessionEvent::JoinRace(RACE),
    SessionEvent::GetRaceBoard(RACE, NEW_GAME),
    SessionEvent::Watch(Target::Wall),
    SessionEvent::Leave,
    SessionEvent::LeaveRoom,
];

const OTHER_EVENTS: [SessionEvent; 9] = [
    SessionEvent::Admit,
    SessionEvent::GameEnded(GAME),
    SessionEvent::HandOver(BotGroupId(1)),
    SessionEvent::StopBots,
    SessionEvent::SitOutRound,
    SessionEvent::NextRound(RACE),
    SessionEvent::RaceEnded(RACE),
    SessionEvent::TargetGone,
    SessionEvent::Resume,
];

fn name(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").split('(').next().unwrap().to_string()
}

#[test]
fn the_diagram_in_the_docs_shows_every_change_of_state_and_no_other() {
    let mut arrows: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for state in STATES {
        for event in FROM_ANYWHERE_INSIDE.into_iter().chain(OTHER_EVENTS) {
            let Some(change) = transition(state, event) else { continue };
            let is_general = state != Activity::Outside && FROM_ANYWHERE_INSIDE.contains(&event);
            let from = if is_general { "Inside".to_string() } else { name(state) };
            if from != name(change.next) {
                arrows.entry(format!("{from} --> {}", name(change.next))).or_default().insert(name(event));
            }
        }
    }
    let mut drawn = BTreeMap::new();
    for line in include_str!("../../docs/architecture.md").lines() {
        if let Some((arrow, events)) = line.trim().split_once(": ")
            && arrow.contains(" --> ")
        {
            drawn.insert(arrow.to_string(), events.split(", ").map(String::from).collect());
        }
    }
    assert_eq!(drawn, arrows);
}

#[test]
fn an_event_from_anywhere_inside_leads_to_one_state_and_gives_up_the_game_in_hand() {
    for event in FROM_ANYWHERE_INSIDE {
        let from_lobby = transition(Activity::Lobby, event).unwrap();
        for state in &STATES[1..] {
            let change = transition(*state, event).unwrap();
            assert_eq!(
                (change.next, change.gives_up),
                (from_lobby.next, state.game()),
                "{state:?}, {event:?}"
            );
        }
    }
}

#[test]
fn a_game_is_left_only_when_it_is_given_up_has_ended_or_is_handed_to_a_bot() {
    for state in STATES.into_iter().filter(|state| state.game() == Some(GAME)) {
        for event in OTHER_EVENTS {
            let Some(change) = transition(state, event) else { continue };
            let is_accounted_for = change.next.game() == Some(GAME)
                || change.gives_up == Some(GAME)
                || matches!(event, SessionEvent::GameEnded(_) | SessionEvent::HandOver(_));
            assert!(is_accounted_for, "{state:?}, {event:?}");
        }
    }
}

#[test]
fn the_end_of_another_game_or_race_changes_nothing() {
    for state in STATES {
        assert_eq!(transition(state, SessionEvent::GameEnded(NEW_GAME)), None);
        assert_eq!(transition(state, SessionEvent::RaceEnded(RaceId(2))), None);
    }
}
