//! Telling whether two texts are the same plan.

use descartes_core::without_marked_block;

/// A hash that every release computes alike, since the store keeps it. It finds candidates and
/// proves nothing: whatever grants an approval compares the texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(pub(crate) i64);

impl Fingerprint {
    /// 64-bit FNV-1a.
    pub(crate) fn of(text: &str) -> Self {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(text.bytes().fold(0xcbf2_9ce4_8422_2325, mix).cast_signed())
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
