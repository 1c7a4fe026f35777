//! Who may do what, where and when. Commands ask before they act, and whatever is offered to a person
//! (in help, on the live screen's key line and as the page's buttons) is what would be allowed.

use super::{Activity, Place, Switch, Switches};
use crate::{
    bot::strategy::{Speed, Strategy},
    protocol::{ErrorCode, Refusal},
    text::advised,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    /// A wall is a display, which only watches.
    Wall,
    Student,
    Teacher,
}

/// Something that a person can be offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Play,
    Again,
    Watch,
    Bot,
    Versus,
    Compare,
    Race,
    Join,
    Challenge,
    Accept,
    Decline,
    Cancel,
    /// The act is to go to the next or the previous game.
    Browse,
    Replay,
    Move,
    Undo,
    Restart,
    Hint,
    Solve,
    Explain,
    Takeover,
    Speed,
    Pause,
    Step,
    Go,
    Stop,
    Start,
    Add,
    Gather,
    End,
    Skip,
    Next,
    Name,
    Say,
    Tell,
    TellTeacher,
    Leave,
}

impl Act {
    /// The most useful acts come first.
    #[rustfmt::skip]
    const ALL: [Self; 37] = [
        Self::Accept, Self::Decline, Self::Cancel,
        Self::Move, Self::Undo, Self::Restart, Self::Hint, Self::Solve, Self::Explain, Self::Takeover,
        Self::Speed, Self::Pause, Self::Step, Self::Go, Self::Stop,
        Self::Start, Self::Add, Self::Gather, Self::Skip, Self::Next, Self::End,
        Self::Play, Self::Again, Self::Watch, Self::Bot, Self::Versus, Self::Compare, Self::Race, Self::Join,
        Self::Challenge, Self::Browse, Self::Replay, Self::Name, Self::Say, Self::Tell, Self::TellTeacher, Self::Leave,
    ];

    /// Gives the words that are typed for the act, which JSON has too.
    pub fn words(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Again => "again",
            Self::Watch => "watch",
            Self::Bot => "bot",
            Self::Versus => "versus",
            Self::Compare => "compare",
            Self::Race => "race",
            Self::Join => "join",
            Self::Challenge => "challenge",
            Self::Accept => "accept",
            Self::Decline => "decline",
            Self::Cancel => "cancel",
            Self::Browse => "previous",
            Self::Replay => "replay",
            Self::Move => "move",
            Self::Undo => "undo",
            Self::Restart => "restart",
            Self::Hint => "hint",
            Self::Solve => "solve",
            Self::Explain => "explain",
            Self::Takeover => "bot takeover",
            Self::Speed => "speed",
            Self::Pause => "pause",
            Self::Step => "step",
            Self::Go => "go",
            Self::Stop => "stop",
            Self::Start => "start",
            Self::Add => "add",
            Self::Gather => "gather",
            Self::End => "end",
            Self::Skip => "skip",
            Self::Next => "next",
            Self::Name => "name",
            Self::Say => "say",
            Self::Tell => "tell",
            Self::TellTeacher => "tell teacher",
            Self::Leave => "leave",
        }
    }
}

/// How far a race has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Open,
    Countdown,
    Running,
    Finished,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Countdown => "countdown",
            Self::Running => "running",
            Self::Finished => "finished",
        }
    }
}

/// The race that an act is about.
#[derive(Debug, Clone, Copy)]
pub struct RaceFacts {
    pub phase: Phase,
    pub open_to_all: bool,
    pub is_contest: bool,
    pub by_teacher: bool,
    pub hosted_by_asker: bool,
    pub has_asker_as_racer: bool,
}

/// The settings of the bots that a member controls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Controls {
    pub speed: Speed,
    pub paused: bool,
}

/// All that the rules need to know about whoever asks.
#[derive(Debug, Clone, Copy)]
pub struct Situation {
    pub rank: Rank,
    pub activity: Activity,
    pub switches: Switches,
    /// Whether the hall is a private one, in which a bot is being graded.
    pub is_grading: bool,
    pub muted: bool,
    pub name_fixed: bool,
    /// Whether the asker has a game of their own, even if a bot is moving in it.
    pub owns_a_game: bool,
    pub has_started_something: bool,
    pub has_challenged: bool,
    pub is_challenged: bool,
    /// The race in view, unless a command names another.
    pub race: Option<RaceFacts>,
    /// This is set while the asker watches bots of their own.
    pub controls: Option<Controls>,
}

type Ruling = Result<(), Refusal>;

impl Situation {
    pub fn is_teacher(&self) -> bool {
        self.rank == Rank::Teacher
    }

    /// Says whether a command is heard at all, which is settled before its arguments are looked at.
    pub fn admits(&self, command: &str, teachers_only: bool) -> Ruling {
        if self.rank == Rank::Wall
            && !matches!(command, "wall" | "watch" | "look" | "room" | "screen" | "plain" | "ping" | "quit")
        {
            return ErrorCode::Forbidden.refuse(advised("A wall only watches.", "To close it, type quit."));
        }
        if self.activity == Activity::Outside
            && !matches!(
                command,
                "resume"
                    | "login"
                    | "logout"
                    | "room"
                    | "rooms"
                    | "wall"
                    | "teacher"
                    | "json"
                    | "plain"
                    | "look"
                    | "help"
                    | "ping"
                    | "quit"
            )
        {
            return ErrorCode::Forbidden.refuse(Switch::Door.explain(false));
        }
        if teachers_only && !self.is_teacher() {
            return ErrorCode::Forbidden.refuse(format!("Only the teacher can use {command}."));
        }
        Ok(())
    }

    /// Lists the acts that are both allowed and of use here.
    pub fn offers(&self) -> Vec<Act> {
        let is_offered = |act: &Act| {
            self.is_of_use(*act) && self.admits(act.words(), false).is_ok() && self.allows(*act).is_ok()
        };
        Act::ALL.into_iter().filter(is_offered).collect()
    }

    fn is_of_use(&self, act: Act) -> bool {
        let in_lobby = self.activity == Activity::Lobby;
        match act {
            Act::Play | Act::Again | Act::Bot | Act::Versus | Act::Compare | Act::Race | Act::Join => {
                in_lobby
            }
            Act::Replay | Act::Name => in_lobby,
            Act::Challenge => in_lobby && !self.has_challenged,
            Act::Accept | Act::Decline => self.is_challenged,
            Act::Cancel => self.has_challenged,
            Act::Browse => self.is_a_spectator(),
            Act::Watch => {
                in_lobby
                    || (self.activity.race().is_none()
                        && self.activity.game().is_none()
                        && self.controls.is_none())
            }
            Act::Leave => !in_lobby,
            Act::Pause => self.controls.is_some_and(|controls| !controls.paused),
            Act::Go => self.controls.is_some_and(|controls| controls.paused),
            Act::End => self.race.is_some_and(|race| race.open_to_all),
            Act::Add => self.race.is_some_and(|race| race.phase == Phase::Open),
            Act::Move | Act::Undo | Act::Restart | Act::Hint | Act::Solve | Act::Explain | Act::Takeover => {
                true
            }
            Act::Speed
            | Act::Step
            | Act::Stop
            | Act::Start
            | Act::Gather
            | Act::Skip
            | Act::Next
            | Act::Say
            | Act::Tell
            | Act::TellTeacher => true,
        }
    }

    /// Says whether the asker only watches, and so would lose no bot and no place in a race by watching something else.
    pub fn is_a_spectator(&self) -> bool {
        matches!(self.activity, Activity::Watching(_))
            && self.controls.is_none()
            && !self.race.is_some_and(|race| race.has_asker_as_racer || race.hosted_by_asker)
    }

    pub fn allows(&self, act: Act) -> Ruling {
        #[cfg(test)]
        assert!(Act::ALL.contains(&act), "an act that is not in Act::ALL is never offered");
        match act {
            Act::Play | Act::Replay => self.may_start(&[]),
            Act::Again if self.has_started_something => self.may_start(&[]),
            Act::Again => ErrorCode::NotNow
                .refuse(advised("There is nothing to do again yet.", "Type play to start a game.")),
            Act::Bot | Act::Versus => self.may_start(&[Strategy::default()]),
            Act::Compare => self.may_start(&Strategy::CLASSIC),
            Act::Race => self.needs(Switch::Play).and(self.needs(Switch::Races)).and(self.may_start(&[])),
            Act::Challenge | Act::Accept => self.allows(Act::Race),
            Act::Decline | Act::Cancel => Ok(()),
            Act::Watch => self.may_move_on(),
            Act::Browse if matches!(self.activity, Activity::Watching(_)) => self.may_move_on(),
            Act::Browse => ErrorCode::NotNow
                .refuse(advised("That goes to another game while you watch.", "Type watch first.")),
            Act::Join => self.may_join(),
            Act::Move | Act::Restart => self.has_game(),
            Act::Undo if self.is_grading => {
                ErrorCode::Forbidden.refuse("Every move counts here, so there is no undo.")
            }
            Act::Undo => self.has_practice_game(),
            Act::Hint | Act::Solve | Act::Explain => self.needs(Switch::Hints).and(self.has_practice_game()),
            Act::Takeover => self.needs(Switch::Bots).and(self.has_practice_game()),
            Act::Pause if self.is_teacher() && self.controls.is_none() => ErrorCode::NotNow
                .refuse(advised("That holds a bot of your own.", "To pause the class, type: set play off")),
            Act::Pause | Act::Stop => self.has_controls(),
            Act::Speed | Act::Step | Act::Go => self.has_controls().and(self.needs(Switch::Play)),
            Act::End => self.hosts().map(drop),
            Act::Skip => self.is_in_a_round().and(self.has_game()),
            Act::Next => self.hosts().and(self.is_in_a_round()),
            Act::Start => self.may_start_race(),
            Act::Add => self.may_add_bot(),
            Act::Gather => self.may_gather(),
            Act::Name => {
                self.needs(Switch::Names).and(self.unless(self.name_fixed || self.muted, "fixed your name"))
            }
            Act::Say | Act::Tell => self.needs(Switch::Chat).and(self.allows(Act::TellTeacher)),
            Act::TellTeacher => self.unless(self.muted, "muted you"),
            Act::Leave => Ok(()),
        }
    }

    /// Checks the particular bots that an act comes with.
    pub fn allows_bots(&self, bots: &[Strategy]) -> Ruling {
        match self.switches.against_bots(bots) {
            Some(switch) => self.needs(switch),
            None => Ok(()),
        }
    }

    fn needs(&self, switch: Switch) -> Ruling {
        if self.switches.is_on(switch) || self.is_teacher() {
            return Ok(());
        }
        ErrorCode::Forbidden.refuse(switch.explain(false))
    }

    fn unless(&self, teacher_has: bool, done_what: &str) -> Ruling {
        if teacher_has && !self.is_teacher() {
            return ErrorCode::Forbidden.refuse(format!("The teacher has {done_what}."));
        }
        Ok(())
    }

    fn is_not_racing(&self) -> Ruling {
        if matches!(self.activity, Activity::Racing(..)) {
            return ErrorCode::NotNow.refuse(advised("You are in a race.", "To give it up, type leave."));
        }
        Ok(())
    }

    fn may_start(&self, bots: &[Strategy]) -> Ruling {
        self.needs(Switch::Play)?;
        self.allows_bots(bots)?;
        self.is_not_racing()
    }

    /// The teacher's pause promises that nothing is lost, so only `leave` gives a game up during it.
    fn may_move_on(&self) -> Ruling {
        self.is_not_racing()?;
        if self.owns_a_game { self.needs(Switch::Play) } else { Ok(()) }
    }

    fn has_game(&self) -> Ruling {
        if self.activity.game().is_some() {
            return self.needs(Switch::Play);
        }
        ErrorCode::NotNow.refuse(match self.activity.place() {
            Place::Waiting => "The race has not started yet.".into(),
            Place::Watching | Place::Wall => {
                advised("You are only watching.", "Type play for a game of your own, or leave.")
            }
            Place::Outside | Place::Lobby | Place::Playing => {
                advised("You are not in a game.", "Type play to start one.")
            }
        })
    }

    fn has_practice_game(&self) -> Ruling {
        if matches!(self.activity, Activity::Racing(..)) {
            return ErrorCode::NotNow.refuse("That would be help, and there is none in a race.");
        }
        self.has_game()
    }

    fn has_controls(&self) -> Ruling {
        if self.controls.is_none() {
            return ErrorCode::NotNow.refuse(advised(
                "That works while you watch your own bot or a replay.",
                "Type bot to start one.",
            ));
        }
        Ok(())
    }

    fn may_join(&self) -> Ruling {
        self.may_move_on()?;
        let Some(race) = self.race else { return Ok(()) };
        if race.phase != Phase::Open {
            self.needs(Switch::Play)?;
        }
        if race.by_teacher { Ok(()) } else { self.needs(Switch::Races) }
    }

    /// Checks that the asker hosts the race in view. A teacher may run any race.
    fn hosts(&self) -> Result<RaceFacts, Refusal> {
        match self.race {
            Some(race) if race.hosted_by_asker || self.is_teacher() => Ok(race),
            Some(_) => ErrorCode::Forbidden.refuse("Only the race's host can do that."),
            None => ErrorCode::NotNow
                .refuse(advised("You are not hosting a race.", "To open one, type race and a puzzle.")),
        }
    }

    fn is_in_a_round(&self) -> Ruling {
        if !self.race.is_some_and(|race| race.is_contest && race.phase == Phase::Running) {
            return ErrorCode::NotNow
                .refuse(advised("That works during a round of a contest.", "Type help race for more."));
        }
        Ok(())
    }

    fn may_start_race(&self) -> Ruling {
        let race = self.hosts()?;
        self.needs(Switch::Play)?;
        if !race.by_teacher {
            self.needs(Switch::Races)?;
        }
        if race.phase != Phase::Open {
            return ErrorCode::NotNow.refuse("The race has started already.");
        }
        Ok(())
    }

    fn may_add_bot(&self) -> Ruling {
        let race = self.hosts()?;
        self.needs(Switch::Bots)?;
        if !race.open_to_all {
            return ErrorCode::NotNow.refuse("Bots can be added only to a race that was opened with race.");
        }
        Ok(())
    }

    fn may_gather(&self) -> Ruling {
        self.admits("gather", true)?;
        if !self.hosts()?.open_to_all {
            return ErrorCode::NotNow.refuse("Open a race first, as in: race slide easy host-only");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{GameId, RaceId};

    #[test]
    fn the_offers_follow_the_activity_and_the_switches() {
        let (playing, racing) = (Activity::Playing(GameId(1)), Activity::Racing(RaceId(1), Some(GameId(1))));
        for (rank, activity, off, expected) in [
            (
                Rank::Student,
                playing,
                Switch::Door,
                "move undo restart hint solve explain bot takeover say tell tell teacher leave",
            ),
            (
                Rank::Student,
                playing,
                Switch::Hints,
                "move undo restart bot takeover say tell tell teacher leave",
            ),
            (Rank::Student, playing, Switch::Play, "say tell tell teacher leave"),
            (Rank::Teacher, racing, Switch::Play, "move restart say tell tell teacher leave"),
            (
                Rank::Student,
                Activity::Lobby,
                Switch::Bots,
                "play watch race join challenge replay name say tell tell teacher",
            ),
            (Rank::Student, Activity::Outside, Switch::Door, ""),
            (Rank::Wall, Activity::Lobby, Switch::Door, "watch"),
        ] {
            let mut switches = Switches::default();
            switches.set(off, false);
            let situation = Situation {
                rank,
                activity,
                switches,
                is_grading: false,
                muted: false,
                name_fixed: false,
                owns_a_game: activity.game().is_some(),
                has_started_something: false,
                has_challenged: false,
                is_challenged: false,
                race: None,
                controls: None,
            };
            assert_eq!(
                situation.offers().iter().map(|act| act.words()).collect::<Vec<_>>().join(" "),
                expected
            );
        }
    }
}
