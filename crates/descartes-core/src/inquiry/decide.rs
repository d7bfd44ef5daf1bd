//! The user's answers, which may come at any time.

use std::collections::BTreeSet;

use super::Inquiry;
use super::overturn::is_vouched_for;
use crate::ledger::{Event, State};
use crate::{Decision, DecisionError};

impl Inquiry {
    /// Records the user's answers, all or none. The run then revises the plan and makes one more
    /// pass, even after a stop, within the ceiling.
    ///
    /// # Errors
    /// If an answer is empty or repeated, or its doubt is neither open nor unexamined. An answer
    /// that the plan could not be made to follow may be given again, and a missing name
    /// takes one until it is corrected.
    pub fn handle_decisions(&mut self, decisions: &[Decision]) -> Result<(), DecisionError> {
        let mut seen = BTreeSet::new();
        for decision in decisions {
            self.check_decision(decision)?;
            if !seen.insert(decision.id) {
                return Err(DecisionError::Repeated(decision.id));
            }
        }
        if !decisions.is_empty() {
            decisions.iter().for_each(|decision| self.record_decision(decision));
            self.go_on();
        }
        Ok(())
    }

    fn check_decision(&self, decision: &Decision) -> Result<(), DecisionError> {
        let id = decision.id;
        let entry = self.ledger.get(id).ok_or(DecisionError::Unknown(id))?;
        // The user may know of a name that no search finds, and need not wait to be asked.
        let is_missing_name = entry.is_missing_name() && entry.owes_correction();
        let is_still_asked = is_missing_name || entry.unfollowed().is_some();
        match (entry.status(), &entry.state) {
            (Some(status), _) if !status.is_open() && !is_still_asked => {
                Err(DecisionError::Closed(id, status))
            }
            (_, State::Pruned(_) | State::Deferred) => Err(DecisionError::SetAside(id)),
            _ if decision.answer.trim().is_empty() => Err(DecisionError::Empty(id)),
            _ if decision.accepts_risk => Ok(()),
            _ => match entry.subject.spell_out(&decision.answer) {
                Ok(_) => Ok(()),
                Err(letter) => Err(DecisionError::NoSuchOption(id, letter)),
            },
        }
    }

    fn record_decision(&mut self, decision: &Decision) {
        let (id, entry) = (decision.id, &self.ledger[decision.id]);
        let answer = if decision.accepts_risk {
            format!("{}{}", Decision::RISK_ACCEPTED, decision.answer.trim())
        } else {
            entry.subject.spell_out(&decision.answer).unwrap_or(&decision.answer).to_owned()
        };
        self.decide(Decision { answer, ..decision.clone() });
        self.ledger.trail_mut(id).is_decision_recalled = false;
        self.passes.decisions += 1;
    }

    /// Enters a decision whose answer is spelt out. If it takes a correction, that is applied.
    pub(super) fn decide(&mut self, decision: Decision) {
        let trail = self.ledger.trail_mut(decision.id);
        (trail.already, trail.replaced, trail.reopenings) = (None, None, 0);
        // The user may want the change anywhere.
        trail.is_reached = true;
        if let Some(chosen) = trail.unverified.take().filter(|it| it.option == decision.answer) {
            self.edits.propose(chosen.edits, decision.id);
        }
        let id = decision.id;
        self.ledger.apply(id, Event::Decided(decision));
        // The plan follows this answer as it is, unless an edit has taken the name out somewhere.
        if is_vouched_for(&self.ledger[id]) && !self.edits.was_made_for(id) {
            self.ledger.apply(id, Event::Corrected);
            self.ledger.apply(id, Event::Read);
        }
    }
}
