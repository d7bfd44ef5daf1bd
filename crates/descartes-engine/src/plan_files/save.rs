//! Replaces files so that each is whole at every moment.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file's new bytes, on disk beside it. Dropping this removes them.
pub(crate) struct Staged {
    path: PathBuf,
    new: NamedTempFile,
}

impl Staged {
    pub(crate) fn beside(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        let mut new = tempfile::Builder::new()
            .prefix(".descartes-")
            .tempfile_in(path.parent().unwrap_or(path))?;
        new.write_all(bytes)?;
        keep_owner(new.as_file(), &metadata);
        new.as_file().set_permissions(metadata.permissions())?;
        new.as_file().sync_all()?;
        Ok(Self { path: path.to_owned(), new })
    }

    pub(crate) fn take_place(self) -> io::Result<()> {
        self.new.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Only a privileged user may give a file away, and anyone else may still keep its group.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
