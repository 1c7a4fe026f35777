//! Threads for searches that are too long to run while a connection waits.
//!
//! Every task first gets a short slice. One that does not finish starts again behind the others with
//! a longer slice, so easy work never waits for hard work. Within reason, work that someone is waiting
//! for goes before work in the background.

use std::{
    collections::VecDeque,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::oneshot;

use crate::puzzle::{Budget, Exhausted};

/// In order of priority: each queue's slice in milliseconds, and the queue that an unfinished task moves to.
const QUEUES: [(u64, usize); 8] =
    [(40, 1), (200, 4), (40, 3), (200, 5), (1000, 6), (1000, 7), (5000, 8), (5000, 8)];
const AWAITED: usize = 0;
const BACKGROUND: usize = 2;
/// Slices from this queue on give way when there is a short one to run.
const FIRST_LONG_SLICE: usize = 4;
const MAX_TASKS: usize = 1024;

type Attempt = Box<dyn FnMut(&mut Budget) -> Result<(), Exhausted> + Send>;

struct Task {
    attempt: Attempt,
    wanted: Box<dyn Fn() -> bool + Send>,
}

#[derive(Default)]
struct Queues {
    by_slice: [VecDeque<Task>; QUEUES.len()],
    stopped: bool,
}

#[derive(Default)]
pub struct Worker {
    queues: Mutex<Queues>,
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

    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self) {
        let abandoned = std::mem::replace(&mut *self.queues(), Queues { stopped: true, ..Queues::default() });
        drop(abandoned);
        self.work.notify_all();
    }

    /// Runs `attempt` until it succeeds, is no longer `wanted`, or has used every slice. A full queue drops it.
    pub fn submit(
        &self,
        attempt: impl FnMut(&mut Budget) -> Result<(), Exhausted> + Send + 'static,
        wanted: impl Fn() -> bool + Send + 'static,
    ) {
        self.enqueue(BACKGROUND, Task { attempt: Box::new(attempt), wanted: Box::new(wanted) });
    }

    fn enqueue(&self, first: usize, task: Task) {
        let mut queues = self.queues();
        let room = if first == AWAITED { MAX_TASKS } else { MAX_TASKS / 2 };
        if !queues.stopped && queues.by_slice.iter().map(VecDeque::len).sum::<usize>() < room {
            queues.by_slice[first].push_back(task);
            self.work.notify_one();
        }
    }

    /// `None` if the work was not done within `limit`. Dropping the future cancels it.
    pub async fn run<T: Send + 'static>(
        &self,
        limit: Duration,
        mut work: impl FnMut(&mut Budget) -> Result<T, Exhausted> + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        let mut answer = Some(answer);
        let waiting = Arc::new(());
        let waiter = Arc::downgrade(&waiting);
        let attempt = move |budget: &mut Budget| {
            work(budget).map(|result| drop(answer.take().map(|answer| answer.send(result))))
        };
        self.enqueue(
            AWAITED,
            Task { attempt: Box::new(attempt), wanted: Box::new(move || waiter.strong_count() > 0) },
        );
        tokio::time::timeout(limit, answered).await.ok()?.ok()
    }

    fn next(&self) -> Option<(usize, Task)> {
        let idle = |queues: &mut Queues| !queues.stopped && queues.by_slice.iter().all(VecDeque::is_empty);
        let mut queues = self.work.wait_while(self.queues(), idle).unwrap_or_else(PoisonError::into_inner);
        queues.by_slice.iter_mut().enumerate().find_map(|(slice, queue)| Some((slice, queue.pop_front()?)))
    }

    fn serve(&self) {
        while let Some((slice, mut task)) = self.next() {
            let deadline = Instant::now() + Duration::from_millis(QUEUES[slice].0);
            let must_give_way = || {
                let queues = self.queues();
                queues.stopped
                    || (slice >= FIRST_LONG_SLICE
                        && queues.by_slice[..FIRST_LONG_SLICE].iter().any(|queue| !queue.is_empty()))
            };
            let mut keep_going = || Instant::now() < deadline && !must_give_way() && (task.wanted)();
            if !(task.wanted)()
                || (task.attempt)(&mut Budget::asking(&mut keep_going)) != Err(Exhausted::OutOfTime)
            {
                continue;
            }
            let next_slice = if Instant::now() >= deadline { QUEUES[slice].1 } else { slice };
            let mut queues = self.queues();
            if let (false, Some(queue)) = (queues.stopped, queues.by_slice.get_mut(next_slice)) {
                queue.push_back(task);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[tokio::test]
    async fn endless_searches_do_not_hold_up_a_short_one_and_stop_when_unwanted() {
        let worker = Worker::start().unwrap();
        let (alive, mut all_dropped) = tokio::sync::mpsc::channel::<()>(1);
        let endless = |alive: tokio::sync::mpsc::Sender<()>| {
            worker.run::<()>(PATIENCE, move |budget| {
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
            answer = worker.run(PATIENCE, |_| Ok(42)) => assert_eq!(answer, Some(42)),
        }
        assert_eq!(tokio::time::timeout(PATIENCE, all_dropped.recv()).await, Ok(None));
        worker.stop();
    }
}
