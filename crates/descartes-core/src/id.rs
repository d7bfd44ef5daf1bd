//! How a run names its doubts, its requests, the parts of its plan and the related files.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Names a doubt within its run. Ids start at 1 and are never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DoubtId(pub u32);

impl fmt::Display for DoubtId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names a request within its run. Ids start at 1 and are never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RequestId(pub u32);

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `p3` is the third part, and `r1` the first related file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "Value")]
pub(crate) enum ItemId {
    Part(usize),
    File(usize),
}

impl ItemId {
    /// What is wrong with an id that names nothing.
    pub(crate) fn unknown(id: &str) -> String {
        format!("`{id:.60}` is an unknown part: use an `id` from the task's `parts` or `related`")
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Part(number) => write!(f, "p{number}"),
            Self::File(number) => write!(f, "r{number}"),
        }
    }
}

impl From<ItemId> for String {
    fn from(id: ItemId) -> Self {
        id.to_string()
    }
}

impl TryFrom<Value> for ItemId {
    type Error = String;

    fn try_from(given: Value) -> Result<Self, String> {
        let given = given.as_str().map_or_else(|| given.to_string(), str::to_owned);
        let id = given.trim().to_ascii_lowercase();
        let parsed = match id.strip_prefix('r') {
            Some(number) => number.parse().map(Self::File),
            None => id.trim_start_matches('p').parse().map(Self::Part),
        };
        parsed.map_err(|_| Self::unknown(&given))
    }
}
