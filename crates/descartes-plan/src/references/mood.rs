//! Whether a sentence orders, tells, or leaves something to the builder.

use super::cues::{Cue, Link};
use super::tokens::Token;

/// How many tokens a clause is followed for.
const CLAUSE_REACH: usize = 32;
/// Words that leave a step to the builder's judgement.
const OPTIONAL: &str = "any applicable appropriate feasible necessary needed optional optionally possible potentially skipped";

/// Whether `tokens` leave what they order to the builder. An "if" in a later clause, as in "to check
/// if it is weak", tells what the code will do.
pub(super) fn is_optional(tokens: &[Token<'_>]) -> bool {
    let ends_clause = |pair: &[Token<'_>]| match pair {
        [Token::Cue(Cue::Link(Link::To)), next] => {
            matches!(next, Token::Word(_) | Token::Cue(Cue::Verb(_)))
        }
        [Token::Colon | Token::Comma | Token::Cue(Cue::Purpose), _] => true,
        _ => opens_aside(&pair[0]),
    };
    let mut clause = tokens.windows(2).take(CLAUSE_REACH).take_while(|pair| !ends_clause(pair));
    clause.any(|pair| matches!(pair[0], Token::Cue(Cue::Hedge(_)))) || has_optional_word(tokens)
}

/// "An optional salt" and "it is needed" leave nothing open.
pub(super) fn has_optional_word(tokens: &[Token<'_>]) -> bool {
    let earlier = std::iter::once(&Token::Stop).chain(tokens);
    tokens.iter().zip(earlier).any(|(token, earlier)| {
        let leads =
            matches!(earlier, Token::Cue(Cue::Hedge(_) | Cue::Verb(_) | Cue::Link(Link::To)));
        matches!(token, Token::Word(word) if is_among(word, OPTIONAL))
            && (leads || opens_aside(earlier))
    })
}

fn opens_aside(token: &Token<'_>) -> bool {
    matches!(token, Token::Stop | Token::Open | Token::Dash | Token::Cue(Cue::Break))
}

/// Whether an English verb is in the past or the third person. Some such words order all the same.
pub(super) fn is_inflected(verb: &str) -> bool {
    let is_third_person = verb.ends_with('s') && !verb.ends_with("ss");
    (is_third_person || verb.ends_with("ed")) && !is_among(verb, "called gains gets named tests")
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| word.eq_ignore_ascii_case(it))
}
