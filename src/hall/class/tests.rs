use super::*;
use crate::testing::{person, played, six_lights};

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
        let mut class = Class::new(Switches::default(), 0);
        class.assign(Some(six_lights()));
        for deed in deeds {
            match deed {
                Plays(line) => class.note_start(&played(1, line, 0)),
                GetsHelp => class.note_help(&person(1), &six_lights().board),
            }
        }
        assert_eq!(
            class.assignment().unwrap().record(PlayerId(1)).unwrap().best,
            Some(Win { assisted, moves })
        );
    }
}

#[test]
fn a_restart_keeps_the_switches_that_a_teacher_set_and_takes_the_rest_from_the_config() {
    let mut before = Class::new(Switches::default(), 0);
    before.set_switch(Switch::Play, false);
    let mut configured = Switches::default();
    configured.set(Switch::Chat, false);
    let mut after = Class::new(configured, 0);
    after.restore(before.now(), before.take_unsaved().unwrap(), Vec::new());
    let off: Vec<_> = Switch::ALL.into_iter().filter(|&switch| !after.switches().is_on(switch)).collect();
    assert!(off == [Switch::Play, Switch::Chat] && after.now().paused);
    assert!(before.take_unsaved().is_none());
}
