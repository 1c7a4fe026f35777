//! Works out what one connection may do, and all that it can see.

use std::sync::Arc;

use super::feeds;
use crate::{
    game::{ConnectionId, Person, Player, RoomId},
    hall::{ANNOUNCEMENT_LASTS, Account, Member, Naming, Overview, Room, Scene},
    session::{Place, Rank, Situation},
};

/// Gathers what the policy needs to know about a connection.
pub fn situation(room: &Room, id: ConnectionId) -> Situation {
    let (state, view) = (&*room.state, room.view());
    let member = room.people.member_on(id);
    let activity = member.map_or_else(|| room.activity_on(id), Member::activity);
    let controlled = member.and_then(|member| view.controlled_bots(member, state.watchers.toured()));
    Situation {
        rank: match member {
            None => Rank::Wall,
            Some(_) if room.people.connections.is_teacher(id) => Rank::Teacher,
            Some(_) => Rank::Student,
        },
        activity,
        switches: state.switches(),
        is_grading: room.settings.is_grading,
        muted: member.is_some_and(Member::is_muted),
        name_fixed: member.is_some_and(|member| member.naming() == Naming::Fixed),
        owns_a_game: member.is_some_and(|member| state.games.current_of(member.id()).is_some()),
        has_started_something: member.is_some_and(|member| member.again().is_some()),
        has_challenged: member.is_some_and(|member| state.challenges.made_by(member.id()).is_some()),
        is_challenged: member
            .is_some_and(|member| state.challenges.made_to(Some(member.id())).next().is_some()),
        race: activity.race().and_then(|race| view.race_facts(race, member.map(Member::id))),
        controls: controlled.and_then(|group| state.bots.get(group)).map(|group| group.controls()),
    }
}

/// Gives what a connection has been sent so far, for the live screen to draw.
pub fn scene(room: &Room, id: ConnectionId) -> Scene {
    let viewer = room.people.connections.member_of(id);
    let mut scene = Scene::of(id, viewer, &situation(room, id), &room.state.watchers, room.view());
    match viewer {
        Some(viewer) => scene.challenges = room.state.challenges.involving(viewer),
        None => scene.directions = Some(room.settings.directions.clone()),
    }
    if scene.place == Place::Lobby {
        scene.overview = Some(lobby_overview(room, id));
    }
    scene
}

fn lobby_overview(room: &Room, id: ConnectionId) -> Overview {
    let viewer = room.people.member_on(id).map(Member::player);
    let person = viewer.map(Player::person);
    let open = room.course.assignments.playable(None).filter(|open| Some(open.id()) != room.state.assigned());
    let (finished, open) =
        open.filter_map(|open| open.task_for(person)).partition(|task| task.done == task.boards);
    Overview {
        assigned: room.state.assignment(room.course).and_then(|assignment| assignment.task_for(person)),
        open,
        finished,
        own_room: viewer.and_then(|viewer| room_to_go_to(room, viewer)),
        announcement: room.state.announcement_within(ANNOUNCEMENT_LASTS, room.common.real).cloned(),
        ..Overview::of(room.state, room.people, room.view(), viewer.map(|viewer| viewer.id))
    }
}

/// Names the room in which a student belongs, if they are in another. One whose section has no room belongs in `main`,
/// which is worth saying only in another section's room.
fn room_to_go_to(room: &Room, viewer: &Player) -> Option<Arc<str>> {
    let student = room.course.roster.get(viewer.student()?)?;
    let home = room.names.home_of(&student.section);
    let is_a_sections = || room.course.roster.has_section(|section| room.names.home_of(section) == room.id());
    if home == room.id() || (home == RoomId::MAIN && !is_a_sections()) {
        return None;
    }
    room.names.name_of(home)
}

/// Gives the newest of everything in view, for a reply. The boards in it are not pushed again.
pub fn newest_scene(room: &mut Room, id: ConnectionId) -> Scene {
    feeds::catch_up(room, id);
    let mut scene = scene(room, id);
    if let Some(race) = room.activity_on(id).race() {
        scene.race = room.view().race_view(race, room.people.connections.member_of(id));
    }
    if let Some(member) = room.people.member_on(id) {
        let person = member.player().person();
        let game = room.state.games.current_of(member.id());
        scene.assigned_board = game.and_then(|game| room.course.assignments.assigned_board(game));
        scene.account = Some(match person {
            Person::Student(_) => Account::Student,
            Person::Guest(_) if room.course.roster.is_empty() => Account::Open,
            Person::Guest(_) => Account::Guest { has_work: has_work_as_guest(room, id) },
        });
    }
    scene
}

/// Says whether a guest has a game, stored or in play, or a record that a login would take along.
pub fn has_work_as_guest(room: &Room, id: ConnectionId) -> bool {
    let Some(guest) = room.people.member_on(id).filter(|member| member.player().student().is_none()) else {
        return false;
    };
    guest.has_stored_games()
        || room.state.games.current_of(guest.id()).is_some()
        || room.course.assignments.iter().any(|it| it.record(guest.player().person()).is_some())
}
