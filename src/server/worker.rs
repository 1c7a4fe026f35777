//! Threads for searches that are too long to run while a connection waits.
//!
//! Every task first gets a short slice. One that does not finish starts again with a longer slice, so easy
//! work never waits for hard work. Between quota owners, whoever has had the most time gives way.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::oneshot;

use crate::{
    game::{QuotaOwner, shares},
    puzzle::{Budget, Exhausted},
};

const SLICES: [Duration; 4] =
    [Duration::from_millis(40), Duration::from_millis(200), Duration::from_secs(1), Duration::from_secs(5)];
/// Slices from this one on are cut short when a short one is due.
const FIRST_LONG_SLICE: usize = 2;
const MAX_TASKS: usize = 1024;

type Attempt = Box<dyn FnMut(&mut Budget) -> Result<(), Exhausted> + Send>;

struct Task {
    attempt: Attempt,
    wanted: Box<dyn Fn() -> bool + Send>,
}

/// The order of one quota owner's tasks: short slices first, and among those, work that someone waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    is_long: bool,
    in_background: bool,
    slice: usize,
}

impl Priority {
    fn new(slice: usize, in_background: bool) -> Self {
        Self { is_long: slice >= FIRST_LONG_SLICE, in_background, slice }
    }
}

/// The order of tasks across quota owners. The task with the lowest rank runs next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// A long search that nobody waits for goes after all else, whoever it is for.
    can_wait: bool,
    time_used: Duration,
    priority: Priority,
    quota_owner: QuotaOwner,
}

/// One quota owner's tasks. No queue is empty.
#[derive(Default)]
struct Backlog {
    queues: BTreeMap<Priority, VecDeque<Task>>,
    running: usize,
    /// The weighted time used so far. A guest's time counts four times a student's, and a teacher's not at all.
    time_used: Duration,
}

impl Backlog {
    fn len(&self) -> usize {
        self.queues.values().map(VecDeque::len).sum()
    }

    fn take(&mut self, priority: Priority) -> Option<Task> {
        let task = self.queues.get_mut(&priority)?.pop_front();
        self.queues.retain(|_, queue| !queue.is_empty());
        task
    }
}

#[derive(Default)]
struct Backlogs {
    by_owner: BTreeMap<QuotaOwner, Backlog>,
    stopped: bool,
}

impl Backlogs {
    fn next_rank(&self) -> Option<Rank> {
        let rank = |(&quota_owner, backlog): (&QuotaOwner, &Backlog)| {
            let priority = *backlog.queues.keys().next()?;
            Some(Rank {
                can_wait: priority.is_long && priority.in_background,
                time_used: backlog.time_used,
                priority,
                quota_owner,
            })
        };
        self.by_owner.iter().filter_map(rank).min()
    }

    /// Queues a task. Returns one that had to give way in a full queue, to be dropped outside the lock.
    fn push(&mut self, quota_owner: QuotaOwner, priority: Priority, task: Task) -> Option<Task> {
        // A newcomer starts level with the others, since starting from zero would let it keep them all waiting.
        let level =
            self.by_owner.values().map(|backlog| backlog.time_used).filter(|used| !used.is_zero()).min();
        let time_used = level
            .filter(|_| quota_owner != QuotaOwner::Teacher)
            .unwrap_or(Duration::from_nanos(owner_weight(quota_owner).into()));
        let backlog =
            self.by_owner.entry(quota_owner).or_insert_with(|| Backlog { time_used, ..Backlog::default() });
        backlog.queues.entry(priority).or_default().push_back(task);
        if self.by_owner.values().map(Backlog::len).sum::<usize>() <= MAX_TASKS {
            return None;
        }
        let waiting = self.by_owner.iter_mut().filter(|(_, backlog)| backlog.len() > 0);
        let (_, weakest) =
            waiting.min_by_key(|(quota_owner, backlog)| shares::claim(**quota_owner, backlog.len()))?;
        let last = *weakest.queues.keys().next_back()?;
        let dropped = weakest.take(last);
        self.forget_idle();
        dropped
    }

    fn forget_idle(&mut self) {
        self.by_owner.retain(|_, backlog| backlog.running > 0 || !backlog.queues.is_empty());
    }
}

fn owner_weight(quota_owner: QuotaOwner) -> u32 {
    match quota_owner {
        QuotaOwner::Guest(_) => 4,
        QuotaOwner::Student(_) => 1,
        QuotaOwner::Teacher => 0,
    }
}

#[derive(Default)]
pub struct Worker {
    backlogs: Mutex<Backlogs>,
    work: Condvar,
}

impl Worker {
    /// Starts search threads on half the cores, four at most. Nobody ever waits for these threads to end.
    pub fn start() -> std::io::Result<Arc<Self>> {
        let worker = Arc::new(Self::default());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores / 2).clamp(1, 4) {
            let worker = worker.clone();
            std::thread::Builder::new().name("search".into()).spawn(move || worker.serve())?;
        }
        Ok(worker)
    }

    fn backlogs(&self) -> MutexGuard<'_, Backlogs> {
        self.backlogs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self) {
        let abandoned =
            std::mem::replace(&mut *self.backlogs(), Backlogs { stopped: true, ..Backlogs::default() });
        drop(abandoned);
        self.work.notify_all();
    }

    /// Runs `attempt` until it succeeds, is no longer `wanted`, has used every slice, or must give way in a full queue.
    pub fn submit(
        &self,
        quota_owner: QuotaOwner,
        attempt: impl FnMut(&mut Budget) -> Result<(), Exhausted> + Send + 'static,
        wanted: impl Fn() -> bool + Send + 'static,
    ) {
        self.enqueue(
            quota_owner,
            Priority::new(0, true),
            Task { attempt: Box::new(attempt), wanted: Box::new(wanted) },
        );
    }

    fn enqueue(&self, quota_owner: QuotaOwner, priority: Priority, task: Task) {
        let mut backlogs = self.backlogs();
        let dropped = if backlogs.stopped { Some(task) } else { backlogs.push(quota_owner, priority, task) };
        drop((backlogs, dropped));
        self.work.notify_one();
    }

    /// Runs `work` and returns its result, or `None` if it was not done within `limit`. Dropping the future cancels it.
    pub async fn run<T: Send + 'static>(
        &self,
        quota_owner: QuotaOwner,
        limit: Duration,
        mut work: impl FnMut(&mut Budget) -> Result<T, Exhausted> + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        let mut answer = Some(answer);
        let waiting = Arc::new(());
        let waiter = Arc::downgrade(&waiting);
        let attempt = move |budget: &mut Budget| {
            let result = work(budget)?;
            if let Some(answer) = answer.take() {
                _ = answer.send(result);
            }
            Ok(())
        };
        let task = Task { attempt: Box::new(attempt), wanted: Box::new(move || waiter.strong_count() > 0) };
        self.enqueue(quota_owner, Priority::new(0, false), task);
        tokio::time::timeout(limit, answered).await.ok()?.ok()
    }

    fn next(&self) -> Option<(Rank, Task)> {
        let idle = |backlogs: &mut Backlogs| !backlogs.stopped && backlogs.next_rank().is_none();
        let mut backlogs =
            self.work.wait_while(self.backlogs(), idle).unwrap_or_else(PoisonError::into_inner);
        let rank = backlogs.next_rank()?;
        let backlog = backlogs.by_owner.get_mut(&rank.quota_owner)?;
        backlog.running += 1;
        Some((rank, backlog.take(rank.priority)?))
    }

    fn must_give_way(&self, running: Rank) -> bool {
        let backlogs = self.backlogs();
        let is_urgent = |next: Rank| {
            !next.priority.is_long
                || (next.quota_owner == QuotaOwner::Teacher && running.quota_owner != QuotaOwner::Teacher)
        };
        backlogs.stopped
            || (running.priority.is_long
                && backlogs.next_rank().is_some_and(|next| next < running && is_urgent(next)))
    }

    fn serve(&self) {
        while let Some((rank, mut task)) = self.next() {
            let Rank { quota_owner, priority, .. } = rank;
            let started = Instant::now();
            let has_time = || started.elapsed() < SLICES[priority.slice];
            let mut keep_going = || has_time() && !self.must_give_way(rank) && (task.wanted)();
            let is_unfinished = (task.wanted)()
                && (task.attempt)(&mut Budget::asking(&mut keep_going)) == Err(Exhausted::OutOfTime);
            let next_slice = if has_time() { priority.slice } else { priority.slice + 1 };
            if is_unfinished && next_slice < SLICES.len() {
                self.enqueue(quota_owner, Priority::new(next_slice, priority.in_background), task);
            }
            let mut backlogs = self.backlogs();
            if let Some(backlog) = backlogs.by_owner.get_mut(&quota_owner) {
                backlog.running -= 1;
                backlog.time_used += started.elapsed() * owner_weight(quota_owner);
            }
            backlogs.forget_idle();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::AddressHash;

    const PATIENCE: Duration = Duration::from_secs(60);
    const FLOOD: QuotaOwner = QuotaOwner::Guest(AddressHash(1));

    #[test]
    fn a_teacher_goes_first_and_then_whoever_has_had_least_time() {
        let (mut backlogs, class) = (Backlogs::default(), QuotaOwner::Guest(AddressHash(2)));
        let task = || Task { attempt: Box::new(|_| Ok(())), wanted: Box::new(|| true) };
        for _ in 0..MAX_TASKS {
            backlogs.push(FLOOD, Priority::new(0, false), task());
        }
        backlogs.push(class, Priority::new(1, false), task());
        backlogs.by_owner.get_mut(&FLOOD).unwrap().time_used += SLICES[0];
        assert_eq!(backlogs.next_rank().unwrap().quota_owner, class);
        backlogs.push(QuotaOwner::Teacher, Priority::new(3, false), task());
        assert_eq!(backlogs.next_rank().unwrap().quota_owner, QuotaOwner::Teacher);
        assert_eq!(backlogs.by_owner.values().map(Backlog::len).collect::<Vec<_>>(), [MAX_TASKS - 2, 1, 1]);
    }

    #[tokio::test]
    async fn endless_searches_do_not_hold_up_a_short_one_and_stop_when_unwanted() {
        let worker = Worker::start().unwrap();
        let (alive, mut all_dropped) = tokio::sync::mpsc::channel::<()>(1);
        let endless = |alive: tokio::sync::mpsc::Sender<()>| {
            worker.run::<()>(FLOOD, PATIENCE, move |budget| {
                loop {
                    budget.spend(u32::from(!alive.is_closed()))?;
                }
            })
        };
        let hogs = futures::future::join_all((0..8).map(|_| endless(alive.clone())).collect::<Vec<_>>());
        drop(alive);
        tokio::select! {
            biased;
            _ = hogs => panic!("the endless searches ended first"),
            answer = worker.run(FLOOD, PATIENCE, |_| Ok(42)) => assert_eq!(answer, Some(42)),
        }
        assert_eq!(tokio::time::timeout(PATIENCE, all_dropped.recv()).await, Ok(None));
        worker.stop();
    }
}
