//! Keeps keys out of whatever a provider sends back.

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

const MASK: &str = "[key]";
/// Shorter keys are mostly placeholders such as `ollama`, which ordinary text may contain.
const DISTINCTIVE_KEY_LEN: usize = 8;
const MAX_QUOTED_CHARS: usize = 300;

/// The keys that a provider was given, and so could echo.
#[derive(Debug, Clone)]
pub(crate) struct KeyMask(Vec<SecretString>);

impl KeyMask {
    pub(crate) fn new<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        let keys = keys.into_iter().map(str::trim).filter(|key| !key.is_empty());
        Self(keys.map(SecretString::from).collect())
    }

    /// Masks each key, unless it is so short that masking would damage an honest answer.
    pub(crate) fn scrub(&self, text: &mut String) {
        for key in self.keys().filter(|key| key.len() >= DISTINCTIVE_KEY_LEN) {
            // An answer is often JSON itself, where a slash may be escaped.
            for spelling in [key, &key.replace('/', "\\/")] {
                if text.contains(spelling) {
                    *text = text.replace(spelling, MASK);
                }
            }
        }
    }

    /// Works on decoded strings, so that no JSON escape can hide a key. The parser bounds the depth.
    pub(crate) fn scrub_json(&self, json: &mut Value) {
        match json {
            Value::String(text) => self.scrub(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Value::Object(map) => map.values_mut().for_each(|item| self.scrub_json(item)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Makes a provider's words fit for an error: one short quoted line, with even a short key masked.
    pub(crate) fn quote(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.scrub(&mut text);
        let mask_whole = |word: String, key| {
            if holds_whole(&word, key) { word.replace(key, MASK) } else { word }
        };
        let words: Vec<_> = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .map(|word| self.keys().fold(word.to_owned(), mask_whole))
            .take(MAX_QUOTED_CHARS)
            .collect();
        let line = words.join(" ");
        match line.char_indices().nth(MAX_QUOTED_CHARS) {
            Some((end, _)) => format!("\"{}…\"", &line[..end]),
            None => format!("\"{line}\""),
        }
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(ExposeSecret::expose_secret)
    }
}

/// Whether `key` occurs in `word` other than as part of a longer name.
fn holds_whole(word: &str, key: &str) -> bool {
    word.match_indices(key).any(|(start, _)| {
        !word[..start].ends_with(char::is_alphanumeric)
            && !word[start + key.len()..].starts_with(char::is_alphanumeric)
    })
}
