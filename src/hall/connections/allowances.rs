//! Rate limits on what costs other people something.

use std::time::Duration;

use crate::{game::Time, hall::Refusal, protocol::ErrorCode};

/// A connection that owes no more uses than this is no flood.
const LIGHT_USE: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Chat,
    Game,
    Bot,
    Race,
    Search,
    Name,
    Query,
    WrongKey,
    /// A notice to the whole lobby.
    Broadcast,
    LogLine,
}

/// So many at once, and one more after every interval.
#[derive(Clone, Copy)]
struct Rate {
    burst: u32,
    interval: Duration,
}

impl Cost {
    /// The rate for one connection, and for the whole hall.
    fn rates(self) -> (Rate, Rate) {
        let rate =
            |burst, per_second: f64| Rate { burst, interval: Duration::from_secs_f64(1.0 / per_second) };
        match self {
            Self::Chat => (rate(10, 1.0), rate(400, 20.0)),
            Self::Game => (rate(200, 100.0), rate(4000, 2000.0)),
            Self::Bot => (rate(30, 2.0), rate(1200, 50.0)),
            Self::Race => (rate(10, 0.5), rate(600, 20.0)),
            Self::Search => (rate(30, 3.0), rate(600, 60.0)),
            Self::Name => (rate(10, 1.0), rate(2000, 500.0)),
            Self::Query => (rate(30, 5.0), rate(600, 50.0)),
            Self::WrongKey => (rate(5, 0.1), rate(20, 1.0)),
            Self::Broadcast => (rate(5, 0.5), rate(5, 0.5)),
            Self::LogLine => (rate(1000, 20.0), rate(1000, 20.0)),
        }
    }
}

/// For each cost, the time by which all past uses will have been paid off.
#[derive(Debug, Default)]
pub struct Allowance([u64; 10]);

impl Allowance {
    fn owed(&self, cost: Cost, rate: Rate, now: Time) -> u32 {
        let debt = self.0[cost as usize].saturating_sub(now.as_micros() as u64);
        debt.div_ceil(rate.interval.as_micros() as u64) as u32
    }

    fn charge(&mut self, cost: Cost, rate: Rate, now: Time) {
        let paid_off = &mut self.0[cost as usize];
        *paid_off = (*paid_off).max(now.as_micros() as u64) + rate.interval.as_micros() as u64;
    }

    /// Charges the hall's rate, if there is room in it.
    pub fn allows(&mut self, cost: Cost, now: Time) -> bool {
        let rate = cost.rates().1;
        let allowed = self.owed(cost, rate, now) < rate.burst;
        if allowed {
            self.charge(cost, rate, now);
        }
        allowed
    }

    /// Charges a connection and the hall. Heavy users run out of the hall's allowance first and
    /// newcomers next, so a flood, even one that reconnects, leaves some for everyone else.
    pub fn spend(&mut self, hall: &mut Self, cost: Cost, newcomer: bool, now: Time) -> Result<(), Refusal> {
        let (own, shared) = cost.rates();
        let owed = self.owed(cost, own, now);
        if owed >= own.burst {
            return ErrorCode::TooFast.refuse("That is too many, too fast. Wait a moment and try again.");
        }
        let share = match (owed > LIGHT_USE, newcomer) {
            (true, _) => shared.burst / 2,
            (false, true) => shared.burst / 8 * 7,
            (false, false) => shared.burst,
        };
        if hall.owed(cost, shared, now) >= share {
            return ErrorCode::Busy.refuse("The hall is busy with too many of those. Try again in a moment.");
        }
        self.charge(cost, own, now);
        hall.charge(cost, shared, now);
        Ok(())
    }

    /// How long the answer to a teacher key must wait, right or wrong. The wait grows with recent
    /// wrong keys from anyone but has a cap, so guessing slows down and the teacher still gets in.
    pub fn key_delay(&self, hall: &Self, now: Time) -> Result<Duration, Refusal> {
        let (own, shared) = Cost::WrongKey.rates();
        if self.owed(Cost::WrongKey, own, now) >= own.burst {
            return ErrorCode::TooFast.refuse("Too many wrong keys. Wait ten seconds.");
        }
        Ok(Duration::from_millis(150) * hall.owed(Cost::WrongKey, shared, now))
    }

    pub fn note_wrong_key(&mut self, hall: &mut Self, now: Time) {
        hall.allows(Cost::WrongKey, now);
        self.charge(Cost::WrongKey, Cost::WrongKey.rates().0, now);
    }
}
