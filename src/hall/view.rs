//! What is going on in the hall, for reading only: the questions whose answer lies in more than one part.

use super::{
    Activity, Member, RaceView, Target,
    bots::Bots,
    games::Games,
    members::Members,
    races::{Race, Races, Scoreboard},
};
use crate::game::{BotGroupId, Game, GameId, GameState, Now, PlayerId, RaceId};

#[derive(Clone, Copy)]
pub struct RoomView<'a> {
    pub members: &'a Members,
    pub games: &'a Games,
    pub races: &'a Races,
    pub bots: &'a Bots,
    pub now: Now,
}

/// Who hears whom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChatRoom {
    Lobby,
    Game(GameId),
    Race(RaceId),
}

impl<'a> RoomView<'a> {
    /// Of a race or of a comparison.
    pub fn scoreboard(self, id: RaceId) -> Option<&'a Scoreboard> {
        self.races.get(id).map(Race::scoreboard).or_else(|| self.bots.comparison(id))
    }

    /// As it stands, for a reply.
    pub fn race_view(self, id: RaceId, viewer: Option<PlayerId>) -> Option<RaceView> {
        let scoreboard = self.scoreboard(id)?;
        Some(scoreboard.view(scoreboard.current(), viewer, self.games))
    }

    /// As of the last tick, which costs nothing to work out.
    pub fn published_race_view(self, id: RaceId, viewer: Option<PlayerId>) -> Option<RaceView> {
        let scoreboard = self.scoreboard(id)?;
        Some(scoreboard.view(scoreboard.published(), viewer, self.games))
    }

    /// Whether a game's board may be shown to this member, or to a wall.
    pub fn may_see(self, viewer: Option<PlayerId>, game: &GameState) -> bool {
        let Some(race) = game.race.and_then(|race| self.races.get(race)) else { return true };
        viewer == Some(game.mover.id) || !race.scoreboard().hides_boards_from(viewer)
    }

    /// The games that can be listed for this viewer, newest first.
    pub fn visible_games(self, viewer: Option<PlayerId>) -> impl Iterator<Item = &'a Game> {
        self.games.newest_first().filter(move |game| {
            let game = game.state();
            game.replay_of.is_none() && !self.members.is_away(game.mover.id) && self.may_see(viewer, game)
        })
    }

    pub fn exists(self, target: Target) -> bool {
        match target {
            Target::Player(player) => {
                self.members.get(player).is_some() || self.bots.group_of(player).is_some()
            }
            Target::Game(game) => self.games.get(game).is_some(),
            Target::Bots(group) => self.bots.get(group).is_some(),
            Target::Race(race) => self.scoreboard(race).is_some(),
            Target::Tour | Target::Wall | Target::Projector => true,
        }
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

    pub fn chat_room(self, activity: Activity, toured: Option<GameId>) -> Option<ChatRoom> {
        let game = match activity {
            Activity::Outside => return None,
            Activity::Racing(race, _) | Activity::Watching(Target::Race(race)) => {
                return Some(ChatRoom::Race(race));
            }
            Activity::Lobby => None,
            Activity::Playing(game) => self.games.state(game),
            Activity::Watching(target) => self.game_behind(target, toured),
        };
        Some(match game {
            None => ChatRoom::Lobby,
            Some(game) => game.race.map_or(ChatRoom::Game(game.id), ChatRoom::Race),
        })
    }
}
