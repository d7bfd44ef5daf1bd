//! The folder under review.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use crate::rank::Index;

/// Why a folder cannot be opened as a repository.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RepoError {
    /// The path does not exist, or cannot be reached.
    #[error("cannot open the root `{}`: {cause}; name a folder that exists", root.display())]
    Unreachable {
        /// The path, as given.
        root: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The path names a file.
    #[error("the root `{}` is not a folder; name the folder that holds the project", .0.display())]
    NotAFolder(PathBuf),
}

/// A folder of source files, with or without git.
///
/// Clones share one search index. It is built at the first ranked search, and each later one reads
/// again only the files that changed, so keep the value for as long as the folder is in use.
#[derive(Clone)]
pub struct Repository {
    root: Arc<Path>,
    index: Arc<Index>,
}

impl Repository {
    /// Resolves `root`, and reads nothing in it.
    ///
    /// # Errors
    /// If `root` is not a folder.
    pub fn open(root: &Path) -> Result<Self, RepoError> {
        let resolved = fs::canonicalize(root)
            .map_err(|cause| RepoError::Unreachable { root: root.to_owned(), cause })?;
        if !resolved.is_dir() {
            return Err(RepoError::NotAFolder(root.to_owned()));
        }
        Ok(Self { root: resolved.into(), index: Arc::default() })
    }

    /// The absolute path of the folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repository").field("root", &self.root).finish_non_exhaustive()
    }
}
