//! What a stretch of a plan speaks of.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::{lines, without_marker};

/// Words that take the state of the code for granted.
const PRESUMING: [&str; 3] = ["already", "currently", "existing"];
/// Orders that can only be about something that is there.
const ALTERING: [&str; 9] =
    ["change", "extend", "modify", "refactor", "remove", "rename", "replace", "rewrite", "update"];
/// How far a sentence is followed in each direction. Code and tables have no full stops.
const SENTENCE_REACH_BYTES: usize = 300;

/// The words of `text` that are written as code or shaped like it, and the segments of each.
///
/// ```
/// let names = descartes_plan::code_names("Call `db.open()` from the MainView, then test.");
/// assert_eq!(Vec::from_iter(names), ["MainView", "db", "db.open", "open"]);
/// ```
pub fn code_names(text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for line in lines(text).filter(|line| !line.is_boundary) {
        for (index, span) in line.text.split('`').enumerate() {
            let is_code = line.is_code || index % 2 == 1;
            for word in span.split(|c| !is_in_name(c) && c != '(') {
                let is_call = word.ends_with('(') && word.len() > 1;
                for name in word.split('(').map(|name| name.trim_end_matches(['.', '-'])) {
                    if is_code || is_call || is_shaped_like_code(name) {
                        names.insert(name);
                        names.extend(name.split(['.', '/']));
                    }
                }
            }
        }
    }
    names.retain(|name| name.contains(char::is_alphabetic));
    names
}

/// The name by which [`code_names`] would list a reference such as `Store::open()` or `a.rs:12`.
pub fn code_name(reference: &str) -> &str {
    let mut names =
        reference.split(|c| !is_in_name(c)).map(|name| name.trim_end_matches(['.', '-']));
    names.rfind(|name| name.contains(char::is_alphabetic)).unwrap_or(reference)
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_./-".contains(c)
}

fn is_shaped_like_code(word: &str) -> bool {
    let is_dotted = word.split_once('.').is_some_and(|(stem, _)| stem.len() > 1);
    has_hump(word) || is_dotted || word.trim_matches('_').contains('_') || word.starts_with("--")
}

/// Whether a capital follows a small letter.
pub(crate) fn has_hump(word: &str) -> bool {
    word.as_bytes().windows(2).any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase())
}

/// Whether `text` says how the code is today, or gives an order to alter it.
pub fn speaks_of_existing_code(text: &str) -> bool {
    let is_among = |word: &str, list: &[&str]| list.iter().any(|it| word.eq_ignore_ascii_case(it));
    lines(text).filter(|line| !line.is_code).any(|line| {
        let step = without_marker(line.text);
        let mut words = step.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let is_order = step.trim_start_matches('*').starts_with(char::is_uppercase)
            && !line.text.starts_with('#')
            && words.clone().next().is_some_and(|first| is_among(first, &ALTERING));
        is_order || words.any(|word| is_among(word, &PRESUMING))
    })
}

/// Widens `range` to the sentences that it touches, without a list marker before them.
pub fn sentence_around(plan: &str, range: Range<usize>) -> Range<usize> {
    let floor = plan.ceil_char_boundary(range.start.saturating_sub(SENTENCE_REACH_BYTES));
    let ceiling = plan.floor_char_boundary(range.end + SENTENCE_REACH_BYTES);
    let is_break = |&at: &usize| plan.is_char_boundary(at) && ends_sentence(plan, at);
    let start = (floor..=range.start).rev().find(is_break).unwrap_or(floor);
    let end = (range.end..ceiling).find(is_break).unwrap_or(ceiling);
    let sentence = plan[start..end].trim_end();
    let end = start + sentence.len();
    end - without_marker(sentence.trim_start()).len()..end
}

fn ends_sentence(plan: &str, at: usize) -> bool {
    let (before, after) = plan.split_at(at);
    let opens_block = |line: &str| {
        without_marker(line).len() < line.len()
            || line.trim().is_empty()
            || line.trim_start().starts_with(['|', '~'])
            || line.trim_start().starts_with("```")
    };
    let is_full_stop = before.ends_with(['.', '!', '?']) && after.starts_with(char::is_whitespace);
    let next_line = after.strip_prefix('\n').and_then(|rest| rest.lines().next());
    is_full_stop || before.ends_with(['。', '！', '？']) || next_line.is_some_and(opens_block)
}
