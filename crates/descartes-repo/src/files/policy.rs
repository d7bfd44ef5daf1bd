//! What is never evidence. The walk and a read by name both ask here, so they cannot disagree.

use std::path::Path;

use super::beyond::is_hidden;
use super::ignores::Ignores;
use super::secrets::{is_secret_file, is_secret_folder};
use super::{Kind, Skip, Tree};
use crate::git::{self, is_repository};
use crate::stores::is_store;

impl Tree<'_> {
    /// Why the entry at `path`, in a folder that may be read, may not be. A repository that may be
    /// read brings rules of its own.
    pub(super) fn admit_entry(
        &self,
        path: &str,
        absolute: &Path,
        is_folder: bool,
        ignores: &Ignores,
    ) -> Result<Option<Ignores>, Skip> {
        if let Some(why) = self.refusal(path, absolute, is_folder, ignores) {
            Err(why)
        } else if !is_folder {
            Ok(None)
        } else if self.without == Some(absolute) {
            Err(Skip::Nested)
        } else if is_repository(absolute) {
            let is_ours = ignores.has_submodule(absolute)
                || !(is_hidden(path) || git::is_linked_worktree(absolute, self.root));
            if is_ours { self.ignores_of_child(absolute).map(Some) } else { Err(Skip::Nested) }
        } else if ignores.has_submodule(absolute) {
            Err(Skip::Absent)
        } else {
            Ok(None)
        }
    }

    /// What an entry's name and the ignore rules have against it.
    pub(super) fn refusal(
        &self,
        path: &str,
        absolute: &Path,
        is_folder: bool,
        ignores: &Ignores,
    ) -> Option<Skip> {
        let lower = path.to_ascii_lowercase();
        let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
        let is_secret =
            if is_folder { is_secret_folder(name) } else { is_secret_file(folders, name) };
        let may_be_bare = is_folder && (name.ends_with(".git") || name.ends_with("bare"));
        if matches!(name, ".git" | ".hg" | ".svn" | ".jj")
            || (may_be_bare && git::is_data(absolute))
        {
            Some(Skip::VersionControl)
        } else if is_secret {
            Some(Skip::Secret)
        } else if !is_folder && self.is_plan(path) {
            Some(Skip::Plan)
        } else if let Some(why) = ignores.refusal(absolute, is_folder) {
            Some(why)
        } else if is_folder && self.kind == Kind::Package && name == "node_modules" {
            Some(Skip::Nested)
        } else if is_folder && self.kind != Kind::Package && is_store(self.root, path) {
            Some(Skip::Installed)
        } else {
            None
        }
    }
}
