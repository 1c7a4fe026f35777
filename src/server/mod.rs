//! The running hall: its one lock, and the tasks that work around it.

mod bots;
pub mod config;
mod connection;
mod download_tokens;
mod input;
pub mod jobs;
mod line_editor;
pub mod listener;
mod remote_terminal;
pub mod ssh;
mod tcp;
pub mod telnet;
mod transport;
mod vanished;
mod warnings;
mod worker;

use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::{runtime::Handle, time::Instant};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    game::Time,
    hall::{Effect, Hall, TICK, WakeReason, Wakeup, logins, saving},
    store::{self, Store},
};

pub use connection::{JoinOptions, serve_connection};
use download_tokens::DownloadTokens;
pub use input::Input;
pub use remote_terminal::RemoteTerminal;
pub use tcp::accept_terminals;
pub use transport::{Received, Transport};
use vanished::Peers;
pub use vanished::drop_vanished;
pub use warnings::Warnings;
pub use worker::Worker;

/// A crowd is woken in at most this many batches, a millisecond apart.
const MAX_WAKE_BATCHES: usize = 80;
/// A move's watchers are woken this many at a time.
const WATCHERS_PER_BATCH: usize = 32;

/// What every task shares.
pub struct Shared {
    hall: Mutex<Hall>,
    /// When the server started, and what the hall's clock said then.
    opened: Instant,
    opened_at: Time,
    pub store: Arc<Store>,
    pub downloads: DownloadTokens,
    /// Where browsers find the web port, if there is one.
    page_url: Option<String>,
    pub worker: Arc<Worker>,
    pub tasks: TaskTracker,
    pub stopping: CancellationToken,
    runtime: Handle,
    /// Connections by address, kept only if the config limits them.
    addresses: Mutex<HashMap<IpAddr, usize>>,
    max_per_address: usize,
    peers: Peers,
}

/// One connection's share of its address's limit.
pub struct Admission(Option<(Arc<Shared>, IpAddr)>);

impl Shared {
    pub fn new(
        hall: Hall,
        store: Arc<Store>,
        worker: Arc<Worker>,
        max_per_address: usize,
        page_url: Option<String>,
    ) -> Arc<Self> {
        Arc::new(Self {
            opened: Instant::now(),
            opened_at: hall.real_time(),
            hall: Mutex::new(hall),
            store,
            downloads: DownloadTokens::default(),
            page_url,
            worker,
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            runtime: Handle::current(),
            addresses: Mutex::default(),
            max_per_address,
            peers: Peers::default(),
        })
    }

    /// Runs `work` under the hall's lock, and carries out its effects after the lock is released.
    pub fn with_hall<T>(self: &Arc<Self>, work: impl FnOnce(&mut Hall) -> T) -> T {
        self.with_hall_for(None, work)
    }

    /// Does the same, and puts the address of `peer` on what is logged.
    fn with_hall_for<T>(self: &Arc<Self>, peer: Option<SocketAddr>, work: impl FnOnce(&mut Hall) -> T) -> T {
        // One task's panic must not close the hall for everyone else.
        let mut hall = self.hall.lock().unwrap_or_else(PoisonError::into_inner);
        hall.advance_to(self.opened_at + self.opened.elapsed());
        hall.set_unix_time(store::unix_time());
        let result = work(&mut hall);
        let effects = hall.settle();
        drop(hall);
        for effect in effects {
            self.carry_out(effect, peer);
        }
        result
    }

    fn carry_out(self: &Arc<Self>, effect: Effect, peer: Option<SocketAddr>) {
        match effect {
            Effect::Wake(wakeup) => wakeup.wake(WakeReason::Anything),
            Effect::WakeInTurn(crowd) => drop(self.runtime.spawn(wake_in_turn(crowd))),
            Effect::ShowMove(watchers) => drop(self.runtime.spawn(show_move(watchers))),
            Effect::RunBots(room, group, wakeup) => {
                drop(self.tasks.spawn_on(bots::run(self.clone(), room, group, wakeup), &self.runtime))
            }
            Effect::FindPar(room, subject, board, quota_owner) => {
                jobs::find_par(self, room, subject, *board, quota_owner)
            }
            Effect::TeacherArrived(teacher) => {
                for notice in Warnings::of(&self.store).news_since(&Warnings::default()) {
                    self.with_hall(|hall| hall.notify(teacher, notice));
                }
            }
            Effect::Log(line) => {
                // The span is made for the one line, since a span kept for every connection would be much of its memory.
                let _span = peer.map(|peer| tracing::info_span!("connection", %peer).entered());
                tracing::info!("{line}");
            }
        }
    }

    pub fn instant(&self, time: Time) -> Instant {
        self.opened + time.saturating_sub(self.opened_at)
    }

    /// Hands the hall's changes to the store. The lock keeps them in order, and the store only queues them.
    pub fn save(self: &Arc<Self>) {
        self.with_hall(|hall| self.store.save(saving::take_changes(hall)));
    }

    /// Counts a connection from `address`, or returns `None` if it has all that it may have.
    pub fn admit(self: &Arc<Self>, address: IpAddr) -> Option<Admission> {
        if self.max_per_address == 0 {
            return Some(Admission(None));
        }
        let mut addresses = self.addresses.lock().unwrap_or_else(PoisonError::into_inner);
        let count = addresses.entry(address).or_default();
        if *count >= self.max_per_address {
            return None;
        }
        *count += 1;
        Some(Admission(Some((self.clone(), address))))
    }

    /// Runs the hall's deadlines until the server stops.
    pub async fn tick(self: Arc<Self>) {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut told = Warnings::default();
        while self.stopping.run_until_cancelled(ticks.tick()).await.is_some() {
            let warnings = Warnings::of(&self.store);
            for room in self.with_hall(|hall| hall.rooms().ids()) {
                self.with_hall(|hall| hall.tick(room));
                // With a hundred rooms, replies must not wait for them all.
                tokio::task::yield_now().await;
            }
            self.with_hall(|hall| {
                for notice in warnings.news_since(&told) {
                    hall.notify_teachers(&notice);
                }
                if let Some(roster) = self.store.take_new_roster() {
                    logins::update_roster(hall, roster);
                }
            });
            told = warnings;
            // A tick wakes a crowd, and a save wakes the store. On two cores, both at once would delay replies.
            if self.stopping.run_until_cancelled(tokio::time::sleep(TICK / 2)).await.is_some() {
                self.save();
            }
        }
    }
}

/// Wakes a game's watchers in batches, so that replies can go between them, and each task runs while it is in the cache.
async fn show_move(watchers: Vec<Arc<Wakeup>>) {
    for (index, wakeup) in watchers.into_iter().enumerate() {
        if index > 0 && index % WATCHERS_PER_BATCH == 0 {
            tokio::task::yield_now().await;
        }
        wakeup.wake(WakeReason::Move);
    }
}

/// Wakes a crowd a few at a time and within one tick, so that a reply never waits behind the whole crowd.
async fn wake_in_turn(crowd: Vec<Arc<Wakeup>>) {
    for few in crowd.chunks(crowd.len().div_ceil(MAX_WAKE_BATCHES).max(4)) {
        for wakeup in few {
            wakeup.wake(WakeReason::Anything);
        }
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let Some((shared, address)) = &self.0 else { return };
        let mut addresses = shared.addresses.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(others) = addresses.remove(address).map(|count| count - 1).filter(|&others| others > 0) {
            addresses.insert(*address, others);
        }
    }
}
