//! One-time tokens that a teacher's browser trades for a file, so that the teacher key is never in a URL.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crate::{commands::Download, course::Token};

const KEPT: usize = 64;
const VALID_FOR: Duration = Duration::from_secs(60);

struct Issued {
    token: Token,
    download: Download,
    until: Instant,
}

#[derive(Default)]
pub struct DownloadTokens(Mutex<VecDeque<Issued>>);

impl DownloadTokens {
    fn valid(&self) -> MutexGuard<'_, VecDeque<Issued>> {
        let mut issued = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        issued.retain(|issued| Instant::now() < issued.until);
        issued
    }

    pub fn issue(&self, token: Token, download: Download) {
        let mut issued = self.valid();
        issued.push_front(Issued { token, download, until: Instant::now() + VALID_FOR });
        issued.truncate(KEPT);
    }

    pub fn has(&self, token: Token) -> bool {
        self.valid().iter().any(|issued| issued.token == token)
    }

    pub fn redeem(&self, token: Token) -> Option<Download> {
        let mut issued = self.valid();
        let index = issued.iter().position(|issued| issued.token == token)?;
        issued.remove(index).map(|issued| issued.download)
    }
}
