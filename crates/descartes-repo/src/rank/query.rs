//! What a query asks for.

use descartes_core::words::for_each_term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::is_word_char;
use super::role::Role;
use super::terms::Term;

/// One distinct term of a query.
pub(super) struct Wanted {
    pub(super) term: Term,
    pub(super) repeats: u16,
    /// Whether it is written as a name in code, and not only as a word.
    pub(super) is_name: bool,
}

pub(super) struct Query {
    pub(super) terms: Vec<Wanted>,
    positions: FxHashMap<Term, usize>,
    /// Each ending of each path in the query: `a/b.rs` gives itself and `b.rs`.
    path_endings: FxHashSet<String>,
    roles: Vec<Role>,
}

impl Query {
    pub(super) fn new(text: &str) -> Self {
        let names: FxHashSet<_> = names(text).filter_map(Term::of_name).collect();
        let mut terms = Vec::new();
        let mut positions = FxHashMap::default();
        for_each_term(text, |term| {
            let term = Term::of(term);
            let at = *positions.entry(term).or_insert_with(|| {
                terms.push(Wanted { term, repeats: 0, is_name: names.contains(&term) });
                terms.len() - 1
            });
            terms[at].repeats = terms[at].repeats.saturating_add(1);
        });
        let slashed = text.replace('\\', "/");
        let paths = slashed.split(|c| !is_word_char(c) && !"./-@[]".contains(c));
        let paths = paths.map(|path| path.trim_end_matches('.')).filter(|path| path.contains('.'));
        let path_endings = paths.flat_map(endings).map(str::to_owned).collect();
        let roles = Role::asked_for(text);
        Self { terms, positions, path_endings, roles }
    }

    /// Where `term` is in [`Self::terms`].
    pub(super) fn position(&self, term: Term) -> Option<usize> {
        self.positions.get(&term).copied()
    }

    /// How many of the last parts of `path` the query spells out.
    pub(super) fn named_parts(&self, path: &str) -> usize {
        endings(path).take_while(|ending| self.path_endings.contains(*ending)).count()
    }

    pub(super) fn asks_for(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }
}

/// The file's name, then that with its folder, and so on for as many parts as tell files apart.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    const TELLING_PARTS: usize = 3;
    path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([path]).take(TELLING_PARTS)
}

/// The words that are written as code: compound, in back-ticks, called, or alone on a line.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        line.split_inclusive(|c| !is_word_char(c)).filter_map(move |piece| {
            let word = piece.trim_end_matches(|c| !is_word_char(c));
            let is_compound = word.contains('_') || word.chars().skip(1).any(char::is_uppercase);
            (is_compound || piece.ends_with(['`', '(']) || word == line.trim()).then_some(word)
        })
    })
}
