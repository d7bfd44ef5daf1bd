//! One page of a result.

/// Stands between two excerpts, so that no quote can run from one into the next.
const GAP: &str = "\n[…]\n";

/// What Exa returned of one page.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// Its address, as Exa wrote it. The scheme is `http` or `https`.
    pub url: String,
    /// Its title; may be empty.
    pub title: String,
    /// The page's own words, and never a summary. There is at least one.
    pub excerpts: Vec<String>,
    /// How much of the question it covers, from 0 to 1. See [`Findings::confidence`](crate::Findings::confidence).
    pub score: f64,
}

impl Page {
    /// The excerpts as one text to quote from.
    pub fn text(&self) -> String {
        self.excerpts.join(GAP)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.url.len() + self.title.len() + self.excerpts.iter().map(String::len).sum::<usize>()
    }
}
