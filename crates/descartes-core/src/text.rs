//! Small operations on text that several modules share.

use std::borrow::Cow;
use std::ops::Range;

/// Shortens `text` to `max_chars`, marking the cut with an ellipsis.
pub(crate) fn clip(text: &str, max_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Joins the lines of `text` and collapses its white space.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Removes all white space.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

/// A claim reduced to what two statements of it share. Symbols stay: `a < b` is not `a > b`. So does
/// the case of an identifier that has an underscore or a hump.
pub(crate) fn normalise(claim: &str) -> String {
    let unmarked = claim.replace(['`', '"', '\'', '‘', '’', '“', '”'], "");
    let words =
        unmarked.split_whitespace().map(|word| fold_case(word.trim_end_matches([',', ';'])));
    words.collect::<Vec<_>>().join(" ").trim_end_matches(['.', '!', '?', '。', ' ']).to_owned()
}

/// An ordinary word in lower case, and an identifier as it is.
pub(crate) fn fold_case(word: &str) -> String {
    let has_hump =
        word.contains(char::is_lowercase) && word.chars().skip(1).any(char::is_uppercase);
    if word.contains('_') || has_hump { word.to_owned() } else { word.to_lowercase() }
}

/// `1 doubt`, `2 doubts`, `2 passes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// For fields that are left out when they say nothing.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The line, from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// A text that can be searched with its white space ignored.
pub(crate) struct Squeezed<'a> {
    original: &'a str,
    squeezed: String,
}

impl<'a> Squeezed<'a> {
    pub(crate) fn new(original: &'a str) -> Self {
        Self { original, squeezed: squeeze(original) }
    }

    /// The ranges of the original text that equal `needle`, which has no white space.
    pub(crate) fn find_all(&self, needle: &str) -> impl Iterator<Item = Range<usize>> {
        let mut visible = self.original.char_indices().filter(|(_, c)| !c.is_whitespace());
        let mut consumed = 0;
        self.squeezed.match_indices(needle).filter_map(move |(at, _)| {
            let mut start = None;
            for (offset, c) in visible.by_ref() {
                if consumed == at {
                    start = Some(offset);
                }
                consumed += c.len_utf8();
                if consumed >= at + needle.len() {
                    return Some(start?..offset + c.len_utf8());
                }
            }
            None
        })
    }
}
