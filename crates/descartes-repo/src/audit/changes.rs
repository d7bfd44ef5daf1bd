//! The files that differ between a commit and the work tree, staged, unstaged or untracked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::changed::Changed;
use crate::files::{Listing, Skip, Tree, is_secret};
use crate::git::{self, Base, NoAnswer};
use crate::related::is_foreign;
use crate::spelling::is_source;
use crate::text::{decode, is_record, with_line_feeds};

/// A larger file is only known to have been touched.
const LARGEST_COMPARED_BYTES: u64 = 8 << 20;
/// A line that more deleted files have says nothing of where one went.
const MOST_HOLDERS: usize = 8;

pub(super) struct Changes {
    /// In order of path. Plans, records and secret files are not among them.
    pub(super) files: Vec<Changed>,
    /// What the audited plan's files held at the base, for those that have changed.
    pub(super) plan_before: String,
    /// Every file that the base has.
    pub(super) at_base: BTreeMap<String, String>,
}

impl Changes {
    pub(super) fn since(
        base: &Base<'_>,
        tree: Tree<'_>,
        listing: &Listing,
    ) -> Result<Self, NoAnswer> {
        let (at_base, touched) = rayon::join(|| base.files(), || base.touched());
        let (at_base, touched) = (at_base?, touched?);
        let top = git::top_of(tree.root);
        let new = listing.files.iter().map(|file| file.path.as_str());
        let new = new.filter(|path| {
            !at_base.contains_key(*path) && git::top_of(&tree.root.join(path)) == top
        });
        let old = touched.iter().map(String::as_str).filter(|path| at_base.contains_key(*path));
        let paths: BTreeSet<_> = old.chain(new).filter(|path| !is_secret(path)).collect();

        let is_compared = |path: &str| {
            let len = listing.file(path).map_or(0, |file| file.stamp.len);
            !is_foreign(path) && len <= LARGEST_COMPARED_BYTES
        };
        let (read, names): (Vec<_>, Vec<_>) = (paths.iter().filter(|path| is_compared(path)))
            .filter_map(|&path| Some((path, at_base.get(path)?.as_str())))
            .unzip();
        let contents = Vec::from_iter(read.into_iter().zip(base.contents(&names)?));
        if contents.iter().any(|(path, content)| content.is_none() && is_source(path)) {
            return Err(NoAnswer::Partial);
        }
        let earlier: FxHashMap<_, _> =
            contents.into_iter().filter_map(|(path, it)| Some((path, it?))).collect();

        let own = tree.plan_files.iter().filter_map(|path| earlier.get(path.as_str()));
        let plan_before = own.map(|bytes| text_of(bytes) + "\n").collect();
        let is_gone =
            |path: &str| !fs::symlink_metadata(tree.root.join(path)).is_ok_and(|it| !it.is_dir());
        let is_hidden =
            |path: &str| listing.skipped.iter().any(|it| it.why == Skip::Absent && it.path == path);
        let compare = |path: &&str| {
            let was_there = at_base.contains_key(*path);
            let before = earlier.get(path).map_or(&[][..], Vec::as_slice);
            if listing.file(path).is_none() {
                let is_deleted = is_gone(path) && !is_hidden(path) && !tree.is_plan(path);
                return is_deleted
                    .then(|| Changed::new(Some(path), None, text_of(before), String::new()));
            }
            let after = is_compared(path).then(|| fs::read(tree.root.join(path)).ok()).flatten();
            let (old, new) = (text_of(before), text_of(after.as_deref().unwrap_or_default()));
            // A checkout may have other line endings than the commit.
            let is_same = after.is_some_and(|after| {
                after == before || (!old.is_empty() && old.lines().eq(new.lines()))
            });
            let is_change = !(is_record(&new) || (was_there && is_same));
            is_change.then(|| Changed::new(was_there.then_some(path), Some(path), old, new))
        };
        let files = with_renames(paths.par_iter().filter_map(compare).collect());
        Ok(Self { files, plan_before, at_base })
    }

    /// The changed file that has or had this very path.
    pub(super) fn at(&self, path: &str) -> Option<&Changed> {
        self.files.iter().find(|file| file.paths().any(|own| own == path))
    }
}

/// A binary file has none.
fn text_of(bytes: &[u8]) -> String {
    decode(bytes).map(with_line_feeds).unwrap_or_default()
}

/// Joins each new file to the deleted one with which it shares at least half of its lines. Git would
/// not, for a file that was moved without being staged.
fn with_renames(files: Vec<Changed>) -> Vec<Changed> {
    fn lines(text: &str) -> BTreeSet<&str> {
        text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect()
    }
    let mut holders = FxHashMap::<_, Vec<(usize, usize)>>::default();
    for (index, file) in files.iter().enumerate().filter(|(_, file)| file.new_path.is_none()) {
        let own = lines(&file.before.text);
        own.iter().for_each(|line| holders.entry(*line).or_default().push((index, own.len())));
    }
    let mut pairs = Vec::new();
    for (new, file) in
        files.iter().enumerate().filter(|(_, it)| it.old_path.is_none() && !holders.is_empty())
    {
        let (own, mut shared) = (lines(&file.after.text), BTreeMap::<_, usize>::new());
        let held =
            own.iter().filter_map(|line| holders.get(line)).filter(|it| it.len() <= MOST_HOLDERS);
        held.flatten().for_each(|&old| *shared.entry(old).or_default() += 1);
        let alike =
            shared.into_iter().filter(|((_, size), count)| 2 * count >= own.len().max(*size));
        pairs.extend(alike.map(|((old, _), count)| (count, old, new)));
    }
    pairs.sort_unstable_by(|a, b| b.cmp(a));

    let mut files: Vec<_> = files.into_iter().map(Some).collect();
    for (_, old, new) in pairs {
        if let Ok([old @ Some(_), Some(new)]) = files.get_disjoint_mut([old, new])
            && new.old_path.is_none()
            && let Some(old) = old.take()
        {
            let after = std::mem::take(&mut new.after.text);
            let (from, to) = (old.old_path.as_deref(), new.new_path.as_deref());
            *new = Changed::new(from, to, old.before.text, after);
        }
    }
    files.into_iter().flatten().collect()
}
