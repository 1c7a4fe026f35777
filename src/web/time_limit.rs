//! How long an HTTP connection may last, which bounds a client that asks and never reads.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

const PAGE_TIME: Duration = Duration::from_secs(60);
/// A term's backup can take many minutes over Wi-Fi.
const DOWNLOAD_TIME: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Default)]
pub struct TimeLimit {
    is_download: Arc<AtomicBool>,
}

impl TimeLimit {
    /// Allows the connection `DOWNLOAD_TIME`. The request must be known to be a teacher's.
    pub fn extend_for_download(&self) {
        self.is_download.store(true, Ordering::Relaxed);
    }

    pub async fn wait_until_expired(&self) {
        let started = Instant::now();
        while let Some(left) = self.left_after(started.elapsed()) {
            tokio::time::sleep(left).await;
        }
    }

    fn left_after(&self, elapsed: Duration) -> Option<Duration> {
        let whole = if self.is_download.load(Ordering::Relaxed) { DOWNLOAD_TIME } else { PAGE_TIME };
        whole.checked_sub(elapsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_outlasts_a_page_and_still_ends() {
        let limit = TimeLimit::default();
        let minutes = |count: u64| Duration::from_secs(60 * count);
        assert_eq!(limit.left_after(minutes(2)), None);
        limit.clone().extend_for_download();
        assert_eq!(limit.left_after(minutes(2)), Some(minutes(58)));
        assert_eq!(limit.left_after(minutes(61)), None);
    }
}
