//! The sole right to send a run's requests, so that two processes never pay for the same one.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::open::{create_private_folder, private_file};
use crate::RunId;

/// A file lock, which the system releases if its holder dies.
pub(crate) struct Lease {
    file: File,
    path: PathBuf,
}

impl Lease {
    /// `None` while another holds the lease.
    pub(super) fn try_take(folder: &Path, run: &RunId) -> io::Result<Option<Self>> {
        create_private_folder(folder)?;
        let path = folder.join(run.as_str());
        let file = private_file().create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            // The log still takes each reply once, so going without locks risks only cost.
            Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
        let was_removed = file.metadata()?.len() > 0;
        Ok((!was_removed).then(|| Self { file, path }))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Another process may have opened the file already. The length tells it that locking this
        // one excludes nobody.
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.set_len(1);
        }
    }
}
