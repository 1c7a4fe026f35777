//! The desk's changes to the roster. The store's own thread makes them, between two saves.

use anyhow::{Context, Result};
use rusqlite::Connection;

use super::{Intake, IntakeOptions, Store, intake, roster};
use crate::{course::StoredRoster, game::StudentId, puzzle::Dice, sheets::class_list::Entry};

impl Store {
    /// Returns what a class list would change, without changing anything.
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
        self.on_writer(|writer| {
            change(writer.up_to_date().context("nothing can be saved just now, so nothing was changed")?)
        })
        .await
    }
}
