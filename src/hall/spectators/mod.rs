//! Who sees what, and at what pace. This part only reads the others.

mod audiences;
mod feed;
mod projector;
#[cfg(test)]
mod tests;
mod tour;
mod wall;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::{
    ClassCounts, Event, News, Projection, Ranking, RoomView, Wakeup, WallView,
    people::connections::Connection,
};
use crate::{
    game::{ConnectionId, GameId, Player, PlayerId, Snapshot, Time},
    session::Target,
};

use audiences::{AudienceNews, Audiences};
pub use feed::Pace;
use feed::{Feed, Sources};

use projector::Projector;
use tour::Tour;
use wall::Wall;

#[derive(Debug, Default)]
pub struct Watchers {
    /// A move visits these in order of arrival, so a tree misses the cache less often than a hash table would.
    feeds: BTreeMap<ConnectionId, Box<Feed>>,
    /// The connections that are turned to each target. No set is empty.
    following: FxHashMap<Target, BTreeSet<ConnectionId>>,
    audiences: Audiences,
    wall: Wall,
    projector: Projector,
    tour: Tour,
    /// The connections whose lobby is redrawn every second.
    in_live_lobby: BTreeSet<ConnectionId>,
    next_lobby_redraw: Time,
    frames_skipped: u64,
}

impl Watchers {
    pub fn frames_skipped(&self) -> u64 {
        self.frames_skipped
    }

    /// Takes over the count of skipped frames from a room that has closed.
    pub fn absorb(&mut self, closed: &Self) {
        self.frames_skipped += closed.frames_skipped;
    }

    pub fn projection(&self) -> &Projection {
        self.projector.projection()
    }

    pub fn target_of(&self, id: ConnectionId) -> Option<Target> {
        self.feeds.get(&id)?.target()
    }

    pub fn following(&self, target: Target) -> impl Iterator<Item = ConnectionId> {
        self.following.get(&target).into_iter().flatten().copied()
    }

    pub fn is_followed(&self, target: Target) -> bool {
        self.following.contains_key(&target)
    }

    /// Returns whether the projector must be kept up to date. A teacher's demonstration needs that even with no
    /// viewers, since a reloaded wall must still show how it ended.
    pub fn keeps_projector_up(&self) -> bool {
        self.is_followed(Target::Projector) || matches!(self.projection(), Projection::Teacher(_))
    }

    pub fn audience(&self, game: GameId) -> impl Iterator<Item = ConnectionId> {
        self.audiences.viewers(game)
    }

    /// Returns the boards that a connection was last sent. They are for drawing, and no rule reads them.
    pub fn shown_to(&self, id: ConnectionId) -> &[Arc<Snapshot>] {
        self.feeds.get(&id).map_or(&[], |feed| feed.shown())
    }

    pub fn wall_for(&self, target: Option<Target>) -> &Arc<WallView> {
        wall_for(target, &self.wall, &self.projector)
    }

    pub fn project(&mut self, projection: Projection) {
        self.projector.project(projection);
    }

    /// Returns the wall displays to wake.
    pub fn refresh_projector(&mut self, view: RoomView, class: Option<ClassCounts>) -> Vec<ConnectionId> {
        if self.projector.refresh(view, self.toured(), class) {
            self.following(Target::Projector).collect()
        } else {
            Vec::new()
        }
    }

    pub fn toured(&self) -> Option<GameId> {
        self.tour.game().map(|game| game.id)
    }

    /// Changes what a connection watches. Its old target's last boards still reach it, unless [`Self::forget`] comes
    /// first.
    pub fn turn(
        &mut self,
        id: ConnectionId,
        connection: &Connection,
        target: Option<Target>,
        view: RoomView,
    ) {
        let before = self.target_of(id);
        if before == target {
            return;
        }
        self.unfollow(id, before);
        if let Some(target) = target {
            // The wall, the projector and the tour go stale while nobody watches, so the first viewer restarts them.
            if target == Target::Wall && !self.is_followed(target) {
                self.wall.refresh(view);
            } else if target == Target::Projector && !self.is_followed(target) {
                self.projector.open(view.now.real);
            } else if target == Target::Tour && !self.is_followed(target) {
                self.tour = Tour::default();
                self.tour.advance(view);
            }
            self.following.entry(target).or_default().insert(id);
        }
        let new = || Box::new(Feed::new(id, connection.member(), connection.wakeup().clone()));
        self.feeds.entry(id).or_insert_with(new).set_target(target, view);
    }

    fn unfollow(&mut self, id: ConnectionId, target: Option<Target>) {
        let Some(target) = target else { return };
        let Some(followers) = self.following.get_mut(&target) else { return };
        followers.remove(&id);
        if followers.is_empty() {
            self.following.remove(&target);
        }
    }

    pub fn forget(&mut self, id: ConnectionId) {
        self.in_live_lobby.remove(&id);
        if let Some(feed) = self.feeds.remove(&id) {
            feed.leave_audiences(&mut self.audiences);
            self.unfollow(id, feed.target());
        }
    }

    /// Arranges for the connection to be told, after the last boards, that there is no more to watch.
    pub fn mark_target_gone(&mut self, id: ConnectionId) {
        if let Some(feed) = self.feeds.get_mut(&id) {
            feed.mark_target_gone();
        }
    }

    pub fn make_frame_due(&mut self, id: ConnectionId) {
        if let Some(feed) = self.feeds.get_mut(&id) {
            feed.make_frame_due();
        }
    }

    pub fn redraw_lobby_soon(&mut self, id: ConnectionId) {
        self.in_live_lobby.insert(id);
    }

    /// Adds what is due to a connection. A board that it was `dealt` goes after its race and before others' boards.
    pub fn collect(
        &mut self,
        id: ConnectionId,
        dealt: Option<Event>,
        pace: &Pace,
        view: RoomView,
        news: &mut News,
    ) {
        let Some(feed) = self.feeds.get_mut(&id) else { return news.events.extend(dealt) };
        let sources =
            Sources { view, wall: wall_for(feed.target(), &self.wall, &self.projector), tour: &self.tour };
        feed.collect_late_endings(pace, news);
        feed.collect_race(sources, pace, news);
        news.events.extend(dealt);
        self.frames_skipped += feed.collect_boards(sources, &mut self.audiences, pace, news);
    }

    pub fn collect_move(&mut self, id: ConnectionId, pace: &Pace, view: RoomView) -> Option<Event> {
        let (board, skipped) = self.feeds.get_mut(&id)?.next_move(view, &mut self.audiences, pace)?;
        self.frames_skipped += skipped;
        Some(Event::Board(board))
    }

    /// Brings a feed up to date for a reply that shows it all. Returns the endings that must still be pushed.
    pub fn catch_up(&mut self, id: ConnectionId, view: RoomView) -> Vec<Arc<Snapshot>> {
        let Some(feed) = self.feeds.get_mut(&id) else { return Vec::new() };
        let wall = wall_for(feed.target(), &self.wall, &self.projector);
        feed.catch_up(Sources { view, wall, tour: &self.tour }, &mut self.audiences)
    }

    /// Returns the tasks to wake for a game that has changed.
    pub fn wake_audience(&mut self, game: GameId) -> Vec<Arc<Wakeup>> {
        self.audiences.wake(game)
    }

    pub fn note_new_game(&mut self, player: PlayerId) {
        let followers = self.following.get(&Target::Player(player)).map_or(0, BTreeSet::len);
        self.audiences.note_new_game(player, followers);
    }

    pub fn forget_game(&mut self, game: GameId) {
        self.audiences.forget_game(game);
    }

    pub fn forget_player(&mut self, player: PlayerId) {
        self.audiences.forget_player(player);
    }

    pub fn note_finished(&mut self, race: &Arc<Ranking>, now: Time) {
        self.wall.note_finished(race, now);
        self.projector.wall_mut().note_finished(race, now);
    }

    pub fn take_down_podium(&mut self) {
        self.projector.wall_mut().take_down_podium();
    }

    /// Redraws a renamed player on both walls. Returns the connections to wake.
    pub fn redraw_player(&mut self, player: PlayerId) -> Vec<ConnectionId> {
        let has_changed = self.wall.redraw_player(player) | self.projector.wall_mut().redraw_player(player);
        if has_changed { self.on_a_wall() } else { Vec::new() }
    }

    /// Removes kicked players from both walls. Returns the connections to wake.
    pub fn remove_kicked(&mut self, is_kicked: impl Fn(&Player) -> bool) -> Vec<ConnectionId> {
        self.wall.remove_kicked(&is_kicked);
        self.projector.wall_mut().remove_kicked(&is_kicked);
        self.on_a_wall()
    }

    fn on_a_wall(&self) -> Vec<ConnectionId> {
        self.following(Target::Wall).chain(self.following(Target::Projector)).collect()
    }

    /// Returns everyone whose board or place is on a wall.
    pub fn on_show(&self) -> impl Iterator<Item = &Player> {
        [self.wall.view(), self.projector.wall().view()].into_iter().flat_map(|wall| {
            let ranked = wall.race.iter().flat_map(|race| &race.standings).map(|standing| &standing.player);
            ranked.chain(wall.boards.iter().map(|board| &board.mover))
        })
    }

    /// Returns the games whose number of watchers has changed since the last tick, each with that number.
    pub fn changed_counts(&self) -> impl Iterator<Item = (GameId, usize)> {
        self.audiences.changed_counts()
    }

    pub fn take_audience_news(&mut self, view: RoomView) -> Vec<AudienceNews> {
        self.audiences.take_news(view)
    }

    /// Chooses anew for the wall and the tour. Returns the connections to wake.
    pub fn tick(&mut self, view: RoomView) -> Vec<ConnectionId> {
        let mut to_wake = Vec::new();
        if !self.is_followed(Target::Wall) {
            self.wall.clear();
        } else if self.wall.refresh(view) {
            to_wake.extend(self.following(Target::Wall));
        }
        if !self.keeps_projector_up() {
            self.projector.wall_mut().clear();
        }
        if !self.is_followed(Target::Tour) {
            self.tour = Tour::default();
        } else if self.tour.advance(view) {
            to_wake.extend(self.following(Target::Tour));
        }
        if view.now.real >= self.next_lobby_redraw {
            self.next_lobby_redraw = Time::from_secs(view.now.real.as_secs() + 1);
            to_wake.extend(std::mem::take(&mut self.in_live_lobby));
        }
        to_wake
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.feeds.is_empty()
            && self.following.is_empty()
            && self.audiences.is_empty()
            && self.in_live_lobby.is_empty()
    }
}

fn wall_for<'a>(target: Option<Target>, wall: &'a Wall, projector: &'a Projector) -> &'a Arc<WallView> {
    if target == Some(Target::Projector) { projector.wall().view() } else { wall.view() }
}
