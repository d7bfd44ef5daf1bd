//! The one piece of markup that outside prose may keep: `code` in backticks.

/// Part of a sentence.
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) is_code: bool,
}

/// Splits `text` at its backticks. If they don't pair up plainly, all of it is prose.
pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return vec![Piece { text, is_code: false }];
    }
    let parts = text.split('`').zip([false, true].into_iter().cycle());
    parts.map(|(text, is_code)| Piece { text, is_code }).collect()
}

/// `text` without line breaks, so that none of it can pass for a heading or a verdict.
pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
