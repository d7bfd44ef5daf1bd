//! The plan under doubt, and places in it that follow their text through edits.

mod block;
mod edit;
mod line_index;
mod sentences;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use block::without_marked_block;
pub(crate) use block::{Mark, marks};
use descartes_plan::files;
pub(crate) use edit::Applied;
use line_index::LineIndex;
use sentences::Sentences;

use crate::digest::Digest;
use crate::text::{self, Squeezed};

/// How many repeats of a quote are followed.
const MOST_REPEATS: usize = 8;

/// A stretch of the plan that follows its text through later edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    revision: usize,
    start: usize,
    end: usize,
}

/// What one edit changed, without the text that it left as it was.
#[derive(Clone, Debug)]
struct Splice {
    replaced: Range<usize>,
    new_len: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    body: Arc<str>,
    lines: LineIndex,
    /// Most runs tie each of their doubts to some text, and never need these.
    sentences: Arc<OnceLock<Sentences>>,
    /// The line ending of each of its files.
    newlines: Vec<&'static str>,
    splices: Vec<Splice>,
}

pub(crate) fn is_blank(text: &str) -> bool {
    without_marked_block(text).trim_start_matches('\u{feff}').trim().is_empty()
}

fn newline_of(text: &str) -> &'static str {
    let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { "\r\n" } else { "\n" }
}

impl Plan {
    pub(crate) fn new(text: &str) -> Self {
        let files = files::split(text);
        let newlines = match files.as_slice() {
            [] => vec![newline_of(text)],
            files => files.iter().map(|file| newline_of(file.text)).collect(),
        };
        let body: Arc<str> = without_marked_block(text).into();
        let lines = LineIndex::of(&body);
        Self { body, lines, sentences: Arc::default(), newlines, splices: Vec::new() }
    }

    /// The line ending of the file that holds `offset`.
    fn newline_at(&self, offset: usize) -> &'static str {
        let file = files::split(&self.body).iter().rposition(|it| it.boundary.start <= offset);
        self.newlines.get(file.unwrap_or_default()).copied().unwrap_or("\n")
    }

    /// The plan without its marked block.
    pub(crate) fn body(&self) -> &Arc<str> {
        &self.body
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::of([&self.body])
    }

    /// How many edits have been applied.
    pub(crate) fn revision(&self) -> usize {
        self.splices.len()
    }

    pub(crate) fn with_marks(&self, marks: &[Mark<'_>]) -> String {
        block::append(&self.body, marks, self.newline_at(self.body.len()))
    }

    pub(crate) fn span(&self, Range { start, end }: Range<usize>) -> Span {
        Span { revision: self.revision(), start, end }
    }

    pub(crate) fn span_of_line(&self, line: usize) -> Option<Span> {
        Some(self.span(self.lines.range_of(line, &self.body)?))
    }

    /// The places where the plan says `quote`, white space aside.
    pub(crate) fn find(&self, quote: &str) -> Vec<Span> {
        let Some(quote) = Some(quote.trim()).filter(|it| !it.is_empty()) else { return Vec::new() };
        let exact = self.body.match_indices(quote).map(|(at, _)| at..at + quote.len());
        let mut found: Vec<_> = exact.take(MOST_REPEATS).collect();
        if found.is_empty() {
            let quote = text::squeeze(quote);
            found.extend(Squeezed::new(&self.body).find_all(&quote).take(MOST_REPEATS));
        }
        found.into_iter().map(|range| self.span(range)).collect()
    }

    pub(crate) fn find_first(&self, quote: &str) -> Option<Span> {
        self.find(quote).first().copied()
    }

    /// As [`find`](Self::find), or else the sentence that a misquote most likely means.
    pub(crate) fn find_roughly(&self, quote: &str) -> Vec<Span> {
        let mut found = self.find(quote);
        if found.is_empty() && !quote.trim().is_empty() {
            found.extend(self.closest_sentence(quote));
        }
        found
    }

    /// The sentence that says most of what `text` does.
    pub(crate) fn closest_sentence(&self, text: &str) -> Option<Span> {
        Some(self.span(self.sentences.get_or_init(|| Sentences::of(&self.body)).closest(text)?))
    }

    /// The span's bytes in the plan as it now stands.
    pub(crate) fn range(&self, span: Span) -> Range<usize> {
        self.range_at(span, self.revision())
    }

    fn range_at(&self, span: Span, revision: usize) -> Range<usize> {
        self.splices[span.revision..revision].iter().fold(span.start..span.end, |range, splice| {
            let Range { start, end } = splice.replaced;
            let moved = |offset: usize| offset - (end - start) + splice.new_len;
            let first =
                if range.start >= end { moved(range.start) } else { range.start.min(start) };
            let last = match range.end {
                last if last >= end => moved(last),
                last if last > start => start + splice.new_len,
                last => last,
            };
            first..last.max(first)
        })
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.body[self.range(span)]
    }

    /// The whole sentences that the span now touches.
    pub(crate) fn sentence(&self, span: Span) -> Span {
        self.span(descartes_plan::sentence_around(&self.body, self.range(span)))
    }

    /// The span's first line in the plan as it now stands.
    pub(crate) fn line_of(&self, span: Span) -> usize {
        self.line_at(self.range(span).start.min(self.body.len().saturating_sub(1)))
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.lines.line_at(offset)
    }

    /// Whether `edit` changed text within the span, or added some at its edge.
    pub(crate) fn reaches(&self, edit: &Applied, span: Span) -> bool {
        let changed = &self.splices[edit.revision].replaced;
        let range = self.range_at(span, edit.revision);
        if changed.is_empty() {
            (range.start..=range.end).contains(&changed.start)
        } else {
            changed.start < range.end && range.start < changed.end
        }
    }
}
