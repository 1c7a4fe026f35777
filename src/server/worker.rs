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
    game::QuotaOwner,
    puzzle::{Budget, Exhausted},
    shares,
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

/// One quota owner's tasks run in this order: short slices first, and of those, work that someone waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stage {
    is_long: bool,
    in_background: bool,
    slice: usize,
}

impl Stage {
    fn new(slice: usize, in_background: bool) -> Self {
        Self { is_long: slice >= FIRST_LONG_SLICE, in_background, slice }
    }
}

/// The lowest runs next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// A long search that nobody waits for goes after all else, whoever it is for.
    can_wait: bool,
    time_used: Duration,
    stage: Stage,
    quota_owner: QuotaOwner,
}

/// One quota owner's tasks. No queue is empty.
#[derive(Default)]
struct Line {
    queues: BTreeMap<Stage, VecDeque<Task>>,
    running: usize,
    /// A guest's time counts four times a student's, and a teacher's not at all.
    time_used: Duration,
}

impl Line {
    fn len(&self) -> usize {
        self.queues.values().map(VecDeque::len).sum()
    }

    fn take(&mut self, stage: Stage) -> Option<Task> {
        let task = self.queues.get_mut(&stage)?.pop_front();
        self.queues.retain(|_, queue| !queue.is_empty());
        task
    }
}

#[derive(Default)]
struct Lines {
    by_owner: BTreeMap<QuotaOwner, Line>,
    stopped: bool,
}

impl Lines {
    fn next_turn(&self) -> Option<Turn> {
        let turn = |(&quota_owner, line): (&QuotaOwner, &Line)| {
            let stage = *line.queues.keys().next()?;
            Some(Turn {
                can_wait: stage.is_long && stage.in_background,
                time_used: line.time_used,
                stage,
                quota_owner,
            })
        };
        self.by_owner.iter().filter_map(turn).min()
    }

    /// Returns a task that had to give way, to be dropped outside the lock.
    fn push(&mut self, quota_owner: QuotaOwner, stage: Stage, task: Task) -> Option<Task> {
        // A newcomer starts level with the others. From nothing, it would keep them all waiting.
        let level = self.by_owner.values().map(|line| line.time_used).filter(|used| !used.is_zero()).min();
        let time_used = level
            .filter(|_| quota_owner != QuotaOwner::Teacher)
            .unwrap_or(Duration::from_nanos(owner_weight(quota_owner).into()));
        let line = self.by_owner.entry(quota_owner).or_insert_with(|| Line { time_used, ..Line::default() });
        line.queues.entry(stage).or_default().push_back(task);
        if self.by_owner.values().map(Line::len).sum::<usize>() <= MAX_TASKS {
            return None;
        }
        let waiting = self.by_owner.iter_mut().filter(|(_, line)| line.len() > 0);
        let (_, weakest) =
            waiting.min_by_key(|(quota_owner, line)| shares::claim(**quota_owner, line.len()))?;
        let last = *weakest.queues.keys().next_back()?;
        let dropped = weakest.take(last);
        self.forget_idle();
        dropped
    }

    fn forget_idle(&mut self) {
        self.by_owner.retain(|_, line| line.running > 0 || !line.queues.is_empty());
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
    lines: Mutex<Lines>,
    work: Condvar,
}

impl Worker {
    /// Takes half the cores, and leaves the rest to the connections. Nobody ever waits for these threads to end.
    pub fn start() -> std::io::Result<Arc<Self>> {
        let worker = Arc::new(Self::default());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores / 2).clamp(1, 4) {
            let worker = worker.clone();
            std::thread::Builder::new().name("search".into()).spawn(move || worker.serve())?;
        }
        Ok(worker)
    }

    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self) {
        let abandoned = std::mem::replace(&mut *self.lines(), Lines { stopped: true, ..Lines::default() });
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
            Stage::new(0, true),
            Task { attempt: Box::new(attempt), wanted: Box::new(wanted) },
        );
    }

    fn enqueue(&self, quota_owner: QuotaOwner, stage: Stage, task: Task) {
        let mut lines = self.lines();
        let dropped = if lines.stopped { Some(task) } else { lines.push(quota_owner, stage, task) };
        drop((lines, dropped));
        self.work.notify_one();
    }

    /// `None` if the work was not done within `limit`. Dropping the future cancels it.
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
        self.enqueue(quota_owner, Stage::new(0, false), task);
        tokio::time::timeout(limit, answered).await.ok()?.ok()
    }

    fn next(&self) -> Option<(Turn, Task)> {
        let idle = |lines: &mut Lines| !lines.stopped && lines.next_turn().is_none();
        let mut lines = self.work.wait_while(self.lines(), idle).unwrap_or_else(PoisonError::into_inner);
        let turn = lines.next_turn()?;
        let line = lines.by_owner.get_mut(&turn.quota_owner)?;
        line.running += 1;
        Some((turn, line.take(turn.stage)?))
    }

    fn must_give_way(&self, running: Turn) -> bool {
        let lines = self.lines();
        let is_urgent = |next: Turn| {
            !next.stage.is_long
                || (next.quota_owner == QuotaOwner::Teacher && running.quota_owner != QuotaOwner::Teacher)
        };
        lines.stopped
            || (running.stage.is_long
                && lines.next_turn().is_some_and(|next| next < running && is_urgent(next)))
    }

    fn serve(&self) {
        while let Some((turn, mut task)) = self.next() {
            let Turn { quota_owner, stage, .. } = turn;
            let started = Instant::now();
            let has_time = || started.elapsed() < SLICES[stage.slice];
            let mut keep_going = || has_time() && !self.must_give_way(turn) && (task.wanted)();
            let is_unfinished = (task.wanted)()
                && (task.attempt)(&mut Budget::asking(&mut keep_going)) == Err(Exhausted::OutOfTime);
            let next_slice = if has_time() { stage.slice } else { stage.slice + 1 };
            if is_unfinished && next_slice < SLICES.len() {
                self.enqueue(quota_owner, Stage::new(next_slice, stage.in_background), task);
            }
            let mut lines = self.lines();
            if let Some(line) = lines.by_owner.get_mut(&quota_owner) {
                line.running -= 1;
                line.time_used += started.elapsed() * owner_weight(quota_owner);
            }
            lines.forget_idle();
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
        let (mut lines, class) = (Lines::default(), QuotaOwner::Guest(AddressHash(2)));
        let task = || Task { attempt: Box::new(|_| Ok(())), wanted: Box::new(|| true) };
        for _ in 0..MAX_TASKS {
            lines.push(FLOOD, Stage::new(0, false), task());
        }
        lines.push(class, Stage::new(1, false), task());
        lines.by_owner.get_mut(&FLOOD).unwrap().time_used += SLICES[0];
        assert_eq!(lines.next_turn().unwrap().quota_owner, class);
        lines.push(QuotaOwner::Teacher, Stage::new(3, false), task());
        assert_eq!(lines.next_turn().unwrap().quota_owner, QuotaOwner::Teacher);
        assert_eq!(lines.by_owner.values().map(Line::len).collect::<Vec<_>>(), [MAX_TASKS - 2, 1, 1]);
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
