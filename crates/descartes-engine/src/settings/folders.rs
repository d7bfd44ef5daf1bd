//! Which folders can be a root.

use std::path::{Path, PathBuf};

pub(crate) fn expand_home(path: &Path, user_home: Option<&Path>) -> PathBuf {
    match (path.strip_prefix("~"), user_home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_path_buf(),
    }
}

/// The canonical path of `folder`, or why it cannot be a root.
pub(crate) fn usable_root(folder: &Path, user_home: Option<&Path>) -> Result<PathBuf, String> {
    let refuse = |why: &str| format!("{} {why}: name the project's folder", folder.display());
    let root =
        folder.canonicalize().map_err(|cause| refuse(&format!("cannot be read ({cause})")))?;
    let home = user_home.and_then(|home| home.canonicalize().ok());
    if !root.is_dir() {
        Err(refuse("is not a folder"))
    } else if root.parent().is_none() || home.is_some_and(|home| home.starts_with(&root)) {
        Err(refuse("holds all of your files"))
    } else if root.to_str().is_none() {
        Err(refuse("is not a Unicode path"))
    } else {
        Ok(root)
    }
}

/// The project that holds `folder`, else that folder, if either can be a root.
pub(crate) fn root_around(folder: &Path, user_home: Option<&Path>) -> Option<PathBuf> {
    let folders = [descartes_repo::project_of(folder), folder];
    folders.into_iter().find_map(|folder| usable_root(folder, user_home).ok())
}

pub(crate) fn launch_root(user_home: Option<&Path>) -> Option<PathBuf> {
    root_around(&std::env::current_dir().ok()?, user_home)
}
