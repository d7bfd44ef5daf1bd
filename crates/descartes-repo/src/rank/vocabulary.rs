//! Turns text into hashed terms, quickly.
//!
//! Code repeats its words, within a file and across files. So each thread remembers how the words
//! that it last met were split and stemmed. A first search is then over twice as fast.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hasher};

use descartes_core::words::for_each_term;
use rustc_hash::FxBuildHasher;

/// Slots of 32 bytes, so that they fit in a core's own cache.
const SLOTS: usize = 1 << 14;
const SLOT_TERMS: usize = 5;

/// A hashed term. A collision can only put a text on the shortlist for nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(pub(super) u32);

impl Term {
    fn of(term: &str) -> Self {
        Self(hash(term) as u32)
    }
}

/// The words last met, each in the slot that its hash picks.
pub(super) struct Vocabulary(Box<[Slot]>);

#[derive(Clone, Copy, Default)]
struct Slot {
    word: u64,
    len: u8,
    terms: [Term; SLOT_TERMS],
}

impl Vocabulary {
    /// Lends this thread's vocabulary to `work`, which must not ask for it again.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static OWN: RefCell<Vocabulary> =
                RefCell::new(Vocabulary(vec![Slot::default(); SLOTS].into()));
        }
        OWN.with_borrow_mut(work)
    }

    /// Calls `emit` with each term of `text`, as [`for_each_term`] would.
    pub(super) fn terms(&mut self, text: &str, mut emit: impl FnMut(Term)) {
        let mut start = 0;
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            if !IS_IN_WORD[usize::from(byte)] {
                if at > start + 1 {
                    self.word(&text[start..at], &mut emit);
                }
                start = at + 1;
            }
        }
        self.word(&text[start..], &mut emit);
    }

    /// The term that stands for a whole identifier.
    pub(super) fn name(&mut self, name: &str) -> Option<Term> {
        let mut whole = None;
        self.terms(name, |term| whole = Some(term));
        whole
    }

    fn word(&mut self, word: &str, emit: &mut impl FnMut(Term)) {
        let key = hash(word);
        let slot = &mut self.0[key as usize % SLOTS];
        if slot.word == key {
            return slot.terms[..usize::from(slot.len)].iter().copied().for_each(emit);
        }
        let (mut terms, mut len) = ([Term::default(); SLOT_TERMS], 0);
        for_each_term(word, |term| {
            let term = Term::of(term);
            if let Some(place) = terms.get_mut(len) {
                *place = term;
            }
            len += 1;
            emit(term);
        });
        if len <= SLOT_TERMS {
            *slot = Slot { word: key, len: len as u8, terms };
        }
    }
}

/// What is not ASCII stays in the word, for [`for_each_term`] to judge.
const IS_IN_WORD: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn hash(text: &str) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(text.as_bytes());
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remembered_words_give_the_same_terms_as_fresh_ones() {
        let text = "a MAX_RETRIES, é—naïve parseHTTPReply 请求失败后重试三次了 one_two_three_four_five_six x";
        let mut expected = Vec::new();
        for_each_term(text, |term| expected.push(Term::of(term).0));
        for _ in 0..2 {
            let mut terms = Vec::new();
            Vocabulary::with(|vocabulary| vocabulary.terms(text, |term| terms.push(term.0)));
            assert_eq!(terms, expected);
        }
    }
}
