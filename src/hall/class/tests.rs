use super::*;
use crate::{
    game::{Origin, StudentId},
    testing::{person, played, six_lights},
};

fn with_six_lights() -> Class {
    let mut class = Class::new(Switches::default(), 0);
    let id = class.add(Plan::single(six_lights())).unwrap();
    class.assign(Some(id));
    class
}

fn best(class: &Class, person: Person) -> Option<Win> {
    class.assignment()?.record(person)?.work[0].best
}

#[test]
fn help_as_a_student_marks_a_later_win_as_a_guest() {
    let (mut class, origin) =
        (with_six_lights(), Origin { student: Some(StudentId(7)), ..Origin::default() });
    let (last_week, today) = (person(1), played(2, "1 4", 0));
    last_week.set_origin(origin);
    class.note_help(&last_week, &six_lights().board);
    class.note_start(&today);
    today.owner.set_origin(origin);
    class.note_login(&today.owner);
    assert_eq!(best(&class, last_week.person()), Some(Win { assisted: true, moves: 2 }));
    assert_eq!(class.assignment().unwrap().records().count(), 1);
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
        let mut class = with_six_lights();
        for deed in deeds {
            match deed {
                Plays(line) => class.note_start(&played(1, line, 0)),
                GetsHelp => class.note_help(&person(1), &six_lights().board),
            }
        }
        assert_eq!(best(&class, person(1).person()), Some(Win { assisted, moves }));
    }
}

#[test]
fn a_restart_keeps_the_switches_that_a_teacher_set_and_takes_the_rest_from_the_config() {
    let mut before = Class::new(Switches::default(), 0);
    before.set_switch(Switch::Play, false);
    let mut configured = Switches::default();
    configured.set(Switch::Chat, false);
    let mut after = Class::new(configured, 0);
    after.restore_lesson(before.now(), before.take_unsaved().unwrap());
    let off: Vec<_> = Switch::ALL.into_iter().filter(|&switch| !after.switches().is_on(switch)).collect();
    assert!(off == [Switch::Play, Switch::Chat] && after.now().paused);
    assert!(before.take_unsaved().is_none());
}
