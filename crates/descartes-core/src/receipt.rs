//! What the verifier saw, as it appears in a report.

use serde::{Deserialize, Serialize};

use crate::search::{Hit, Target};
use crate::source::Origin;
use crate::text;

/// Proof that some text is there, or is not. It does not prove that a model read it correctly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Receipt {
    /// A quote that the program found in a source that it read.
    Quote(QuoteReceipt),
    /// A count that the program's own complete search gave.
    Search(SearchReceipt),
}

/// A verified quote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct QuoteReceipt {
    /// `context`, `context:NAME`, `plan`, a path from the root, `dep:PACKAGE@VERSION/PATH` or a URL.
    pub source: String,
    /// What sort of text that is.
    pub origin: Origin,
    /// For a quote of a plan in several files, the file whose lines these are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The first line of the quote, from 1.
    pub start_line: usize,
    /// Its last line.
    pub end_line: usize,
    /// The source's own text, widened to whole lines so that a partial quote cannot mislead.
    pub quote: String,
    /// How many other places in the source have these same lines.
    #[serde(default, skip_serializing_if = "text::is_default")]
    pub twins: usize,
    /// Whether the caller added the source during the run, so that only they vouch for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub supplied_by_caller: bool,
}

/// A verified count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchReceipt {
    /// The literal.
    pub search: String,
    /// The glob that narrowed the search.
    #[serde(rename = "in", default, skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// Whether lines or paths were counted.
    pub target: Target,
    /// How many matched.
    pub count: usize,
    /// What was searched and what was left out, in words.
    pub scope: String,
    /// The first few matches.
    pub hits: Vec<Hit>,
    /// Whether it was narrowed to, or has a hit in, a text that the caller added during the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub supplied_by_caller: bool,
}

impl Receipt {
    /// Where the proof is, in a few words: `src/http.rs:12-14`, a URL, or a search and its count.
    pub fn location(&self) -> String {
        match self {
            Self::Quote(QuoteReceipt { source, origin: Origin::Web, .. }) => source.clone(),
            Self::Quote(QuoteReceipt { source, file, start_line, end_line, .. }) => {
                let source = file.as_ref().unwrap_or(source);
                if start_line == end_line {
                    format!("{source}:{start_line}")
                } else {
                    format!("{source}:{start_line}-{end_line}")
                }
            }
            Self::Search(SearchReceipt { search, target, count, .. }) => {
                let unit = if *target == Target::Paths { "file" } else { "line" };
                format!("search for `{search}`: {}", text::counted(*count, unit))
            }
        }
    }
}
