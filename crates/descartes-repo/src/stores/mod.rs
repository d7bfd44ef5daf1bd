//! Tells the folders that a package manager filled from the project's own.
//!
//! A name is not enough: `app/vendor/` may be a marketplace's code. A package is set aside only
//! where it can be reached as `dep:`, so that no code drops out of sight.

pub(crate) mod node_modules;
pub(crate) mod vendor;

use std::path::Path;

use crate::disk::children;

/// Whether the folder at `path` from `root` holds installed packages, and nothing of the project's.
pub(crate) fn is_store(root: &Path, path: &str) -> bool {
    let folder = root.join(path);
    match path.rsplit('/').next() {
        Some("node_modules") => node_modules::is_installed(&folder),
        // An environment may be made in a folder that has code too: `python -m venv .`.
        Some("site-packages") => folder.ancestors().skip(2).take(2).any(is_environment),
        _ if is_environment(&folder) => {
            children(&folder).iter().all(|child| is_part_of_environment(child))
        }
        _ => vendor::is_vendored(root, path),
    }
}

pub(crate) fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file()
}

#[rustfmt::skip]
fn is_part_of_environment(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || matches!(&*name,
        "bin" | "Scripts" | "lib" | "lib64" | "Lib" | "include" | "Include" | "share" | "etc" | "man"
        | "pyvenv.cfg" | "CACHEDIR.TAG" | "pip-selfcheck.json"
    )
}
