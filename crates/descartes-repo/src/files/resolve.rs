//! Reads one file by the name that a model gave it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use descartes_core::evidence::Document;

use super::{LARGEST_FILE_BYTES, Skip, Tree};
use crate::git::top_of;
use crate::text::{ReadError, is_record, read_text, with_line_feeds};

/// Why a named file gives no text.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(transparent)]
    Skipped(#[from] Skip),
    #[error(transparent)]
    Unread(#[from] ReadError),
}

impl Tree<'_> {
    /// Reads the file at a relative path, with either slash, or at an absolute one inside the root.
    ///
    /// The document bears the name under which the file is listed, so a link gives its target's.
    pub(crate) fn read(&self, source: &str) -> Result<Document, Refusal> {
        let named = without_dots(&self.root.join(source.replace('\\', "/")));
        // What is outside gets the same answer whether or not it exists.
        let nearest = named.ancestors().find_map(|path| fs::canonicalize(path).ok());
        if !nearest.is_some_and(|path| path.starts_with(self.root)) {
            return Err(Skip::Outside.into());
        }
        let resolved = fs::canonicalize(&named).map_err(ReadError::from)?;
        let path = self.name_of(&resolved).ok_or(Skip::Outside)?;
        if let Some(link) = self.name_of(&named).filter(|link| *link != path) {
            self.admit(&link)?;
        }
        self.admit(&path)?;
        match read_text(&resolved, LARGEST_FILE_BYTES)? {
            text if is_record(&text) => Err(Skip::Plan.into()),
            text => Ok(Document::new(path, with_line_feeds(text))),
        }
    }

    /// Takes the walk's steps down to `path`.
    pub(crate) fn admit(&self, path: &str) -> Result<(), Skip> {
        let mut ignores = self.outer_ignores(&self.root.join(path));
        let is_in_child = || top_of(&self.root.join(path)) != top_of(self.root);
        let mut absolute = self.root.to_owned();
        for end in path.match_indices('/').map(|(at, _)| at).chain([path.len()]) {
            ignores = self.ignores_in(&absolute, &ignores);
            absolute = self.root.join(&path[..end]);
            let is_folder = fs::symlink_metadata(&absolute).is_ok_and(|found| found.is_dir());
            match self.admit_entry(&path[..end], &absolute, is_folder, &ignores) {
                // Only the whole tree shows whether an ignored repository is read.
                Err(Skip::Ignored) if is_in_child() && self.list().holds(path) => break,
                Err(why) => return Err(why),
                // What lies behind a link is judged under its own name.
                Ok(_) if !is_folder => break,
                Ok(own) => ignores = own.unwrap_or(ignores),
            }
        }
        Ok(())
    }
}

pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
