//! Telling whether two texts are the same plan.

use descartes_core::without_marked_block;
use descartes_plan::StableHash;

/// A hash that every release computes alike, since the store keeps it. It finds candidates and
/// proves nothing: whatever grants an approval compares the texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(pub(crate) i64);

impl Fingerprint {
    pub(crate) fn of(text: &str) -> Self {
        Self(StableHash::EMPTY.with(text).0.cast_signed())
    }

    pub(crate) fn of_plan(plan: &str) -> Self {
        Self::of(&essence(plan))
    }
}

/// A plan without its marked block, and with what editors change in passing made uniform: line
/// endings, trailing spaces and the byte order mark.
pub(crate) fn essence(plan: &str) -> String {
    let body = without_marked_block(plan);
    let body = body.trim_start_matches('\u{feff}').trim();
    body.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
