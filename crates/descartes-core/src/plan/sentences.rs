//! Finds the sentence of a plan that some other words come closest to.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::words;

/// A plan's sentences, each cut at the end of its line, with their words.
#[derive(Debug)]
pub(super) struct Sentences(Vec<(Range<usize>, BTreeSet<String>)>);

impl Sentences {
    pub(super) fn of(plan: &str) -> Self {
        let mut sentences = Vec::new();
        for line in descartes_plan::lines(plan) {
            let text = descartes_plan::without_marker(line.text);
            let mut start = line.offset + line.text.len() - text.len();
            for sentence in text.split_inclusive(". ") {
                sentences.push((start..start + sentence.trim_end().len(), words::terms(sentence)));
                start += sentence.len();
            }
        }
        Self(sentences)
    }

    /// The first of those that have the most of `text`'s words, if that is more than half.
    pub(super) fn closest(&self, text: &str) -> Option<Range<usize>> {
        let wanted = words::terms(text);
        let scored = self.0.iter().map(|(at, terms)| (terms.intersection(&wanted).count(), at));
        let (shared, at) = scored.rev().max_by_key(|(shared, _)| *shared)?;
        (shared >= 2 && 2 * shared > wanted.len()).then(|| at.clone())
    }
}
