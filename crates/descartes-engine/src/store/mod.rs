//! The SQLite file that holds runs and memory. Any number of processes may share it. Every call blocks.

mod denials;
mod error;
mod home;
mod lease;
mod log;
mod memos;
mod network;
mod open;
mod runs;
mod texts;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::TransactionBehavior::{self, Deferred};

pub(crate) use self::denials::Denial;
use self::error::Fault;
pub use self::error::StoreError;
pub(crate) use self::home::default_home;
use self::lease::Lease;
pub(crate) use self::log::{Appended, Change, Checkpoint, Ending, Entry, Header, NewRun};
pub use self::memos::{Forget, Remembered, WEB_FINDING_DAYS};
pub(crate) use self::memos::{Lessons, MemoKind, says_the_same};
pub use self::runs::{RUN_DAYS, RunSummary};
use crate::RunId;

const FILE: &str = "descartes.db";
const DAY: u32 = 24 * 3600;

pub(crate) struct Store {
    home: Option<PathBuf>,
    patience: Duration,
    connection: Mutex<Option<Connection>>,
}

impl Store {
    /// The file is opened on first use. A call waits `patience` for another process's lock.
    pub(crate) fn new(home: Option<PathBuf>, patience: Duration) -> Self {
        Self { home, patience, connection: Mutex::new(None) }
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

/// Nothing is lost, since only a Unicode path can be a root.
fn root_key(root: &Path) -> Cow<'_, str> {
    root.to_string_lossy()
}
