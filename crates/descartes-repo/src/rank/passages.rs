//! Picks the passages of one text that best match a query.

use std::ops::Range;

use descartes_core::words::for_each_term;

use super::definition::{defined_name, is_word_char};
use super::score::{Scorer, saturate};
use super::terms::Term;

/// A longer line is taken in several pieces.
const PIECE_BYTES: usize = 240;
const PASSAGE_LINES: usize = 24;
const PASSAGE_BYTES: usize = 1600;
/// How many pieces a passage shows before the one that it was chosen for.
const LEAD_PIECES: usize = 3;
/// The extra weight of that piece, which keeps the best line near the top.
const ANCHOR_WEIGHT: f32 = 0.5;

/// A passage, by its place in the text.
pub(super) struct Window {
    pub(super) bytes: Range<usize>,
    pub(super) lines_before: usize,
    pub(super) score: f32,
}

/// A line that is not blank, or a part of a long one.
struct Piece {
    bytes: Range<usize>,
    lines_before: usize,
    /// Its terms that are in the query, by their position there.
    mentions: Vec<usize>,
    /// The worth of what it defines.
    definition: f32,
}

/// Up to `limit` passages, best first and apart. A text that matches by its path gives its start.
///
/// Where the text `is_continued`, a passage that reaches its end is left to the next section.
pub(super) fn best(
    text: &str,
    is_continued: bool,
    scorer: &Scorer<'_>,
    limit: usize,
) -> Vec<Window> {
    let pieces = pieces(text, scorer);
    let anchors = (0..pieces.len()).filter(|&at| !pieces[at].mentions.is_empty());
    let mut windows: Vec<_> = anchors.map(|anchor| window(&pieces, anchor, scorer)).collect();
    if windows.is_empty() && !pieces.is_empty() {
        windows.push(window(&pieces, 0, scorer));
    }
    windows.retain(|window| !is_continued || window.bytes.end < text.len());
    windows.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut best: Vec<Window> = Vec::new();
    for window in windows {
        if best.len() < limit && !best.iter().any(|other| overlap(&other.bytes, &window.bytes)) {
            best.push(window);
        }
    }
    best
}

fn pieces(text: &str, scorer: &Scorer<'_>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (lines_before, line) in text.split_inclusive('\n').enumerate() {
        let mut rest = line;
        let mut defined = defined_name(line).and_then(Term::of_name);
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(cut_before(rest, PIECE_BYTES));
            if !piece.trim().is_empty() {
                let mut mentions = Vec::new();
                for_each_term(piece, |term| mentions.extend(scorer.query.position(Term::of(term))));
                let defined = defined.take().and_then(|term| scorer.query.position(term));
                let definition = defined.map_or(0.0, |at| scorer.worths[at].definition);
                pieces.push(Piece {
                    bytes: start..start + piece.len(),
                    lines_before,
                    mentions,
                    definition,
                });
            }
            start += piece.len();
            rest = after;
        }
    }
    pieces
}

fn window(pieces: &[Piece], anchor: usize, scorer: &Scorer<'_>) -> Window {
    let fits = |first: usize, last: usize| {
        pieces[last].bytes.end - pieces[first].bytes.start <= PASSAGE_BYTES
            && pieces[last].lines_before - pieces[first].lines_before < PASSAGE_LINES
    };
    let mut leads = anchor.saturating_sub(LEAD_PIECES)..anchor;
    let first = leads.find(|&first| fits(first, anchor)).unwrap_or(anchor);
    let last =
        (anchor..pieces.len()).take_while(|&last| fits(first, last)).last().unwrap_or(anchor);
    Window {
        bytes: pieces[first].bytes.start..pieces[last].bytes.end,
        lines_before: pieces[first].lines_before,
        score: score(&pieces[first..=last], scorer)
            + ANCHOR_WEIGHT * score(&pieces[anchor..=anchor], scorer),
    }
}

fn score(pieces: &[Piece], scorer: &Scorer<'_>) -> f32 {
    let mut mentions: Vec<_> = pieces.iter().flat_map(|piece| &piece.mentions).collect();
    mentions.sort_unstable();
    let terms = mentions.chunk_by(|a, b| a == b);
    let mentioned = terms.map(|same| scorer.worths[*same[0]].mention * saturate(same.len() as f32));
    mentioned.sum::<f32>() + pieces.iter().map(|piece| piece.definition).fold(0.0, f32::max)
}

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// A place to cut `text`, at or a little before `most`: after a line, else after a word.
pub(super) fn cut_before(text: &str, most: usize) -> usize {
    if most >= text.len() {
        return text.len();
    }
    let end = text.floor_char_boundary(most);
    let start = text.floor_char_boundary(end.saturating_sub(PIECE_BYTES / 2));
    let near = &text[start..end];
    let mark = near.rfind('\n').or_else(|| near.rfind(' '));
    let mark = mark.or_else(|| near.rfind(|c: char| c.is_ascii() && !is_word_char(c)));
    mark.map_or(end, |at| start + at + 1)
}
