//! The languages that a project uses, and where the standard library of each is.
//!
//! Each is found from the files that its tools leave on disk. No compiler or interpreter is run.

pub(super) mod go;
mod language;
pub(super) mod python;
pub(super) mod rust;

use std::path::{Path, PathBuf};

pub(super) use self::language::Language;
use crate::files::Listing;

/// Why a standard library gives no evidence.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoLibrary {
    #[error("the project has no {0} code")]
    Unused(&'static str),
    #[error(
        "only the standard libraries of Rust, Python, Go and JavaScript are read; add other text as `context`"
    )]
    Unsupported,
    #[error("the project has more than one standard library; name one, as in {0}")]
    Ambiguous(String),
    #[error("the source of {library}'s standard library is not on disk; {remedy}")]
    Absent { library: String, remedy: String },
    #[error("`{file}` asks for {pinned}, but {found} is installed; {remedy}")]
    Pinned { file: String, pinned: String, found: String, remedy: String },
    #[error("the project uses `{used}`, not version {asked}")]
    OtherVersion { used: String, asked: String },
}

impl NoLibrary {
    pub(super) fn absent(library: &str, remedy: &str) -> Self {
        Self::Absent { library: library.to_owned(), remedy: remedy.to_owned() }
    }
}

/// A language that the project is written in.
pub(super) struct Spoken {
    pub(super) language: Language,
    /// The folder of its shallowest manifest, from the root. Some scripts have none.
    pub(super) home: Option<PathBuf>,
}

pub(super) fn spoken_in(listing: &Listing) -> Vec<Spoken> {
    let paths = || listing.files.iter().map(|file| file.path.as_str());
    let spoken = Language::ALL.into_iter().filter_map(|language| {
        let manifests = paths().filter(|path| language.is_manifest(path));
        let manifest = manifests.min_by_key(|path| path.matches('/').count());
        let home = manifest.and_then(|path| Path::new(path).parent()).map(Path::to_owned);
        (home.is_some() || paths().any(|path| language.is_source(path)))
            .then_some(Spoken { language, home })
    });
    spoken.collect()
}
