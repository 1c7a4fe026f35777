//! What must hold between any two commands. The property test checks it after each.

use super::{Hall, Member, People, RoomState, RoomView, bots::Role};
use crate::session::{Activity, Phase, Target};

pub fn assert_invariants(hall: &Hall) {
    let People { members, names, connections } = &hall.people;
    let views = || hall.rooms.iter().map(|room| hall.view(room.id()));
    for player in names.players() {
        assert_eq!(views().filter(|view| view.exists(Target::Player(player.id))).count(), 1);
    }
    assert_eq!(members.away_count(), members.iter().filter(|it| it.connection().is_none()).count());
    assert_eq!(views().map(|view| members.in_room(view.id).count()).sum::<usize>(), members.iter().count());
    assert_eq!(views().map(|view| connections.in_room(view.id).count()).sum::<usize>(), connections.len());
    for member in members.iter() {
        let id = member.id();
        assert!(member.yields_name() || names.find(&member.player().name()).is_some_and(|it| it.id == id));
        assert!(member.connection().is_none_or(|connection| connections.member_of(connection) == Some(id)));
        assert_eq!(members.with_token(member.token()).unwrap().id(), id);
        let student = member.player().student();
        assert!(student.is_none_or(|student| members.of_student(student).is_some_and(|it| it.id() == id)));
        assert_eq!(names.find_student(&member.player().name()), student);
    }
    for (room, view) in hall.rooms.iter().zip(views()) {
        assert_connections(hall, room, view);
        assert_games(room, view);
        for challenge in room.challenges.iter() {
            assert!(
                [&challenge.from].into_iter().chain(challenge.to()).all(|it| view.member(it.id).is_some())
            );
            assert_ne!(challenge.to(), Some(&challenge.from));
        }
        let connected = members.in_room(room.id()).filter(|member| member.connection().is_some());
        assert_eq!(connections.count_members_in(room.id()), connected.count());
        for member in members.in_room(room.id()) {
            assert_activity(member, view);
        }
    }
}

fn assert_connections(hall: &Hall, room: &RoomState, view: RoomView) {
    for (id, connection) in hall.people.connections.iter() {
        if connection.room() != room.id() {
            assert!(room.watchers.target_of(id).is_none() && room.watchers.shown_to(id).is_empty());
            continue;
        }
        let viewer = connection.member();
        assert!(viewer.is_none_or(|member| view.member(member).unwrap().connection() == Some(id)));
        let target = hall.activity_on(id).target();
        assert_eq!(room.watchers.target_of(id), target);
        assert!(
            target.is_none_or(
                |target| view.exists(target) && room.watchers.following(target).any(|it| it == id)
            )
        );
        assert!(
            room.watchers
                .shown_to(id)
                .iter()
                .all(|shown| shown.room == room.id() && view.may_see(viewer, shown))
        );
    }
}

fn assert_activity(member: &Member, view: RoomView) {
    let id = member.id();
    if let Some(game) = member.activity().game() {
        assert_eq!(view.games.state(game).map(|game| (game.owner.id, game.mover.id)), Some((id, id)));
    }
    if let Some(race) = member.activity().race().and_then(|race| view.races.get(race)) {
        assert!(race.present().contains(&id));
    }
    if let Activity::Racing(race, game) = member.activity() {
        let head = view.scoreboard(race).unwrap().current();
        assert_eq!(head.standing_of(id).unwrap().game, game);
        assert_eq!(game.is_some(), head.phase == Phase::Running);
    }
}

fn assert_games(room: &RoomState, view: RoomView) {
    for game in room.games.newest_first().map(|game| game.state()) {
        assert_eq!(game.room, room.id());
        let is_at_it = view.member(game.mover.id).is_some_and(|it| it.activity().game() == Some(game.id));
        assert!(
            game.replay_of.is_some() || is_at_it || room.bots.group_of(game.mover.id).is_some(),
            "{game:?}"
        );
        for viewer in room.watchers.audience(game.id) {
            assert!(room.watchers.shown_to(viewer).iter().any(|shown| shown.id == game.id));
        }
        assert!(game.race.is_none_or(|race| view.scoreboard(race).is_some() && !game.assisted));
    }
    for race in room.races.iter() {
        assert!(
            race.present().iter().all(|&it| view.member(it).unwrap().activity().race() == Some(race.id()))
        );
    }
    for (_, group) in room.bots.iter() {
        assert!(!matches!(*group.role(), Role::Racer(race) if room.races.get(race).is_none()));
    }
}

pub fn assert_empty(hall: &Hall) {
    let People { members, names, connections } = &hall.people;
    assert_eq!([members.iter().count(), connections.len(), names.players().count()], [0; 3]);
    for room in hall.rooms.iter() {
        assert_eq!([room.games.len(), room.races.len(), room.bots.len()], [0; 3]);
        assert!(room.watchers.is_empty() && room.challenges.is_empty());
    }
}
