//! The SQLite file that holds runs and memory. Any number of processes may share it. Every call blocks.

mod denials;
mod error;
mod home;
mod lease;
mod memos;
mod network;
mod open;
mod runs;
mod texts;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::TransactionBehavior::{self, Deferred, Immediate};
use rusqlite::{Connection, OptionalExtension};

pub(crate) use self::denials::Denial;
use self::error::Fault;
pub use self::error::StoreError;
pub(crate) use self::home::default_home;
pub(crate) use self::lease::Lease;
pub use self::memos::{Forget, Remembered, WEB_FINDING_DAYS};
pub(crate) use self::memos::{Lessons, says_the_same};
pub use self::runs::{RUN_DAYS, RunSummary};
use crate::RunId;
use crate::types::fingerprint::Fingerprint;

const FILE: &str = "descartes.db";
const LOCK_PATIENCE: Duration = Duration::from_secs(20);
const DAY: u32 = 24 * 3600;

/// A run at its start.
pub(crate) struct NewRun<'a> {
    pub(crate) setup: String,
    pub(crate) root: Option<&'a Path>,
    pub(crate) title: String,
    pub(crate) plan: Fingerprint,
    pub(crate) context: &'a str,
    pub(crate) progress: Progress,
}

/// Where a run stands, which is written anew with each change.
pub(crate) struct Progress {
    pub(crate) replay_version: u32,
    pub(crate) snapshot: String,
    pub(crate) ending: Option<Ending>,
}

/// How a run finished. Only a version that cannot replay the run takes its findings from here.
pub(crate) struct Ending {
    pub(crate) report: String,
    pub(crate) plan: Fingerprint,
    pub(crate) proceed: bool,
    pub(crate) open_doubts: u32,
}

/// One change to a run, which is stored whole or not at all.
pub(crate) struct Change {
    pub(crate) entries: Vec<Entry>,
    /// `None` if the run stands where it did.
    pub(crate) progress: Option<Progress>,
    pub(crate) lessons: Lessons,
}

/// What came of a [`Change`].
pub(crate) enum Appended {
    Stored,
    /// Another writer has taken its position.
    Overtaken,
    RunDeleted,
}

/// What the store knows of a run besides its log.
pub(crate) struct Header {
    pub(crate) replay_version: u32,
    pub(crate) setup: String,
    pub(crate) report: Option<String>,
    pub(crate) snapshot: Option<String>,
}

/// One entry of a run's log.
pub(crate) struct Entry {
    pub(crate) json: String,
    /// A long text that other entries are likely to repeat.
    pub(crate) text: Option<String>,
}

pub(crate) struct Store {
    home: Option<PathBuf>,
    patience: Duration,
    connection: Mutex<Option<Connection>>,
}

impl Store {
    /// The file is opened on first use.
    pub(crate) fn new(home: Option<PathBuf>) -> Self {
        Self { home, patience: LOCK_PATIENCE, connection: Mutex::new(None) }
    }

    /// Sets how long a call waits for another process's lock.
    pub(crate) fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Adds a run, and clears away what has grown too old.
    pub(crate) fn create(&self, id: &RunId, run: &NewRun) -> Result<(), StoreError> {
        self.transact(Immediate, |db| {
            runs::clear_old(db)?;
            memos::clear_expired(db)?;
            let (context, root) = (texts::put(db, run.context)?, run.root.map(root_key));
            db.execute(
                "INSERT INTO runs (id, root, title, given_plan, replay_version, context, setup)
                 VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    id.as_str(),
                    root,
                    &run.title,
                    run.plan.0,
                    run.progress.replay_version,
                    context,
                    &run.setup,
                ),
            )?;
            set_progress(db, id, &run.progress)
        })
    }

    pub(crate) fn header(&self, run: &RunId) -> Result<Option<Header>, StoreError> {
        self.read(|db| {
            let query = "SELECT replay_version, setup, report, snapshot FROM runs WHERE id = ?";
            let header = db.query_row(query, [run.as_str()], |row| {
                let (replay_version, setup, report, snapshot) = row.try_into()?;
                Ok(Header { replay_version, setup, report, snapshot })
            });
            Ok(header.optional()?)
        })
    }

    /// Empty if the run has been deleted.
    pub(crate) fn context(&self, run: &RunId) -> Result<String, StoreError> {
        self.read(|db| {
            let query = "SELECT context FROM runs WHERE id = ?";
            let text = db.query_row(query, [run.as_str()], |row| row.get(0)).optional()?;
            text.map_or(Ok(String::new()), |id| texts::get(db, id))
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

    /// The entries of the run's log that have a text and the JSON key `tag`, but for the first `skip`.
    pub(crate) fn entries_tagged(
        &self,
        run: &RunId,
        tag: &str,
        skip: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT json, text FROM inputs
                 WHERE run = ? AND text NOT NULL
                   AND CASE WHEN json_valid(json) THEN json -> ? NOT NULL END
                 ORDER BY position",
            )?;
            let rows = query.query_map((run.as_str(), tag), |row| row.try_into())?;
            let entry = |row: rusqlite::Result<(String, i64)>| {
                let (json, text) = row?;
                Ok(Entry { json, text: Some(texts::get(db, text)?) })
            };
            rows.skip(skip).map(entry).collect()
        })
    }

    /// Stores `change`, whose entries begin at position `start`.
    pub(crate) fn append(
        &self,
        run: &RunId,
        start: u32,
        change: &Change,
    ) -> Result<Appended, StoreError> {
        self.transact(Immediate, |db| {
            if !runs::exists(db, run)? {
                return Ok(Appended::RunDeleted);
            }
            let mut taken =
                db.prepare_cached("SELECT 1 FROM inputs WHERE run = ? AND position = ?")?;
            if taken.exists((run.as_str(), start))? {
                return Ok(Appended::Overtaken);
            }
            let mut insert = db.prepare_cached(
                "INSERT INTO inputs (run, position, text, json) VALUES (?, ?, ?, ?)",
            )?;
            for (position, entry) in (start..).zip(&change.entries) {
                let text = entry.text.as_deref().map(|text| texts::put(db, text)).transpose()?;
                insert.execute((run.as_str(), position, text, &entry.json))?;
            }
            match &change.progress {
                Some(progress) => set_progress(db, run, progress)?,
                None => touch(db, run)?,
            }
            memos::learn(db, run, &change.lessons)?;
            Ok(Appended::Stored)
        })
    }

    /// `None` while another process drives the run.
    pub(crate) fn try_lease(&self, run: &RunId) -> Result<Option<Lease>, StoreError> {
        let folder = self.home()?.join("leases");
        Lease::try_take(&folder, run).map_err(|cause| Fault::from(cause).at(&folder))
    }

    pub(crate) fn is_on_network(&self) -> bool {
        self.home.as_deref().is_some_and(network::is_remote)
    }

    /// Asking is no reason to create a store, so where there is none the answer is empty.
    fn read<T: Default>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        if self.is_absent() { Ok(T::default()) } else { self.transact(Deferred, query) }
    }

    fn is_absent(&self) -> bool {
        self.home.as_ref().is_none_or(|home| matches!(home.join(FILE).try_exists(), Ok(false)))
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
        let mut slot = self.connection.lock();
        // A connection is put back only after a success, so a store that was repaired, replaced or
        // deleted is opened afresh.
        let attempt = || {
            let kept = slot.take().filter(|_| path.exists());
            let mut connection = kept.map_or_else(|| open::open(&path, self.patience), Ok)?;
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

/// Any update copies the whole row, snapshot and all, so none is made within the same second.
fn touch(db: &Connection, run: &RunId) -> Result<(), Fault> {
    let update = "UPDATE runs SET updated = unixepoch() WHERE id = ? AND updated <> unixepoch()";
    db.prepare_cached(update)?.execute([run.as_str()])?;
    Ok(())
}

fn set_progress(db: &Connection, run: &RunId, progress: &Progress) -> Result<(), Fault> {
    let ending = progress.ending.as_ref();
    let mut update = db.prepare_cached(
        "UPDATE runs SET updated = unixepoch(), replay_version = ?, snapshot = ?,
                         report = ?, final_plan = ?, proceed = ?, open_doubts = ?
         WHERE id = ?",
    )?;
    update.execute((
        progress.replay_version,
        &progress.snapshot,
        ending.map(|it| &it.report),
        ending.map(|it| it.plan.0),
        ending.map(|it| it.proceed),
        ending.map(|it| it.open_doubts),
        run.as_str(),
    ))?;
    Ok(())
}

/// Nothing is lost, since only a Unicode path can be a root.
fn root_key(root: &Path) -> Cow<'_, str> {
    root.to_string_lossy()
}
