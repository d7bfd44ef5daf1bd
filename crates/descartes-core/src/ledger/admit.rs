//! Which doubts are examined, within the budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Event, Ledger, State, Weight};
use crate::panel::Ballot;
use crate::proposal::Opinion;
use crate::text::normalise;
use crate::{DoubtId, Kind};

impl Ledger {
    /// Prunes a doubt that was never examined, so that its claim can be raised again.
    pub(crate) fn drop_unexamined(&mut self, id: DoubtId, why: impl Into<String>) {
        self.apply(id, Event::Dropped(why.into()));
        let claim = normalise(&self[id].subject.claim);
        if matches!(self[id].state, State::Pruned(_)) && self.claims.get(&claim) == Some(&id) {
            Arc::make_mut(&mut self.claims).remove(&claim);
        }
    }

    /// Lets the follow-ups of newly settled doubts go on.
    pub(crate) fn release_follow_ups(&mut self, parents: &[DoubtId]) {
        let mut released = Vec::new();
        for &parent in parents {
            released.extend(self.without_repeats(self.held_by(parent)));
        }
        self.admit(released);
    }

    /// Spends the budget on doubts that survived pruning: by impact, and in turns over parents.
    pub(crate) fn admit(&mut self, mut ids: Vec<DoubtId>) {
        let mut turns = BTreeMap::new();
        let mut turn_of = BTreeMap::new();
        for &id in &ids {
            let turn = turns.entry((self[id].parent, self[id].subject.impact())).or_insert(0_usize);
            turn_of.insert(id, *turn);
            *turn += 1;
        }
        ids.sort_by_key(|id| (Reverse(self[*id].subject.impact()), turn_of[id], *id));
        for id in ids {
            self.trail_mut(id).was_admitted = true;
            if self[id].weight == Weight::Free || self.spend() {
                self.begin(id);
            } else {
                self.apply(id, Event::OverBudget);
            }
        }
    }

    /// Takes one doubt's worth of budget, if any is left.
    pub(crate) fn spend(&mut self) -> bool {
        let has_budget = self.budget_left > 0;
        self.budget_left = self.budget_left.saturating_sub(1);
        has_budget
    }

    /// Charges for a doubt whose confirmation did not hold. Returns whether it can be examined.
    pub(crate) fn charge(&mut self, id: DoubtId) -> bool {
        if self[id].weight != Weight::Free {
            return true;
        }
        self.entry_mut(id).weight = Weight::UnlessConfirmed;
        self.spend()
    }

    fn begin(&mut self, id: DoubtId) {
        let early = self.trail_mut(id).early.take();
        let event = match (self[id].subject.kind, early) {
            (Kind::User, answer) => {
                // Only the user can settle it, but what a reader found on the way may help them.
                let said = answer.filter(|it| it.status != Opinion::Confirmed);
                self.trail_mut(id).last_word =
                    said.map(|it| it.resolution.trim().to_owned()).unwrap_or_default();
                Event::Unsettled { is_for_user: true }
            }
            (_, Some(answer)) => {
                Event::Judged { ballots: vec![Ballot::Cast(answer)], is_early: true }
            }
            (Kind::Test, None) if !self[id].trail.is_disputed => {
                Event::Unsettled { is_for_user: false }
            }
            (_, None) => Event::Queued,
        };
        self.apply(id, event);
    }
}
