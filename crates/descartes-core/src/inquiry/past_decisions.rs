//! The user's earlier decisions: shown to raise, and applied to the very same question only.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::Arc;

use super::Inquiry;
use super::carry::{MOST_SHOWN, short};
use super::check::name_asked_about;
use super::overturn::IT_EXISTS;
use crate::ledger::{Correction, Entry, Occasion, Raiser};
use crate::memo::{GivenPlan, Memo, PastDecision};
use crate::verify::Finding;
use crate::{Decision, DoubtId};

impl Inquiry {
    pub(super) fn decisions(&self) -> impl Iterator<Item = (&Memo, &PastDecision)> {
        self.memory.memos.values().filter_map(|memo| Some((memo, memo.decision()?)))
    }

    /// The earlier decisions that bear most on the plan, so that the user is not asked twice.
    pub(super) fn past_decisions(&self) -> Vec<String> {
        let Some(plan) = self.decisions().next().map(|_| GivenPlan::new(self.plan.body())) else {
            return Vec::new();
        };
        let mut bearing: Vec<_> = (self.decisions())
            .filter(|(memo, past)| travels(memo, past) || past.plans.contains(&self.first_plan))
            .filter_map(|(memo, _)| Some((plan.closeness(memo)?, memo)))
            .collect();
        bearing.sort_by_key(|(shared, _)| Reverse(*shared));
        let describe =
            |(_, memo): (_, &Memo)| format!("{} → {}", short(&memo.doubt), short(&memo.resolution));
        bearing.into_iter().take(MOST_SHOWN).map(describe).collect()
    }

    /// Raises again what the user decided about this very plan. A model is told to leave that out,
    /// and without it the plan would be approved as it was before they decided.
    pub(super) fn raise_decided(&mut self) {
        let of_this_plan = self.decisions().filter(|(memo, past)| {
            // A line in the block shows what was decided, and not that the plan follows it.
            let is_followed =
                memo.correction.as_ref().is_some_and(|it| it.plan_after == self.first_plan);
            let is_in_plan = is_followed && self.brief.text.contains(&memo.mark().render());
            let is_unfollowed = memo.correction.is_none() && !past.accepts_risk;
            let is_its_plan = past.plans[0] == self.first_plan
                || (is_unfollowed && past.plans[1] == self.first_plan);
            // That a name exists asks nothing of the plan.
            let changes_plan = memo.resolution != IT_EXISTS && !is_in_plan;
            is_its_plan && changes_plan && self.ledger.examiner(&memo.claim).is_none()
        });
        let doubts = of_this_plan.map(|(_, past)| past.raised.clone()).collect();
        let occasion = Occasion { plan: &self.plan, pass: 1, has_account: false };
        let ids = self.ledger.record(doubts, None, occasion);
        let ids = self.ledger.without_repeats(ids);
        self.ledger.admit(ids);
    }

    /// Answers from memory what would go to the user.
    pub(super) fn recall_decisions(&mut self) {
        if self.decisions().next().is_none() {
            return;
        }
        // With a model on its way, the template questions are about to go.
        let stays = |entry: &Entry| entry.raiser != Raiser::Template || !self.brief.has_model();
        let is_undecided = |entry: &Entry| {
            let is_untried = entry.correction() == Some(&Correction::OWED);
            entry.decision().is_none() && (entry.waits_for_user() || is_untried)
        };
        let body = Arc::clone(self.plan.body());
        let plan = LazyCell::new(|| GivenPlan::new(&body));
        for id in self.ledger.ids_where(|entry| stays(entry) && is_undecided(entry)) {
            self.recall_decision(id, |memo| plan.closeness(memo).is_some());
        }
    }

    /// Answers a question as the user did before. Where that may not hold, it is only the advice.
    fn recall_decision(&mut self, id: DoubtId, is_on_subject: impl Fn(&Memo) -> bool) {
        let entry = &self.ledger[id];
        let Some(memo) = self.decision_memo(entry) else { return };
        let Some(past) = memo.decision() else { return };
        let bears = || travels(memo, past) && is_on_subject(memo);
        let holds = past.refutation == entry.refutation().map(Finding::digest)
            && (past.plans.contains(&self.first_plan) || bears());
        let (answer, via, accepts_risk) = (memo.resolution.clone(), past.via, past.accepts_risk);
        if holds {
            self.decide(Decision { id, answer, via, accepts_risk });
            self.ledger.trail_mut(id).is_decision_recalled = true;
        } else if !accepts_risk {
            self.ledger.subject_mut(id).recommend.get_or_insert(answer);
        }
    }

    /// The decisions in the incoming plan's block that the user is known to have made.
    pub(super) fn listed_decisions(&self) -> impl Iterator<Item = &Memo> {
        let memos = self.decisions().map(|(memo, _)| memo);
        memos.filter(|memo| self.brief.text.contains(&memo.mark().render()))
    }

    /// Every decision that the plan rests on: those of earlier runs that it lists, then this run's.
    pub fn decision_memos(&self) -> Vec<Memo> {
        let own = Vec::from_iter(self.memos().into_iter().filter(Memo::is_decision));
        let earlier =
            self.listed_decisions().filter(|memo| own.iter().all(|it| it.key != memo.key));
        [Vec::from_iter(earlier.cloned()), own].concat()
    }
}

/// Whether a decision can hold for another plan. A preference can. What to do about a risk, a false
/// claim or a missing name depends on the plan that had it.
fn travels(memo: &Memo, past: &PastDecision) -> bool {
    !past.accepts_risk && past.refutation.is_none() && name_asked_about(&memo.doubt).is_none()
}
