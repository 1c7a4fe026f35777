//! Rate limits on actions that cost other people something, for each connection and for the whole hall.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use rustc_hash::FxHashMap;

use crate::{
    game::{QuotaOwner, Time, shares::Shares},
    protocol::{ErrorCode, Refusal},
};

/// A connection with at most this many uses still to pay off does not count as a heavy user.
const LIGHT_USE: u32 = 3;
/// Each recent wrong guess makes every answer wait this much longer.
const DELAY_PER_GUESS: Duration = Duration::from_millis(150);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cost {
    Chat,
    Tell,
    TellTeacher,
    Challenge,
    Game,
    Bot,
    Race,
    Search,
    Name,
    Query,
    WrongKey,
    WrongCode,
    /// A notice to the whole lobby.
    Broadcast,
    LogLine,
}

/// A rate limit that allows `burst` uses at once, and one more after every `interval`.
#[derive(Clone, Copy)]
struct Rate {
    burst: u32,
    interval: Duration,
}

fn rate(burst: u32, per_second: f64) -> Rate {
    Rate { burst, interval: Duration::from_secs_f64(1.0 / per_second) }
}

impl Cost {
    fn for_one(self) -> Rate {
        match self {
            Self::Chat | Self::Name => rate(10, 1.0),
            Self::Tell => rate(10, 0.5),
            Self::TellTeacher => rate(5, 0.1),
            Self::Challenge => rate(10, 0.2),
            Self::Game => rate(200, 100.0),
            Self::Bot => rate(30, 2.0),
            Self::Race => rate(10, 0.5),
            Self::Search => rate(30, 3.0),
            Self::Query => rate(30, 5.0),
            Self::WrongKey | Self::WrongCode => rate(5, 0.1),
            Self::Broadcast | Self::LogLine => self.for_the_hall(),
        }
    }

    /// Returns the limit for the whole hall. Everyday actions leave room for 300 people to do them twice in a row.
    fn for_the_hall(self) -> Rate {
        match self {
            Self::Chat | Self::Tell | Self::TellTeacher => rate(800, 20.0),
            Self::Game => rate(4000, 2000.0),
            Self::Bot | Self::Query => rate(1200, 50.0),
            Self::Race | Self::Challenge => rate(1200, 20.0),
            Self::Search => rate(1200, 60.0),
            Self::Name => rate(2000, 500.0),
            Self::WrongKey | Self::WrongCode => rate(20, 1.0),
            Self::Broadcast => rate(5, 0.5),
            Self::LogLine => rate(1000, 20.0),
        }
    }
}

/// The time by which all past uses will have been paid off, for each kind of cost charged so far.
#[derive(Debug, Default)]
pub struct Allowance(Vec<(Cost, Time)>);

impl Allowance {
    fn owed(&self, cost: Cost, rate: Rate, now: Time) -> u32 {
        let Some(&(_, paid_off)) = self.0.iter().find(|(its, _)| *its == cost) else { return 0 };
        paid_off.saturating_sub(now).as_micros().div_ceil(rate.interval.as_micros()) as u32
    }

    fn charge(&mut self, cost: Cost, rate: Rate, now: Time) {
        match self.0.iter_mut().find(|(its, _)| *its == cost) {
            Some((_, paid_off)) => *paid_off = now.max(*paid_off) + rate.interval,
            None => self.0.push((cost, now + rate.interval)),
        }
    }
}

/// The class of a connection that is charged. At one address, heavy users give way first and newcomers next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spender {
    Heavy,
    Newcomer,
    Settled,
}

/// The rank of one use. Among equal spenders the newest use gives way, so asking again displaces nothing.
type Use = (Spender, Reverse<u64>);

/// The uses of one cost that the hall has yet to pay off. Each holds a place in its allowance.
#[derive(Debug, Default)]
struct Uses {
    shares: Shares<Use>,
    oldest_first: BTreeMap<u64, (QuotaOwner, Spender)>,
    last_number: u64,
}

impl Uses {
    fn remove(&mut self, number: u64) {
        if let Some((quota_owner, spender)) = self.oldest_first.remove(&number) {
            self.shares.remove(quota_owner, (spender, Reverse(number)));
        }
    }

    fn keep_newest(&mut self, count: usize) {
        while self.oldest_first.len() > count
            && let Some((&oldest, _)) = self.oldest_first.first_key_value()
        {
            self.remove(oldest);
        }
    }
}

/// The allowance of the hall as a whole.
#[derive(Debug, Default)]
pub struct SharedAllowance {
    total: Allowance,
    uses: FxHashMap<Cost, Uses>,
}

impl SharedAllowance {
    /// Charges one use to the hall alone, and returns false if its allowance is used up.
    pub fn allows(&mut self, cost: Cost, now: Time) -> bool {
        let rate = cost.for_the_hall();
        if self.total.owed(cost, rate, now) >= rate.burst {
            return false;
        }
        self.total.charge(cost, rate, now);
        true
    }

    /// Charges a connection and the hall. When the hall's allowance is used up, a use takes the place of a weaker one.
    pub fn spend(
        &mut self,
        own: &mut Allowance,
        quota_owner: QuotaOwner,
        settled: bool,
        cost: Cost,
        now: Time,
    ) -> Result<(), Refusal> {
        let owed = own.owed(cost, cost.for_one(), now);
        if owed >= cost.for_one().burst {
            return ErrorCode::TooFast.refuse("That is too many, too fast. Wait a moment and try again.");
        }
        let spender = match (owed > LIGHT_USE, settled) {
            (true, _) => Spender::Heavy,
            (false, false) => Spender::Newcomer,
            (false, true) => Spender::Settled,
        };
        let unpaid = self.total.owed(cost, cost.for_the_hall(), now);
        let has_room = self.allows(cost, now);
        let uses = self.uses.entry(cost).or_default();
        uses.keep_newest(unpaid as usize);
        uses.last_number += 1;
        let this = (spender, Reverse(uses.last_number));
        if !has_room {
            let Some((_, Reverse(weaker))) = uses.shares.displaced_by(quota_owner, this) else {
                return ErrorCode::Busy
                    .refuse("The hall is busy with too many of those. Try again in a moment.");
            };
            uses.remove(weaker);
        }
        uses.shares.insert(quota_owner, this);
        uses.oldest_first.insert(uses.last_number, (quota_owner, spender));
        own.charge(cost, cost.for_one(), now);
        Ok(())
    }

    /// Returns how long the answer to a key or a code must wait, right or wrong. The wait grows with recent wrong
    /// guesses from anyone but has a cap, so guessing slows down and nobody is locked out.
    pub fn guess_delay(&self, own: &Allowance, wrong: Cost, now: Time) -> Result<Duration, Refusal> {
        if own.owed(wrong, wrong.for_one(), now) >= wrong.for_one().burst {
            return ErrorCode::TooFast.refuse("Too many wrong tries. Wait ten seconds.");
        }
        Ok(DELAY_PER_GUESS * self.total.owed(wrong, wrong.for_the_hall(), now))
    }

    pub fn note_wrong_guess(&mut self, own: &mut Allowance, wrong: Cost, now: Time) {
        self.allows(wrong, now);
        own.charge(wrong, wrong.for_one(), now);
    }
}
