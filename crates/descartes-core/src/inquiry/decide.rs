//! The user's answers, which may come at any time.

use std::collections::BTreeSet;

use super::Inquiry;
use crate::ledger::{Mend, State, UserAnswer};
use crate::{Decision, DecisionError};

impl Inquiry {
    /// Records the user's answers, all or none. The run then revises the plan and makes one more
    /// pass, even after a stop, within the ceiling.
    ///
    /// # Errors
    /// If an answer is empty or repeated, or its doubt is neither open nor unexamined.
    pub fn handle_decisions(&mut self, decisions: &[Decision]) -> Result<(), DecisionError> {
        let mut seen = BTreeSet::new();
        for decision in decisions {
            self.check_decision(decision)?;
            if !seen.insert(decision.id) {
                return Err(DecisionError::Repeated(decision.id));
            }
        }
        for decision in decisions {
            self.record_decision(decision);
            self.halt = None;
        }
        self.advance();
        Ok(())
    }

    fn check_decision(&self, decision: &Decision) -> Result<(), DecisionError> {
        let id = decision.id;
        let entry = self.ledger.get(id).ok_or(DecisionError::Unknown(id))?;
        match (entry.status(), &entry.state) {
            (Some(status), _) if !status.is_open() => Err(DecisionError::Closed(id, status)),
            (_, State::Pruned(_) | State::Deferred) => Err(DecisionError::SetAside(id)),
            _ if decision.answer.trim().is_empty() => Err(DecisionError::Empty(id)),
            _ if decision.accepts_risk => Ok(()),
            _ => entry
                .subject
                .spell_out(&decision.answer)
                .map(drop)
                .map_err(|letter| DecisionError::NoSuchOption(id, letter)),
        }
    }

    fn record_decision(&mut self, decision: &Decision) {
        let entry = &mut self.ledger[decision.id];
        let text = if decision.accepts_risk {
            entry.mend = Mend::default();
            format!("Risk accepted: {}", decision.answer.trim())
        } else {
            entry.mend = Mend::owed();
            entry.subject.spell_out(&decision.answer).unwrap_or(&decision.answer).to_owned()
        };
        let answer = UserAnswer {
            text,
            via: decision.via,
            accepts_risk: decision.accepts_risk,
            refutation: entry.refutation().cloned(),
            is_recalled: false,
        };
        self.ledger.close(decision.id, State::Answered(answer));
        self.decisions += 1;
    }
}
