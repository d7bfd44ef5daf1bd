//! The packages in a Python virtual environment.

use std::path::{Path, PathBuf};

use super::installed::Installed;
use super::manifests::{Ecosystem, normal_name};
use crate::disk::{self, children};
use crate::read_text;
use crate::stores::is_environment;

const LARGEST_RECORD_BYTES: usize = 16 << 20;

/// The virtual environments directly in `folder`, and then the folder itself if it is one.
pub(super) fn environments(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(folder).into_iter().chain([folder.to_owned()]).filter(|path| is_environment(path))
}

/// The `site-packages` of a virtual environment.
pub(super) fn of(environment: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let libraries = children(&environment.join("lib")).into_iter().chain([environment.join("Lib")]);
    libraries.map(|library| library.join("site-packages"))
}

/// The name of each package in `site`.
pub(super) fn names(site: &Path) -> Vec<String> {
    children(site).iter().filter_map(|info| Some(normal_name(name_and_version(info)?.0))).collect()
}

fn name_and_version(info: &Path) -> Option<(&str, &str)> {
    disk::name(info)?.strip_suffix(".dist-info")?.rsplit_once('-')
}

/// The packages in `site` whose name is wanted. An editable one has no code there, and is left out.
pub(super) fn installed(site: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<Installed> {
    let packages = children(site).into_iter().filter_map(|info| {
        let (name, version) = name_and_version(&info)?;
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
            files: Some(files),
            ..Installed::new(Ecosystem::Python, &normal_name(name), version, site.to_owned())
        })
    });
    packages.collect()
}
