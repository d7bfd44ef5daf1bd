//! The files that a reader should never be asked to account for.

use crate::rank::Purpose;
use crate::spelling::{extension, file_name, is_prose, is_source};

/// How far down a generator's notice may stand, below a licence.
const HEADER_LINES: usize = 20;

/// Prose, records, lock files, and generated or vendored code.
pub(crate) fn is_noise(path: &str, text: &str) -> bool {
    // A mock has to be made again when what it stands for changes.
    let is_generated = || says_generated(text) && !path.to_ascii_lowercase().contains("mock");
    is_noise_by_name(path) || purpose(path, text) == Purpose::Foreign || is_generated()
}

/// As much of [`is_noise`] as the path tells.
pub(super) fn is_noise_by_name(path: &str) -> bool {
    let is_output = matches!(
        extension(path),
        "snap" | "log" | "jsonl" | "patch" | "diff" | "lockfile" | "resolved"
    ) || file_name(path) == "npm-shrinkwrap.json";
    is_prose(path)
        || is_output
        || match purpose(path, "") {
            Purpose::Source | Purpose::Test => false,
            // An example has to compile too.
            Purpose::Docs => !is_source(path),
            Purpose::Changelog | Purpose::Foreign => true,
        }
}

/// Vendored and generated code and lock files, as far as the path tells.
pub(crate) fn is_foreign(path: &str) -> bool {
    purpose(path, "") == Purpose::Foreign
}

fn purpose(path: &str, text: &str) -> Purpose {
    Purpose::of(path, text, false)
}

fn says_generated(text: &str) -> bool {
    let header = text.lines().take(HEADER_LINES).map(str::trim_start);
    let mut comments = header.filter(|line| line.starts_with(['/', '#', '*', '-', '<', ';']));
    comments.any(|line| {
        let line = line.to_ascii_lowercase();
        line.contains("@generated") || (line.contains("generated") && line.contains("do not"))
    })
}
