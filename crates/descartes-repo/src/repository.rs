//! The folder under review.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use crate::deps::{Dependencies, Uncitable};
use crate::files::{Kind, Listing, Tree};
use crate::rank::Indexes;
use crate::{UserPaths, git};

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
    pub(crate) user: Arc<UserPaths>,
    pub(crate) indexes: Arc<Indexes>,
    without: Option<PathBuf>,
}

impl Repository {
    /// Resolves `root`, and reads nothing in it. Installed packages and git's global ignore file
    /// are looked for [where the environment says](UserPaths::from_environment).
    ///
    /// # Errors
    /// If `root` is not a folder.
    pub fn open(root: &Path) -> Result<Self, RepoError> {
        Self::open_with(root, UserPaths::from_environment())
    }

    /// [`Repository::open`], with nothing outside `root` in play but what `user` names.
    ///
    /// # Errors
    /// If `root` is not a folder.
    pub fn open_with(root: &Path, user: UserPaths) -> Result<Self, RepoError> {
        let resolved = fs::canonicalize(root)
            .map_err(|cause| RepoError::Unreachable { root: root.to_owned(), cause })?;
        if !resolved.is_dir() {
            return Err(RepoError::NotAFolder(root.to_owned()));
        }
        Ok(Self {
            root: resolved.into(),
            user: Arc::new(user),
            indexes: Arc::default(),
            without: None,
        })
    }

    /// The absolute path of the folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The full hash of git's `HEAD`. The files may have changed since that commit.
    ///
    /// `None` outside a git repository, before its first commit, or if `git` cannot be run.
    pub fn commit(&self) -> Option<String> {
        git::head(&self.root).ok()
    }

    /// The commit that the history of `commit` starts with, which all clones share.
    pub fn first_commit(&self, commit: &str) -> Option<String> {
        git::first_commit(&self.root, commit).ok()
    }

    /// Whether this clone has `commit`. `None` if git cannot say, as in a shallow clone that lacks it.
    pub fn has_commit(&self, commit: &str) -> Option<bool> {
        git::has_commit(&self.root, commit).ok()?
    }

    /// The installed packages that cannot be held to their lock file, and the direct dependencies
    /// that are not installed.
    pub fn uncitable_packages(&self) -> Vec<Uncitable> {
        let project = self.project(&[]);
        project.dependencies(&project.tree.list()).uncitable()
    }

    /// The folder's files, less `plan_files`.
    pub(crate) fn tree<'a>(&'a self, plan_files: &'a [String]) -> Tree<'a> {
        let kind = Kind::Project { user: &self.user };
        Tree { root: &self.root, plan_files, kind, without: self.without.as_deref() }
    }

    pub(crate) fn project<'a>(&'a self, plan_files: &'a [String]) -> Project<'a> {
        Project { repository: self, tree: self.tree(plan_files) }
    }

    /// The same repository, less a folder that is read by itself.
    pub(crate) fn without(self, folder: &Path) -> Self {
        Self { without: Some(folder.to_owned()), indexes: Arc::default(), ..self }
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repository").field("root", &self.root).finish_non_exhaustive()
    }
}

/// A repository, and its files as one plan may see them.
#[derive(Clone, Copy)]
pub(crate) struct Project<'a> {
    pub(crate) repository: &'a Repository,
    pub(crate) tree: Tree<'a>,
}

impl<'a> Project<'a> {
    pub(crate) fn dependencies(self, listing: &Listing) -> Dependencies<'a> {
        Dependencies::of(self.tree, listing, &self.repository.user)
    }
}
