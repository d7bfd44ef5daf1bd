//! Best-effort masking of key-shaped strings.
//!
//! No masked range holds a line break, a quote or half an escape, so lines and JSON stay whole.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Match, Regex};

const MASK: &str = "[masked]";

/// Keys that their issuers mark with a prefix, and JSON web tokens.
static PREFIXED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u) (?: \b | \\[nrt] ) (
            (?: sk- | [sr]k_(?:live|test)_ | whsec_ | gh[pousr]_ | github_pat_ | glpat- | xox[abeprs]-
              | xapp- | xai- | gsk_ | fw_ | hf_ | npm_ | pypi- | pplx- | dop_v1_ | shpat_ | GOCSPX-
              | AIza | ya29\. ) [\w-]{16,}
          | (?: AKIA | ASIA ) [A-Z0-9]{16} \b
          | django-insecure- [\w+=!@\#$%^&*()-]{16,}
          | SG\. [\w-]{16,} \. [\w-]{16,}
          | eyJ [\w-]{8,} \. eyJ [\w-]{4,} \. [\w-]*
        )",
    )
});

static URL_PASSWORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"://[^\s:/@"'`\\]*:([^\s/"'`\\]+)@"#));

/// The last part of an address that lets whoever knows it post.
static WEBHOOK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u)
        (?: (?: hooks\.slack\.com | discord(?:app)?\.com \\*/ api (?: \\*/ v\d+ )? \\*/ webhooks
              | webhook\.office\.com ) (?: \\*/ [\w@-]+ )* \\*/
          | api\.telegram\.org \\*/ bot\d+: )
        ( [\w-]{20,} )",
    )
});

const TELLING_NAME: &str = r"(?: key | token | secret | passw(?:or)?d | pwd | credential ) \w*";
/// Like [`GAP`], it may have been escaped for JSON any number of times.
const QUOTE: &str = r#"(?: \\* ["'`] )"#;
/// White space, which may run on to the next line.
const GAP: &str = r"(?: \\* \s | \\+ [nrt] )*";

/// What stands between a name and its value, in turn: an assignment, with room for a type and for
/// an opening bracket or YAML's `>-`; a `value` field beside the name; the end of a tag.
fn assignment() -> String {
    format!(
        r"(?: (?: {QUOTE} \]? )? (?: :\ ?&?(?:'static\ )?\w+\ | \ string\ )? [\ \t]*
                (?: := | => | [:=] ) {GAP} (?: (?: \( | [>|]-? ) {GAP} )?
            | {QUOTE}? {GAP} (?: [,\x7b] {GAP} )? {QUOTE}? (?: value | default ) {QUOTE}? \ * [:=] {GAP}
            | (?: {QUOTE} | </\w+> {GAP} <\w+ )? > {GAP} (?: <!\[CDATA\[ )? )"
    )
}

/// What leads from a name to a string that is its argument or its fallback, up to the quote.
fn argument() -> String {
    format!(
        r"{QUOTE}? [)\]]? {GAP} (?: [,(] | \|\| | \?[?:] | or | \.unwrap_or\( ) {GAP}
          (?: default \ * [:=] \ * )? b? {QUOTE}"
    )
}

/// A long word that is given to a telling name.
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
    let (assignment, argument) = (assignment(), argument());
    pattern(&format!(
        r"(?xi-u)
        (?: {TELLING_NAME} (?: {assignment} (?: b? {QUOTE} )? | {argument} ) | (?: bearer | basic ) \  )
        ( [\w+/=.~!@\#$%^*-]{{16,}} )"
    ))
});

/// A whole string that is given to a telling name. Between quotes, brackets are not code.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let (assignment, argument) = (assignment(), argument());
    pattern(&format!(
        r"(?xi-u) {TELLING_NAME} (?: {assignment} b? {QUOTE} | {argument} )
        ( [\w+/=.~!@\#$%^*&()?-]{{16,}} ) {QUOTE}"
    ))
});

static KEY_HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"));

/// What follows a key's header: the next marker, an escape, or a run of Base64.
static KEY_PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"-----|((?:[A-Za-z0-9+/=]|\\/)+)|\\u[0-9a-fA-F]{4}|\\+[nrt]?"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are constants, and the tests compile each")
}

/// Replaces key-shaped strings with `[masked]`.
///
/// It knows providers' key prefixes, private-key blocks, JSON web tokens, passwords in URLs, webhook
/// addresses, and long random values given to names such as `key`, `token` or `secret`. A secret
/// that looks like ordinary words gets through. Line numbers are kept, valid JSON stays valid, and
/// masking twice changes nothing more.
///
/// ```
/// let masked = descartes_repo::mask_secrets("url = postgres://app:hunter2@db/main");
/// assert_eq!(masked, "url = postgres://app:[masked]@db/main");
/// ```
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    // A mask can lay bare the start of a key that was glued to the one before it.
    while let Some(masked) = mask_once(&text) {
        text = Cow::Owned(masked);
    }
    text
}

fn mask_once(text: &str) -> Option<String> {
    let is_called = |value: &Match<'_>| text[value.end()..].starts_with('(');
    let keys = values(&PREFIXED, text).filter(|key| !is_name(key.as_str()));
    let passwords = values(&URL_PASSWORD, text).filter(|value| !is_placeholder(value.as_str()));
    let assigned =
        named(&ASSIGNED, text).filter(|value| looks_random(value.as_str()) && !is_called(value));
    let literals = named(&LITERAL, text)
        .filter(|value| looks_random(value.as_str()) || looks_scrambled(value.as_str()));
    let found = keys.chain(passwords).chain(values(&WEBHOOK, text)).chain(assigned).chain(literals);
    let mut secrets: Vec<_> = found.map(|secret| secret.range()).collect();
    secrets.extend(KEY_HEADER.find_iter(text).flat_map(|header| key_body(text, header.end())));
    if secrets.is_empty() {
        return None;
    }
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            masked.extend([&text[done..secret.start], MASK]);
        }
        done = done.max(secret.end);
    }
    masked.push_str(&text[done..]);
    Some(masked)
}

fn values<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Match<'a>> {
    pattern.captures_iter(text).filter_map(|found| found.get(1))
}

/// As [`values`], where what was taken for one name's value may end in the next name.
fn named<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Match<'a>> {
    /// Going back no further keeps the search linear.
    const LONGEST_NAME: usize = 64;
    let value_from = move |start| pattern.captures_at(text, start)?.get(1);
    std::iter::successors(value_from(0), move |last| {
        value_from(last.end() - last.len().min(LONGEST_NAME))
    })
}

/// The lines of the private key that starts at `start`, however they are quoted or indented.
///
/// Code that only mentions a header has no long run of Base64 after it, and is left alone.
fn key_body(text: &str, start: usize) -> Vec<Range<usize>> {
    const SHORTEST_FULL_LINE: usize = 20;
    /// Room for the fields of an encrypted key.
    const WIDEST_GAP: usize = 160;
    let rest = &text[start..];
    let (mut lines, mut short_lines) = (Vec::new(), Vec::new());
    let mut end = 0;
    for part in KEY_PART.captures_iter(rest) {
        let whole = part.get_match();
        if whole.start() - end > WIDEST_GAP {
            break;
        }
        let (run, range) = (whole.as_str(), start + whole.start()..start + whole.end());
        if run == "-----" {
            if !lines.is_empty() && rest[whole.end()..].starts_with("END") {
                lines.append(&mut short_lines);
            }
            break;
        }
        // Outside strings, JSON has only numbers and lower-case words.
        if part.get(1).is_none() || !run.contains(|c: char| c.is_uppercase() && c != 'E') {
            continue;
        }
        if run.len() >= 2 * SHORTEST_FULL_LINE
            || (run.len() >= SHORTEST_FULL_LINE && looks_random(run))
        {
            lines.push(range);
            end = whole.end();
        } else if !lines.is_empty() {
            short_lines.push(range);
        }
    }
    lines
}

/// Tells `hf_hub_download_with_retries` and `sk-fading-circle-large` from keys.
fn is_name(key: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.len() < 16 && letters.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    key.split(['-', '_']).all(is_word) && !looks_random(key) && !key.starts_with("xox")
}

/// `${PASSWORD}`, `{password}`, `<password>`, `%s`, or a mask.
fn is_placeholder(password: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    password.contains(['{', '<', '[', '('])
        || password.strip_prefix(['$', '%']).is_some_and(is_variable)
        || password.bytes().all(|byte| byte == b'*')
}

/// Random text switches between digits, small letters and capitals far more often than names do.
fn looks_random(value: &str) -> bool {
    let is_switch = |pair: &&[u8]| {
        let (a, b) = (pair[0], pair[1]);
        let is_hump = a.is_ascii_lowercase() && b.is_ascii_uppercase();
        let is_inside = a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
        is_inside && (is_hump || a.is_ascii_digit() != b.is_ascii_digit())
    };
    let switches = value.as_bytes().windows(2).filter(is_switch).count();
    let bytes_per_switch = if is_mostly_words(value) { 3 } else { 5 };
    switches >= 5 && switches * bytes_per_switch >= value.len()
}

/// A generated password, whose many sorts of symbol keep its letters and digits apart.
fn looks_scrambled(value: &str) -> bool {
    let symbols = "!@#$%^&*()+=?".chars().filter(|symbol| value.contains(*symbol));
    symbols.count() >= 4
        && value.contains(|c: char| c.is_ascii_digit())
        && !is_mostly_words(value)
        && !value.starts_with("$(")
}

fn is_mostly_words(value: &str) -> bool {
    let words = value.split(|c: char| !c.is_ascii_lowercase()).filter(|word| word.len() >= 3);
    // Each word counts with the capital or the separator before it.
    let in_words: usize = words
        .filter(|word| word.contains(['a', 'e', 'i', 'o', 'u']))
        .map(|word| word.len() + 1)
        .sum();
    in_words * 2 > value.len()
}
