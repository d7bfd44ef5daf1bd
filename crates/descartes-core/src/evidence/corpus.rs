//! An evidence source made of texts in memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{
    Document, Evidence, Gathered, Passage, PlanFilter, Realm, Search, Tally, Target, Topic,
};
use crate::{Failure, words};

const WINDOW_LINES: usize = 16;
const WINDOW_BYTES: usize = 1200;

/// Named texts to draw evidence from. It suits a few files; `descartes-repo` indexes a repository.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    texts: BTreeMap<String, String>,
}

impl Corpus {
    /// A corpus with no texts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text under the name by which it is cited: a path, or [`CONTEXT`](super::CONTEXT).
    #[must_use]
    pub fn with(mut self, source: impl Into<String>, text: impl Into<String>) -> Self {
        self.texts.insert(source.into(), text.into());
        self
    }
}

impl Evidence for Corpus {
    /// With no parser to find definitions, it gives whole texts: those that the plan names, and
    /// then those that have most of its names.
    fn named_code(
        &self,
        plan: &str,
        most_bytes: usize,
        filter: &PlanFilter,
    ) -> Result<Gathered, Failure> {
        let names = descartes_plan::code_names(plan);
        let mut ranked = Vec::new();
        for (source, text) in &self.texts {
            let text = filter.apply(text);
            let words: BTreeSet<_> =
                text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let tie = (names.contains(source.as_str()), names.intersection(&words).count());
            if tie > (false, 0) {
                ranked.push((Reverse(tie), Passage::new(source, 1, text.trim_end())));
            }
        }
        ranked.sort_by_key(|(tie, _)| *tie);
        let mut room = most_bytes;
        let fits = |it: &Passage| room.checked_sub(it.text.len()).map(|left| room = left).is_some();
        let passages = ranked.into_iter().map(|(_, passage)| passage).filter(fits).collect();
        Ok(Gathered { passages, ..Gathered::default() })
    }

    fn gather(&self, topic: &Topic, filter: &PlanFilter) -> Result<Gathered, Failure> {
        let wanted = words::terms(&topic.query());
        let mut matches: Vec<(Passage, BTreeSet<String>)> = Vec::new();
        let mut windows_with = BTreeMap::<String, u32>::new();
        for (source, text) in &self.texts {
            for window in windows(source, &filter.apply(text)) {
                let mut shared = words::terms(&window.text);
                shared.retain(|term| wanted.contains(term));
                for term in &shared {
                    *windows_with.entry(term.clone()).or_default() += 1;
                }
                if !shared.is_empty() {
                    matches.push((window, shared));
                }
            }
        }
        // A rare word says more than a common one.
        let rarity = |term: &String| 1_000_000 / u64::from(windows_with[term].isqrt());
        matches.sort_by_cached_key(|(_, shared)| u64::MAX - shared.iter().map(rarity).sum::<u64>());
        let passages = matches.into_iter().take(topic.limit).map(|(window, _)| window).collect();
        let mut gathered = Gathered { passages, ..Gathered::default() };
        if topic.realm == Realm::Code && !self.texts.is_empty() {
            gathered.searched.push(format!("the texts given ({})", self.texts.len()));
        }
        Ok(gathered)
    }

    fn read(&self, source: &str) -> Result<Document, Failure> {
        let unknown = || Failure::new(format!("cannot read `{source}`: no such source"));
        Ok(Document::new(source, self.texts.get(source).ok_or_else(unknown)?))
    }

    fn count(&self, search: &Search, filter: &PlanFilter) -> Result<Tally, Failure> {
        let scope = search.scope()?;
        let mut tally = search.tally();
        for (source, text) in self.texts.iter().filter(|(source, _)| scope.contains(source)) {
            tally.searched += 1;
            if search.names_path(source) {
                tally.named_file.get_or_insert_with(|| source.clone());
                if search.target == Target::Paths {
                    tally.record(source, 0, "");
                }
            }
            if search.target == Target::Lines && text.contains(&search.literal) {
                for (number, line) in (1..).zip(filter.apply(text).lines()) {
                    if line.contains(&search.literal) {
                        tally.record(source, number, line);
                    }
                }
            }
        }
        Ok(tally)
    }
}

/// Cuts a text into short passages. A very long line is cut at spaces, so none of it is lost.
fn windows(source: &str, text: &str) -> Vec<Passage> {
    let mut windows = Vec::new();
    let (mut start, mut end, mut start_line, mut line) = (0, 0, 1, 1);
    for piece in text.split_inclusive(['\n', ' ']) {
        end += piece.len();
        let ends_line = piece.ends_with('\n');
        line += usize::from(ends_line);
        let most_bytes = if ends_line { WINDOW_BYTES } else { 2 * WINDOW_BYTES };
        if line - start_line >= WINDOW_LINES || end - start >= most_bytes || end == text.len() {
            windows.push(Passage::new(source, start_line, text[start..end].trim_end()));
            (start, start_line) = (end, line);
        }
    }
    windows
}
