//! The names of a repository's files and folders, and what lies out of sight.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use descartes_core::evidence::{Search, Tally};
use ignore::gitignore::Gitignore;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{File, Listing, Skipped, Tree, ignore_rules};
use crate::git;
use crate::spelling::{ancestors, endings, file_name, parent, stem};

/// How many files of one name are compared with a path.
const MOST_NAMESAKES: usize = 256;

pub(crate) struct Layout<'a> {
    pub(crate) tree: Option<Tree<'a>>,
    pub(crate) listing: &'a Listing,
    /// Files and folders, read or not, by the last part of their path. Shallower ones come first.
    by_name: FxHashMap<&'a str, Vec<&'a str>>,
    by_stem: FxHashMap<&'a str, Vec<&'a str>>,
    by_parent: FxHashMap<&'a str, Vec<&'a str>>,
    /// Every path, and each of its endings that starts at a folder, with the shallowest that has it.
    endings: FxHashMap<&'a str, &'a str>,
    /// The paths that hold a space.
    pub(crate) with_spaces: Vec<&'a str>,
    /// Folders whose content is unknown: ignored, linked, nested or a submodule's.
    closed: FxHashSet<String>,
    /// By folder. The listing shows what they ignore today; these say what they would.
    ignores: FxHashMap<&'a str, Gitignore>,
    /// The folders that may hold the project's files, and were not read.
    gaps: BTreeMap<&'a str, &'a Skipped>,
    /// A submodule that `.gitmodules` names, and of which nothing was read.
    pub(crate) unread_submodule: Option<String>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(tree: Option<Tree<'a>>, listing: &'a Listing) -> Self {
        let files = listing.files.iter().map(|file| file.path.as_str());
        let skipped = listing.skipped.iter().map(|skipped| skipped.path.as_str());
        let mut seen = FxHashSet::default();
        let mut paths = Vec::new();
        for path in files.chain(skipped) {
            paths.extend(ancestors(path).take_while(|path| seen.insert(*path)));
        }
        paths.sort_by_cached_key(|path| path.matches('/').count());

        let text = |name| Some(tree?.read(name).ok()?.text);
        let modules = text(".gitmodules").unwrap_or_default();
        let submodules =
            modules.lines().filter_map(|line| line.trim().strip_prefix("path")?.split_once('='));
        let submodules = submodules.map(|(_, path)| path.trim().to_owned());
        let submodules = Vec::from_iter(submodules.filter(|path| !seen.contains(path.as_str())));
        let folders = listing.skipped.iter().filter(|skipped| skipped.is_folder);
        let rules = listing.files.iter().filter(|file| file_name(&file.path) == ".gitignore");
        let ignores = rules.filter_map(|file| {
            Some((parent(&file.path), ignore_rules(Path::new(""), &tree?.text(file).ok()?)?))
        });

        let mut layout = Self {
            tree,
            listing,
            by_name: FxHashMap::default(),
            by_stem: FxHashMap::default(),
            by_parent: FxHashMap::default(),
            endings: FxHashMap::default(),
            with_spaces: paths.iter().copied().filter(|path| path.contains(' ')).collect(),
            gaps: (folders.clone().filter(|folder| folder.why.gap().is_some()))
                .map(|folder| (folder.path.as_str(), folder))
                .collect(),
            unread_submodule: submodules.first().cloned(),
            closed: folders.map(|folder| folder.path.clone()).chain(submodules).collect(),
            ignores: ignores.collect(),
        };
        for path in paths {
            layout.by_name.entry(file_name(path)).or_default().push(path);
            layout.by_stem.entry(stem(path)).or_default().push(path);
            layout.by_parent.entry(parent(path)).or_default().push(path);
            for ending in endings(path) {
                layout.endings.entry(ending).or_insert(path);
            }
        }
        layout
    }

    /// The file or folder at `path`, or the shallowest whose path ends with it.
    pub(crate) fn locate(&self, path: &str) -> Option<&'a str> {
        self.endings.get(path).copied()
    }

    /// The file at `path`, or the only one whose path ends with it.
    pub(crate) fn only_file(&self, path: &str) -> Option<&'a str> {
        let real = self.locate(path).filter(|real| self.file(real).is_some())?;
        let mut namesakes = self.named(file_name(path)).iter().take(MOST_NAMESAKES);
        let has_rival =
            namesakes.any(|other| *other != real && endings(other).any(|end| end == path));
        (real == path || !has_rival).then_some(real)
    }

    pub(crate) fn named(&self, name: &str) -> &[&'a str] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn with_stem(&self, stem: &str) -> &[&'a str] {
        self.by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn inside(&self, folder: &str) -> &[&'a str] {
        self.by_parent.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The name of every file and folder without its extension, in order.
    pub(crate) fn stems(&self) -> Vec<&'a str> {
        let mut stems: Vec<_> = self.by_stem.keys().copied().collect();
        stems.sort_unstable();
        stems
    }

    /// Whether a file at `path` could be there, or come and go, without being listed.
    pub(crate) fn hides(&self, path: &str) -> bool {
        let is_ignored_from = |folder: &str| {
            let below = path[folder.len()..].trim_start_matches('/');
            self.ignores
                .get(folder)
                .is_some_and(|rules| rules.matched_path_or_any_parents(below, true).is_ignore())
        };
        // A vendored package's file is often named from the package down.
        let ends_closed = |folder| self.locate(folder).is_some_and(|it| self.closed.contains(it));
        ancestors(path).any(|folder| self.closed.contains(folder))
            || ancestors(path).skip(1).any(ends_closed)
            || self.folders_with_rules(path).any(is_ignored_from)
            || path
                .split('/')
                .any(|part| matches!(part, "node_modules" | ".venv" | "__pycache__" | ".git"))
    }

    /// The folders above `path`, up to the top of its own repository.
    fn folders_with_rules<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> {
        let is_top = |folder: &&str| {
            !self.inside(folder).is_empty()
                && self.tree.is_some_and(|tree| git::is_repository(&tree.root.join(folder)))
        };
        let top = ancestors(path).skip(1).find(is_top).unwrap_or_default();
        ancestors(path).skip(1).chain([""]).filter(move |folder| folder.len() >= top.len())
    }

    /// Asks the disk, which also knows empty folders. `path` is not hidden, and so passes no link.
    pub(crate) fn is_folder(&self, path: &str) -> bool {
        let is_there = |tree: Tree<'_>| fs::symlink_metadata(tree.root.join(path));
        self.tree.is_some_and(|tree| is_there(tree).is_ok_and(|found| found.is_dir()))
    }

    pub(crate) fn file(&self, path: &str) -> Option<&'a File> {
        self.listing.file(path)
    }

    pub(crate) fn line_count(&self, path: &str) -> Option<usize> {
        Some(self.tree?.text(self.file(path)?).ok()?.lines().count())
    }

    /// The search for a path that is neither listed nor hidden.
    pub(crate) fn proof(&self, path: &str) -> (Search, Tally) {
        let mut tally = Tally::default();
        (tally.searched, tally.excluded) = (self.listing.files.len(), self.listing.skipped.len());
        if let Some(gap) = self.gaps.values().next().filter(|gap| gap.may_hold(path)) {
            gap.enter_in(&mut tally);
        }
        (Search::path(path), tally)
    }

    /// The folder above `path` that was not read, with the reason, if that is why it is hidden.
    pub(crate) fn gap_above(&self, path: &str) -> Option<String> {
        let gap = ancestors(path).find_map(|folder| self.gaps.get(folder))?;
        Some(format!("`{}` ({})", gap.path, gap.why.gap()?))
    }
}
