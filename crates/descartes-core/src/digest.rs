//! Telling whether texts have changed.

use descartes_plan::StableHash;
use serde::{Deserialize, Serialize};

/// A collision could only skip a step, and never settle a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Digest(pub(crate) u64);

impl Digest {
    pub(crate) fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let hash = texts
            .into_iter()
            .fold(StableHash::EMPTY, |hash, text| hash.with(text.as_ref().trim_end()).with("\0"));
        Self(hash.0)
    }
}
