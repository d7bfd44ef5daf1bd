//! Keeps copies of the plan out of the evidence.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use descartes_plan::{lines, without_marker};

use crate::text::{Squeezed, squeeze};

/// Shorter lines, such as `## Steps`, are found in many texts that are no copy.
const TELLING_LINE_CHARS: usize = 16;
/// A text with this many of the plan's sentences is a copy, even of a long plan.
const TELLING_LINES: usize = 3;

/// Blanks copies of a plan within other texts, so that the plan cannot vouch for itself.
///
/// A copy is recognised by the plan's prose. Code that the plan merely quotes stays evidence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlanFilter {
    /// Each version of the plan that has prose, without white space.
    versions: Vec<String>,
    lines: BTreeSet<String>,
    sentences: BTreeSet<String>,
}

impl PlanFilter {
    /// A filter for this plan. [`PlanFilter::default`] filters nothing.
    pub fn new(plan: &str) -> Self {
        let mut filter = Self::default();
        filter.add(plan);
        filter
    }

    /// Covers another version of the plan too.
    pub(crate) fn add(&mut self, plan: &str) {
        descartes_plan::files::split(plan).iter().for_each(|file| self.add(file.text));
        let whole = squeeze(plan);
        let is_new = !self.versions.contains(&whole);
        if self.add_lines(plan) && whole.len() >= TELLING_LINE_CHARS && is_new {
            // A plan inside a JSON document, such as a transcript, has its line breaks escaped.
            let escaped =
                squeeze(serde_json::Value::from(plan.trim()).to_string().trim_matches('"'));
            if escaped != whole {
                self.versions.push(escaped);
            }
            self.versions.push(whole);
        }
    }

    /// Covers lines that a version of the plan had. Returns whether any is prose.
    pub(crate) fn add_lines(&mut self, plan: &str) -> bool {
        let mut has_prose = false;
        for line in lines(plan) {
            let key = line_key(line.text);
            if !line.is_code && is_prose(line.text) {
                has_prose = true;
                if key.len() >= TELLING_LINE_CHARS && is_own_sentence(line.text) {
                    self.sentences.insert(key.clone());
                }
            }
            self.lines.insert(key);
        }
        has_prose
    }

    /// Returns `text` with every copy of the plan blanked. Line numbers do not change.
    ///
    /// This takes a few passes over the text, so in a large tree apply it only to files that match.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.versions.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut copies = self.whole_copies(text);
        copies.extend(self.partial_copies(text));
        if copies.is_empty() {
            return Cow::Borrowed(text);
        }
        copies.sort_by_key(|copy| copy.start);
        let mut kept = String::with_capacity(text.len());
        let mut done = 0;
        for copy in copies {
            let start = copy.start.max(done);
            let end = copy.end.max(start);
            kept.push_str(&text[done..start]);
            kept.extend(text[start..end].matches('\n'));
            done = end;
        }
        kept.push_str(&text[done..]);
        Cow::Owned(kept)
    }

    /// Exact copies, however they are wrapped or indented.
    fn whole_copies(&self, text: &str) -> Vec<Range<usize>> {
        if self.versions.iter().all(|version| version.len() > text.len()) {
            return Vec::new();
        }
        let squeezed = Squeezed::new(text);
        self.versions.iter().flat_map(|version| squeezed.find_all(version)).collect()
    }

    /// Earlier drafts and excerpts: the plan's sentences, and its other lines where they stand with them.
    fn partial_copies(&self, text: &str) -> Vec<Range<usize>> {
        let (mut copies, mut seen, mut stretch, mut end) =
            (Vec::new(), BTreeSet::new(), Stretch::default(), 0);
        for line in text.split_inclusive('\n') {
            let key = line_key(line);
            let range = end..end + line.len();
            end = range.end;
            if let Some(sentence) = self.sentences.get(&key) {
                seen.insert(sentence);
                stretch.sentences.push(range);
            } else if key.is_empty() || self.lines.contains(&key) {
                stretch.has_fence |= line.contains("```") || line.contains("~~~");
            } else {
                copies.extend(stretch.copies(range.start));
                stretch = Stretch { start: end, ..Stretch::default() };
            }
        }
        copies.extend(stretch.copies(end));
        let is_copy = seen.len() >= TELLING_LINES || seen.len() * 2 >= self.sentences.len();
        if is_copy { copies } else { Vec::new() }
    }
}

/// Consecutive lines that are all in the plan.
#[derive(Default)]
struct Stretch {
    start: usize,
    sentences: Vec<Range<usize>>,
    has_fence: bool,
}

impl Stretch {
    /// One sentence may be a comment in real code, and then the code around it must stay.
    fn copies(self, end: usize) -> Vec<Range<usize>> {
        let is_excerpt = self.sentences.len() + usize::from(self.has_fence) >= 2;
        if is_excerpt { Vec::from_iter(Some(self.start..end)) } else { self.sentences }
    }
}

/// A line without its white space, and the marks that quoting, listing, numbering or a diff adds.
fn line_key(line: &str) -> String {
    squeeze(line.trim_start_matches(|c: char| !c.is_alphabetic()))
}

/// Whether a line of prose is the plan's own, and not code or a comment that the plan shows.
fn is_own_sentence(line: &str) -> bool {
    let has_marker = without_marker(line).len() < line.len();
    let is_shown = line.starts_with("    ")
        || line.starts_with('\t')
        || line.trim_start().starts_with(['>', '/']);
    let is_import = ["from ", "import ", "use ", "package "].iter().any(|it| line.starts_with(it));
    has_marker || !(is_shown || is_import)
}

/// Tells a sentence from a line of code that a plan shows without a fence.
fn is_prose(line: &str) -> bool {
    let line = without_marker(line).trim();
    let outside_ticks: String = line.split('`').step_by(2).collect();
    let starts_in_lower_case = line.starts_with(|c: char| c.is_ascii_lowercase());
    let ends_as_code =
        line.ends_with([';', '{', '}']) || (starts_in_lower_case && line.ends_with([':', ')']));
    let is_assignment = outside_ticks.split_whitespace().take(4).any(|word| word.contains('='));
    let words = outside_ticks.split_whitespace().filter(|word| {
        word.trim_matches(|c: char| ".,:*!?".contains(c)).chars().all(char::is_alphabetic)
    });
    !ends_as_code && !is_assignment && (words.count() >= 3 || !outside_ticks.is_ascii())
}
