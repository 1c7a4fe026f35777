//! The hall's two readings of time: one that always runs, and one that stops in a pause.

use std::time::Duration;

/// The time since the lesson began. It stands still while the server is down.
pub type Time = Duration;

/// The reading that a game or a race is timed by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// Stops while the teacher has paused play.
    Lesson,
    /// For what goes on in a pause, such as the teacher's demonstration.
    Real,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Now {
    pub real: Time,
    pub lesson: Time,
    pub paused: bool,
}

impl Now {
    pub fn on(self, clock: Clock) -> Time {
        match clock {
            Clock::Lesson => self.lesson,
            Clock::Real => self.real,
        }
    }

    pub fn is_stopped(self, clock: Clock) -> bool {
        self.paused && clock == Clock::Lesson
    }

    /// The time on one clock that is as far from now as `time` is on another.
    pub fn translate(self, time: Time, from: Clock, to: Clock) -> Time {
        (time + self.on(to)).saturating_sub(self.on(from))
    }

    pub fn advance_to(&mut self, real: Time) {
        if !self.paused {
            self.lesson += real.saturating_sub(self.real);
        }
        self.real = self.real.max(real);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lesson_stops_in_a_pause() {
        let mut now = Now::default();
        for (second, paused) in [(10, true), (70, false), (75, false)] {
            now.advance_to(Time::from_secs(second));
            now.paused = paused;
        }
        assert_eq!([now.on(Clock::Lesson).as_secs(), now.on(Clock::Real).as_secs()], [15, 75]);
    }
}
