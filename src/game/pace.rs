//! A speed limit on one game's moves, so that a contest of programs can be watched.

use std::time::Duration;

/// A move may be this late without delaying the next one, since timers are no more exact.
const SLACK: Duration = Duration::from_millis(20);

/// A limit on moves per second. Its times are on the game's own clock, from its start.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    gap: Duration,
    next_move: Duration,
}

impl Pace {
    pub fn per_second(moves: f64) -> Self {
        let gap = Duration::from_secs_f64(1.0 / moves);
        Self { gap, next_move: gap }
    }

    /// Returns when the next move is due. Time that was not used for moves is not saved up.
    fn due(self, elapsed: Duration) -> Duration {
        self.next_move.max(elapsed.saturating_sub(SLACK))
    }

    pub fn moves_allowed(self, elapsed: Duration) -> usize {
        match elapsed.checked_sub(self.due(elapsed)) {
            Some(late) => 1 + late.div_duration_f64(self.gap) as usize,
            None => 0,
        }
    }

    pub fn wait(self, elapsed: Duration) -> Duration {
        self.next_move.saturating_sub(elapsed)
    }

    pub fn note_move(&mut self, elapsed: Duration) {
        self.next_move = self.due(elapsed) + self.gap;
    }
}
