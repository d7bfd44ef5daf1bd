//! Every doubt of a run. Entries are only ever added, which is why nothing vanishes.

mod admit;
mod entry;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

pub(crate) use entry::{
    Entry, Exhibits, Inquest, Mend, MendStage, Open, Raiser, State, Subject, TRIES, UserAnswer,
};

use crate::{Brief, DoubtId};

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    entries: Vec<Entry>,
    /// The doubt that examines each normalised claim.
    claims: BTreeMap<String, DoubtId>,
    /// The labels that a model gave its doubts. The latest use of a label wins.
    keys: BTreeMap<String, DoubtId>,
    budget_left: u32,
    max_depth: u32,
    /// A panel member's own answer is no verdict of the panel.
    takes_early_answers: bool,
    /// The last pass in which a model's doubt survived pruning.
    last_fruitful_pass: u32,
}

/// A claim reduced to what two statements of it share. Symbols stay: `a < b` is not `a > b`. So does
/// the case of an identifier that has an underscore or a hump.
pub(crate) fn normalise(claim: &str) -> String {
    let unmarked = claim.replace(['`', '"', '\'', '‘', '’', '“', '”'], "");
    let words = unmarked.split_whitespace().map(|word| {
        let word = word.trim_end_matches([',', ';']);
        let has_hump =
            word.contains(char::is_lowercase) && word.chars().skip(1).any(char::is_uppercase);
        if word.contains('_') || has_hump { word.to_owned() } else { word.to_lowercase() }
    });
    words.collect::<Vec<_>>().join(" ").trim_end_matches(['.', '!', '?', '。', ' ']).to_owned()
}

impl Ledger {
    pub(crate) fn new(brief: &Brief) -> Self {
        Self {
            entries: Vec::new(),
            claims: BTreeMap::new(),
            keys: BTreeMap::new(),
            budget_left: brief.budget,
            max_depth: brief.max_depth,
            takes_early_answers: brief.seats() == 1,
            last_fruitful_pass: 0,
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        self.entries.iter()
    }

    pub(crate) fn get(&self, id: DoubtId) -> Option<&Entry> {
        self.entries.get((id.0 as usize).checked_sub(1)?)
    }

    pub(crate) fn ids_where(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<DoubtId> {
        self.iter().filter(|entry| wanted(entry)).map(|entry| entry.id).collect()
    }

    /// The doubt that an edit's `because` means by a key or an id.
    pub(crate) fn named(&self, name: &str) -> Option<DoubtId> {
        let by_id = || self.get(DoubtId(name.trim().parse().ok()?)).map(|entry| entry.id);
        self.keys.get(name.trim()).copied().or_else(by_id)
    }

    /// The doubt that stands for `id`: the one that it was pruned for repeating, or else itself.
    pub(crate) fn examiner_of(&self, id: DoubtId) -> DoubtId {
        match self[id].state {
            State::Pruned(_) => {
                self.claims.get(&normalise(&self[id].subject.claim)).copied().unwrap_or(id)
            }
            _ => id,
        }
    }

    pub(crate) fn examines(&self, claim: &str) -> bool {
        self.claims.contains_key(&normalise(claim))
    }

    /// Makes `id` the examiner of its claim, unless the claim has one. Returns the examiner.
    pub(crate) fn own_claim(&mut self, id: DoubtId) -> DoubtId {
        *self.claims.entry(normalise(&self[id].subject.claim)).or_insert(id)
    }

    pub(crate) fn last_fruitful_pass(&self) -> u32 {
        self.last_fruitful_pass
    }

    /// Adds a top-level doubt.
    pub(crate) fn add(
        &mut self,
        raiser: Raiser,
        subject: Subject,
        pass: u32,
        state: State,
    ) -> DoubtId {
        let id = DoubtId(self.entries.len() as u32 + 1);
        self.entries.push(Entry {
            id,
            pass,
            depth: 0,
            parent: None,
            children: Vec::new(),
            raiser,
            subject,
            state,
            inquest: Inquest::default(),
            mend: Mend::default(),
        });
        id
    }

    /// Ends a doubt without a verdict. The follow-ups that waited for one are pruned.
    pub(crate) fn close(&mut self, id: DoubtId, state: State) {
        self[id].state = state;
        let mut closed = vec![id];
        while let Some(parent) = closed.pop() {
            for child in self.held_by(parent) {
                let why = format!("It follows up doubt {parent}, which evidence did not settle.");
                self[child].state = State::Pruned(why);
                closed.push(child);
            }
        }
    }

    pub(crate) fn prune(&mut self, id: DoubtId, why: impl Into<String>) {
        self.close(id, State::Pruned(why.into()));
    }

    fn held_by(&self, parent: DoubtId) -> Vec<DoubtId> {
        let children = self[parent].children.iter().copied();
        children.filter(|&child| matches!(self[child].state, State::Held)).collect()
    }
}

/// For ids that the ledger gave out. An id from outside goes through [`Ledger::get`].
impl Index<DoubtId> for Ledger {
    type Output = Entry;

    fn index(&self, id: DoubtId) -> &Entry {
        &self.entries[id.0 as usize - 1]
    }
}

impl IndexMut<DoubtId> for Ledger {
    fn index_mut(&mut self, id: DoubtId) -> &mut Entry {
        &mut self.entries[id.0 as usize - 1]
    }
}
