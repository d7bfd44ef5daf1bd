//! The name of a run.

use std::fmt;

use serde::Serialize;

/// Lower case with no look-alikes, since people type these.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const LENGTH: usize = 10;

/// Names a run in the store. It is safe as a file name and as a shell word.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct RunId(String);

impl RunId {
    pub(crate) const LONGEST: usize = 64;

    /// `None` for text that cannot be an id.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (is_word && (1..=Self::LONGEST).contains(&text.len())).then(|| Self(text.to_owned()))
    }

    pub(crate) fn random() -> Self {
        let letters = (0..LENGTH).filter_map(|_| fastrand::choice(ALPHABET).copied());
        // The prefix keeps a client from taking an id for a number.
        Self(std::iter::once('r').chain(letters.map(char::from)).collect())
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
