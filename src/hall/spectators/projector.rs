//! What the wall displays show, which the teacher controls.

use std::{sync::Arc, time::Duration};

use super::wall::{self, PLACES, Wall};
use crate::{
    game::{GameId, Player, QuotaOwner, Snapshot, Time, shares},
    hall::{ClassCounts, Frame, Projection, Ranking, RoomView, WallView, races::Scoreboard},
    session::{Activity, Phase, Target},
};

const PAGE_TIME: Duration = Duration::from_secs(10);
const MAX_PAGES: usize = 5;
const MAX_ARRIVALS: usize = 100;

#[derive(Debug, Default)]
pub struct Projector {
    wall: Wall,
    projection: Projection,
    /// The time at which the first page went up, from which page turns are counted.
    opened: Time,
}

impl Projector {
    pub fn wall(&self) -> &Wall {
        &self.wall
    }

    pub fn wall_mut(&mut self) -> &mut Wall {
        &mut self.wall
    }

    pub fn projection(&self) -> &Projection {
        &self.projection
    }

    pub fn project(&mut self, projection: Projection) {
        self.projection = projection;
        self.wall = Wall::default();
    }

    pub fn open(&mut self, now: Time) {
        self.opened = now;
    }

    /// Chooses afresh what the projector shows, and returns whether it looks any different.
    pub fn refresh(&mut self, view: RoomView, toured: Option<GameId>, class: Option<ClassCounts>) -> bool {
        // A student may have come back as a new player. If anyone else has gone for good, the wall shows the class.
        if let Projection::Player(player) = &mut self.projection
            && let Some(member) = player.student().and_then(|student| view.members.of_student(student))
        {
            *player = member.player().clone();
        }
        if let Some(player) = self.projection.player()
            && player.student().is_none()
            && !view.exists(Target::Player(player.id))
        {
            self.projection = Projection::All;
        }
        let mut frame = Frame { class, ..self.frame(view) };
        let mut shown = match &self.projection {
            Projection::All => self.choose_class_boards(view, self.featured_race(view), &mut frame),
            Projection::Progress => WallView::default(),
            Projection::Player(player) => self.choose_players_boards(player, view),
            Projection::Teacher(teacher) => {
                let teacher = view.member(teacher.id);
                let activity = teacher.map_or(Activity::Lobby, |member| member.activity());
                let bots = teacher.and_then(|member| view.bots.get(view.controlled_bots(member, toured)?));
                frame.are_bots_paused = bots.is_some_and(|bots| bots.controls().paused);
                frame.forecast = teacher.and_then(|member| view.forecast_for(member));
                let game = activity.game().and_then(|game| view.games.state(game));
                frame.explained =
                    game.filter(|game| game.explained_at == Some(game.moves)).map(|game| game.board);
                self.choose_teachers_boards(activity, view, toured, &mut frame)
            }
        };
        shown.total = view.visible_games(None).count();
        shown.frame = Some(frame);
        self.wall.show(shown, view.now.real)
    }

    fn frame(&self, view: RoomView) -> Frame {
        let mut frame = Frame {
            projection: self.projection.clone(),
            paused: view.now.paused,
            is_race_cut_off: view.races.is_cut_off_recently(view.now.real),
            pages: 1,
            ..Frame::default()
        };
        if let Projection::Player(player) = &self.projection {
            frame.player = Some(player.name());
        }
        let mut arrivals = Vec::new();
        for member in view.members.in_room(view.id).filter(|member| member.is_inside()) {
            if member.player().quota_owner() == QuotaOwner::Teacher {
                continue;
            }
            frame.here += 1;
            if view.games.latest_of(member.id()).is_none() {
                arrivals.push(member.player());
            }
        }
        shares::fit(&mut arrivals, MAX_ARRIVALS, |player| (player.quota_owner(), player.id));
        arrivals.sort_unstable_by_key(|player| player.id);
        frame.arrivals = arrivals.into_iter().map(Player::name).collect();
        frame
    }

    fn featured_race(&self, view: RoomView) -> Option<Arc<Ranking>> {
        view.races.class_standings().or_else(|| self.wall.featured_race(view))
    }

    /// Chooses a player's game, their duel or their bots. What has ended stays up until they start something new.
    fn choose_players_boards(&self, player: &Player, view: RoomView) -> WallView {
        let target = Target::Player(player.id);
        let race = view.race_behind(target, None).map(Scoreboard::published);
        let boards = view.boards_standing_for(target, None, None);
        if race.is_some() || !boards.is_empty() {
            return make_wall_view(boards, race, view);
        }
        let own = view.games.latest_of(player.id);
        let ended = self.keep_what_has_ended(None, view);
        let is_newer =
            |own: &Arc<Snapshot>| !own.is_over() || ended.boards.iter().all(|shown| shown.id < own.id);
        if own.as_ref().is_some_and(is_newer) || ended.boards.iter().all(|shown| shown.owner == *player) {
            return make_wall_view(own, None, view);
        }
        ended
    }

    /// Keeps the last games up with their race, or with the class's `podium`, for the class to talk about.
    fn keep_what_has_ended(&self, podium: Option<Arc<Ranking>>, view: RoomView) -> WallView {
        let last = self.wall.view();
        let ended: Vec<_> = last.boards.iter().filter_map(Snapshot::ending).collect();
        let is_theirs = |race: &Arc<Ranking>| {
            race.phase == Phase::Finished && ended.iter().all(|game| game.race == Some(race.id))
        };
        let race = podium.or(self.wall.podium().filter(is_theirs)).or(last.race.clone().filter(is_theirs));
        make_wall_view(ended, race, view)
    }

    fn choose_teachers_boards(
        &self,
        activity: Activity,
        view: RoomView,
        toured: Option<GameId>,
        frame: &mut Frame,
    ) -> WallView {
        let target = activity.target().map(|target| view.resolve(target, toured));
        if let Some(scoreboard) = target.and_then(|target| view.race_behind(target, toured)) {
            let head = Some(scoreboard.published());
            if scoreboard.kind().is_side_by_side() {
                return make_wall_view(scoreboard.boards_for(None, view.games), head, view);
            }
            return self.choose_class_boards(view, head, frame);
        }
        if activity == Activity::Watching(Target::Wall) {
            return self.choose_class_boards(view, self.featured_race(view), frame);
        }
        let watched = || Some(view.game_behind(target?, toured)?.id);
        match activity.game().or_else(watched) {
            Some(game) => make_wall_view(view.games.snapshot(game), None, view),
            None => self.keep_what_has_ended(view.races.podium().map(|podium| podium.head.clone()), view),
        }
    }

    /// Chooses the boards of the whole room, a page at a time if they do not fit. During a teacher's race, or one that
    /// most of the room is in, only the racers' boards are shown.
    fn choose_class_boards(&self, view: RoomView, race: Option<Arc<Ranking>>, frame: &mut Frame) -> WallView {
        let mut games: Vec<_> = view.games_to_feature().collect();
        let under_way =
            race.as_ref().filter(|head| head.phase != Phase::Open).and_then(|head| view.races.get(head.id));
        let takes_the_wall =
            under_way.filter(|race| race.is_teachers() || 2 * race.scoreboard().len() >= games.len());
        let only_race = takes_the_wall.map(|race| race.id());
        games.retain(|game| only_race.is_none() || game.state().race == only_race);
        frame.pages = games.len().div_ceil(PLACES).clamp(1, MAX_PAGES);
        frame.page = (view.now.real.saturating_sub(self.opened).as_secs() / PAGE_TIME.as_secs()) as usize
            % frame.pages;
        if frame.pages > 1 {
            return WallView { boards: wall::page(games, frame.page, view), race, ..WallView::default() };
        }
        let mut shown = self.wall.choose(games, race, view);
        shown.boards.retain(|board| only_race.is_none() || board.race == only_race);
        shown
    }
}

fn make_wall_view(
    boards: impl IntoIterator<Item = Arc<Snapshot>>,
    race: Option<Arc<Ranking>>,
    view: RoomView,
) -> WallView {
    let boards = boards.into_iter().filter(|board| view.may_see(None, board)).collect();
    WallView { boards, race, ..WallView::default() }
}
