//! Spreads work over all cores.

use std::sync::{
    atomic::{AtomicUsize, Ordering},
    mpsc,
};

use rustc_hash::FxHashMap;

/// Runs jobs `0..count`, and delivers their results in that order as soon as it can. An error in delivery stops it.
pub fn in_order<T: Send, E>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    mut deliver: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let next = &AtomicUsize::new(0);
    let work = &work;
    std::thread::scope(|scope| {
        let (sender, finished) = mpsc::sync_channel(1024);
        for _ in 0..cores.min(count) {
            let sender = sender.clone();
            scope.spawn(move || {
                loop {
                    let job = next.fetch_add(1, Ordering::Relaxed);
                    if job >= count || sender.send((job, work(job))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut early = FxHashMap::default();
        let mut delivered = 0;
        for (job, result) in finished {
            early.insert(job, result);
            while let Some(result) = early.remove(&delivered) {
                deliver(result)?;
                delivered += 1;
            }
        }
        Ok(())
    })
}
