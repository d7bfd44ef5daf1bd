//! Looks at folders and small files that belong to no tree. What cannot be read is not there.

use std::fs;
use std::path::{Path, PathBuf};

use crate::read_text;

const LARGEST_MANIFEST_BYTES: usize = 64 << 20;

/// The text of a file that says what is installed.
pub(crate) fn read_manifest(path: &Path) -> Option<String> {
    read_text(path, LARGEST_MANIFEST_BYTES).ok()
}

/// The folder at `path`, with links resolved, if it lies inside `outer`.
pub(crate) fn inside(outer: &Path, path: &Path) -> Option<PathBuf> {
    let (outer, path) = (fs::canonicalize(outer).ok()?, fs::canonicalize(path).ok()?);
    (path.starts_with(outer) && path.is_dir()).then_some(path)
}

/// What is in `folder`, sorted. Nothing, if it cannot be listed.
pub(crate) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort_unstable();
    children
}

/// The last part of `path`, if that is Unicode.
pub(crate) fn name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}
