//! Which files are evidence, and the only ways to their text.
//!
//! [`Tree::list`] finds the files, [`Tree::scan`] reads them in parallel, and [`Tree::read`] reads
//! one by name. Their text is raw: filter and mask whatever part of it leaves the crate.

mod beyond;
mod ignores;
mod plans;
mod policy;
mod resolve;
mod secrets;
mod skip;
mod walk;

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;

pub(crate) use ignores::ignore_rules;
pub(crate) use resolve::{Refusal, without_dots};
pub(crate) use secrets::is_secret;
pub(crate) use skip::{Skip, Skipped, enter_read, enter_unread};

use crate::UserPaths;
use crate::text::{self, ReadError};

/// A text past this size is not loaded, and so makes a count incomplete.
const LARGEST_FILE_BYTES: usize = 256 << 20;

/// The files under a root, as one plan may see them.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    /// Absolute, with links resolved.
    pub(crate) root: &'a Path,
    /// The plan's own files, as paths from the root.
    pub(crate) plan_files: &'a [String],
    pub(crate) kind: Kind<'a>,
    /// A folder in it that is read as another tree.
    pub(crate) without: Option<&'a Path>,
}

/// Whose files a tree holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind<'a> {
    /// The project under review, and the user whose git settings apply to it.
    Project { user: &'a UserPaths },
    /// An installed dependency.
    Package,
}

/// Everything under a root at one moment, in order of path.
#[derive(Default)]
pub(crate) struct Listing {
    /// The regular files that may be read. Some may turn out to be binary.
    pub(crate) files: Vec<File>,
    /// All the rest. A folder stands for everything in it.
    pub(crate) skipped: Vec<Skipped>,
    /// The root is in a repository, and git could not say which files count.
    pub(crate) lacks_git: bool,
}

pub(crate) const WITHOUT_GIT: &str = "git could not list the files, so its own settings were not \
    followed; see that `git status` works there, which may need `safe.directory`";

impl Listing {
    pub(crate) fn file(&self, path: &str) -> Option<&File> {
        self.files.get(self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?)
    }

    /// Whether the file at `path`, or any in the folder at `path`, may be read.
    pub(crate) fn holds(&self, path: &str) -> bool {
        self.files.iter().any(|file| Path::new(&file.path).starts_with(path))
    }
}

/// A regular file that may be read.
pub(crate) struct File {
    /// From the root, with forward slashes.
    pub(crate) path: String,
    pub(crate) stamp: Stamp,
}

/// What changes when a file is edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) len: u64,
    pub(crate) changed: Option<SystemTime>,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self { len: metadata.len(), changed: changed(metadata) }
    }
}

/// The time of the last change of status, which tools that preserve times cannot set back.
#[cfg(unix)]
fn changed(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanos) = (metadata.ctime().try_into(), metadata.ctime_nsec().try_into());
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds.ok()?, nanos.ok()?))
}

#[cfg(not(unix))]
fn changed(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

impl Tree<'_> {
    /// The text of a listed file.
    pub(crate) fn text(&self, file: &File) -> Result<String, ReadError> {
        self.text_within(file, LARGEST_FILE_BYTES)
    }

    /// The text of a listed file of at most `max_bytes`. A record has none.
    pub(crate) fn text_within(&self, file: &File, max_bytes: usize) -> Result<String, ReadError> {
        text::read_regular(&self.root.join(&file.path), file.stamp.len, max_bytes).map(|text| {
            if text::is_record(&text) { String::new() } else { text::with_line_feeds(text) }
        })
    }

    /// Reads each file once, on all cores, and returns what `visit` made of each, in order.
    ///
    /// Each thread holds one text at a time.
    pub(crate) fn scan<T: Send>(
        &self,
        files: &[File],
        visit: impl Fn(&File, &str) -> T + Sync,
    ) -> Vec<Result<T, ReadError>> {
        files.par_iter().map(|file| Ok(visit(file, &self.text(file)?))).collect()
    }

    /// The name of a resolved path from the root, if it lies inside.
    pub(crate) fn name_of(&self, resolved: &Path) -> Option<String> {
        let parts = resolved.strip_prefix(self.root).ok()?.iter();
        Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }
}
