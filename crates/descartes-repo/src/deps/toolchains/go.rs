//! The `src` of the toolchain that the `go` command would choose.

use std::fs;
use std::path::{Path, PathBuf};

use super::NoLibrary;
use crate::UserPaths;
use crate::deps::manifests::GoFile;
use crate::disk::{self, children, read_manifest};

/// The library's folder and version, for the first of `folders`. The others are those above it.
///
/// The installed Go serves unless the project asks for a later one, which Go keeps as a module.
pub(crate) fn library(folders: &[&Path], user: &UserPaths) -> Result<(PathBuf, String), NoLibrary> {
    let absent = |go: &str| NoLibrary::absent(go, "put Go on PATH, or set GOROOT");
    let installed = user.go_root.clone().or_else(|| on_path(user)).and_then(|root| at(&root));
    let Some((file, pinned)) = asked_for(folders) else {
        return installed.ok_or_else(|| absent("Go"));
    };
    match (installed, downloaded(user, &pinned)) {
        (Some(go), _) if order(&go.1) >= order(&pinned) => Ok(go),
        (_, Some(go)) => Ok(go),
        (Some((_, found)), None) => Err(NoLibrary::Pinned {
            file: file.to_owned(),
            pinned: format!("Go {pinned}"),
            found,
            remedy: "run `go version` in the project, which downloads it".to_owned(),
        }),
        (None, None) => Err(absent(&format!("Go {pinned}"))),
    }
}

/// The file that decides, and the latest release that it names.
fn asked_for(folders: &[&Path]) -> Option<(&'static str, String)> {
    let nearest = |name| Some((name, folders.iter().find_map(|it| read_manifest(&it.join(name)))?));
    let (name, text) = nearest("go.work").or_else(|| nearest("go.mod"))?;
    let release = GoFile::parse(&text).releases.into_iter().max_by_key(|release| order(release))?;
    Some((name, release.to_owned()))
}

fn on_path(user: &UserPaths) -> Option<PathBuf> {
    let programs =
        user.programs.iter().flat_map(|folder| ["go", "go.exe"].map(|go| folder.join(go)));
    let program = programs.filter_map(|it| fs::canonicalize(it).ok()).find(|it| it.is_file())?;
    program.ancestors().nth(2).map(Path::to_owned)
}

fn downloaded(user: &UserPaths, release: &str) -> Option<(PathBuf, String)> {
    // `go 1.22` is served by 1.22.0.
    let is_language = release.split('.').count() == 2 && !release.contains(char::is_alphabetic);
    let start = format!("toolchain@v0.0.1-go{release}{}.", if is_language { ".0" } else { "" });
    let is_it = |root: &&PathBuf| disk::name(root).is_some_and(|it| it.starts_with(&start));
    let roots = children(&user.go_modules.as_ref()?.join("golang.org"));
    roots.iter().filter(is_it).find_map(|root| at(root))
}

fn at(root: &Path) -> Option<(PathBuf, String)> {
    let version = read_manifest(&root.join("VERSION"))?;
    let version = version.split_whitespace().next()?.strip_prefix("go")?;
    Some((fs::canonicalize(root.join("src")).ok()?, version.to_owned()))
}

/// `1.22` comes before `1.22rc1`, and that before `1.22.0`.
fn order(release: &str) -> (Vec<u32>, Option<&str>) {
    let release = release.split('-').next().unwrap_or(release);
    let (numbers, stage) =
        release.split_at(release.find(char::is_alphabetic).unwrap_or(release.len()));
    let numbers = numbers.split('.').map_while(|number| number.parse().ok()).collect();
    (numbers, Some(stage).filter(|stage| !stage.is_empty()))
}
