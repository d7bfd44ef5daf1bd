//! What a file is for, as far as its path tells.

use descartes_core::evidence::Origin;

/// Source code decides most doubts. The others repeat its words, and would crowd it out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Test,
    Docs,
    Changelog,
    /// Vendored or generated code, and lock files.
    Foreign,
}

impl Role {
    pub(super) fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
        let is_in = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
        let has_word =
            |words: &[&str]| name.split(['.', '_', '-']).any(|word| words.contains(&word));
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let is_prose = Origin::of(path) == Origin::Docs || !name.contains('.');
        if is_in(&[
            "vendor",
            "_vendor",
            "vendored",
            "third_party",
            "node_modules",
            "dist",
            "generated",
        ]) || [
            ".lock",
            "-lock.json",
            "-lock.yaml",
            ".sum",
            ".min.js",
            ".min.css",
            ".map",
            ".svg",
            ".po",
        ]
        .iter()
        .any(|ending| name.ends_with(ending))
        {
            Self::Foreign
        } else if is_prose && has_word(&["changelog", "changes", "history", "news", "releases"]) {
            Self::Changelog
        } else if is_in(&["test", "tests", "__tests__", "spec", "e2e", "testdata", "fixtures"])
            || has_word(&["test", "tests", "spec", "conftest", "snap"])
            || stem.ends_with("Test")
            || stem.ends_with("Tests")
        {
            Self::Test
        } else if Origin::of(path) == Origin::Docs || is_in(&["doc", "docs", "example", "examples"])
        {
            Self::Docs
        } else {
            Self::Source
        }
    }

    /// The roles that a query mentions.
    pub(super) fn asked_for(query: &str) -> Vec<Self> {
        let lower = query.to_lowercase();
        let words =
            lower.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
        let mut roles = Vec::new();
        for word in words {
            let role = match word {
                "test" | "tests" | "tested" | "fixture" | "fixtures" => Self::Test,
                "docs" | "documentation" | "documented" | "readme" => Self::Docs,
                "changelog" => Self::Changelog,
                "vendored" | "lockfile" | "locked" => Self::Foreign,
                _ => continue,
            };
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        roles
    }

    /// What a match counts for, when the query does not ask for this role.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Source => 1.0,
            Self::Test | Self::Docs => 0.6,
            Self::Changelog | Self::Foreign => 0.4,
        }
    }
}
