//! Check: what the plan names against what exists. It needs no model, and runs after every edit.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::wave::{Exchange, Purpose, Received, Wave};
use super::{Halt, Inquiry};
use crate::evidence::{Presence, Query, Reference};
use crate::ledger::{Mend, MendStage, Open, Raiser, State, Subject};
use crate::verify::Finding;
use crate::{Audience, DoubtId, Impact, Kind, Operator, floor, limits};

/// With a model on its way, the template questions are only a stopgap.
const STOPGAP_QUESTIONS: usize = 3;

impl Inquiry {
    /// Enters the questions that stand until a model has raised its own.
    pub(super) fn lay_floor(&mut self) {
        let has_model = self.brief.audience != Audience::Nobody;
        let limit = if has_model { STOPGAP_QUESTIONS } else { limits::QUESTIONS };
        for question in floor::questions(self.plan.body(), limit) {
            let doubt = question.operator.ask_about(&question.step);
            let mut subject = Subject::new(question.operator, Kind::User, doubt, question.step);
            subject.anchor = Some(self.plan.anchor_at(question.offset));
            subject.why = Some(question.operator.applies().to_owned());
            let state =
                State::Open(Open::ForUser("A template question: no model has looked.".into()));
            self.ledger.add(Raiser::Floor, subject, 1, state);
        }
    }

    pub(super) fn ask_check(&mut self) -> Option<Wave> {
        if self.checked == Some(self.plan.revision()) {
            return None;
        }
        let query = Query::Check(Arc::clone(self.plan.body()));
        Some(Wave::new(Purpose::Check, vec![self.lookup(query)]))
    }

    pub(super) fn apply_check(&mut self, exchanges: Vec<Exchange>) {
        for (_, reply) in exchanges {
            match reply {
                Ok(Received::Checked(references)) => self.take_references(references),
                Ok(_) => {}
                Err(failure) => {
                    self.halt =
                        Some(Halt::Failed(format!("The plan could not be checked: {failure}")));
                }
            }
        }
    }

    fn take_references(&mut self, references: Vec<Reference>) {
        self.checked = Some(self.plan.revision());
        self.unsure.clear();
        let earlier: BTreeMap<String, DoubtId> = (self.ledger.iter())
            .filter_map(|entry| match &entry.raiser {
                Raiser::Check(reference) => Some((reference.reference.clone(), entry.id)),
                Raiser::Model | Raiser::Floor => None,
            })
            .collect();
        let mut missing_at = BTreeMap::new();
        for reference in references {
            match (reference.status, refute(&reference)) {
                (Presence::Missing, Some(finding)) => {
                    let name = &reference.reference;
                    let is_new = !missing_at.contains_key(name) && !earlier.contains_key(name);
                    missing_at.entry(name.clone()).or_insert(reference.line);
                    if is_new {
                        self.enter_missing(reference, finding);
                    }
                }
                (Presence::Missing | Presence::Unsure, _) => self.unsure.push(reference),
                (Presence::Found | Presence::Planned, _) => {}
            }
        }
        for (name, id) in earlier {
            self.review_mend(id, missing_at.get(&name).copied());
        }
    }

    fn enter_missing(&mut self, reference: Reference, finding: Finding) {
        let name = &reference.reference;
        let (doubt, claim) = (format!("Does `{name}` exist?"), format!("`{name}` exists."));
        let mut subject = Subject::new(Operator::Assumption, Kind::Code, doubt, claim);
        subject.impact = Some(Impact::High);
        subject.anchor = self.plan.anchor_at_line(reference.line);
        subject.recommend = reference.suggestion.as_ref().map(|real| format!("Use `{real}`."));
        let state = if self.ledger.spend() { State::Settled(finding) } else { State::Unexamined };
        // It belongs to the coming pass, whose reply can bring the edit with it.
        let id =
            self.ledger.add(Raiser::Check(Box::new(reference)), subject, self.passes + 1, state);
        self.ledger.own_claim(id);
        if self.ledger[id].warrants_edit() {
            self.ledger[id].mend = Mend::owed();
        }
    }

    /// Whether an edit really mended a missing reference is for the check to say, not the model.
    fn review_mend(&mut self, id: DoubtId, still_at_line: Option<usize>) {
        if !matches!(self.ledger[id].state, State::Settled(_)) {
            return;
        }
        match still_at_line {
            None => self.ledger[id].mend.stage = MendStage::NothingOwed,
            Some(line) if self.ledger[id].mend.stage == MendStage::NothingOwed => {
                self.mend_fell_short(
                    id,
                    format!("the edited plan still names it, first on line {line}; correct every mention"),
                );
            }
            Some(_) => {}
        }
    }
}

fn refute(reference: &Reference) -> Option<Finding> {
    let (search, tally) = reference.proof.as_ref()?;
    let hint = reference.suggestion.as_ref().map(|real| format!(" Did the plan mean `{real}`?"));
    let resolution =
        format!("Not found: {}.{}", reference.why.trim_end_matches('.'), hint.unwrap_or_default());
    Finding::of_absence(resolution, search, tally)
}
