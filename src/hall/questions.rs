//! What the commands and the views ask about one connection.

use super::{
    ANNOUNCEMENT_LASTS, Account, Activity, Hall, Member, Naming, Overview, Place, Rank, RoomState, Scene,
    Situation, rooms::GradedPlay,
};
use crate::game::{ConnectionId, Person, Player, RoomId};

impl Hall {
    /// What a connection's member is doing, or what a wall is watching.
    pub fn activity_on(&self, id: ConnectionId) -> Activity {
        self.rooms.get(self.people.room_of(id)).activity_on(&self.people, id)
    }

    /// What the policy needs to know about a connection.
    pub fn situation(&self, id: ConnectionId) -> Situation {
        let room = self.rooms.get(self.people.room_of(id));
        let view = room.view(&self.people, self.common.real);
        let member = self.people.member_on(id);
        let activity = member.map_or_else(|| self.activity_on(id), Member::activity);
        let controlled = member.and_then(|member| view.controlled_bots(member, room.watchers.toured()));
        Situation {
            rank: match member {
                None => Rank::Wall,
                Some(_) if self.people.connections.is_teacher(id) => Rank::Teacher,
                Some(_) => Rank::Student,
            },
            activity,
            switches: room.switches(),
            every_move_counts: self.settings.only_assigned,
            muted: member.is_some_and(Member::is_muted),
            name_fixed: member.is_some_and(|member| member.naming() == Naming::Fixed),
            owns_a_game: member.is_some_and(|member| room.games.current_of(member.id()).is_some()),
            has_started_something: member.is_some_and(|member| member.again().is_some()),
            race: activity.race().and_then(|race| view.race_facts(race, member.map(Member::id))),
            controls: controlled.and_then(|group| room.bots.get(group)).map(|group| group.controls()),
        }
    }

    /// What a connection has been sent so far, for the live screen to draw.
    pub fn scene(&self, id: ConnectionId) -> Scene {
        let room = self.rooms.get(self.people.room_of(id));
        let view = room.view(&self.people, self.common.real);
        let viewer = self.people.connections.member_of(id);
        let mut scene = Scene::of(id, viewer, &self.situation(id), &room.watchers, view);
        if scene.place == Place::Lobby {
            scene.overview = Some(self.overview(id, room));
        }
        scene
    }

    fn overview(&self, id: ConnectionId, room: &RoomState) -> Overview {
        let viewer = self.people.member_on(id).map(Member::player);
        let person = viewer.map(Player::person);
        let open = self.course.assignments.playable(None).filter(|open| Some(open.id()) != room.assigned());
        let home = viewer
            .map(|viewer| self.home_of(viewer))
            .filter(|&home| home != RoomId::MAIN && home != room.id());
        Overview {
            assigned: room.assignment(&self.course).and_then(|assignment| assignment.task_for(person)),
            open: open
                .filter_map(|open| open.task_for(person))
                .filter(|task| task.done < task.boards)
                .collect(),
            own_room: home.map(|home| self.rooms.get(home).name().clone()),
            announcement: room.announcement_within(ANNOUNCEMENT_LASTS, self.common.real).cloned(),
            ..Overview::of(
                self.view(room.id()),
                viewer.map(|viewer| viewer.id),
                self.people.connections.count_in(room.id()),
            )
        }
    }

    /// The newest of everything in view, for a reply. The boards in it are not pushed again.
    pub fn newest_scene(&mut self, id: ConnectionId) -> Scene {
        self.room_of(id).catch_up(id);
        let mut scene = self.scene(id);
        if let Some(race) = self.activity_on(id).race() {
            scene.race =
                self.view(self.people.room_of(id)).race_view(race, self.people.connections.member_of(id));
        }
        if let Some(member) = self.people.member_on(id) {
            let person = member.player().person();
            let game = self.rooms.get(member.room()).games.current_of(member.id());
            scene.assigned_board = game.and_then(|game| self.course.assignments.assigned_board(game));
            let has_a_record = || self.course.assignments.iter().any(|it| it.record(person).is_some());
            scene.account = Some(match person {
                Person::Student(_) => Account::Student,
                Person::Guest(_) if self.course.roster.is_empty() => Account::Open,
                Person::Guest(_) => Account::Guest { has_work: game.is_some() || has_a_record() },
            });
        }
        scene
    }

    /// All that has been played on the assigned board in `main`, also in games that go on.
    pub fn tally(&self) -> GradedPlay {
        let room = self.rooms.get(RoomId::MAIN);
        let mut tally = room.tally.clone();
        for game in room.games.newest_first() {
            if self.course.assignments.is_attempt(game.state().id) {
                tally.add(game.state(), &game.illegal_moves);
            }
        }
        tally
    }
}
