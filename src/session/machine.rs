//! The state machine: what a member can be doing, what can happen to them, and what follows.
//!
//! docs/architecture.md has its diagram, and a test holds the two together.

use crate::game::{BotGroupId, GameId, PlayerId, RaceId};

/// The states.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// The member came while the door was closed, and waits there.
    Outside,
    Lobby,
    Playing(GameId),
    /// The member is in a race, and has a game once it runs.
    Racing(RaceId, Option<GameId>),
    Watching(Target),
}

/// What a spectator or a wall watches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Player(PlayerId),
    Game(GameId),
    /// The tour shows one good game after another.
    Tour,
    Wall,
    /// This is the wall as the teacher controls it, which wall displays show.
    Projector,
    Bots(BotGroupId),
    /// A comparison of bots is watched as a race too.
    Race(RaceId),
}

/// The events. Whether a member may ask for one is settled before it is sent, in `policy.rs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SessionEvent {
    /// The door opens, or the member gives the teacher key.
    Admit,
    ShutOut,
    StartGame(GameId),
    GameEnded(GameId),
    /// A bot takes the member's game over, and they watch it play.
    HandOver(BotGroupId),
    StopBots,
    JoinRace(RaceId),
    GetRaceBoard(RaceId, GameId),
    SitOutRound,
    NextRound(RaceId),
    RaceEnded(RaceId),
    Watch(Target),
    /// What the member was watching no longer exists.
    TargetGone,
    /// The member comes back on a new connection.
    Resume,
    Leave,
    /// The member goes to another room, or leaves the hall.
    LeaveRoom,
}

/// The next state, and what must be let go on the way there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Transition {
    pub next: Activity,
    /// This game ends unsolved.
    pub gives_up: Option<GameId>,
    /// Whether the boards that were in view are dropped. Otherwise their last frames are still sent.
    pub clears_view: bool,
}

/// Says what follows from an event, or `None` if it means nothing in that state.
///
/// A member leaves a race whenever the next state is not in it.
pub fn transition(state: Activity, event: SessionEvent) -> Option<Transition> {
    use Activity::{Lobby, Outside, Playing, Racing, Watching};
    use SessionEvent as Event;

    // The member turns to something new, and lets go of both their game and their view.
    let turn_to = |next| Some(Transition { next, gives_up: state.game(), clears_view: true });
    // Things move on around the member, who lets go of nothing and still sees how they ended.
    let move_on = |next| Some(Transition { next, gives_up: None, clears_view: false });

    match (state, event) {
        (_, Event::LeaveRoom) => turn_to(Lobby),
        (_, Event::ShutOut) => turn_to(Outside),
        (Outside, Event::Admit) => move_on(Lobby),
        (Outside, _) | (_, Event::Admit) => None,

        (_, Event::StartGame(game)) => turn_to(Playing(game)),
        (_, Event::JoinRace(race)) => turn_to(Racing(race, None)),
        (_, Event::GetRaceBoard(race, game)) => turn_to(Racing(race, Some(game))),
        (_, Event::Watch(target)) => turn_to(Watching(target)),
        (_, Event::Leave) => turn_to(Lobby),
        (_, Event::Resume) => move_on(state),

        (Playing(own), Event::GameEnded(game)) if own == game => move_on(Lobby),
        (Playing(_), Event::HandOver(bots)) => {
            Some(Transition { next: Watching(Target::Bots(bots)), gives_up: None, clears_view: true })
        }

        (Racing(race, Some(own)), Event::GameEnded(game)) if own == game => {
            move_on(Watching(Target::Race(race)))
        }
        (Racing(race, game), Event::SitOutRound) => {
            Some(Transition { next: Watching(Target::Race(race)), gives_up: game, clears_view: false })
        }
        (Racing(own, None) | Watching(Target::Race(own)), Event::NextRound(race)) if own == race => {
            move_on(Racing(race, None))
        }
        (Racing(own, None) | Watching(Target::Race(own)), Event::RaceEnded(race)) if own == race => {
            move_on(Lobby)
        }

        (Racing(_, None) | Watching(_), Event::TargetGone) | (Watching(_), Event::StopBots) => move_on(Lobby),

        (
            Lobby | Playing(_) | Racing(..) | Watching(_),
            Event::GameEnded(_)
            | Event::HandOver(_)
            | Event::StopBots
            | Event::SitOutRound
            | Event::NextRound(_)
            | Event::RaceEnded(_)
            | Event::TargetGone,
        ) => None,
    }
}

impl Activity {
    pub fn game(self) -> Option<GameId> {
        match self {
            Self::Playing(game) => Some(game),
            Self::Racing(_, game) => game,
            Self::Outside | Self::Lobby | Self::Watching(_) => None,
        }
    }

    /// Gives what is in view besides the member's own board.
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Racing(race, _) => Some(Target::Race(race)),
            Self::Watching(target) => Some(target),
            Self::Outside | Self::Lobby | Self::Playing(_) => None,
        }
    }

    pub fn race(self) -> Option<RaceId> {
        if let Some(Target::Race(race)) = self.target() { Some(race) } else { None }
    }

    pub fn place(self) -> Place {
        match self {
            Self::Outside => Place::Outside,
            Self::Lobby => Place::Lobby,
            Self::Playing(_) | Self::Racing(_, Some(_)) => Place::Playing,
            Self::Racing(_, None) => Place::Waiting,
            Self::Watching(Target::Wall | Target::Projector) => Place::Wall,
            Self::Watching(_) => Place::Watching,
        }
    }
}

/// An activity as clients are told it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Place {
    Outside,
    #[default]
    Lobby,
    Playing,
    /// The member is in a race that has not started.
    Waiting,
    Watching,
    Wall,
}

impl Place {
    pub fn name(self) -> &'static str {
        match self {
            Self::Outside => "outside",
            Self::Lobby => "lobby",
            Self::Playing => "playing",
            Self::Waiting => "waiting",
            Self::Watching => "watching",
            Self::Wall => "wall",
        }
    }
}
