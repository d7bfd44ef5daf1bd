//! The few files outside a repository that bear on it.

use std::env;
use std::path::PathBuf;

/// Where the user's tools keep what they share between projects. The default names nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UserPaths {
    /// Cargo's home, which holds `registry/src`.
    pub cargo_home: Option<PathBuf>,
    /// Go's module cache.
    pub go_modules: Option<PathBuf>,
    /// The ignore file that git applies to all of the user's repositories.
    pub git_ignore: Option<PathBuf>,
}

impl UserPaths {
    /// The places that Cargo, Go and git would use, going by the environment.
    pub fn from_environment() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let in_home = |folder| env::home_dir().map(|home| home.join(folder));
        let go_path = variable("GOPATH").and_then(|paths| env::split_paths(&paths).next());
        let go_modules = go_path.or_else(|| in_home("go")).map(|path| path.join("pkg/mod"));
        Self {
            cargo_home: variable("CARGO_HOME").map(PathBuf::from).or_else(|| in_home(".cargo")),
            go_modules: variable("GOMODCACHE").map(PathBuf::from).or(go_modules),
            git_ignore: ignore::gitignore::gitconfig_excludes_path(),
        }
    }
}
