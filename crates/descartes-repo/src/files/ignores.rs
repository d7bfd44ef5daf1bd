//! What git ignores in a folder.
//!
//! In a repository, git itself says which files count. The rules are matched here too, to pass
//! ignored folders by unopened, and to stand in where there is no repository or no git.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Kind, Skip, Tree};
use crate::UserPaths;
use crate::git::{self, Listed};
use crate::text::read_text;

const LARGEST_RULES_BYTES: usize = 4 << 20;

#[derive(Clone, Default)]
pub(super) struct Ignores {
    /// From the weakest to the strongest.
    rules: Vec<Arc<Gitignore>>,
    checkout: Option<Arc<Checkout>>,
    /// The folder is ignored, and was entered only for the tracked files in it.
    is_inside_ignored: bool,
}

/// The git repository that holds a folder.
struct Checkout {
    top: PathBuf,
    /// None, if git could not be asked.
    listed: Option<Listed>,
}

impl Tree<'_> {
    /// The rules that reach the root from the git repository that holds it, if one does. They may
    /// know of nothing but the absolute path `wanted`, and what is under it.
    pub(super) fn outer_ignores(&self, wanted: &Path) -> Ignores {
        let (Kind::Project { user }, Some(top)) = (self.kind, git::top_of(self.root)) else {
            return Ignores::default();
        };
        // Asking for one file is quick, but only the whole list shows why a file is not in it.
        let list = |within| Listed::of(top, within, user).ok();
        let listed = match list(wanted) {
            Some(few) if wanted != self.root && !few.holds(wanted, false) => list(self.root),
            listed => listed,
        };
        // A root that the repository ignores is no part of it, and has only its own rules.
        if top != self.root && listed.as_ref().is_some_and(Listed::is_empty) {
            return Ignores::default();
        }
        let mut ignores = Ignores::at_top(top, listed, user);
        let inner: Vec<_> = self.root.ancestors().take_while(|folder| *folder != top).collect();
        let mut parent = top;
        for folder in inner.into_iter().rev() {
            ignores = self.ignores_in(parent, &ignores);
            if ignores.refusal(folder, true).is_some() {
                return Ignores::default();
            }
            parent = folder;
        }
        ignores
    }

    /// The rules in the repository at `top`, which lies in the tree, or why it is not read.
    pub(super) fn ignores_of_child(&self, top: &Path) -> Result<Ignores, Skip> {
        let Kind::Project { user } = self.kind else { return Err(Skip::Nested) };
        let listed = Listed::of(top, top, user).map_err(|_| Skip::Unlisted)?;
        Ok(Ignores::at_top(top, Some(listed), user))
    }

    /// The rules in `folder`: its own, and the `outer` ones that reach it.
    pub(super) fn ignores_in(&self, folder: &Path, outer: &Ignores) -> Ignores {
        let mut ignores = outer.clone();
        // A package's rules name its build output, which is just what was installed.
        if matches!(self.kind, Kind::Project { .. }) {
            let is_below_top = outer.checkout.as_ref().is_some_and(|it| it.top != folder);
            ignores.is_inside_ignored = is_below_top && outer.matches(folder, true);
            ignores.add(folder, &folder.join(".gitignore"));
        }
        ignores
    }
}

impl Ignores {
    fn at_top(top: &Path, listed: Option<Listed>, user: &UserPaths) -> Self {
        let checkout = Some(Arc::new(Checkout { top: top.to_owned(), listed }));
        let mut ignores = Self { checkout, ..Self::default() };
        for file in user.git_ignore.iter().chain([&top.join(".git/info/exclude")]) {
            ignores.add(top, file);
        }
        ignores
    }

    pub(super) fn listed(&self) -> Option<&Listed> {
        self.checkout.as_ref()?.listed.as_ref()
    }

    pub(super) fn lacks_git(&self) -> bool {
        self.checkout.as_ref().is_some_and(|it| it.listed.is_none() && it.may_track_files())
    }

    pub(super) fn has_submodule(&self, folder: &Path) -> bool {
        self.listed().is_some_and(|listed| listed.is_submodule(folder))
    }

    /// Whether git ignores `path` itself. The folders above it are the caller's to ask about.
    pub(super) fn refusal(&self, path: &Path, is_folder: bool) -> Option<Skip> {
        let Some(listed) = self.listed() else {
            let why = || if self.lacks_git() { Skip::MaybeTracked } else { Skip::Ignored };
            return self.matches(path, is_folder).then(why);
        };
        let is_ignored = !listed.holds(path, is_folder)
            && (self.matches(path, is_folder)
                // A folder with nothing listed may as well be empty, or unreadable.
                || if is_folder { git::is_repository(path) } else { !listed.holds_in_other_case(path) });
        is_ignored.then_some(Skip::Ignored)
    }

    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let mut matches = self.rules.iter().rev().map(|rules| rules.matched(path, is_folder));
        self.is_inside_ignored
            || matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }

    fn add(&mut self, folder: &Path, file: &Path) {
        let text = read_text(file, LARGEST_RULES_BYTES).ok();
        self.rules.extend(text.and_then(|text| ignore_rules(folder, &text)).map(Arc::new));
    }
}

impl Checkout {
    fn may_track_files(&self) -> bool {
        let data = self.top.join(".git");
        data.is_file() || data.join("index").exists()
    }
}

/// The rules of one ignore file in `folder`.
pub(crate) fn ignore_rules(folder: &Path, text: &str) -> Option<Gitignore> {
    let mut rules = GitignoreBuilder::new(folder);
    for line in text.lines() {
        // To git, braces are plain characters, and a malformed pattern matches nothing.
        let _ = rules.add_line(None, &line.replace('{', "\\{").replace('}', "\\}"));
    }
    rules.build().ok()
}
