//! The git ignore rules in force in a folder.
//!
//! `ignore`'s own walker cannot say what it left out, and opens a `.gitignore` even if it is a pipe.
//! So only its matcher is used.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::text::read_text;

const LARGEST_RULES_BYTES: usize = 4 << 20;

/// Sets of rules, from the weakest to the strongest.
#[derive(Clone, Default)]
pub(super) struct Ignores(Vec<Arc<Gitignore>>);

impl Ignores {
    /// The rules that reach `root` from the git repository that holds it, if one does.
    pub(super) fn above(root: &Path) -> Self {
        let mut ignores = Self::default();
        let Some(top) = root.ancestors().find(|folder| is_repository(folder)) else {
            return ignores;
        };
        ignores.0.push(Arc::new(GitignoreBuilder::new(top).build_global().0));
        ignores.add(top, &git_folder(top).join("info/exclude"));
        let inner: Vec<_> = root.ancestors().take_while(|folder| *folder != top).collect();
        let mut parent = top;
        for folder in inner.into_iter().rev() {
            ignores = ignores.entering(parent);
            // A root that the repository ignores is no part of it, and has only its own rules.
            if ignores.covers(folder, true) {
                return Self::default();
            }
            parent = folder;
        }
        ignores
    }

    /// These rules and those of `folder`.
    pub(super) fn entering(&self, folder: &Path) -> Self {
        let mut ignores = self.clone();
        ignores.add(folder, &folder.join(".gitignore"));
        ignores
    }

    /// Whether the rules ignore `path` itself. The folders above it are the caller's to ask about.
    pub(super) fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let mut matches = self.0.iter().rev().map(|rules| rules.matched(path, is_folder));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }

    fn add(&mut self, folder: &Path, file: &Path) {
        let Ok(text) = read_text(file, LARGEST_RULES_BYTES) else { return };
        let mut builder = GitignoreBuilder::new(folder);
        for line in text.lines() {
            // As in git, a malformed pattern matches nothing and the others still hold.
            let _ = builder.add_line(None, line);
        }
        self.0.extend(builder.build().map(Arc::new));
    }
}

/// Whether `folder` is the top of a git repository, a submodule or a worktree.
pub(super) fn is_repository(folder: &Path) -> bool {
    fs::symlink_metadata(folder.join(".git")).is_ok()
}

/// Where git keeps the data of the repository at `top`. Worktrees and submodules point elsewhere.
fn git_folder(top: &Path) -> std::path::PathBuf {
    let follow = |base: &Path, pointer: &str| {
        let text = read_text(&base.join(pointer), LARGEST_RULES_BYTES).ok()?;
        Some(base.join(text.trim_start_matches("gitdir:").trim()))
    };
    let own = follow(top, ".git").unwrap_or_else(|| top.join(".git"));
    follow(&own, "commondir").unwrap_or(own)
}
