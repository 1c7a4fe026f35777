use super::*;
use crate::{
    course::Token,
    game::{ConnectionId, Game, PlayerId, Time},
    hall::people::{connections::Connections, members::Members},
    puzzle::{Dice, Shape},
    session::Activity,
    testing::{at, person, played, six_lights},
};

fn open(rules: &RaceRules, teacher: bool, racers: u64) -> Race {
    let opener = Opener { player: person(1), teacher, rematch_of: None };
    let mut race = Race::new(RaceId(1), rules, six_lights(), &[], opener, at(0));
    for id in 1..=racers {
        race.admit(person(id)).unwrap();
        race.note_entered(PlayerId(id));
    }
    race
}

#[test]
fn a_ranking_is_never_older_than_its_figures() {
    for (fewest, expected) in [(false, [4, 3, 2, 1]), (true, [3, 4, 2, 1])] {
        let mut race = open(&RaceRules { fewest, ..RaceRules::open_to_all(Shape::DEMO.into()) }, false, 4);
        race.run(at(0));
        let scoreboard = race.scoreboard_mut();
        scoreboard.publish();
        for (id, moves, second) in [(1, "0", 1), (2, "1", 1), (4, "0 0 1 4", 2), (3, "1 4", 3)] {
            scoreboard.note(&Game::new(played(id, moves, second)).snapshot());
        }
        let head = scoreboard.current();
        assert_eq!(head.standings.iter().map(|standing| standing.player.id.0).collect::<Vec<_>>(), expected);
        assert_eq!((head.solved, head.standing_of(PlayerId(1)).unwrap().place), (2, 4));
        assert_eq!(
            (scoreboard.published().solved, scoreboard.publish(), scoreboard.publish()),
            (0, true, false)
        );
    }
}

#[test]
fn a_students_race_passes_on_and_a_teachers_waits() {
    let (mut members, connections, mut dice) =
        (Members::default(), Connections::default(), Dice::from_word(""));
    for id in 1..=2 {
        members.add(person(id), Token::new(&mut dice), ConnectionId(id), Default::default(), Activity::Lobby);
    }
    members.hold(PlayerId(1), true, Time::ZERO);
    let attendance = Attendance { members: &members, connections: &connections };
    let [students, teachers] =
        [false, true].map(|teacher| open(&RaceRules::open_to_all(Shape::DEMO.into()), teacher, 2));
    assert_eq!(
        [attendance.find_next_host(&students), attendance.find_next_host(&teachers)],
        [Some(person(2)), None]
    );
    assert_eq!(attendance.idle_limit(&teachers, at(1)), Some(Time::from_secs(600)));
}
