//! Watching others, and steering your own bots.

use super::{Handled, Turn};
use crate::{
    bot::strategy::Speed,
    commands::{Body, Outcome, Reply, arguments},
    game::{BotGroupId, GameId, GameState, RaceId},
    hall::{ANNOUNCEMENT_ON_WALL, Act, BotControl, Introduction, Rank, Target, no_race},
    protocol::{ErrorCode, Refusal},
    text::{self, Wording, advised},
};

impl Turn<'_> {
    pub fn watch(&mut self, whom: &str) -> Handled {
        self.may(Act::Watch)?;
        let folded = text::fold(whom);
        let mut nothing_yet = None;
        let target = match (folded.split(' ').next().unwrap_or(""), arguments::number(&folded)) {
            ("", _) => {
                nothing_yet = Some(advised(
                    "Nobody is playing yet.",
                    "You will see the next game, or type bot to start one.",
                ));
                Target::Tour
            }
            ("all", _) if self.situation.rank == Rank::Wall => Target::Projector,
            ("all", _) => Target::Wall,
            ("race", None) => Target::Race(self.likeliest_race()?),
            ("race", Some(number)) => {
                let id = RaceId(number);
                Target::Race(self.view().scoreboard(id).ok_or_else(|| no_race(id))?.id())
            }
            (_, Some(number)) if !self.is_students_id(whom, GameId(number))? => {
                Target::Game(self.game_to_watch(GameId(number))?)
            }
            _ => {
                let player = self.find(whom)?;
                if self.me().is_ok_and(|me| me == player) {
                    return ErrorCode::BadArgument
                        .refuse(advised("That is you.", "Type who to see the others."));
                }
                if let Some(game) = self.here().games.current_of(player.id) {
                    self.check_may_see(game)?;
                }
                nothing_yet =
                    Some(format!("You will see {}'s next game when it starts.", player.name()).into());
                Target::Player(player.id)
            }
        };
        let given_up = self.game_given_up();
        let connection = self.connection;
        self.room().watch(connection, target);
        if target == Target::Projector {
            self.hall.refresh_projector(self.room);
            self.room().repeat_announcement(connection, ANNOUNCEMENT_ON_WALL);
        }
        Ok(self.show_watched(nothing_yet).after(given_up))
    }

    /// A number is a game's if there is such a game, and `007` is none.
    fn is_students_id(&self, typed: &str, game: GameId) -> Result<bool, Refusal> {
        let is_a_game = self.here().games.get(game).is_some() && !typed.starts_with('0');
        Ok(!is_a_game && self.find_student(typed)?.is_some())
    }

    /// What to tell someone who is about to leave their game for something to watch.
    pub(super) fn game_given_up(&self) -> Option<Wording> {
        let game = self.here().games.state(self.situation.activity.game()?)?;
        let ended = format!("That ended your game {}, after {}.", game.id, text::count(game.moves, "move"));
        Some(advised(ended, format!("To start it over, type: play {}", game.start)))
    }

    fn game_to_watch(&self, id: GameId) -> Result<GameId, Refusal> {
        let Some(game) = self.here().games.state(id).filter(|game| game.replay_of.is_none()) else {
            return ErrorCode::NotFound
                .refuse(advised(format!("No game {id} is being played."), "Type games for a list."));
        };
        if self.situation.activity.game() == Some(id) {
            return ErrorCode::NotNow.refuse("That is your own game.");
        }
        self.check_may_see(game)?;
        Ok(id)
    }

    fn check_may_see(&self, game: &GameState) -> Result<(), Refusal> {
        if self.view().may_see(self.people().connections.member_of(self.connection), game) {
            return Ok(());
        }
        ErrorCode::Forbidden.refuse(advised(
            "That race is blind, so its boards are hidden.",
            "For the standings, type: watch race",
        ))
    }

    /// The scene, with a line on how the bot in it plays or on why there is no board.
    pub(super) fn show_watched(&mut self, nothing_yet: Option<Wording>) -> Outcome {
        let scene = self.scene();
        let note = match scene.boards.first() {
            Some(game) if scene.race.is_none() && scene.wall.is_none() => {
                self.here().bots.introduce(game).map(|introduction| introduction.wording())
            }
            Some(_) => None,
            None => nothing_yet,
        };
        Reply { note, body: Body::Scene(scene) }.into()
    }

    /// The group that the member is watching, if they may do this with it.
    fn own_bots(&self, act: Act) -> Result<BotGroupId, Refusal> {
        let view = self.view();
        let toured = self.here().watchers.toured();
        let own = view.controlled_bots(self.member()?, toured);
        let watches_a_bot = self.situation.activity.target().is_some_and(|target| match target {
            Target::Race(race) => view.bots.comparison(race).is_some(),
            Target::Player(_)
            | Target::Game(_)
            | Target::Tour
            | Target::Wall
            | Target::Projector
            | Target::Bots(_) => view.game_behind(target, toured).is_some_and(|game| game.mover.is_bot()),
        });
        if own.is_some() || !watches_a_bot {
            self.may(act)?;
        }
        own.ok_or_else(|| ErrorCode::Forbidden.because("Only the one who started that bot can control it."))
    }

    pub fn set_speed(&mut self, mut speed: Speed) -> Handled {
        let group = self.here().bots.get(self.own_bots(Act::Speed)?);
        if let Some(group) = group
            && let Some(game) = group.games(&self.here().games).first()
        {
            speed = speed.for_watching(&group.strategies(), &game.start, game.par);
        }
        self.control(BotControl::Speed(speed))
    }

    pub fn control(&mut self, control: BotControl) -> Handled {
        let (act, note) = match control {
            BotControl::Speed(speed) => (Act::Speed, format!("Speed is now {speed}.").into()),
            BotControl::Pause => (Act::Pause, advised("Paused.", "Type step to go on by one, or go.")),
            BotControl::Step(count @ 2..) => {
                (Act::Step, advised(format!("{count} steps."), "Type step again, or go."))
            }
            BotControl::Step(_) => (Act::Step, advised("One step.", "Type step again, or go.")),
            BotControl::Go => (Act::Go, "Going on.".into()),
        };
        let bots = self.own_bots(act)?;
        self.room().wake_bots(bots, Some(control));
        let scene = self.hall.scene(self.connection);
        let outlook = scene
            .outlook
            .iter()
            .filter(|_| matches!(control, BotControl::Speed(_)))
            .map(Introduction::wording);
        let note = Wording::lines([note].into_iter().chain(outlook));
        Ok(Body::Adjusted(Box::new(scene)).with(note))
    }

    pub fn stop(&mut self) -> Handled {
        let me = self.member()?.id();
        let bots = self.own_bots(Act::Stop)?;
        self.room().stop_bots(me, bots);
        if self.member()?.activity().game().is_some() {
            return Ok(self.look().with("The board is yours again."));
        }
        Ok(Reply::note("Stopped.").into())
    }
}
