//! Why a package gives no evidence.

use super::toolchains::NoLibrary;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unavailable {
    #[error("no manifest or lock file of the project names the package `{0}`")]
    Unknown(String),
    #[error("`{0}` is one of the project's own packages; name its files by their paths")]
    Own(String),
    #[error("`{0}` is locked to a git repository, and only released packages are read")]
    Forked(String),
    #[error("the project locks `{name}` at {locked}, not at {asked}")]
    OtherVersion { name: String, locked: String, asked: String },
    #[error(
        "`{name}` is locked at {locked}, but {installed} is installed; \
         install the project's dependencies again"
    )]
    Stale { name: String, locked: String, installed: String },
    #[error("the source of `{0}` is not on disk; install the project's dependencies")]
    NotInstalled(String),
    #[error("`{0}` is replaced by another module in go.mod or go.work; cite that one")]
    Replaced(String),
    #[error(
        "`{lock}` cannot be read, so the installed `{name}` may not be the locked one; {}",
        remedy(lock)
    )]
    Unchecked { name: String, lock: String },
    #[error("it is no readable file of the project, or of a package that the project depends on")]
    Stray,
    #[error(transparent)]
    Standard(#[from] NoLibrary),
}

pub(super) fn remedy(lock: &str) -> &'static str {
    if lock.ends_with("bun.lockb") {
        "run `bun install --save-text-lockfile --frozen-lockfile --lockfile-only`"
    } else {
        "mend that file, or have the package manager write it again"
    }
}
