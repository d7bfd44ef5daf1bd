//! Picks the passages of one text that best match a query.

use std::ops::Range;

use descartes_syntax::guess::{self, declared_name, is_word_char};

use super::score::{Scorer, saturate};
use super::terms::Field;
use super::vocabulary::Vocabulary;
use crate::code_text::CodeText;

/// A longer line is taken in several pieces.
const PIECE_BYTES: usize = 240;
const PASSAGE_LINES: usize = 24;
const PASSAGE_BYTES: usize = 1600;
/// How long a passage may grow to hold all of a definition.
const DEFINITION_BYTES: usize = 6000;
/// How many pieces a passage shows before the one that it was chosen for.
const LEAD_PIECES: usize = 3;
/// The extra weight of that piece, which keeps the best line near the top.
const ANCHOR_WEIGHT: f32 = 0.5;
/// The weight of terms that stand side by side as in the query, as those of a quoted message do.
const PHRASE_WEIGHT: f32 = 1.5;
/// Repeats say less in a passage than in a whole text.
const SATURATION: f32 = 1.2;

/// A passage, by its place in the text.
pub(super) struct Window {
    pub(super) bytes: Range<usize>,
    pub(super) lines_before: usize,
    pub(super) score: f32,
    /// The last line in it that defines a name of the query, from 1.
    pub(super) defining_line: Option<usize>,
}

/// A line that is not blank, or a part of a long one.
struct Piece {
    bytes: Range<usize>,
    lines_before: usize,
    /// Where its terms are in [`Pieces::mentions`].
    mentions: Range<usize>,
    /// The worth of what it defines.
    definition: f32,
    /// The worth of the terms that it has side by side, as the query does.
    phrase: f32,
}

/// A text, as one query sees it.
struct Pieces<'a> {
    scorer: &'a Scorer<'a>,
    pieces: Vec<Piece>,
    /// The text's terms that are in the query, by their position there.
    mentions: Vec<usize>,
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
    let mut windows = Vocabulary::with(|vocabulary| Pieces::of(text, scorer, vocabulary)).windows();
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

impl Window {
    /// Goes on to the end of a definition that the query names, since any line of it may decide.
    pub(super) fn finish_definition(&mut self, path: &str, text: &str) {
        let Some(line) = self.defining_line else { return };
        let code = CodeText::new(path, text.to_owned());
        // Most definitions plainly end in the window, which spares their file the parser.
        let guessed = guess::definition_lines(code.lines(line - 1..code.line_count()));
        if guessed.is_none_or(|lines| code.bytes(0..line - 1 + lines).end > self.bytes.end) {
            let lines = self.lines_before..code.definition_around(line).end;
            self.bytes.end = self.bytes.end.max(code.bytes(code.head(lines, DEFINITION_BYTES)).end);
        }
    }
}

impl<'a> Pieces<'a> {
    fn of(text: &str, scorer: &'a Scorer<'a>, vocabulary: &mut Vocabulary) -> Self {
        let mut this = Self { scorer, pieces: Vec::new(), mentions: Vec::new() };
        let mut start = 0;
        for (lines_before, line) in text.split_inclusive('\n').enumerate() {
            let mut rest = line;
            while !rest.is_empty() {
                let (piece, after) = rest.split_at(cut_before(rest, PIECE_BYTES));
                if !piece.trim().is_empty() {
                    let first = this.mentions.len();
                    let phrase = this.note_mentions(piece, vocabulary);
                    let may_define = this.mentions.len() > first && rest.len() == line.len();
                    let defined = if may_define { declared_name(line) } else { None };
                    let defined =
                        defined.and_then(|name| scorer.query.position(vocabulary.name(name)?));
                    this.pieces.push(Piece {
                        bytes: start..start + piece.len(),
                        lines_before,
                        mentions: first..this.mentions.len(),
                        definition: defined
                            .map_or(0.0, |at| scorer.worths[at].of(Field::Definition)),
                        phrase,
                    });
                }
                start += piece.len();
                rest = after;
            }
        }
        this
    }

    /// Notes the query's terms in `piece`, and returns the worth of its best run of them.
    fn note_mentions(&mut self, piece: &str, vocabulary: &mut Vocabulary) -> f32 {
        let Scorer { query, worths, .. } = self.scorer;
        let (mut previous, mut run, mut best) = (None, 0.0, 0.0_f32);
        vocabulary.terms(piece, |term| {
            let at = query.position(term);
            run = match previous.zip(at) {
                Some((a, b)) if a != b && query.has_pair(a, b) => {
                    run + worths[b].mention.min(worths[a].mention)
                }
                _ => 0.0,
            };
            best = best.max(run);
            previous = at;
            self.mentions.extend(at);
        });
        best
    }

    /// A window around each piece that has a term of the query, or else around the first.
    fn windows(&self) -> Vec<Window> {
        let mut counts = vec![0; self.scorer.worths.len()];
        let anchors = self.pieces.iter().enumerate().filter(|(at, piece)| {
            !piece.mentions.is_empty() || (*at == 0 && self.mentions.is_empty())
        });
        anchors.map(|(anchor, _)| self.window(anchor, &mut counts)).collect()
    }

    fn window(&self, anchor: usize, counts: &mut [u16]) -> Window {
        let pieces = &self.pieces;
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
            defining_line: (pieces[first..=last].iter().rfind(|piece| piece.definition > 0.0))
                .map(|piece| piece.lines_before + 1),
            score: self.score(first, last, counts)
                + ANCHOR_WEIGHT * self.score(anchor, anchor, counts),
        }
    }

    /// `counts` is room to work in: all zero before, and after.
    fn score(&self, first: usize, last: usize, counts: &mut [u16]) -> f32 {
        let mentions =
            &self.mentions[self.pieces[first].mentions.start..self.pieces[last].mentions.end];
        mentions.iter().for_each(|&at| counts[at] += 1);
        let mentioned = mentions.iter().map(|&at| {
            let count = f32::from(std::mem::take(&mut counts[at]));
            self.scorer.worths[at].mention * saturate(count, SATURATION)
        });
        let best = |worth: fn(&Piece) -> f32| {
            self.pieces[first..=last].iter().map(worth).fold(0.0, f32::max)
        };
        mentioned.sum::<f32>()
            + best(|piece| piece.definition)
            + PHRASE_WEIGHT * best(|piece| piece.phrase)
    }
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
