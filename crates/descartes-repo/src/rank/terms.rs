//! The terms of a text, in a few bytes each.

use descartes_syntax::guess::declarations;
use rustc_hash::FxHashMap;

use super::purpose::Purpose;
use super::vocabulary::{Term, Vocabulary};
use crate::files::Kind;
use crate::spelling::{file_name, parent, stem};

/// A place that says more of a term than a mention does.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// The whole of a name that the text defines.
    Definition,
    /// A word of such a name.
    DefinitionPart,
    Folder,
    FileName,
}

impl Field {
    pub(super) const ALL: [Self; 4] =
        [Self::Definition, Self::DefinitionPart, Self::Folder, Self::FileName];
}

/// How one text uses one term.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) count: u8,
    fields: u8,
}

impl Usage {
    pub(super) fn is_in(self, field: Field) -> bool {
        self.fields & (1 << field as u8) != 0
    }

    fn add(&mut self, field: Field) {
        self.fields |= 1 << field as u8;
    }
}

/// All that ranking knows of a text until it is shortlisted.
pub(crate) struct Terms {
    sorted: Box<[Term]>,
    usages: Box<[Usage]>,
    /// The number of terms, with repeats.
    pub(super) len: usize,
    pub(super) purpose: Purpose,
}

impl Terms {
    pub(super) fn of_text(text: &str) -> Self {
        Self::new("", text, Purpose::Source)
    }

    pub(super) fn of_file(path: &str, text: &str, kind: Kind<'_>) -> Self {
        Self::new(path, text, Purpose::of(path, text, kind == Kind::Package))
    }

    fn new(path: &str, text: &str, purpose: Purpose) -> Self {
        let mut usages = FxHashMap::<Term, Usage>::default();
        usages.reserve(8 * text.len().isqrt());
        let mut len = 0;
        Vocabulary::with(|vocabulary| {
            vocabulary.terms(text, |term| {
                let usage = usages.entry(term).or_default();
                usage.count = usage.count.saturating_add(1);
                len += 1;
            });
            let mut mark = |term, field| usages.entry(term).or_default().add(field);
            for (name, _) in declarations(text) {
                vocabulary.terms(name, |term| mark(term, Field::DefinitionPart));
                vocabulary.name(name).into_iter().for_each(|term| mark(term, Field::Definition));
            }
            let (folders, name) = telling_parts(path);
            vocabulary.terms(folders, |term| mark(term, Field::Folder));
            vocabulary.terms(name, |term| mark(term, Field::FileName));
        });
        let mut usages = Vec::from_iter(usages);
        usages.sort_unstable_by_key(|&(term, _)| term);
        let (sorted, usages): (Vec<_>, Vec<_>) = usages.into_iter().unzip();
        Self { sorted: sorted.into(), usages: usages.into(), len, purpose }
    }

    /// Hashes are spread evenly, so a term lies near where its value says: one cache miss, where a
    /// binary search would take several.
    pub(super) fn usage(&self, term: Term) -> Option<Usage> {
        let mut at = ((u64::from(term.0) * self.sorted.len() as u64) >> u32::BITS) as usize;
        while at > 0 && self.sorted[at] > term {
            at -= 1;
        }
        while *self.sorted.get(at)? < term {
            at += 1;
        }
        (self.sorted[at] == term).then(|| self.usages[at])
    }
}

/// A path's folders, and the name of its module: `auth/mod.rs` goes by `auth`.
fn telling_parts(path: &str) -> (&str, &str) {
    match stem(path) {
        "__init__" | "index" | "mod" => (parent(parent(path)), file_name(parent(path))),
        name => (parent(path), name),
    }
}
