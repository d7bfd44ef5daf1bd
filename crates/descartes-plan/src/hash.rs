//! The hash of what is stored. Unlike the standard one, it is the same in every release.

/// 64-bit FNV-1a.
#[derive(Clone, Copy, Debug)]
pub struct StableHash(pub u64);

impl StableHash {
    /// The hash of no text.
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    /// The hash of the text so far, followed by `text`.
    #[must_use]
    pub fn with(self, text: &str) -> Self {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(text.bytes().fold(self.0, mix))
    }
}
