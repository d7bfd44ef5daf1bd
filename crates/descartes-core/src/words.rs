//! Reduces text to the words that carry its subject.
//!
//! The verifier's on-topic test and the ranked search share these rules, so a passage that a search
//! finds for a claim can be cited for it.

use std::collections::BTreeSet;

/// The distinct terms of `text`. See [`for_each_term`].
pub fn terms(text: &str) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for_each_term(text, |term| {
        if !terms.contains(term) {
            terms.insert(term.to_owned());
        }
    });
    terms
}

/// Calls `emit` with each term of `text`, in order and with repeats.
///
/// Terms are in lower case, lightly stemmed, and never stop words. An identifier gives its parts and
/// then itself whole. Chinese, Japanese and Korean text gives each pair of adjacent characters.
///
/// ```
/// let terms = descartes_core::words::terms("the MAX_RETRIES");
/// assert_eq!(Vec::from_iter(terms), ["max", "maxretries", "retry"]);
/// ```
pub fn for_each_term(text: &str, mut emit: impl FnMut(&str)) {
    let mut buffer = String::new();
    for token in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
        let mut rest = token;
        while let Some(first) = rest.chars().next() {
            let unspaced = is_unspaced(first);
            let end = rest.find(|c| is_unspaced(c) != unspaced).unwrap_or(rest.len());
            if unspaced {
                emit_pairs(&rest[..end], &mut emit);
            } else {
                emit_identifier(&rest[..end], &mut buffer, &mut emit);
            }
            rest = &rest[end..];
        }
    }
}

/// Whether `c` belongs to a script in which spaces do not mark off words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}')
}

fn emit_pairs(run: &str, emit: &mut impl FnMut(&str)) {
    let starts = run.char_indices().map(|(at, _)| at);
    let ends = run.char_indices().map(|(at, c)| at + c.len_utf8()).skip(1);
    let mut pairs = starts.zip(ends).peekable();
    if pairs.peek().is_none() {
        emit(run);
    }
    pairs.for_each(|(start, end)| emit(&run[start..end]));
}

fn emit_identifier(identifier: &str, buffer: &mut String, emit: &mut impl FnMut(&str)) {
    let mut parts = 0;
    for piece in identifier.split('_') {
        let mut rest = piece;
        while !rest.is_empty() {
            let (part, after) = rest.split_at(first_part_len(rest));
            buffer.clear();
            buffer.extend(part.chars().flat_map(char::to_lowercase));
            if buffer.chars().nth(1).is_some() && !is_stop_word(buffer) {
                stem(buffer);
                emit(buffer);
            }
            parts += 1;
            rest = after;
        }
    }
    if parts > 1 {
        buffer.clear();
        buffer.extend(identifier.chars().filter(|&c| c != '_').flat_map(char::to_lowercase));
        emit(buffer);
    }
}

/// The length of the first word of `parseHTTPReply`, `HTTPReply` or `sha256`.
fn first_part_len(piece: &str) -> usize {
    let mut chars = piece.char_indices().peekable();
    let Some((_, mut previous)) = chars.next() else { return 0 };
    while let Some((at, c)) = chars.next() {
        // The `s` of `URLs` is a plural, not the start of a word.
        let starts_word = chars
            .peek()
            .is_some_and(|&(next_at, next)| next.is_lowercase() && &piece[next_at..] != "s");
        let is_hump = c.is_uppercase() && (!previous.is_uppercase() || starts_word);
        if is_hump || c.is_numeric() != previous.is_numeric() {
            return at;
        }
        previous = c;
    }
    piece.len()
}

/// Brings `retries`, `retried` and `retrying` to one form. It need not be a word.
fn stem(word: &mut String) {
    const ENDINGS: [(&str, &str); 7] = [
        ("ies", "y"),
        ("ied", "y"),
        ("ations", "at"),
        ("ation", "at"),
        ("ings", ""),
        ("ing", ""),
        ("ed", ""),
    ];
    const SHORTEST_STEM: usize = 3;
    let fits = |&&(ending, with): &&(&str, &str)| {
        word.ends_with(ending) && word.len() - ending.len() + with.len() >= SHORTEST_STEM
    };
    if let Some((ending, with)) = ENDINGS.iter().find(fits) {
        word.truncate(word.len() - ending.len());
        word.push_str(with);
    } else if word.len() > SHORTEST_STEM && word.ends_with('s') && !word.ends_with("ss") {
        word.pop();
    }
    if word.len() > SHORTEST_STEM && word.ends_with('e') {
        word.pop();
    }
    if let [.., a, b] = word.as_bytes()
        && word.len() > SHORTEST_STEM
        && a == b
        && b"bgmnprt".contains(b)
    {
        word.pop();
    }
}

/// Whether a lower-case English word says nothing about a subject.
#[rustfmt::skip]
pub(crate) fn is_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "after" | "all" | "already" | "also" | "an" | "and" | "any" | "are" | "as"
        | "at" | "be" | "been" | "before" | "being" | "both" | "but" | "by" | "can" | "could"
        | "did" | "do" | "does" | "each" | "else" | "every" | "for" | "from" | "had" | "has"
        | "have" | "how" | "if" | "in" | "into" | "is" | "it" | "its" | "just" | "may" | "more"
        | "must" | "never" | "no" | "not" | "nothing" | "of" | "on" | "only" | "or" | "other"
        | "our" | "out" | "same" | "should" | "so" | "some" | "still" | "such" | "than" | "that"
        | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "to"
        | "up" | "use" | "used" | "uses" | "using" | "via" | "was" | "we" | "were" | "what" | "when"
        | "where" | "whether" | "which" | "while" | "who" | "why" | "will" | "with" | "without"
        | "would" | "you" | "your"
    )
}
