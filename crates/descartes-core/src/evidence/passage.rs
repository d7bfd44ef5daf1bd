//! Texts, and the parts of them that a search returns.

use serde::{Deserialize, Serialize};

/// The whole text of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// The source's proper name: `context`, a path from the root, `dep:…` or a URL.
    pub source: String,
    /// Its text.
    pub text: String,
}

impl Document {
    /// A source and its text.
    pub fn new(source: impl Into<String>, text: impl Into<String>) -> Self {
        Self { source: source.into(), text: text.into() }
    }
}

/// Consecutive lines of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// The name by which the source is cited.
    pub source: String,
    /// The first line, from 1.
    pub start_line: usize,
    /// The last line.
    pub end_line: usize,
    /// The lines, without numbers.
    pub text: String,
}

impl Passage {
    /// The passage of `source` that starts at `start_line`.
    pub fn new(source: impl Into<String>, start_line: usize, text: impl Into<String>) -> Self {
        let text = text.into();
        let end_line = start_line + text.lines().count().saturating_sub(1);
        Self { source: source.into(), start_line, end_line, text }
    }
}

/// Where to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Realm {
    /// The `context` and the repository.
    Code,
    /// Installed dependencies, the web and the `context`.
    World,
}

/// What to look for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Topic {
    /// Where to look.
    pub realm: Realm,
    /// The doubt, as a question. It is the only part that may be sent to a web search.
    pub question: String,
    /// The statement in doubt; may be empty.
    pub claim: String,
    /// Names and phrases that a model suggested.
    pub terms: Vec<String>,
    /// The most passages wanted.
    pub limit: usize,
}

impl Topic {
    /// A topic made of a question alone.
    pub fn new(realm: Realm, question: impl Into<String>, limit: usize) -> Self {
        Self { realm, question: question.into(), claim: String::new(), terms: Vec::new(), limit }
    }

    /// The question, claim and terms as one query for a ranked search.
    pub fn query(&self) -> String {
        format!("{}\n{}\n{}", self.question, self.claim, self.terms.join("\n"))
    }
}

/// What a search for a [`Topic`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gathered {
    /// Best first.
    pub passages: Vec<Passage>,
    /// The places searched, in words, such as `the repository (212 files)`. Empty means that there
    /// was nowhere to look. For [`Realm::World`], the `context` is not such a place.
    pub searched: Vec<String>,
    /// What could not be searched, for the report's `warnings`.
    pub warnings: Vec<String>,
}
