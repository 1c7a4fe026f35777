//! The hall's two readings of time: one that always runs, and one that stops in a pause.

use std::time::Duration;

/// The time since the lesson began. It stands still while the server is down.
pub type Time = Duration;

/// The clock that a game or a race is timed by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// The clock that stops while the teacher has paused play.
    Lesson,
    /// The clock that always runs, for what goes on in a pause, such as the teacher's demonstration.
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

    /// Converts `time` from one clock to another, keeping its distance from now.
    pub fn translate(self, time: Time, from: Clock, to: Clock) -> Time {
        (time + self.on(to)).saturating_sub(self.on(from))
    }
}

/// A room's lesson clock. It is worked out from the real time, so that rooms cost nothing as time passes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LessonClock {
    /// The total length of the pauses that are over.
    pub behind: Duration,
    pub paused_since: Option<Time>,
}

impl LessonClock {
    pub fn at(self, real: Time) -> Now {
        let lesson = self.paused_since.unwrap_or(real).saturating_sub(self.behind);
        Now { real, lesson, paused: self.paused_since.is_some() }
    }

    pub fn set_paused(&mut self, paused: bool, real: Time) {
        if paused {
            self.paused_since.get_or_insert(real);
        } else if let Some(since) = self.paused_since.take() {
            self.behind += real.saturating_sub(since);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lesson_stops_in_a_pause() {
        let mut clock = LessonClock::default();
        for (second, paused) in [(10, true), (40, true), (70, false)] {
            clock.set_paused(paused, Time::from_secs(second));
        }
        let now = clock.at(Time::from_secs(75));
        assert_eq!([now.on(Clock::Lesson).as_secs(), now.on(Clock::Real).as_secs()], [15, 75]);
    }
}
