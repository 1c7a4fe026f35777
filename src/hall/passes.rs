//! One-time passes, which a teacher's browser trades for a file. So the key is never in a URL.

use std::{collections::VecDeque, time::Duration};

use super::Token;
use crate::game::Time;

const KEPT: usize = 8;
const VALID_FOR: Duration = Duration::from_secs(60);

/// What a pass is good for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Download {
    Results,
    /// With games in play, and racers who never moved.
    AllResults,
    /// On the assignment with this title, or on all.
    Report(Option<String>),
    /// A page of every student's code, to print.
    Slips,
}

#[derive(Debug)]
struct Pass {
    token: Token,
    download: Download,
    until: Time,
}

#[derive(Debug, Default)]
pub struct DownloadTokens(VecDeque<Pass>);

impl DownloadTokens {
    pub fn issue(&mut self, token: Token, download: Download, now: Time) {
        self.0.push_front(Pass { token, download, until: now + VALID_FOR });
        self.0.truncate(KEPT);
    }

    fn find(&self, token: Token, now: Time) -> Option<usize> {
        self.0.iter().position(|pass| pass.token == token && now < pass.until)
    }

    pub fn has(&self, token: Token, now: Time) -> bool {
        self.find(token, now).is_some()
    }

    pub fn redeem(&mut self, token: Token, now: Time) -> Option<Download> {
        let index = self.find(token, now)?;
        self.0.remove(index).map(|pass| pass.download)
    }
}
