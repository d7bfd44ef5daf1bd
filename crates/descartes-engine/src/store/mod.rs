//! The SQLite file that holds every run. Any number of processes may share it. Every call blocks.

mod error;
mod lease;
mod open;
mod texts;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rusqlite::TransactionBehavior::{self, Deferred, Immediate};
use rusqlite::{Connection, OptionalExtension};

use self::error::Fault;
pub use self::error::StoreError;
pub(crate) use self::lease::Lease;
use crate::RunId;

const FILE: &str = "descartes.db";

/// What the store knows of a run besides its log.
pub(crate) struct Header {
    pub(crate) replay_version: u32,
    pub(crate) setup: String,
    pub(crate) report: Option<String>,
}

/// One entry of a run's log.
pub(crate) struct Entry {
    pub(crate) json: String,
    /// A long text that other entries are likely to repeat.
    pub(crate) text: Option<String>,
}

pub(crate) struct Store {
    home: Option<PathBuf>,
    connection: Mutex<Option<Connection>>,
}

impl Store {
    /// The file is opened on first use.
    pub(crate) fn new(home: Option<PathBuf>) -> Self {
        Self { home, connection: Mutex::new(None) }
    }

    pub(crate) fn create(
        &self,
        run: &RunId,
        header: &Header,
        context: &str,
    ) -> Result<(), StoreError> {
        self.transact(Immediate, |db| {
            let context = texts::put(db, context)?;
            db.execute(
                "INSERT INTO runs (id, replay_version, context, setup, report) VALUES (?, ?, ?, ?, ?)",
                (run.as_str(), header.replay_version, context, &header.setup, &header.report),
            )?;
            Ok(())
        })
    }

    pub(crate) fn header(&self, run: &RunId) -> Result<Option<Header>, StoreError> {
        // Asking after a run is no reason to create a store.
        if self.home.as_ref().is_none_or(|home| matches!(home.join(FILE).try_exists(), Ok(false))) {
            return Ok(None);
        }
        self.transact(Deferred, |db| {
            let query = "SELECT replay_version, setup, report FROM runs WHERE id = ?";
            let header = db.query_row(query, [run.as_str()], |row| {
                Ok(Header { replay_version: row.get(0)?, setup: row.get(1)?, report: row.get(2)? })
            });
            Ok(header.optional()?)
        })
    }

    pub(crate) fn context(&self, run: &RunId) -> Result<String, StoreError> {
        self.transact(Deferred, |db| {
            let query = "SELECT context FROM runs WHERE id = ?";
            texts::get(db, db.query_row(query, [run.as_str()], |row| row.get(0))?)
        })
    }

    /// The run's log from position `start` on.
    pub(crate) fn entries(&self, run: &RunId, start: u32) -> Result<Vec<Entry>, StoreError> {
        self.transact(Deferred, |db| {
            let mut query = db.prepare_cached(
                "SELECT position, json, text FROM inputs
                 WHERE run = ? AND position >= ? ORDER BY position",
            )?;
            let rows = query.query_map((run.as_str(), start), |row| row.try_into())?;
            let mut entries = Vec::new();
            for (expected, row) in (start..).zip(rows) {
                let (position, json, text): (u32, String, Option<i64>) = row?;
                if position != expected {
                    return Err(Fault::Damaged("a run's log has a gap"));
                }
                entries.push(Entry { json, text: text.map(|id| texts::get(db, id)).transpose()? });
            }
            Ok(entries)
        })
    }

    /// Adds `entries` at position `start`, and sets the report of a run that they finish. Returns
    /// false, and changes nothing, if another writer has taken that position.
    pub(crate) fn append(
        &self,
        run: &RunId,
        start: u32,
        entries: &[Entry],
        report: Option<&str>,
    ) -> Result<bool, StoreError> {
        self.transact(Immediate, |db| {
            let mut taken =
                db.prepare_cached("SELECT 1 FROM inputs WHERE run = ? AND position = ?")?;
            if taken.exists((run.as_str(), start))? {
                return Ok(false);
            }
            let mut insert = db.prepare_cached(
                "INSERT INTO inputs (run, position, text, json) VALUES (?, ?, ?, ?)",
            )?;
            for (position, entry) in (start..).zip(entries) {
                let text = entry.text.as_deref().map(|text| texts::put(db, text)).transpose()?;
                insert.execute((run.as_str(), position, text, &entry.json))?;
            }
            db.prepare_cached("UPDATE runs SET report = ?, updated = unixepoch() WHERE id = ?")?
                .execute((report, run.as_str()))?;
            Ok(true)
        })
    }

    /// `None` while another process drives the run.
    pub(crate) fn try_lease(&self, run: &RunId) -> Result<Option<Lease>, StoreError> {
        let folder = self.home()?.join("leases");
        Lease::try_take(&folder, run).map_err(|cause| Fault::from(cause).at(&folder))
    }

    fn home(&self) -> Result<&Path, StoreError> {
        self.home.as_deref().ok_or(StoreError::NoHome)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        let path = self.home()?.join(FILE);
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        // A connection is put back only after a success, so a store that was repaired, replaced or
        // deleted is opened afresh.
        let attempt = || {
            let kept = slot.take().filter(|_| path.exists());
            let mut connection = kept.map_or_else(|| open::open(&path), Ok)?;
            let transaction = connection.transaction_with_behavior(behavior)?;
            // A newer release may have migrated the file since it was opened.
            open::format(&transaction)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            *slot = Some(connection);
            Ok(value)
        };
        attempt().map_err(|fault: Fault| fault.at(&path))
    }
}
