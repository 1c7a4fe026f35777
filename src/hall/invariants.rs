//! What must hold between any two commands. The property test checks it after each.

use super::{Activity, Hall, Phase, Target, bots::Role};

pub fn assert_invariants(hall: &Hall) {
    let view = hall.view();
    for (id, connection) in hall.connections.iter() {
        let viewer = connection.member();
        assert!(viewer.is_none_or(|member| hall.members.connection_of(member) == Some(id)));
        let target = hall.activity_on(id).target();
        assert_eq!(hall.watchers.target_of(id), target);
        assert!(
            target.is_none_or(
                |target| view.exists(target) && hall.watchers.following(target).any(|it| it == id)
            )
        );
        assert!(hall.watchers.shown_to(id).iter().all(|shown| view.may_see(viewer, shown)));
    }
    assert!(hall.names.players().all(|player| view.exists(Target::Player(player.id))));
    assert_eq!(hall.members.away_count(), hall.members.iter().filter(|it| it.connection().is_none()).count());
    for member in hall.members.iter() {
        let id = member.id();
        assert!(
            member.yields_name() || hall.names.find(&member.player().name()).is_some_and(|it| it.id == id)
        );
        assert!(
            member.connection().is_none_or(|connection| hall.connections.member_of(connection) == Some(id))
        );
        assert_eq!(hall.members.with_token(member.token()).unwrap().id(), id);
        let student = member.player().student();
        assert!(
            student.is_none_or(|student| hall.members.of_student(student).is_some_and(|it| it.id() == id))
        );
        assert_eq!(hall.names.find_student(&member.player().name()), student);
        if let Some(game) = member.activity().game() {
            assert_eq!(hall.games.state(game).map(|game| (game.owner.id, game.mover.id)), Some((id, id)));
        }
        if let Some(race) = member.activity().race().and_then(|race| hall.races.get(race)) {
            assert!(race.present().contains(&id));
        }
        if let Activity::Racing(race, game) = member.activity() {
            let head = view.scoreboard(race).unwrap().current();
            assert_eq!(head.standing_of(id).unwrap().game, game);
            assert_eq!(game.is_some(), head.phase == Phase::Running);
        }
    }
    for game in hall.games.newest_first().map(|game| game.state()) {
        let is_at_it =
            hall.members.get(game.mover.id).is_some_and(|it| it.activity().game() == Some(game.id));
        assert!(
            game.replay_of.is_some() || is_at_it || hall.bots.group_of(game.mover.id).is_some(),
            "{game:?}"
        );
        assert!(
            hall.watchers.audience(game.id).all(|it| hall
                .watchers
                .shown_to(it)
                .iter()
                .any(|shown| shown.id == game.id))
        );
        assert!(game.race.is_none_or(|race| view.scoreboard(race).is_some() && !game.assisted));
    }
    for race in hall.races.iter() {
        assert!(
            race.present()
                .iter()
                .all(|&it| hall.members.get(it).unwrap().activity().race() == Some(race.id()))
        );
    }
    for (_, group) in hall.bots.iter() {
        assert!(!matches!(*group.role(), Role::Racer(race) if hall.races.get(race).is_none()));
    }
}

pub fn assert_empty(hall: &Hall) {
    let sizes = [
        hall.members.iter().count(),
        hall.connections.len(),
        hall.games.len(),
        hall.races.len(),
        hall.bots.len(),
        hall.names.players().count(),
    ];
    assert_eq!(sizes, [0; 6]);
    assert!(hall.watchers.is_empty());
}
