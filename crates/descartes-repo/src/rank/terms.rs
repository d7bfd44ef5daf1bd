//! The terms of a text, in a few bytes each.

use std::hash::BuildHasher;

use descartes_core::words::for_each_term;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::definition::defined_name;

/// A hashed term. A collision can only put a text on the shortlist for nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(u32);

impl Term {
    pub(super) fn of(term: &str) -> Self {
        Self(FxBuildHasher.hash_one(term) as u32)
    }

    /// The term that stands for a whole identifier.
    pub(super) fn of_name(name: &str) -> Option<Self> {
        let mut whole = None;
        for_each_term(name, |term| whole = Some(Self::of(term)));
        whole
    }
}

/// How one text uses one term.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) count: u8,
    pub(super) is_defined: bool,
    pub(super) is_in_path: bool,
}

/// All that ranking knows of a text until it is shortlisted.
pub(crate) struct Terms {
    sorted: Box<[Term]>,
    usages: Box<[Usage]>,
    /// The number of terms, with repeats.
    pub(super) len: usize,
}

impl Terms {
    pub(super) fn of_text(text: &str) -> Self {
        Self::of_file("", text)
    }

    pub(super) fn of_file(path: &str, text: &str) -> Self {
        // Code repeats its words, so each distinct one is split and stemmed only once.
        let mut words = FxHashMap::<&str, usize>::default();
        let is_break = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
        for word in text.split(is_break).filter(|word| word.len() > 1) {
            *words.entry(word).or_default() += 1;
        }
        let mut usages = FxHashMap::<Term, Usage>::default();
        usages.reserve(words.len());
        let mut len = 0;
        for (word, count) in words {
            for_each_term(word, |term| {
                let usage = usages.entry(Term::of(term)).or_default();
                usage.count = usage.count.saturating_add(count.try_into().unwrap_or(u8::MAX));
                len += count;
            });
        }
        for term in text.lines().filter_map(defined_name).filter_map(Term::of_name) {
            usages.entry(term).or_default().is_defined = true;
        }
        for_each_term(path, |term| usages.entry(Term::of(term)).or_default().is_in_path = true);

        let mut usages = Vec::from_iter(usages);
        usages.sort_unstable_by_key(|&(term, _)| term);
        let (sorted, usages): (Vec<_>, Vec<_>) = usages.into_iter().unzip();
        Self { sorted: sorted.into(), usages: usages.into(), len }
    }

    pub(super) fn usage(&self, term: Term) -> Option<Usage> {
        self.sorted.binary_search(&term).ok().map(|at| self.usages[at])
    }
}
