//! Everything that a run owes before it may approve: an account of each part and related file, a
//! verdict on each doubt and missing name, and a correction for each refutation and decision.
//!
//! Obligations are only ever added, which is why nothing vanishes. They change in
//! [`Ledger::apply`] and [`Ledger::account_for`], and nowhere else.

mod admit;
mod entry;
mod event;
mod item;
mod record;
mod repeats;
mod subject;

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;
use std::sync::Arc;

pub(crate) use entry::{
    Correction, Entry, Exhibits, Open, Raiser, STILL_RELIED_ON, State, TRIES, Trail, Weight,
};
pub(crate) use event::Event;
pub(crate) use item::{Item, ItemKind, Statement};
pub(crate) use record::{Occasion, is_telling};
pub(crate) use subject::{Place, Subject};

use crate::text::normalise;
use crate::{Brief, DoubtId};

/// A run is cloned for each reply that is stored, so clones share what neither has changed.
#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    entries: Arc<Vec<Arc<Entry>>>,
    /// The plan's parts in order, and then the related files.
    items: Vec<Item>,
    /// The doubt that examines each normalised claim.
    claims: Arc<HashMap<String, DoubtId>>,
    /// The labels that readers gave their doubts. The latest use of a label wins.
    keys: BTreeMap<String, DoubtId>,
    budget_left: u32,
    max_depth: u32,
    /// A panel member's own answer is no verdict of the panel.
    takes_early_answers: bool,
}

impl Ledger {
    pub(crate) fn new(brief: &Brief) -> Self {
        Self {
            entries: Arc::default(),
            items: Vec::new(),
            claims: Arc::default(),
            keys: BTreeMap::new(),
            budget_left: brief.budget,
            max_depth: brief.max_depth,
            takes_early_answers: brief.seats() == 1,
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        self.entries.iter().map(Arc::as_ref)
    }

    pub(crate) fn get(&self, id: DoubtId) -> Option<&Entry> {
        self.entries.get((id.0 as usize).checked_sub(1)?).map(Arc::as_ref)
    }

    pub(crate) fn ids_where(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<DoubtId> {
        self.iter().filter(|entry| wanted(entry)).map(|entry| entry.id).collect()
    }

    /// The doubt that a reply of this pass means by a key or an id. Its reader cannot know the keys
    /// of earlier passes, so those never hide an id.
    pub(crate) fn named(&self, name: &str, pass: u32) -> Option<DoubtId> {
        let by_key = self.keys.get(name.trim()).copied();
        let by_id = || self.get(DoubtId(name.trim().parse().ok()?)).map(|entry| entry.id);
        by_key.filter(|&id| self[id].pass >= pass).or_else(by_id).or(by_key)
    }

    /// The doubt that stands for `id`: the one that it was pruned for repeating, or else itself.
    pub(crate) fn examiner_of(&self, id: DoubtId) -> DoubtId {
        match self[id].state {
            State::Pruned(_) => self.examiner(&self[id].subject.claim).map_or(id, |it| it.id),
            _ => id,
        }
    }

    pub(crate) fn examiner(&self, claim: &str) -> Option<&Entry> {
        self.claims.get(&normalise(claim)).map(|&id| &self[id])
    }

    /// Makes `id` the doubt that examines its claim.
    pub(crate) fn take_claim(&mut self, id: DoubtId) {
        let claim = normalise(&self[id].subject.claim);
        Arc::make_mut(&mut self.claims).insert(claim, id);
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
        Arc::make_mut(&mut self.entries).push(Arc::new(Entry {
            id,
            pass,
            depth: 0,
            parent: None,
            children: Vec::new(),
            raiser,
            weight: Weight::Full,
            subject,
            state,
            trail: Trail::default(),
        }));
        id
    }

    /// Makes `child` a follow-up of `parent`.
    pub(crate) fn link(&mut self, parent: DoubtId, child: DoubtId) {
        self.entry_mut(parent).children.push(child);
        let depth = self[parent].depth + 1;
        let entry = self.entry_mut(child);
        (entry.parent, entry.depth) = (Some(parent), depth);
    }

    /// What is asked, and what has turned up, can be added to. Neither is where the doubt stands.
    pub(crate) fn subject_mut(&mut self, id: DoubtId) -> &mut Subject {
        &mut self.entry_mut(id).subject
    }

    pub(crate) fn trail_mut(&mut self, id: DoubtId) -> &mut Trail {
        &mut self.entry_mut(id).trail
    }

    fn entry_mut(&mut self, id: DoubtId) -> &mut Entry {
        Arc::make_mut(&mut Arc::make_mut(&mut self.entries)[id.0 as usize - 1])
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
