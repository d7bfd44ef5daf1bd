//! How a model's doubts enter the ledger, and which of them are examined.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::{Ledger, Open, Raiser, State, Subject, normalise};
use crate::panel::Ballot;
use crate::plan::Plan;
use crate::proposal::Doubt;
use crate::{DoubtId, Impact, Kind};

const MOST_FOLLOW_UPS: usize = 2;
const MOST_OPTIONS: usize = 4;
const MOST_TERMS: usize = 6;

impl Ledger {
    /// Records doubts, and the follow-ups nested in them. Returns the ids of `doubts` themselves.
    pub(crate) fn record(
        &mut self,
        doubts: Vec<Doubt>,
        parent: Option<DoubtId>,
        pass: u32,
        plan: &Plan,
    ) -> Vec<DoubtId> {
        let outermost = doubts.len();
        let mut queue: VecDeque<_> = doubts.into_iter().map(|doubt| (doubt, parent)).collect();
        let mut ids = Vec::new();
        while let Some((mut doubt, parent)) = queue.pop_front() {
            let mut follow_ups = std::mem::take(&mut doubt.follow_ups);
            if let Some(answer) = &mut doubt.answer {
                follow_ups.append(&mut answer.follow_ups);
            }
            let id = self.record_one(doubt, parent, pass, plan);
            queue.extend(follow_ups.into_iter().map(|follow_up| (follow_up, Some(id))));
            ids.push(id);
        }
        ids.truncate(outermost);
        ids
    }

    fn record_one(
        &mut self,
        doubt: Doubt,
        parent: Option<DoubtId>,
        pass: u32,
        plan: &Plan,
    ) -> DoubtId {
        let filled = |text: &String| !text.trim().is_empty();
        let mut subject = Subject::new(doubt.operator, doubt.kind, doubt.doubt.0, doubt.claim.0);
        subject.impact = doubt.impact;
        subject.why = doubt.why.filter(filled);
        subject.anchor = doubt.about.and_then(|about| plan.anchor_at_quote(&about));
        subject.options = doubt.options.into_iter().filter(filled).take(MOST_OPTIONS).collect();
        subject.recommend = doubt
            .recommend
            .filter(filled)
            .and_then(|it| subject.spell_out(&it).ok().map(str::to_owned));
        if subject.options.len() < 2 {
            subject.options.clear();
        }

        let id = self.add(Raiser::Model, subject, pass, State::Unpruned);
        self.add_terms(id, doubt.search);
        self[id].subject.terms = self[id].inquest.terms.clone();
        self[id].inquest.early = doubt.answer.filter(|_| self.takes_early_answers);
        if let Some(key) = doubt.key.filter(filled) {
            self.keys.insert(key.trim().to_owned(), id);
        }
        if let Some(parent) = parent {
            self.adopt(parent, id);
        }
        id
    }

    fn adopt(&mut self, parent: DoubtId, child: DoubtId) {
        self[parent].children.push(child);
        let (depth, anchor) = (self[parent].depth + 1, self[parent].subject.anchor);
        let state = if depth > self.max_depth {
            State::Pruned(format!("It is past the depth limit of {}.", self.max_depth))
        } else if matches!(self[parent].state, State::Answered(_) | State::Pruned(_)) {
            State::Pruned(format!("It follows up doubt {parent}, which evidence did not settle."))
        } else {
            State::Held
        };
        let entry = &mut self[child];
        (entry.parent, entry.depth, entry.state) = (Some(parent), depth, state);
        entry.subject.anchor = entry.subject.anchor.or(anchor);
    }

    /// Adds search terms, newest first. Returns whether any was new.
    pub(crate) fn add_terms(&mut self, id: DoubtId, terms: Vec<String>) -> bool {
        let known = &mut self[id].inquest.terms;
        let mut fresh: Vec<String> = Vec::new();
        for term in terms.iter().map(|term| term.trim()).filter(|term| !term.is_empty()) {
            if fresh.len() < MOST_TERMS && !known.iter().chain(&fresh).any(|seen| seen == term) {
                fresh.push(term.to_owned());
            }
        }
        let has_new = !fresh.is_empty();
        known.splice(0..0, fresh);
        has_new
    }

    /// Takes out the doubts that repeat a claim, and returns the rest.
    pub(crate) fn without_repeats(&mut self, mut ids: Vec<DoubtId>) -> Vec<DoubtId> {
        ids.retain(|&id| {
            let earlier = self.own_claim(id);
            if earlier != id && self.supersedes(id, earlier) {
                self.claims.insert(normalise(&self[id].subject.claim), id);
            } else if earlier != id {
                self.set_aside_repeat(id, earlier);
                return false;
            }
            true
        });
        ids
    }

    /// A claim that was set aside unsettled is examined after all, if it comes back with more to it.
    fn supersedes(&self, id: DoubtId, earlier: DoubtId) -> bool {
        let (new, old) = (&self[id], &self[earlier]);
        let has_verdict =
            new.inquest.early.as_ref().is_some_and(|answer| answer.status.is_verdict());
        matches!(old.state, State::Pruned(_) | State::Deferred)
            && (has_verdict
                || new.subject.kind != old.subject.kind
                || new.subject.impact() > old.subject.impact())
    }

    fn set_aside_repeat(&mut self, id: DoubtId, earlier: DoubtId) {
        let mut answer = self[id].inquest.early.take().filter(|answer| answer.status.is_verdict());
        if matches!(self[earlier].state, State::Unpruned | State::Held) {
            let impact = self[id].subject.impact.max(self[earlier].subject.impact);
            self[earlier].subject.impact = impact;
            if self[earlier].inquest.early.is_none() {
                self[earlier].inquest.early = answer.take();
                self.hand_over_follow_ups(id, earlier);
            }
        }
        match answer {
            Some(answer) => self[id].state = State::Challenging { earlier, answer },
            None => self.prune(id, format!("It repeats doubt {earlier}.")),
        }
    }

    /// Moves the waiting follow-ups of a repeat to the doubt that it repeats.
    pub(crate) fn hand_over_follow_ups(&mut self, repeat: DoubtId, earlier: DoubtId) {
        // The report's tree is built on follow-ups being younger than their parents.
        let mut moves: Vec<_> = self
            .held_by(repeat)
            .into_iter()
            .filter(|&it| it > earlier)
            .map(|it| (earlier, it))
            .collect();
        self[repeat].children.retain(|&child| child < earlier);
        while let Some((parent, child)) = moves.pop() {
            let held = self.held_by(child);
            self[child].children.retain(|it| !held.contains(it));
            self.adopt(parent, child);
            moves.extend(held.into_iter().map(|it| (child, it)));
        }
    }

    /// Prunes a doubt that was never examined, so that its claim can be raised again.
    pub(crate) fn drop_unexamined(&mut self, id: DoubtId, why: impl Into<String>) {
        self.claims.remove(&normalise(&self[id].subject.claim));
        self.prune(id, why);
    }

    /// Lets the follow-ups of newly settled doubts go on.
    pub(crate) fn release_follow_ups(&mut self, parents: &[DoubtId]) {
        let mut released = Vec::new();
        for &parent in parents {
            let mut held = self.without_repeats(self.held_by(parent));
            held.sort_by_key(|&id| Reverse(self[id].subject.impact()));
            for id in held.split_off(held.len().min(MOST_FOLLOW_UPS)) {
                self.drop_unexamined(
                    id,
                    format!("An answer takes at most {MOST_FOLLOW_UPS} follow-ups."),
                );
            }
            released.extend(held);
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
            self.last_fruitful_pass = self.last_fruitful_pass.max(self[id].pass);
            if self.spend() {
                self.begin(id);
            } else {
                self.close(id, State::Unexamined);
            }
        }
    }

    /// Takes one doubt's worth of budget, if any is left.
    pub(crate) fn spend(&mut self) -> bool {
        let has_budget = self.budget_left > 0;
        self.budget_left = self.budget_left.saturating_sub(1);
        has_budget
    }

    fn begin(&mut self, id: DoubtId) {
        match (self[id].subject.kind, self[id].inquest.early.take()) {
            (Kind::User, answer) => {
                // Only the user can settle it, but what a model found on the way may help them.
                let said = answer
                    .filter(|it| !it.status.is_verdict())
                    .map(|it| it.resolution.trim().to_owned());
                self[id].inquest.last_word = said.unwrap_or_default();
                self.leave_unsettled(id, true);
            }
            (Kind::Test, None) => self.leave_unsettled(id, false),
            (_, Some(answer)) => {
                self[id].state =
                    State::Proposed { ballots: vec![Ballot::Cast(answer)], is_early: true };
            }
            (_, None) => self[id].state = State::Gathering,
        }
    }

    /// Ends a doubt that evidence did not settle, as its kind demands.
    pub(crate) fn leave_unsettled(&mut self, id: DoubtId, is_for_user: bool) {
        let entry = &self[id];
        let said = |otherwise: &str| match entry.inquest.last_word.as_str() {
            "" => otherwise.to_owned(),
            said => said.to_owned(),
        };
        let for_user = |otherwise| State::Open(Open::ForUser(said(otherwise)));
        let had_nowhere_to_look = entry.inquest.searched.is_empty();
        let state = match entry.subject.kind {
            Kind::User => for_user("Only the user can decide this."),
            Kind::Code => for_user("Nothing in the repository or the context settles it."),
            Kind::World if is_for_user || had_nowhere_to_look => {
                for_user("No installed dependency or web search covers it.")
            }
            Kind::World => {
                State::Open(Open::Weak(said("The evidence found is too weak to settle it.")))
            }
            Kind::Plan => State::Pruned("No quote shows the plan contradicting itself.".into()),
            Kind::Test if entry.subject.impact() == Impact::High => {
                for_user("Only running the new code can show it, and much depends on it.")
            }
            Kind::Test => State::Deferred,
        };
        self.close(id, state);
    }
}
