//! The packages in a Python virtual environment.

use std::path::{Path, PathBuf};

use super::locate::children;
use super::{Ecosystem, Installed};
use crate::read_text;

const LARGEST_RECORD_BYTES: usize = 16 << 20;

/// The `site-packages` of each virtual environment directly in `folder`.
pub(super) fn in_project(folder: &Path) -> Vec<PathBuf> {
    let environments =
        children(folder).into_iter().filter(|path| path.join("pyvenv.cfg").is_file());
    let libraries = environments.flat_map(|environment| {
        children(&environment.join("lib")).into_iter().chain([environment.join("Lib")])
    });
    libraries.map(|library| library.join("site-packages")).filter(|path| path.is_dir()).collect()
}

/// The packages in `site` whose name is wanted. An editable one has no code there, and is left out.
pub(super) fn installed(site: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<Installed> {
    let packages = children(site).into_iter().filter_map(|info| {
        let (name, version) =
            info.file_name()?.to_str()?.strip_suffix(".dist-info")?.rsplit_once('-')?;
        let record = is_wanted(name).then(|| info.join("RECORD"))?;
        let record = read_text(&record, LARGEST_RECORD_BYTES).ok()?;
        let paths = record.lines().filter_map(|row| row.rsplitn(3, ',').nth(2));
        let paths = paths.map(|path| path.trim_matches('"').replace('\\', "/"));
        let is_inside = |path: &String| !path.starts_with('/') && !path.contains("../");
        let mut files: Vec<_> =
            paths.filter(is_inside).filter(|path| !path.ends_with(".pyc")).collect();
        files.sort_unstable();
        files.dedup();
        let is_code = |path: &String| {
            !(path.contains(".dist-info/")
                || path.ends_with(".pth")
                || path.starts_with("__editable__"))
        };
        files.iter().any(is_code).then(|| Installed {
            ecosystem: Ecosystem::Python,
            name: name.to_ascii_lowercase().replace(['_', '.'], "-"),
            version: version.to_owned(),
            root: site.to_owned(),
            files: Some(files),
        })
    });
    packages.collect()
}
