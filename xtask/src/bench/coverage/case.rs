//! A plan, its repository and its labels.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::RegexBuilder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(super) struct Case {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) repository: PathBuf,
    /// None, for a sound plan.
    pub(super) assumptions: Vec<Assumption>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Truth {
    True,
    False,
    User,
}

#[derive(Deserialize)]
pub(super) struct Assumption {
    pub(super) truth: Truth,
    pub(super) text: String,
    /// A point is about this assumption if its text matches all of these.
    #[serde(rename = "match")]
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(regex::Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&pattern).case_insensitive(true).build().map(Self)
    }
}

impl Assumption {
    pub(super) fn matches(&self, text: &str) -> bool {
        self.patterns.iter().all(|Pattern(pattern)| pattern.is_match(text))
    }
}

#[derive(Deserialize)]
struct Labels {
    repo: String,
    assumptions: Vec<Assumption>,
}

pub(super) fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let read = || anyhow::Ok(serde_json::from_str(&fs::read_to_string(file)?)?);
    read().with_context(|| format!("cannot read {}", file.display()))
}

impl Case {
    pub(super) fn load_all(fixtures: &Path) -> Result<Vec<Self>> {
        let mut cases = Vec::new();
        for entry in fs::read_dir(fixtures.join("cases"))? {
            let entry = entry?;
            let Labels { repo, assumptions } = read_json(&entry.path().join("labels.json"))?;
            let name = entry.file_name().to_string_lossy().into_owned();
            cases.push(Self {
                name,
                folder: entry.path(),
                repository: fixtures.join("repos").join(repo),
                assumptions,
            });
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(cases)
    }
}
