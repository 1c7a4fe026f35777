//! Who hosts a race, and how long it waits for those who have gone.

use std::time::Duration;

use super::{Race, Standing};
use crate::{
    game::{Now, Player, PlayerId},
    hall::{
        Member,
        people::{connections::Connections, members::Members},
    },
    session::Phase,
};

/// How long a race waits when all its people have dropped at once, as when the Wi-Fi restarts.
const OUTAGE_GRACE: Duration = Duration::from_secs(30);
/// Long enough that reloading the page does not end the race for its last racer.
const RELOAD_GRACE: Duration = Duration::from_millis(1500);
/// How long house bots that may never finish go on once the people are done.
const BOT_GRACE: Duration = Duration::from_secs(15);
/// The loser of a duel gets this long for their last moves.
const LAST_MOVES: Duration = Duration::from_secs(5);
const TEACHER_GRACE: Duration = Duration::from_secs(600);

/// The right to host a race, strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Opener,
    Teacher,
    Person,
    Program,
}

/// The members and connections, from which a race learns who is still there.
#[derive(Clone, Copy)]
pub struct Attendance<'a> {
    pub members: &'a Members,
    pub connections: &'a Connections,
}

impl Attendance<'_> {
    fn is_connected(self, member: PlayerId) -> bool {
        self.members.connection_of(member).is_some()
    }

    /// Returns a member's right to host. A teacher may host from anywhere. Anyone else must be in the race's room, and
    /// cannot take over a teacher's race.
    fn claim(self, race: &Race, member: PlayerId) -> Option<Claim> {
        let member = self.members.get(member)?;
        let teacher = self.connections.is_teacher(member.connection()?);
        if member.id() == race.opener() && (teacher || race.present().contains(&member.id())) {
            return Some(Claim::Opener);
        }
        if teacher {
            return Some(Claim::Teacher);
        }
        if race.is_teachers() || !race.present().contains(&member.id()) {
            return None;
        }
        Some(if member.player().is_bot() { Claim::Program } else { Claim::Person })
    }

    fn has_host(self, race: &Race) -> bool {
        self.claim(race, race.scoreboard().host().id).is_some()
    }

    /// Returns the member who should take over as host, if one in the race has a stronger claim than the host.
    pub fn find_next_host(self, race: &Race) -> Option<Player> {
        let hosts = self.claim(race, race.scoreboard().host().id);
        if race.rules().private || hosts == Some(Claim::Opener) {
            return None;
        }
        let claims = race.present().iter().filter_map(|&member| Some((self.claim(race, member)?, member)));
        let (strongest, heir) = claims.min()?;
        if hosts.is_some_and(|hosts| hosts <= strongest) {
            return None;
        }
        self.members.get(heir).map(Member::player).cloned()
    }

    /// Returns how long the race may stay idle before it ends, or `None` while it has a reason to go on.
    pub fn idle_limit(self, race: &Race, now: Now) -> Option<Duration> {
        match race.phase() {
            Phase::Open if self.has_host(race) => None,
            Phase::Open => Some(self.wait_for_host(race)),
            Phase::Countdown => None,
            Phase::Running => self.patience_while_running(race, now),
            Phase::Finished => Some(Duration::ZERO),
        }
    }

    fn wait_for_host(self, race: &Race) -> Duration {
        let host_may_return = self.members.get(race.scoreboard().host().id).is_some();
        if race.is_teachers() && (host_may_return || !race.present().is_empty()) {
            TEACHER_GRACE
        } else if race.present().iter().any(|&member| self.members.is_away(member)) {
            OUTAGE_GRACE
        } else {
            Duration::ZERO
        }
    }

    fn patience_while_running(self, race: &Race, now: Now) -> Option<Duration> {
        let (bots, people): (Vec<&Standing>, Vec<&Standing>) =
            race.scoreboard().racers().partition(|racer| racer.player.is_house_bot());
        let unfinished = || people.iter().filter(|racer| !racer.is_done()).map(|racer| racer.player.id);
        if race.duellists().is_some() {
            return patience_in_a_duel(&people);
        }
        if race.rules().private {
            return if unfinished().next().is_some() { None } else { Some(Duration::ZERO) };
        }
        if unfinished().any(|member| self.is_connected(member)) {
            return None;
        }
        if let Some(dropped) = unfinished().filter_map(|member| self.members.get(member)?.away_since()).max()
        {
            if !people.iter().any(|racer| self.is_connected(racer.player.id)) {
                return Some(OUTAGE_GRACE);
            }
            if now.lesson < dropped + RELOAD_GRACE {
                return None;
            }
        }
        let bots_going: Vec<PlayerId> =
            bots.iter().filter(|bot| !bot.is_done()).map(|bot| bot.player.id).collect();
        if bots_going.is_empty() {
            return Some(Duration::ZERO);
        }
        if !self.has_host(race) && !race.present().iter().any(|&member| self.is_connected(member)) {
            return Some(self.wait_for_host(race));
        }
        if people.is_empty() || bots_going.iter().any(|&bot| race.is_sure_to_finish(bot)) {
            return None;
        }
        Some(BOT_GRACE)
    }
}

/// Nobody waits for a bot that has lost, and a bot that has won lets a person finish, as in `versus`.
fn patience_in_a_duel(duellists: &[&Standing]) -> Option<Duration> {
    let done = duellists.iter().find(|racer| racer.is_done())?;
    match duellists.iter().find(|racer| !racer.is_done()) {
        None => Some(Duration::ZERO),
        Some(unfinished) if unfinished.player.is_bot() => Some(Duration::ZERO),
        Some(_) if done.player.is_bot() => None,
        Some(_) => Some(LAST_MOVES),
    }
}
