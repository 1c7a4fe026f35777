//! What is going on in a room, for reading only: the questions whose answer lies in more than one part.

use std::sync::Arc;

use crate::{
    bot::strategy::Strategy,
    game::{BotGroupId, Game, GameId, GameState, Now, PlayerId, RaceId, RoomId, Snapshot},
    hall::{
        Member, RaceKind, RaceView, Subject,
        bots::{Bots, Role},
        games::Games,
        people::members::Members,
        races::{Race, Races, Scoreboard},
    },
    puzzle::Board,
    session::{Activity, RaceFacts, Target},
};

#[derive(Clone, Copy)]
pub struct RoomView<'a> {
    pub id: RoomId,
    pub members: &'a Members,
    pub games: &'a Games,
    pub races: &'a Races,
    pub bots: &'a Bots,
    pub now: Now,
}

/// A place whose members hear each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Lobby,
    Game(GameId),
    Race(RaceId),
}

impl<'a> RoomView<'a> {
    /// Finds a member who is in this room.
    pub fn member(self, id: PlayerId) -> Option<&'a Member> {
        self.members.get(id).filter(|member| member.room() == self.id)
    }

    /// Gives the scoreboard of a race or of a comparison.
    pub fn scoreboard(self, id: RaceId) -> Option<&'a Scoreboard> {
        self.races.get(id).map(Race::scoreboard).or_else(|| self.bots.comparison(id))
    }

    /// Gives a race as it stands now, for a reply.
    pub fn race_view(self, id: RaceId, viewer: Option<PlayerId>) -> Option<RaceView> {
        let scoreboard = self.scoreboard(id)?;
        Some(scoreboard.view(scoreboard.current(), viewer, self.games))
    }

    /// Gives a race as of the last tick, which costs nothing to work out.
    pub fn published_race_view(self, id: RaceId, viewer: Option<PlayerId>) -> Option<RaceView> {
        let scoreboard = self.scoreboard(id)?;
        Some(scoreboard.view(scoreboard.published(), viewer, self.games))
    }

    /// The first board of a game or race whose par is worth searching for now.
    pub fn lacks_par(self, subject: Subject) -> Option<Board> {
        match subject {
            Subject::Game(game) => {
                let game = self.games.state(game)?;
                let is_wanted = game.solvable && game.par.is_none() && !self.members.is_away(game.mover.id);
                if is_wanted { Some(game.start) } else { None }
            }
            Subject::Race(race) => {
                let deal = self.scoreboard(race)?.deal();
                if deal.par.is_none() { Some(deal.board) } else { None }
            }
        }
    }

    pub fn race_facts(self, id: RaceId, asker: Option<PlayerId>) -> Option<RaceFacts> {
        let scoreboard = self.scoreboard(id)?;
        let race = self.races.get(id);
        Some(RaceFacts {
            phase: scoreboard.phase(),
            open_to_all: race.is_some_and(|race| !race.rules().private),
            is_contest: scoreboard.rounds() > 1,
            by_teacher: race.is_some_and(|race| race.is_teachers()),
            // The challenger has no more say over a duel than the opponent.
            hosted_by_asker: asker == Some(scoreboard.host().id) && scoreboard.kind() != RaceKind::Duel,
            has_asker_as_racer: asker.is_some_and(|asker| scoreboard.has(asker)),
        })
    }

    /// Whether a game's board may be shown to this member, or to a wall.
    pub fn may_see(self, viewer: Option<PlayerId>, game: &GameState) -> bool {
        let Some(race) = game.race.and_then(|race| self.races.get(race)) else { return true };
        race.scoreboard().shows_board(viewer, &game.mover)
    }

    /// The games that can be listed for this viewer, newest first.
    pub fn visible_games(self, viewer: Option<PlayerId>) -> impl Iterator<Item = &'a Game> {
        self.games.newest_first().filter(move |game| {
            let game = game.state();
            game.replay_of.is_none() && !self.members.is_away(game.mover.id) && self.may_see(viewer, game)
        })
    }

    /// Lists the games that a wall or the tour may choose. Nobody gets help without having asked to watch it.
    pub fn games_to_feature(self) -> impl Iterator<Item = &'a Game> {
        self.visible_games(None).filter(|game| !game.state().reveals_solution)
    }

    pub fn exists(self, target: Target) -> bool {
        match target {
            Target::Player(player) => self.member(player).is_some() || self.bots.group_of(player).is_some(),
            Target::Game(game) => self.games.get(game).is_some(),
            Target::Bots(group) => self.bots.get(group).is_some(),
            Target::Race(race) => self.scoreboard(race).is_some(),
            Target::Tour | Target::Wall | Target::Projector => true,
        }
    }

    pub fn duel_of(self, game: &GameState) -> Option<RaceId> {
        game.race.filter(|&race| self.races.get(race).is_some_and(|race| race.duellists().is_some()))
    }

    /// Lists the races that the lobby offers, which are the public ones that somebody is in.
    pub fn races_on_offer(self) -> Vec<&'a Race> {
        let mut races = self.races.joinable();
        races
            .retain(|race| race.present().iter().any(|&member| self.members.connection_of(member).is_some()));
        races
    }

    /// Says what a target shows just now. A player stands for their duel, or for the bots that they run or race.
    pub fn resolve(self, target: Target, toured: Option<GameId>) -> Target {
        let shown = match target {
            Target::Player(player) => self.member(player).and_then(|member| self.run_by(member)),
            Target::Tour => {
                self.game_behind(target, toured).and_then(|game| self.duel_of(game)).map(Target::Race)
            }
            Target::Game(_) | Target::Wall | Target::Projector | Target::Bots(_) | Target::Race(_) => None,
        };
        shown.unwrap_or(target)
    }

    fn run_by(self, member: &Member) -> Option<Target> {
        let target = member.activity().target()?;
        let is_theirs = match target {
            Target::Race(race) => self.scoreboard(race).is_some_and(|scoreboard| {
                let is_in_it = scoreboard.has(member.id()) || scoreboard.host() == member.player();
                scoreboard.kind().is_side_by_side() && is_in_it
            }),
            // A takeover is still the member's own game, and nobody else can watch a replay.
            Target::Bots(group) => {
                self.bots.get(group).is_some_and(|group| matches!(group.role(), Role::Demo))
            }
            Target::Player(_) | Target::Game(_) | Target::Tour | Target::Wall | Target::Projector => false,
        };
        if is_theirs { Some(target) } else { None }
    }

    /// Gives the race that a target shows, if it shows one.
    pub fn race_behind(self, target: Target, toured: Option<GameId>) -> Option<&'a Scoreboard> {
        let Target::Race(race) = self.resolve(target, toured) else { return None };
        self.scoreboard(race)
    }

    /// Lists the boards that a player or the tour stands for, if that is a duel or bots. Nobody is shown a solver on an
    /// assigned board in this way, since they have not asked for help.
    pub fn boards_standing_for(
        self,
        target: Target,
        toured: Option<GameId>,
        viewer: Option<PlayerId>,
    ) -> Vec<Arc<Snapshot>> {
        let mut boards = match self.resolve(target, toured) {
            Target::Race(race) => {
                self.scoreboard(race).map(|race| race.boards_for(viewer, self.games)).unwrap_or_default()
            }
            bots @ Target::Bots(_) => {
                Vec::from_iter(self.game_behind(bots, None).and_then(|game| self.games.snapshot(game.id)))
            }
            Target::Player(_) | Target::Game(_) | Target::Tour | Target::Wall | Target::Projector => {
                Vec::new()
            }
        };
        boards.retain(|board| !board.reveals_solution);
        boards
    }

    /// The one game in play that a target stands for. `toured` is the game that the tour is at.
    pub fn game_behind(self, target: Target, toured: Option<GameId>) -> Option<&'a GameState> {
        match target {
            Target::Player(player) => self.games.current_of(player),
            Target::Game(game) => self.games.state(game),
            Target::Tour => self.games.state(toured?),
            Target::Bots(group) => self.bots.get(group)?.games(self.games).first().copied(),
            Target::Race(_) | Target::Wall | Target::Projector => None,
        }
    }

    /// The group that a member owns and is watching, by whichever way.
    pub fn controlled_bots(self, member: &Member, toured: Option<GameId>) -> Option<BotGroupId> {
        let Activity::Watching(target) = member.activity() else { return None };
        let group = match target {
            Target::Bots(group) => group,
            Target::Race(race) => self.bots.comparing_in(race)?,
            Target::Player(_) | Target::Game(_) | Target::Tour | Target::Wall | Target::Projector => {
                self.bots.group_of(self.game_behind(target, toured)?.mover.id)?
            }
        };
        let owner = self.bots.get(group)?.owner()?;
        if owner == member.player() { Some(group) } else { None }
    }

    /// Says how long the random bot that a member runs is likely to take, at its speed now.
    pub fn forecast_for(self, member: &Member) -> Option<String> {
        let group = self.bots.get(self.controlled_bots(member, None)?)?;
        let mut introductions =
            group.games(self.games).into_iter().filter_map(|game| self.bots.introduce(game));
        let random = introductions.find(|introduction| introduction.strategy == Strategy::Random)?;
        Some(random.wording().without_advice().into())
    }

    pub fn channel(self, activity: Activity, toured: Option<GameId>) -> Option<Channel> {
        let game = match activity {
            Activity::Outside => return None,
            Activity::Racing(race, _) => return Some(Channel::Race(race)),
            Activity::Lobby => None,
            Activity::Playing(game) => self.games.state(game),
            Activity::Watching(target) => match self.resolve(target, toured) {
                Target::Race(race) => return Some(Channel::Race(race)),
                shown => self.game_behind(shown, toured),
            },
        };
        // Nobody else can watch a replay, so its watcher is as good as in the lobby.
        Some(match game.filter(|game| game.replay_of.is_none()) {
            None => Channel::Lobby,
            Some(game) => game.race.map_or(Channel::Game(game.id), Channel::Race),
        })
    }
}
