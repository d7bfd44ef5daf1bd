//! Turns prose into words, marks and the things that may be names.

use super::cues::{self, Cue, Hedge, Link};
use crate::wording::has_hump;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// Text between backticks, or a word that is shaped like code.
    Code {
        text: &'a str,
        offset: usize,
        is_quoted: bool,
    },
    Cue(Cue),
    Word(&'a str),
    Comma,
    Colon,
    Dash,
    Arrow,
    Open,
    Close,
    /// The border of a table's cell.
    Cell,
    /// A Japanese or Korean particle that makes the name before it a place.
    Place,
    /// The end of a sentence.
    Stop,
}

/// `offset` is where `text` starts in the plan.
pub(super) fn tokens(text: &str, offset: usize) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        at += if c == '`' {
            quoted(rest, offset + at, &mut tokens)
        } else if let Some(arrow) = ["->", "=>", "→", "⇒"].iter().find(|a| rest.starts_with(**a))
        {
            tokens.push(Token::Arrow);
            arrow.len()
        } else if let Some(path) = quoted_path(rest) {
            tokens.push(Token::Code { text: path, offset: offset + at, is_quoted: true });
            path.len() + 2
        } else if cues::is_unspaced(c) {
            let len = rest.find(|c| !cues::is_unspaced(c)).unwrap_or(rest.len());
            unspaced(&rest[..len], &mut tokens);
            len
        } else if is_word_part(c) && !matches!(c, ':' | '\'' | '’') {
            word(rest, offset + at, &mut tokens)
        } else {
            tokens.extend(mark(c, &rest[c.len_utf8()..]));
            c.len_utf8()
        };
    }
    tokens
}

/// Particles are too short to be told inside a run, so they count only beside a name.
fn unspaced<'a>(run: &'a str, tokens: &mut Vec<Token<'a>>) {
    let particle = run.trim_start_matches("ファイル").trim_start_matches("파일");
    if matches!(tokens.last(), Some(Token::Code { .. })) && particle.starts_with(['に', 'へ', '에'])
    {
        tokens.push(Token::Place);
    }
    let before = tokens.len();
    tokens.extend(cues::within(run).map(Token::Cue));
    if run.ends_with(['给', '給']) || matches!(run, "向" | "往") {
        tokens.push(Token::Cue(Cue::Link(Link::To)));
    }
    if tokens.len() == before {
        tokens.push(Token::Word(run));
    }
}

fn mark(c: char, after: &str) -> Option<Token<'static>> {
    Some(match c {
        ',' | '，' | '、' => Token::Comma,
        ':' | '：' => Token::Colon,
        '—' | '–' => Token::Dash,
        '(' | '（' => Token::Open,
        ')' | '）' => Token::Close,
        '|' => Token::Cell,
        ';' | '!' | '。' | '；' | '！' => Token::Stop,
        // A question supposes, and its mark comes last, so the cue is put where a hedge is looked for.
        '?' | '？' => Token::Cue(Cue::Hedge(Hedge::Aside)),
        // Plain text often ends a step with nothing but the line.
        '\n' if after.trim_start_matches([' ', '\t', '>', '*']).starts_with(starts_step) => {
            Token::Stop
        }
        _ => return None,
    })
}

fn starts_step(c: char) -> bool {
    c.is_uppercase() || c.is_ascii_digit() || cues::is_unspaced(c) || matches!(c, '-' | '•')
}

fn quoted<'a>(rest: &'a str, offset: usize, tokens: &mut Vec<Token<'a>>) -> usize {
    const LONGEST_SPAN: usize = 1000;
    let ticks = rest.len() - rest.trim_start_matches('`').len();
    let inside = &rest[ticks..rest.floor_char_boundary(ticks + LONGEST_SPAN)];
    let Some(len) = inside.find(&rest[..ticks]) else { return ticks };
    tokens.push(Token::Code { text: inside[..len].trim(), offset, is_quoted: true });
    len + 2 * ticks
}

/// A path in double quotes, which is how plain text keeps its spaces.
fn quoted_path(rest: &str) -> Option<&str> {
    let (inside, _) = rest.strip_prefix('"')?.split_once('"')?;
    let starts_as_path = inside.split(' ').next()?.contains(['/', '\\']);
    let is_path =
        starts_as_path && !inside.contains(['\n', '`']) && super::name::is_file_name(inside);
    is_path.then_some(inside)
}

fn is_word_part(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{36f}');
    (c.is_alphanumeric() && !cues::is_unspaced(c)) || is_accent || "_-./\\:'’@#$~=".contains(c)
}

/// A path goes on over a name in brackets, as a route's does: `app/(shop)/[id].tsx`.
fn word_len(text: &str) -> usize {
    let mut len = 0;
    loop {
        len += text[len..].find(|c| !is_word_part(c)).unwrap_or(text.len() - len);
        let rest = &text[len..];
        let inside = rest.trim_start_matches(['[', '(']);
        let closing = inside.trim_start_matches(|c: char| c.is_alphanumeric() || "._-".contains(c));
        let after = closing.trim_start_matches([']', ')']);
        let is_bracketed = inside.len() < rest.len() && after.len() < closing.len();
        if !(text[..len].ends_with('/') && is_bracketed && after.starts_with(['/', '.'])) {
            return len;
        }
        len = text.len() - after.len();
    }
}

fn word<'a>(rest: &'a str, offset: usize, tokens: &mut Vec<Token<'a>>) -> usize {
    let mut len = word_len(rest);
    let is_pattern =
        rest[len..].starts_with(['*', '<', '{']) && rest[..len].ends_with(['/', '_', '-']);
    if is_pattern {
        tokens.push(Token::Word(""));
        return rest.find(char::is_whitespace).unwrap_or(rest.len());
    }
    if rest[len..].starts_with("()") {
        len += 2;
    }
    let text = rest[..len].trim_end_matches(['.', ':', '\'', '’']);
    let ending = &rest[text.len()..len];
    let lower = text.to_lowercase().replace('’', "'");
    let cue = cues::of(lower.trim_matches('_')).filter(|_| !lower.trim_matches('_').contains('_'));
    match cue {
        _ if matches!(text, "-" | "--") => tokens.push(Token::Dash),
        _ if !text.contains(char::is_alphanumeric) => {}
        None if is_shaped_like_code(text) => {
            tokens.push(Token::Code { text, offset, is_quoted: false })
        }
        _ => {
            let gap = rest[len..].len() - rest[len..].trim_start().len();
            if let Some((cue, more)) =
                phrase(&lower, &rest[len + gap..]).filter(|_| ending.is_empty())
            {
                tokens.push(Token::Cue(cue));
                return len + gap + more;
            }
            tokens.push(cue.map_or(Token::Word(text), Token::Cue));
        }
    }
    if ending.contains(':') {
        tokens.push(Token::Colon);
    } else if ending.contains('.') && !matches!(lower.as_str(), "e.g" | "i.e" | "z.b" | "vs" | "cf")
    {
        tokens.push(Token::Stop);
    }
    len
}

/// The cue of a phrase that starts with `first`, and how much of `after` it takes.
fn phrase(first: &str, after: &str) -> Option<(Cue, usize)> {
    if matches!(first, "line" | "lines")
        && after.starts_with(|c: char| c.is_ascii_digit() || c == '~')
    {
        return Some((Cue::Exists, 0));
    }
    let mut joined = first.to_owned();
    let mut taken = 0;
    for _ in 0..2 {
        let rest = after[taken..].trim_start_matches(' ');
        let len: usize =
            rest.chars().take(16).take_while(|c| c.is_alphabetic()).map(char::len_utf8).sum();
        taken = after.len() - rest.len() + len;
        joined.push('_');
        joined.push_str(&rest[..len].to_lowercase());
        if let Some(cue) = cues::of(&joined) {
            return Some((cue, taken));
        }
    }
    // "To" before a verb is no preposition.
    let next = after.split(|c: char| !c.is_alphabetic()).next().filter(|_| first == "to")?;
    match cues::of(next) {
        Some(Cue::Verb(_)) => Some((Cue::Purpose, 0)),
        _ => Some((Cue::Link(Link::To), 0)),
    }
}

fn is_shaped_like_code(word: &str) -> bool {
    has_hump(word)
        || word.starts_with("--")
        || word.ends_with("()")
        || word.contains("::")
        || word.contains(['/', '\\', '.', '@'])
        || word.trim_matches('_').contains('_')
}
