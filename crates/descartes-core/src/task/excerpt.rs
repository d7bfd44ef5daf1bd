//! Lines of a source, cut to fit a task.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::evidence::{Origin, Passage};
use crate::words;

/// The most evidence in one task.
pub(crate) const EVIDENCE_CHARS: usize = 14_000;
const MOST_PASSAGE_CHARS: usize = 3000;
/// An agent can open a file, so it needs only enough to see whether to.
const POINTER_CHARS: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Excerpt {
    pub(crate) source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) end_line: Option<usize>,
    pub(crate) text: String,
}

impl From<Passage> for Excerpt {
    fn from(Passage { source, start_line, end_line, text }: Passage) -> Self {
        let text = text.replace("\r\n", "\n");
        Self { source, line: Some(start_line), end_line: Some(end_line), text }
    }
}

impl Excerpt {
    /// Keeps the first `room` bytes of `excerpts`, in whole lines unless the first is longer.
    pub(crate) fn fit_all(excerpts: &mut Vec<Self>, mut room: usize) {
        let fits = |it: &&Self| room.checked_sub(it.text.len()).map(|left| room = left).is_some();
        let whole = excerpts.iter().take_while(fits).count();
        excerpts.truncate(whole + 1);
        let Some(last) = excerpts.get_mut(whole) else { return };
        let end = last.text.floor_char_boundary(room);
        let end = last.text[..end].rfind('\n').unwrap_or(if whole == 0 { end } else { 0 });
        last.text.truncate(end);
        last.end_line = last.line.map(|line| line.saturating_add(last.text.matches('\n').count()));
        if end == 0 {
            excerpts.pop();
        }
    }
}

/// Takes each doubt's best passage, then each one's second best, and so on while there is room.
/// Each doubt comes as its query and its passages. Returns what fits, and how many did not.
pub(crate) fn fit(
    doubts: &[(String, &[Passage])],
    room: usize,
    is_for_agent: bool,
) -> (Vec<Excerpt>, usize) {
    // Every doubt is sure of its best passage.
    let share = (room / doubts.len().max(1)).min(MOST_PASSAGE_CHARS);
    let deepest = doubts.iter().map(|(_, passages)| passages.len()).max().unwrap_or(0);
    let (mut excerpts, mut used, mut left_out) = (Vec::<Excerpt>::new(), 0, 0);
    for rank in 0..deepest {
        for (query, passages) in doubts {
            let Some(passage) = passages.get(rank) else { continue };
            let can_open =
                is_for_agent && matches!(Origin::of(&passage.source), Origin::Code | Origin::Docs);
            let excerpt = focus(passage, query, if can_open { POINTER_CHARS } else { share });
            let shows_it = |shown: &Excerpt| {
                shown.source == excerpt.source && shown.text.contains(&excerpt.text)
            };
            if excerpts.iter().any(shows_it) {
                continue;
            }
            if used + excerpt.text.len() <= room {
                used += excerpt.text.len();
                excerpts.push(excerpt);
            } else {
                left_out += 1;
            }
        }
    }
    (excerpts, left_out)
}

/// The part of a passage, of at most `room` bytes, around the place that best matches `query`.
fn focus(passage: &Passage, query: &str, room: usize) -> Excerpt {
    let text = passage.text.as_str();
    let (mut start, mut end) = (0, text.len());
    if text.len() > room {
        let best = best_offset(text, &words::terms(query), room / 2);
        // What follows a match, such as a function's body, says more than what precedes it.
        start = text.ceil_char_boundary(best.saturating_sub(room / 3).min(text.len() - room));
        end = text.floor_char_boundary(start + room);
        if start > 0 && start < best {
            start += text[start..best].find('\n').map_or(0, |at| at + 1);
        }
        if end < text.len() && best < end {
            end = text[best..end].rfind('\n').map_or(end, |at| best + at);
        }
    }
    let line = passage.start_line + text[..start].matches('\n').count();
    Excerpt {
        source: passage.source.clone(),
        line: (Origin::of(&passage.source) != Origin::Web).then_some(line),
        end_line: None,
        text: text[start..end].replace("\r\n", "\n"),
    }
}

/// The start of the line, or piece of a long line, that has the most of `wanted`.
fn best_offset(text: &str, wanted: &BTreeSet<String>, piece_bytes: usize) -> usize {
    let (mut best, mut best_score, mut start) = (0, 0, 0);
    while start < text.len() {
        let limit = text.ceil_char_boundary(start + piece_bytes.max(1));
        let end = text[start..limit].find('\n').map_or(limit, |at| start + at + 1);
        let score = words::terms(&text[start..end]).intersection(wanted).count();
        if score > best_score {
            (best, best_score) = (start, score);
        }
        start = end;
    }
    best
}
