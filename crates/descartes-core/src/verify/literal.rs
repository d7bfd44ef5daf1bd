//! Which texts can be searched for, and whose absence shows anything.

use crate::words;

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

/// Words that stand beside a name in code, though they also open sentences.
const OTHER_KEYWORDS: [&str; 12] = [
    "crate",
    "derive",
    "enum",
    "function",
    "interface",
    "let",
    "mod",
    "new",
    "self",
    "struct",
    "trait",
    "var",
];

/// Words that give a sentence away, even after a keyword.
const VERBS: [&str; 9] = ["are", "does", "has", "have", "is", "never", "the", "was", "were"];
/// What only a regular expression would hold.
const PATTERN_MARKS: [&str; 10] =
    ["\\(", "\\.", "\\[", "\\b", "\\d", "\\s", "\\w", "\\|", ".*", ".+"];
/// So many plain words are prose, even if a file holds them.
const PROSE_WORDS: usize = 6;

/// Whether `text` can be searched for: a name, a path or a code fragment on one line.
pub(crate) fn is_literal(text: &str) -> bool {
    (2..=MOST_LITERAL_BYTES).contains(&text.trim().len())
        && !text.contains(['\n', '\r'])
        && plain_words(text) < PROSE_WORDS
}

/// Whether finding `literal` nowhere would say anything. No file holds an invented sentence, nor a
/// pattern that was meant for grep.
pub(crate) fn can_show_absence(literal: &str) -> bool {
    let is_alternation = literal.contains('|') && !literal.contains([' ', '(']);
    let is_pattern = is_alternation
        || literal.starts_with('^')
        || PATTERN_MARKS.iter().any(|mark| literal.contains(mark));
    !is_pattern && !is_sentence(literal)
}

/// Whether each name in `literal`, keywords aside, stands whole in one of `texts`.
pub(super) fn is_named(literal: &str, texts: &[&str]) -> bool {
    fn names(text: &str) -> impl Iterator<Item = &str> {
        let is_in_name = |c: char| (c.is_alphanumeric() || c == '_') && !words::is_unspaced(c);
        text.split(move |c| !is_in_name(c)).filter(|name| name.len() > 1)
    }
    let is_syntax = |name: &str| {
        let name = name.to_lowercase();
        KEYWORDS.contains(&name.as_str())
            || OTHER_KEYWORDS.contains(&name.as_str())
            || words::is_stop_word(&name)
    };
    // A sentence may have given an ordinary word its capital.
    let is_there = |name: &str| {
        let is_plain = name.chars().all(char::is_lowercase);
        let mut all = texts.iter().flat_map(|text| names(text));
        all.any(|word| word == name || (is_plain && word.eq_ignore_ascii_case(name)))
    };
    let mut wanted = names(literal).filter(|name| !is_syntax(name)).peekable();
    if wanted.peek().is_none() {
        return texts.iter().any(|text| text.contains(literal.trim()));
    }
    // Two words of prose do not make a name by being joined.
    let is_whole = |joined: &str| {
        let is_code =
            |name| texts.iter().any(|text| descartes_plan::code_names(text).contains(name));
        let mut own = names(joined).filter(|name| !is_syntax(name));
        names(joined).nth(1).is_none()
            || texts.iter().any(|text| text.contains(joined))
            || own.any(is_code)
    };
    wanted.all(is_there) && literal.split([' ', '(', ')', ',']).all(is_whole)
}

fn plain_words(text: &str) -> usize {
    let is_plain = |word: &&str| {
        let word = word.trim_matches(['.', ',', '?', '!', ':', '"']);
        !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '\'')
    };
    text.split_whitespace().filter(is_plain).count()
}

fn is_sentence(text: &str) -> bool {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let has_verb = tokens.iter().any(|word| VERBS.contains(word));
    let declares = tokens.first().is_some_and(|first| {
        KEYWORDS.iter().any(|keyword| first == keyword || *first == keyword.to_uppercase())
    });
    let reads_as_prose = match plain_words(text) {
        _ if text.contains(['=', ';', '{', '<']) => false,
        0 | 1 => false,
        _ => has_verb || (!declares && tokens.len() > 2),
    };
    reads_as_prose || text.chars().filter(|&c| words::is_unspaced(c)).count() > MOST_UNSPACED_CHARS
}
