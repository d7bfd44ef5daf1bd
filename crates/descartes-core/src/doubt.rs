//! The vocabulary of a doubt.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a doubt is about, which decides where its evidence is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// The repository or the `context`.
    Code,
    /// Outside facts: installed dependencies and the web.
    World,
    /// A preference or a scope, which only the user can decide.
    User,
    /// The plan contradicting itself.
    Plan,
    /// What only running the new code can show.
    Test,
}

/// How much of the plan must change if a claim is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    /// A detail.
    Low,
    /// A step.
    Medium,
    /// The approach, or something hard to undo.
    High,
}

/// Where a doubt stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Status {
    /// A receipt shows that the claim holds.
    Confirmed,
    /// A receipt shows that the claim does not hold.
    Refuted,
    /// The evidence was weak, a request failed, or the doubt is still being examined.
    Unknown,
    /// The user must decide.
    NeedsHuman,
    /// The user has decided.
    Answered,
}

impl Status {
    /// Whether a doubt with this status blocks the plan.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Unknown | Self::NeedsHuman)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
