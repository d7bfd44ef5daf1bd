//! Finds patterns of some length by looking at only a part of the places where they could start.

use rustc_hash::FxHashMap;

/// A larger sieve would spill from the fastest cache.
const SIEVE_BITS: usize = 1 << 17;
/// How many bytes are loaded for a sample.
const WORD: usize = size_of::<u64>();

pub(super) struct Match {
    pub(super) pattern: usize,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// A text to find, and the index by which it is reported.
pub(super) type Pattern<'a> = (usize, &'a str);

/// Takes `WIDTH` bytes at every `STRIDE`th place. Wherever a pattern stands, one such sample lies
/// inside it.
pub(super) struct Sampler<const WIDTH: usize, const STRIDE: usize> {
    /// Turns most samples away. It has a bit set for the hash of each key of `pieces`.
    sieve: Box<[u32; SIEVE_BITS / 32]>,
    pieces: FxHashMap<u64, Vec<Piece>>,
}

/// A pattern, and where in it a sample lies.
struct Piece {
    pattern: usize,
    offset: usize,
    text: Box<[u8]>,
}

impl<const WIDTH: usize, const STRIDE: usize> Sampler<WIDTH, STRIDE> {
    pub(super) const SHORTEST: usize = WIDTH + STRIDE - 1;

    /// None, if there is nothing to find. No pattern may be shorter than [`Self::SHORTEST`].
    pub(super) fn new(patterns: &[Pattern<'_>]) -> Option<Self> {
        let samples_of = |text: &str| Vec::from_iter(text.as_bytes().windows(WIDTH).map(padded));
        let mut counts = FxHashMap::<u64, usize>::default();
        for sample in patterns.iter().flat_map(|&(_, text)| samples_of(text)) {
            *counts.entry(sample).or_default() += 1;
        }
        let mut sampler = Self { sieve: Box::new([0; _]), pieces: FxHashMap::default() };
        for &(pattern, text) in patterns {
            let samples = samples_of(text);
            // What many patterns share is common in the text too, so each is filed where it differs.
            let company = |run: &[u64]| -> usize { run.iter().map(|sample| counts[sample]).sum() };
            let runs = samples.windows(STRIDE).enumerate();
            let first = runs.min_by_key(|(_, run)| company(run)).map_or(0, |(first, _)| first);
            for (offset, &sample) in samples.iter().enumerate().skip(first).take(STRIDE) {
                let bit = Self::hash(sample);
                sampler.sieve[bit / 32] |= 1 << (bit % 32);
                let piece = Piece { pattern, offset, text: text.as_bytes().into() };
                sampler.pieces.entry(sample).or_default().push(piece);
            }
        }
        (!patterns.is_empty()).then_some(sampler)
    }

    /// The bytes past `WIDTH` are shifted out of the product, so they need no mask.
    fn hash(word: u64) -> usize {
        let product = word.wrapping_mul(0x9e37_79b9_7f4a_7c15 << (8 * (WORD - WIDTH)));
        (product >> (u64::BITS - SIEVE_BITS.ilog2())) as usize
    }

    pub(super) fn find_all(&self, text: &[u8], matches: &mut Vec<Match>) {
        const BLOCK: usize = 32;
        let (sieve, mut at) = (&*self.sieve, 0);
        // A block of a known size is sifted with no branch and no check of bounds.
        while let Some(block) = text[at..].first_chunk::<{ BLOCK + WORD }>() {
            let mut passed = 0;
            for step in (0..BLOCK / STRIDE).rev() {
                let bit = Self::hash(padded(&block[step * STRIDE..][..WORD]));
                passed = 2 * passed + ((sieve[bit / 32] >> (bit % 32)) & 1);
            }
            while passed != 0 {
                self.confirm(text, at + passed.trailing_zeros() as usize * STRIDE, matches);
                passed &= passed - 1;
            }
            at += BLOCK;
        }
        for at in (at..(text.len() + 1).saturating_sub(WIDTH)).step_by(STRIDE) {
            self.confirm(text, at, matches);
        }
    }

    #[cold]
    fn confirm(&self, text: &[u8], at: usize, matches: &mut Vec<Match>) {
        for piece in self.pieces.get(&padded(&text[at..at + WIDTH])).into_iter().flatten() {
            if let Some(start) = at.checked_sub(piece.offset)
                && text[start..].starts_with(&piece.text)
            {
                let end = start + piece.text.len();
                matches.push(Match { pattern: piece.pattern, start, end });
            }
        }
    }
}

/// Up to a word's bytes, as a number.
#[inline(always)]
fn padded(bytes: &[u8]) -> u64 {
    let mut word = [0; WORD];
    word[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(word)
}
