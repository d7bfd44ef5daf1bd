//! Reads the file that a sentence gives as a name's place.

use super::cues::{Cue, Link, Verb};
use super::name;
use super::stance::Frame;
use super::tokens::Token;

/// The file of the first "in `file`" among a few words.
pub(super) fn home<'a>(words: &[Token<'a>]) -> Option<&'a str> {
    let is_link =
        |token: &&Token<'_>| matches!(token, Token::Cue(Cue::Link(Link::In | Link::From)));
    let mut place = words.iter().take(10).skip_while(|token| !is_link(token)).take(4);
    place.find_map(|token| match *token {
        Token::Code { text, .. } if name::is_file_name(text) || text.starts_with(".env") => {
            Some(text.trim_start_matches("./"))
        }
        _ => None,
    })
}

/// The file that the sentence says defines the name at `at`.
pub(super) fn defining_file<'a>(
    sentence: &[Token<'a>],
    at: usize,
    frame: Frame,
) -> Option<&'a str> {
    if let Some((link, file)) = place(&sentence[at + 1..]) {
        return (link != Token::Cue(Cue::Link(Link::In)) || !frame.is_use()).then_some(file);
    }
    // "In `cli.rs`, change the function `parse`".
    let [
        Token::Cue(Cue::Link(Link::In)),
        Token::Code { text, .. },
        Token::Comma,
        Token::Cue(Cue::Verb(Verb::Edit(_) | Verb::Rename)),
        rest @ ..,
    ] = &sentence[..at]
    else {
        return None;
    };
    let is_plain = |it| matches!(it, Token::Cue(Cue::Noun(_) | Cue::Filler | Cue::Existing));
    file_of(text).filter(|_| rest.iter().copied().all(is_plain))
}

/// Whether a file is given as the name's home: "`parse` in `src/cli.rs`".
pub(super) fn is_placed(after: &[Token<'_>]) -> bool {
    place(after).is_some()
}

/// Whether a name's lines follow it: "`parse` (63-65)", "`parse` at `cli.rs:40`".
pub(super) fn is_cited(after: &[Token<'_>]) -> bool {
    let is_range = |text: &str| {
        text.split_once('-')
            .is_some_and(|(from, to)| from.parse::<u32>().is_ok() && to.parse::<u32>().is_ok())
    };
    let mut rest = after.iter().take(5).filter(|token| !matches!(token, Token::Cue(Cue::Noun(_))));
    match (rest.next(), rest.next()) {
        (Some(Token::Open), Some(Token::Word(text))) => is_range(text),
        (Some(Token::Open | Token::Cue(Cue::Link(Link::In))), Some(Token::Code { text, .. })) => {
            name::path(text, None).is_some_and(|path| path.cited_line.is_some())
        }
        _ => false,
    }
}

/// The file that follows a name as its place, and the word or bracket between them.
fn place<'a>(after: &[Token<'a>]) -> Option<(Token<'a>, &'a str)> {
    let is_skipped = |token: &&Token<'_>| matches!(token, Token::Cue(Cue::Noun(_) | Cue::Filler));
    let mut rest = after.iter().take(5).filter(|token| !is_skipped(token)).copied();
    match (rest.next()?, rest.next()?) {
        (
            link @ (Token::Cue(Cue::Link(Link::In | Link::From) | Cue::Exists) | Token::Open),
            Token::Code { text, .. },
        ) => Some((link, file_of(text)?)),
        _ => None,
    }
}

fn file_of(text: &str) -> Option<&str> {
    text.split(':')
        .next()
        .filter(|file| name::is_file_name(file))
        .map(|file| file.trim_start_matches("./"))
}
