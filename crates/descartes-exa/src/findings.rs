//! What a search found.

use crate::{Page, Question, confidence};

/// The result of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pages: Vec<Page>,
    notices: Vec<String>,
    confidence: f64,
    is_usable: bool,
}

impl Findings {
    pub(crate) fn new(
        question: &Question,
        mut pages: Vec<Page>,
        notices: Vec<String>,
        floor: f64,
    ) -> Self {
        let confidence = confidence::assess(question, &mut pages);
        Self { is_usable: !pages.is_empty() && confidence >= floor, pages, notices, confidence }
    }

    /// How surely the pages bear on the question, from 0 to 1. It does not say that they are right,
    /// or that they agree. Exa sends no score, so this is worked out from the text:
    ///
    /// - `words` is the share of the question's words, stemmed and without stop words, that a page
    ///   has. One that is only in its title or address counts half.
    /// - `names` is the share of the question's names, such as `Stripe` or `max_size`, that it has.
    /// - A page's score is `words × (1 + names) / 2`, or 0 if its excerpts have none of the words.
    /// - `sites` counts the domains with a page that scores two thirds of the best or more. A copy
    ///   of another page's text does not count.
    /// - The confidence is `best score × (1 − 0.3 / 2^sites)`.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// Whether the confidence reaches [the floor](crate::Options::floor).
    pub fn is_usable(&self) -> bool {
        self.is_usable
    }

    /// The pages that may settle something, best first. Below the floor there are none.
    pub fn evidence(&self) -> &[Page] {
        if self.is_usable { &self.pages } else { &[] }
    }

    /// Every page that scored above 0, best first, even below the floor.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// What Exa says a reader should know, such as that it dropped a `site:` condition.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pages.iter().map(Page::bytes).chain(self.notices.iter().map(String::len)).sum()
    }
}
