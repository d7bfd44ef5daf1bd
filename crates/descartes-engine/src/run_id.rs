//! The name of a run.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::Error;

/// Lower case with no look-alikes, since people type these.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const LENGTH: usize = 10;
const LONGEST: usize = 64;

/// Names a run in the store. It is safe as a file name and as a shell word.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct RunId(String);

impl RunId {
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

impl FromStr for RunId {
    type Err = Error;

    /// Fails with [`Error::UnknownRun`] on text that cannot be an id.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if (1..=LONGEST).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_alphanumeric()) {
            Ok(Self(text.to_owned()))
        } else {
            Err(Error::UnknownRun(text.chars().take(LONGEST).collect()))
        }
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
