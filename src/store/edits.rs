//! The desk's changes to the roster. The store's own thread makes them, between two saves.

use anyhow::{Result, anyhow, bail};
use rusqlite::Connection;
use tokio::sync::oneshot;

use super::{Intake, IntakeOptions, Store, intake, roster};
use crate::{course::StoredRoster, game::StudentId, puzzle::Dice, sheets::class_list::Entry};

const MAX_WAITING: usize = 16;

/// It gets `None` while the disk is behind.
pub type Edit = Box<dyn FnOnce(Option<&Connection>) + Send>;

impl Store {
    /// What a list would change.
    pub async fn try_list(
        &self,
        entries: Vec<Entry>,
        options: IntakeOptions,
        mut dice: Dice,
    ) -> Result<Intake> {
        self.edit(move |database| {
            let never_committed = database.unchecked_transaction()?;
            intake::merge(&never_committed, &entries, &options, &mut dice)
        })
        .await
    }

    pub async fn take_in_list(
        &self,
        entries: Vec<Entry>,
        options: IntakeOptions,
        mut dice: Dice,
    ) -> Result<(Intake, StoredRoster)> {
        self.edit(move |database| {
            let change = database.unchecked_transaction()?;
            let intake = intake::merge(&change, &entries, &options, &mut dice)?;
            change.commit()?;
            Ok((intake, roster::load(database)?))
        })
        .await
    }

    pub async fn set_dropped(&self, student: StudentId, dropped: bool) -> Result<StoredRoster> {
        self.edit(move |database| {
            let change = database.unchecked_transaction()?;
            roster::set_dropped(&change, student, dropped)?;
            roster::note_revision(&change)?;
            change.commit()?;
            Ok(roster::load(database)?)
        })
        .await
    }

    async fn edit<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.queue(Box::new(move |database| {
            let unwritable = || anyhow!("nothing can be saved just now, so nothing was changed");
            // Whoever has stopped waiting was told that it failed.
            if !answer.is_closed() {
                _ = answer.send(database.ok_or_else(unwritable).and_then(change));
            }
        }))?;
        answered.await.map_err(|_| anyhow!("the server is stopping"))?
    }

    fn queue(&self, edit: Edit) -> Result<()> {
        let mut exchange = self.exchange();
        if exchange.edits.len() >= MAX_WAITING {
            bail!("too many changes are waiting. Try again in a moment");
        }
        exchange.edits.push_back(edit);
        self.work.notify_one();
        Ok(())
    }
}
