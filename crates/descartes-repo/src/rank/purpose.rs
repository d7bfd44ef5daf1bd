//! What a file is for, as far as its path and shape tell.

use descartes_core::evidence::Origin;
use semver::Version;

/// People do not write lines that are this long on average.
const GENERATED_LINE_BYTES: usize = 400;

/// Source code decides most doubts. The others repeat its words, and would crowd it out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Source,
    Test,
    Docs,
    Changelog,
    /// Vendored or generated code, translations and lock files.
    Foreign,
}

impl Purpose {
    #[rustfmt::skip]
    pub(crate) fn of(path: &str, text: &str, is_installed: bool) -> Self {
        let lower = path.to_ascii_lowercase();
        let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
        let is_in = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
        let has_word = |words: &[&str]| name.split(['.', '_', '-']).any(|word| words.contains(&word));
        let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let is_docs = Origin::of(path) == Origin::Docs;
        let is_prose = is_docs || !name.contains('.');
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;

        let is_foreign = is_in(&["vendor", "_vendor", "vendored", "third_party", "node_modules"])
            // What a package ships is its build output.
            || (!is_installed && is_in(&["dist", "generated"]))
            || folders.ends_with("-info")
            // A copied library carries its version: `chart-4.1.0.js`.
            || stem.rsplit_once('-').is_some_and(|(_, end)| !is_docs && Version::parse(end).is_ok())
            || ends_with(&[
                ".lock", "-lock.json", "-lock.yaml", ".sum", ".min.js", ".min.css", ".map", ".svg",
                ".po", ".pot",
            ])
            || (!is_docs && text.len() > lines * GENERATED_LINE_BYTES);
        let is_history = has_word(&["changelog", "changes", "history", "news", "release", "releases"])
            || name.contains("whats-new")
            || is_in(&["changelog", "changes", ".changeset", "releases", "whatsnew"]);
        let is_test = is_in(&[
                "test", "tests", "testing", "__tests__", "spec", "e2e", "testdata", "fixtures",
                "benches", "benchmarks",
            ])
            || has_word(&["test", "tests", "spec", "conftest", "snap"])
            || stem.ends_with("Test")
            || stem.ends_with("Tests");

        if is_foreign {
            Self::Foreign
        } else if is_prose && is_history {
            Self::Changelog
        } else if is_test {
            Self::Test
        } else if is_docs || is_in(&["doc", "docs", "example", "examples"]) {
            Self::Docs
        } else {
            Self::Source
        }
    }

    /// The purposes that a question mentions.
    pub(super) fn asked_for(question: &str) -> Vec<Self> {
        let lower = question.to_lowercase();
        let words =
            lower.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
        let purposes = words.filter_map(|word| match word {
            "test" | "tests" | "tested" | "fixture" | "fixtures" | "benchmark" => Some(Self::Test),
            "docs" | "documentation" | "documented" | "readme" => Some(Self::Docs),
            "changelog" => Some(Self::Changelog),
            "vendored" | "lockfile" | "locked" => Some(Self::Foreign),
            _ => None,
        });
        purposes.collect()
    }

    /// What a match counts for, when the query does not ask for this purpose.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Source => 1.0,
            Self::Test | Self::Docs => 0.6,
            Self::Changelog | Self::Foreign => 0.4,
        }
    }
}
