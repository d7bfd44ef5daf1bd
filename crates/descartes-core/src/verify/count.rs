//! Checks a claimed count against the program's own search.

use std::collections::BTreeSet;

use super::{Accepted, Rejection, shares_term, shown};
use crate::evidence::{Search, Tally, Target};
use crate::text::counted;
use crate::{Receipt, SearchReceipt, words};

const MOST_LITERAL_BYTES: usize = 200;
const MOST_UNSPACED_CHARS: usize = 7;
/// Words that open a declaration in some language, where a run of plain words is still code.
const KEYWORDS: [&str; 24] = [
    "abstract",
    "alter",
    "async",
    "class",
    "const",
    "create",
    "def",
    "delete",
    "drop",
    "export",
    "extern",
    "fn",
    "from",
    "func",
    "impl",
    "import",
    "insert",
    "private",
    "protected",
    "pub",
    "public",
    "select",
    "static",
    "type",
];

/// Words that give a sentence away, even after a keyword.
const VERBS: [&str; 9] = ["are", "does", "has", "have", "is", "never", "the", "was", "were"];

/// Whether `text` is a name, a path or a code fragment. No file holds an invented sentence, so
/// finding one absent would prove nothing.
pub(crate) fn is_literal(text: &str) -> bool {
    (2..=MOST_LITERAL_BYTES).contains(&text.trim().len())
        && !text.contains(['\n', '\r'])
        && !is_sentence(text)
}

fn is_sentence(text: &str) -> bool {
    let is_plain = |word: &&&str| {
        word.trim_end_matches(['.', ',', '?', '!']).chars().all(|c| c.is_alphabetic() || c == '\'')
    };
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let plain = tokens.iter().filter(is_plain).count();
    let has_syntax =
        text.contains(['=', ';', '{', '<', '"']) || text.trim_end().ends_with([':', '(']);
    let has_verb = tokens.iter().any(|word| VERBS.contains(word));
    let has_filler = tokens.iter().any(|word| words::is_stop_word(&word.to_lowercase()));
    let declares = tokens.first().is_some_and(|first| {
        KEYWORDS.iter().any(|keyword| first == keyword || *first == keyword.to_uppercase())
    });
    let reads_as_prose = match plain {
        0..=1 => false,
        2 => !has_syntax && has_verb && tokens.len() > plain,
        3..=6 => !has_syntax && (has_verb || (!declares && (has_filler || plain == tokens.len()))),
        _ => true,
    };
    reads_as_prose || text.chars().filter(|&c| words::is_unspaced(c)).count() > MOST_UNSPACED_CHARS
}

pub(super) fn accept(
    search: &Search,
    tally: &Tally,
    claimed: usize,
    topic: &BTreeSet<String>,
) -> Result<Accepted, Rejection> {
    let literal = || shown(&search.literal);
    if tally.unread > 0 {
        return Err(Rejection::Incomplete(literal()));
    }
    if tally.searched == 0 {
        return Err(Rejection::EmptyScope(literal()));
    }
    if tally.count != claimed {
        return Err(Rejection::WrongCount(searched_for(search, tally), claimed));
    }
    if let Some(file) = file_named_absent(search, tally) {
        return Err(Rejection::FileExists(literal(), file.clone()));
    }
    Ok(Accepted {
        receipt: receipt(search, tally),
        is_on_topic: shares_term(&search.literal, topic),
    })
}

/// The file that a path names, when no line mentions that path: such a zero is not absence.
pub(super) fn file_named_absent<'a>(search: &Search, tally: &'a Tally) -> Option<&'a String> {
    tally.named_file.as_ref().filter(|_| tally.count == 0 && search.literal.contains(['/', '.']))
}

pub(super) fn receipt(search: &Search, tally: &Tally) -> Receipt {
    let mut scope = counted(tally.searched, "file");
    if search.target == Target::Paths {
        scope = format!("the paths of {scope}");
    }
    if let Some(within) = &search.within {
        scope += &format!(" matching {}", shown(within));
    }
    if tally.excluded > 0 {
        scope += &format!("; {} left out as binary, secret or a plan", tally.excluded);
    }
    Receipt::Search(SearchReceipt {
        search: search.literal.clone(),
        within: search.within.clone(),
        target: search.target,
        count: tally.count,
        scope,
        hits: tally.hits.clone(),
    })
}

/// A search's result in words, with the places of its first hits.
pub(crate) fn searched_for(search: &Search, tally: &Tally) -> String {
    let mut places: Vec<_> =
        tally.hits.iter().map(|hit| format!("{}:{}", hit.source, hit.line)).collect();
    if tally.count > places.len() {
        places.push("…".into());
    }
    let places =
        if places.is_empty() { String::new() } else { format!(" ({})", places.join(", ")) };
    format!("`{}` is on {}{places}", shown(&search.literal), counted(tally.count, "line"))
}
