//! When a group moves, and how many moves it makes at once.

use std::time::Duration;

use crate::{bot::strategy::Speed, game::Time, session::Controls};

/// Faster bots make several moves at once, since no view shows more frames than this allows.
const SHORTEST_WAIT: Duration = Duration::from_millis(20);
/// The most single steps that may be waiting to be made.
pub const MAX_STEPS: usize = 1000;

/// What the owner of a group can tell it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BotControl {
    Speed(Speed),
    Pause,
    Step(usize),
    Go,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Due {
    Moves(usize),
    At(Time),
    /// No move is due until the group's controls change.
    Never,
}

#[derive(Debug)]
pub struct Pacing {
    controls: Controls,
    /// Single moves asked for while paused.
    steps: usize,
    last_move: Time,
    /// Whether the group is so fast that a full batch of moves was due at its last turn.
    flat_out: bool,
}

impl Pacing {
    pub fn new(speed: Speed, now: Time) -> Self {
        Self { controls: Controls { speed, paused: false }, steps: 0, last_move: now, flat_out: false }
    }

    pub fn controls(&self) -> Controls {
        self.controls
    }

    pub fn last_move(&self) -> Time {
        self.last_move
    }

    pub fn is_flat_out(&self) -> bool {
        self.flat_out
    }

    /// Times the next move from `now`.
    pub fn restart(&mut self, now: Time) {
        self.last_move = now;
        self.flat_out = false;
    }

    pub fn control(&mut self, control: BotControl) {
        match control {
            BotControl::Speed(speed) => self.controls.speed = speed,
            BotControl::Step(count) => {
                self.controls.paused = true;
                self.steps = MAX_STEPS.min(self.steps + count);
            }
            BotControl::Pause | BotControl::Go => {
                self.controls.paused = control == BotControl::Pause;
                self.steps = 0;
            }
        }
    }

    /// Returns the moves that are due: at most `batch`, and none until `turn` has passed since the last move.
    pub fn due(&mut self, batch: usize, turn: Duration, now: Time) -> Due {
        if self.controls.paused {
            return if self.steps > 0 { Due::Moves(self.steps.min(batch)) } else { Due::Never };
        }
        let (wait, rate) = match self.controls.speed {
            Speed::Fair => return Due::Never,
            Speed::Max => (turn, f64::INFINITY),
            Speed::PerSecond(rate) => {
                (Duration::from_secs_f64(1.0 / rate).max(SHORTEST_WAIT).max(turn), rate)
            }
        };
        let elapsed = now.saturating_sub(self.last_move);
        if elapsed < wait {
            return Due::At(self.last_move + wait);
        }
        let due = (elapsed.as_secs_f64().max(1e-9) * rate).max(1.0);
        self.flat_out = due >= batch as f64;
        // The part of a move that is left over counts towards the next one.
        let spare = if self.flat_out { 0.0 } else { due.fract() / rate };
        self.last_move = now.saturating_sub(Duration::from_secs_f64(spare));
        Due::Moves((due as usize).min(batch))
    }

    /// Uses up `count` due moves. Returns false if a pause has come since they were due, which holds them back.
    pub fn take_moves(&mut self, count: usize) -> bool {
        if self.controls.paused && count > self.steps {
            return false;
        }
        self.steps = self.steps.saturating_sub(count);
        true
    }
}
