//! The user's earlier decisions: shown to raise, and applied to the very same question only.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Inquiry;
use crate::ledger::{Mend, State, UserAnswer};
use crate::memo::{self, Digest, Matter, Memo, Ruling};
use crate::plan::Note;
use crate::{DoubtId, text, words};

const MOST_PRECEDENTS: usize = 10;
const PRECEDENT_CHARS: usize = 240;
/// A decision bears on a plan if they share this many words.
const BEARING_TERMS: usize = 2;

fn shared_terms(memo: &Memo, plan: &BTreeSet<String>) -> usize {
    words::terms(&format!("{} {}", memo.doubt, memo.claim)).intersection(plan).count()
}

fn note(memo: &Memo) -> Note<'_> {
    Note::Decided { question: &memo.doubt, answer: &memo.resolution }
}

impl Inquiry {
    fn rulings(&self) -> impl Iterator<Item = (&Memo, &Ruling)> {
        self.memory.memos.values().filter_map(|memo| match &memo.matter {
            Matter::Decision(ruling) => Some((memo, &**ruling)),
            Matter::Finding { .. } | Matter::Unsettled { .. } => None,
        })
    }

    /// The earlier decisions that bear most on the plan, so that the user is not asked twice.
    pub(super) fn precedents(&self) -> Vec<String> {
        let Some(plan) = self.rulings().next().map(|_| words::terms(self.plan.body())) else {
            return Vec::new();
        };
        let mut bearing: Vec<_> =
            self.rulings().map(|(memo, _)| (shared_terms(memo, &plan), memo)).collect();
        bearing.retain(|(shared, _)| *shared >= BEARING_TERMS);
        bearing.sort_by_key(|(shared, _)| Reverse(*shared));
        let short = |text: &str| text::clip(text, PRECEDENT_CHARS).into_owned();
        let describe =
            |(_, memo): (_, &Memo)| format!("{} → {}", short(&memo.doubt), short(&memo.resolution));
        bearing.into_iter().take(MOST_PRECEDENTS).map(describe).collect()
    }

    /// Raises again what the user decided about this very plan. A model is told to leave that out,
    /// and without it the plan would be approved as it was before they decided.
    pub(super) fn raise_decided(&mut self, pass: u32) {
        let of_this_plan = self.rulings().filter(|(memo, ruling)| {
            let is_in_plan = !ruling.accepts_risk && self.brief.text.contains(&note(memo).render());
            ruling.plans[0] == self.first_plan && !is_in_plan && !self.ledger.examines(&memo.claim)
        });
        let doubts = of_this_plan.map(|(_, ruling)| ruling.raised.clone()).collect();
        let ids = self.ledger.record(doubts, None, pass, &self.plan);
        let ids = self.ledger.without_repeats(ids);
        self.ledger.admit(ids);
    }

    /// Answers a question as the user did before. Where that may not hold, it is only the advice.
    pub(super) fn recall_decision(&mut self, id: DoubtId) {
        let entry = &self.ledger[id];
        let Some(memo @ Memo { matter: Matter::Decision(ruling), .. }) =
            self.memory.memos.get(&memo::decision_key(&entry.subject))
        else {
            return;
        };
        if matches!(entry.state, State::Answered(_)) || entry.mend.has_edit {
            return;
        }

        let refutation = entry.refutation().cloned();
        // A risk was accepted for one plan and one state of the evidence, and for no other.
        let bears = || {
            !ruling.accepts_risk
                && shared_terms(memo, &words::terms(self.plan.body())) >= BEARING_TERMS
        };
        let holds = ruling.refutation == refutation.as_ref().map(Digest::of_finding)
            && (ruling.plans.contains(&self.first_plan) || bears());
        let (text, via, accepts_risk) = (memo.resolution.clone(), ruling.via, ruling.accepts_risk);
        if holds {
            self.ledger.close(
                id,
                State::Answered(UserAnswer {
                    text,
                    via,
                    accepts_risk,
                    refutation,
                    is_recalled: true,
                }),
            );
            self.ledger[id].mend = if accepts_risk { Mend::default() } else { Mend::owed() };
        } else if !accepts_risk {
            self.ledger[id].subject.recommend.get_or_insert(text);
        }
    }

    /// The decisions in the incoming plan's block that the user is known to have made.
    pub(super) fn carried_decisions(&self) -> impl Iterator<Item = Note<'_>> {
        let notes = self.rulings().map(|(memo, _)| note(memo));
        notes.filter(|note| self.brief.text.contains(&note.render()))
    }
}
