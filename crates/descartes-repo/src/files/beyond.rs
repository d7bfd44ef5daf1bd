//! The project's code that lies beyond what git lists: in ignored repositories, and behind links.

use std::fs;

use rustc_hash::FxHashSet;

use super::ignores::Ignores;
use super::{Kind, Listing, Skip, Skipped, Tree};
use crate::git::{self, is_repository};
use crate::spelling::{ancestors, file_name, is_program, is_source};

/// A folder that is kept for repositories has no more entries than this.
const MOST_CLONES: usize = 64;

impl Tree<'_> {
    /// A root with no code of its own is kept for the repositories in it, which it ignores only so
    /// that git leaves them alone. These are returned, to be read. Beside code, they are gaps.
    pub(super) fn ignored_projects(&self, listing: &mut Listing) -> Vec<(String, Ignores)> {
        let has_code = listing.files.iter().any(|file| is_program(&file.path));
        let (mut projects, mut gaps) = (Vec::new(), Vec::new());
        listing.skipped.retain(|skipped| {
            let tops = self.repositories_at(skipped);
            for path in &tops {
                let rules = if has_code {
                    Err(Skip::IgnoredRepository)
                } else if is_hidden(path) {
                    Err(Skip::Nested)
                } else {
                    self.ignores_of_child(&self.root.join(path))
                };
                match rules {
                    Ok(rules) => projects.push((path.clone(), rules)),
                    Err(why) => gaps.push(Skipped { path: path.clone(), is_folder: true, why }),
                }
            }
            tops.is_empty()
        });
        listing.skipped.append(&mut gaps);
        projects
    }

    /// The repositories that an ignored folder at the root is, or holds.
    fn repositories_at(&self, Skipped { path, is_folder, why }: &Skipped) -> Vec<String> {
        let is_ignored = *is_folder && *why == Skip::Ignored && !path.contains('/');
        if !is_ignored || !self.may_be_own_code(path, true) {
            return Vec::new();
        }
        let folder = self.root.join(path);
        let mut tops = vec![folder.clone()];
        if !is_repository(&folder) {
            let entries =
                fs::read_dir(&folder).into_iter().flatten().flatten().take(MOST_CLONES + 1);
            let entries = Vec::from_iter(entries);
            let folders =
                entries.iter().filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
            tops =
                folders.filter(|_| entries.len() <= MOST_CLONES).map(fs::DirEntry::path).collect();
        }
        tops.retain(|top| is_repository(top) && !git::is_linked_worktree(top, self.root));
        tops.iter().filter_map(|top| self.name_of(top)).collect()
    }

    pub(super) fn note_links_to_ignored(&self, listing: &mut Listing) {
        let ignored = listing.skipped.iter().filter(|skipped| skipped.why == Skip::Ignored);
        let ignored = FxHashSet::from_iter(ignored.map(|skipped| skipped.path.clone()));
        for skipped in &mut listing.skipped {
            let Skip::Alias(target) = &skipped.why else { continue };
            if ancestors(target).any(|path| ignored.contains(path))
                && self.may_be_own_code(&skipped.path, skipped.is_folder)
            {
                skipped.why = Skip::LinkedCode;
            }
        }
    }

    /// Packages, tools' settings and build output are often cloned, or shared by a link.
    pub(super) fn may_be_own_code(&self, path: &str, is_folder: bool) -> bool {
        let is_fetched = matches!(
            file_name(path),
            "node_modules" | "venv" | "vendor" | "deps" | "target" | "build" | "_build" | "dist"
        );
        self.kind != Kind::Package
            && (is_folder || is_source(path))
            && !is_fetched
            && !is_hidden(path)
    }
}

/// Tools keep their settings, clones and worktrees in hidden folders.
pub(super) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}
