//! How the folders that git has checked out belong together.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Git, top_of};

/// The top of the repository that holds `folder`. If there is none, or it ignores the folder, the
/// folder is a project by itself.
pub fn project_of(folder: &Path) -> &Path {
    top_of(folder).filter(|top| *top == folder || !is_ignored(folder)).unwrap_or(folder)
}

/// Whether the repository above `path` ignores it.
pub(crate) fn is_ignored(path: &Path) -> bool {
    let asked = || {
        let inside = Path::new(".").join(path.file_name()?);
        let git = Git::at(path.parent()?).ok()?;
        git.run([Path::new("check-ignore"), Path::new("--quiet"), &inside]).ok()
    };
    asked().is_some_and(|output| output.status.success())
}

/// As [`project_of`], but a submodule gives way to the repository that it is a part of.
pub fn outermost_project(folder: &Path) -> PathBuf {
    let above = |top: &PathBuf| {
        top_of(top.parent()?)?;
        let said =
            Git::at(top).ok()?.ask(["rev-parse", "--show-superproject-working-tree"]).ok()?;
        fs::canonicalize(said.lines().next()?).ok().filter(|it| top.starts_with(it) && it != top)
    };
    let project = project_of(folder).to_owned();
    std::iter::successors(above(&project), above).last().unwrap_or(project)
}

/// Where the canonical folder `root` is in each worktree of its repository, starting with the main
/// one, or with git's own folder where it knows of none. Without other worktrees, or without git, that is `root` alone.
pub fn worktrees_of(root: &Path) -> Vec<PathBuf> {
    let listed = || {
        let top = top_of(root).filter(|top| may_have_worktrees(top))?;
        let said = Git::at(top).ok()?.ask(["worktree", "list", "--porcelain"]).ok()?;
        let mut tops =
            said.lines().filter_map(|line| fs::canonicalize(line.strip_prefix("worktree ")?).ok());
        let (main, store) = (tops.next()?, shared_store(top)?);
        // A repository can list any folder, so each must name it in return.
        let is_ours =
            |other: &PathBuf| *other == store || shared_store(other).as_ref() == Some(&store);
        let mut tops = Vec::from_iter([main].into_iter().chain(tops).filter(is_ours));
        // Git lists no checkout that was moved, nor a main one whose data is kept elsewhere.
        if !tops.iter().any(|it| it == top) {
            tops.push(top.to_owned());
        }
        let inside = root.strip_prefix(top).ok()?;
        Some(tops.iter().map(|other| other.iter().chain(inside).collect()).collect())
    };
    listed().unwrap_or_else(|| vec![root.to_owned()])
}

/// Whether the repository at `top` is one more checkout of the one that holds `outer`.
pub(crate) fn is_linked_worktree(top: &Path, outer: &Path) -> bool {
    // The worktrees of a bare repository are all the code that there is.
    let is_bare = || {
        let said = Git::at(outer).and_then(|git| git.ask(["rev-parse", "--is-bare-repository"]));
        said.is_ok_and(|it| it.starts_with("true"))
    };
    top.join(".git").is_file()
        && shared_store(top).is_some_and(|it| Some(it) == shared_store(outer))
        && !is_bare()
}

/// Most repositories have none, and this spares them a call.
fn may_have_worktrees(top: &Path) -> bool {
    top.join(".git").is_file() || top.join(".git/worktrees").is_dir()
}

fn shared_store(folder: &Path) -> Option<PathBuf> {
    let said = Git::at(folder).ok()?.ask(["rev-parse", "--git-common-dir"]).ok()?;
    fs::canonicalize(folder.join(said.lines().next()?)).ok()
}
