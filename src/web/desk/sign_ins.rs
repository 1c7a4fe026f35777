//! Which browsers are signed in at the desk, and the one-time links that sign one in.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{files, store};

const MAX_SIGN_INS: usize = 500;
const MAX_LINKS: usize = 50;
/// A sign-in lasts for a term. All these times are in seconds.
pub const SIGN_IN_LASTS: i64 = 180 * 24 * 3600;
/// Anyone on the network could have copied a sign-in that was made in the clear.
pub const SIGN_IN_LASTS_IN_THE_CLEAR: i64 = 12 * 3600;
const LINK_LASTS: i64 = 120;

/// Where a one-time link works.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    ThisComputer,
    /// A teacher who is signed in has asked for the link, for a phone.
    Anywhere,
}

/// A sign-in or a link. Its hash is all that is kept, so that reading the file signs nobody in.
#[derive(Serialize, Deserialize)]
struct Secret {
    hash: String,
    until: i64,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    salt: String,
    /// The hash of the teacher key that the sign-ins were made with.
    key: String,
    sign_ins: Vec<Secret>,
    #[serde(skip)]
    links: Vec<(Link, Secret)>,
}

impl State {
    fn hash(&self, secret: &str) -> String {
        let digest = Sha256::new().chain_update(&self.salt).chain_update(secret).finalize();
        digest.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn new_secret(&self, until: i64) -> (String, Secret) {
        let secret = random_word();
        let hash = self.hash(&secret);
        (secret, Secret { hash, until })
    }
}

fn random_word() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), 32)
}

/// The desk's sign-ins and one-time links. Every `now` that its methods take is a Unix time.
pub struct SignIns {
    state: Mutex<State>,
    /// The folder that sign-ins are saved in. If there is none, they last until the server stops.
    folder: Option<PathBuf>,
}

impl SignIns {
    /// Reads the saved sign-ins, and deletes them if they were made with another teacher key.
    pub fn load(folder: Option<&Path>, key: &str) -> Self {
        let text = folder.and_then(|folder| files::read_text(&folder.join(store::SIGN_INS_FILE)).ok());
        let mut state: State = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        let has_another_key = state.hash(key) != state.key;
        let must_end_some = has_another_key && !state.sign_ins.is_empty();
        if has_another_key {
            state = State { salt: random_word(), ..State::default() };
            state.key = state.hash(key);
        }
        let sign_ins = Self { state: Mutex::new(state), folder: folder.map(PathBuf::from) };
        if must_end_some {
            sign_ins.save(&sign_ins.state());
        }
        sign_ins
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a sign-in and returns its token. The oldest sign-in is dropped if there are too many.
    pub fn add(&self, now: i64, lasts: i64) -> String {
        let mut state = self.state();
        let (token, secret) = state.new_secret(now + lasts);
        state.sign_ins.retain(|kept| now < kept.until);
        state.sign_ins.insert(0, secret);
        state.sign_ins.truncate(MAX_SIGN_INS);
        self.save(&state);
        token
    }

    pub fn has(&self, token: &str, now: i64) -> bool {
        let state = self.state();
        let hash = state.hash(token);
        state.sign_ins.iter().any(|kept| kept.hash == hash && now < kept.until)
    }

    pub fn remove(&self, token: &str) {
        let mut state = self.state();
        let hash = state.hash(token);
        state.sign_ins.retain(|kept| kept.hash != hash);
        self.save(&state);
    }

    pub fn add_link(&self, link: Link, now: i64) -> String {
        let mut state = self.state();
        let (token, secret) = state.new_secret(now + LINK_LASTS);
        state.links.insert(0, (link, secret));
        state.links.truncate(MAX_LINKS);
        token
    }

    /// Uses up a link of this kind, and returns whether it was valid.
    pub fn use_link(&self, kind: Link, token: &str, now: i64) -> bool {
        let mut state = self.state();
        let hash = state.hash(token);
        let index = state.links.iter().position(|(link, secret)| *link == kind && secret.hash == hash);
        index.is_some_and(|index| now < state.links.remove(index).1.until)
    }

    fn save(&self, state: &State) {
        let Some(folder) = &self.folder else { return };
        let write = || -> io::Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(&serde_json::to_vec(state)?)?;
            draft.persist(folder.join(store::SIGN_INS_FILE))?;
            Ok(())
        };
        if let Err(error) = write() {
            tracing::warn!("a restart will not know who has signed in or out at the desk: {error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_works_once_and_for_two_minutes() {
        let sign_ins = SignIns::load(None, "key");
        let [early, late] = [(); 2].map(|()| sign_ins.add_link(Link::ThisComputer, 1000));
        assert!(!sign_ins.use_link(Link::Anywhere, &early, 1000));
        assert!(!sign_ins.has(&early, 1000));
        assert!(
            sign_ins.use_link(Link::ThisComputer, &early, 1119)
                && !sign_ins.use_link(Link::ThisComputer, &early, 1119)
        );
        assert!(!sign_ins.use_link(Link::ThisComputer, &late, 1120));
    }

    #[test]
    fn a_sign_in_outlasts_a_restart_but_not_signing_out_a_term_or_a_new_key() {
        let folder = tempfile::tempdir().unwrap();
        let start = |key| SignIns::load(Some(folder.path()), key);
        let first = start("key");
        let [kept, ended] = [(); 2].map(|()| first.add(0, SIGN_IN_LASTS));
        first.remove(&ended);
        assert!(!files::read_text(&folder.path().join("sign-ins")).unwrap().contains(&kept));
        assert!(start("key").has(&kept, 1) && !start("key").has(&ended, 1));
        assert!(!start("key").has(&kept, SIGN_IN_LASTS));
        assert!(!start("other").has(&kept, 1) && !start("key").has(&kept, 1));
    }
}
