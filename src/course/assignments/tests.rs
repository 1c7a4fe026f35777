use super::*;
use crate::{
    game::{Origin, StudentId},
    testing::{person, played, six_lights},
};

const LAB: AssignmentId = AssignmentId(1);

fn with_six_lights() -> Assignments {
    let mut all = Assignments::default();
    all.add(Plan::single(six_lights()), &[]).unwrap();
    all
}

fn in_the_lab() -> Occasion {
    Occasion { assigned: Some(LAB), ..Occasion::default() }
}

fn best(all: &Assignments, person: Person) -> Option<Win> {
    all.get(LAB)?.record(person)?.work[0].best
}

#[test]
fn help_as_a_student_marks_a_later_win_as_a_guest() {
    let (mut all, origin) = (with_six_lights(), Origin { student: Some(StudentId(7)), ..Origin::default() });
    let (last_week, today) = (person(1), played(2, "1 4", 0));
    last_week.set_origin(origin);
    all.note_help(&last_week, &six_lights().board, &in_the_lab());
    all.note_start(&today, None, &in_the_lab());
    today.owner.set_origin(origin);
    all.note_login(&today.owner, 0);
    assert_eq!(best(&all, last_week.person()), Some(Win { assisted: true, moves: 2 }));
    assert_eq!(all.get(LAB).unwrap().records().count(), 1);
}

enum Deed {
    Plays(&'static str),
    GetsHelp,
}

#[test]
fn the_best_win_counts_and_none_is_unassisted_after_help() {
    use Deed::{GetsHelp, Plays};
    for (deeds, moves, assisted) in [
        (&[Plays("0 0 1 4"), Plays("1 4")][..], 2, false),
        (&[Plays("1 4"), Plays("0 0 1 4"), Plays("0")], 2, false),
        (&[Plays("0 0 1 4"), GetsHelp, Plays("1 4")], 4, false),
        (&[GetsHelp, Plays("0 0 1 4"), Plays("1 4")], 2, true),
    ] {
        let mut all = with_six_lights();
        for deed in deeds {
            match deed {
                Plays(line) => all.note_start(&played(1, line, 0), None, &in_the_lab()),
                GetsHelp => _ = all.note_help(&person(1), &six_lights().board, &in_the_lab()),
            }
        }
        assert_eq!(best(&all, person(1).person()), Some(Win { assisted, moves }));
    }
}
