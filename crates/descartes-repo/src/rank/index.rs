//! The terms of each file, kept between searches.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Terms;
use crate::ReadError;
use crate::files::{File, Stamp, Tree};

/// A larger file is left out of ranking.
const LARGEST_RANKED_BYTES: usize = 4 << 20;

/// How many packages keep their index between searches.
const KEPT_PACKAGES: usize = 24;

/// The index of a repository, and those of the packages last searched.
#[derive(Default)]
pub(crate) struct Indexes {
    pub(crate) project: Index,
    /// The most recently used is last.
    packages: Mutex<Vec<(String, Arc<Index>)>>,
}

impl Indexes {
    pub(crate) fn of_package(&self, label: String) -> Arc<Index> {
        let mut packages = self.packages.lock().unwrap_or_else(PoisonError::into_inner);
        let known = packages.extract_if(.., |(known, _)| *known == label).next();
        let index = known.map(|(_, index)| index).unwrap_or_default();
        if packages.len() == KEPT_PACKAGES {
            packages.remove(0);
        }
        packages.push((label, Arc::clone(&index)));
        index
    }
}

/// The terms of a tree's files, by path.
#[derive(Default)]
pub(crate) struct Index(Mutex<FxHashMap<String, Arc<Entry>>>);

/// One version of one file. Searches that run at once share the work of reading it.
pub(crate) struct Entry {
    stamp: Stamp,
    is_settled: bool,
    terms: OnceLock<Result<Terms, ReadError>>,
}

impl Index {
    /// The entry of each of `files`, in order. Entries of changed and removed files are dropped.
    pub(crate) fn refresh(&self, tree: Tree<'_>, files: &[File]) -> Vec<Arc<Entry>> {
        let entries = self.reconcile(files);
        entries.par_iter().zip(files).for_each(|(entry, file)| {
            entry.terms(tree, file);
        });
        entries
    }

    fn reconcile(&self, files: &[File]) -> Vec<Arc<Entry>> {
        let now = SystemTime::now();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut old = std::mem::take(&mut *known);
        known.reserve(files.len());
        let entries = files.iter().map(|file| {
            let kept = old.remove_entry(&file.path).filter(|(_, entry)| entry.holds_for(file));
            let (path, entry) =
                kept.unwrap_or_else(|| (file.path.clone(), Arc::new(Entry::new(file.stamp, now))));
            known.insert(path, Arc::clone(&entry));
            entry
        });
        entries.collect()
    }
}

impl Entry {
    fn new(stamp: Stamp, now: SystemTime) -> Self {
        // A second edit within one tick of the file system's clock would leave the stamp as it is.
        let is_settled = stamp.changed.is_some_and(|changed| {
            let since_epoch = changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let is_coarse = since_epoch.subsec_nanos() == 0;
            let tick = Duration::from_millis(if is_coarse { 2000 } else { 50 });
            now.duration_since(changed).is_ok_and(|age| age > tick)
        });
        Self { stamp, is_settled, terms: OnceLock::new() }
    }

    fn holds_for(&self, file: &File) -> bool {
        let is_worth_a_retry =
            matches!(self.terms.get(), Some(Err(ReadError::Io(_) | ReadError::NotFound)));
        self.stamp == file.stamp && self.is_settled && !is_worth_a_retry
    }

    /// The file's terms, or why it has none.
    pub(crate) fn terms(&self, tree: Tree<'_>, file: &File) -> &Result<Terms, ReadError> {
        self.terms.get_or_init(|| {
            let text = tree.text_within(file, LARGEST_RANKED_BYTES)?;
            Ok(Terms::of_file(&file.path, &text, tree.kind))
        })
    }
}
