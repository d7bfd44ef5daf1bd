//! Check: what the plan names against what exists. It needs no model, and runs after every edit.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::Inquiry;
use super::overturn::{IT_EXISTS, claim_that_exists, is_vouched_for};
use super::wave::{self, Exchange, Wave};
use crate::evidence::{Presence, Query, Reference};
use crate::ledger::{Correction, Event, Place, Raiser, State, Subject};
use crate::verify::Finding;
use crate::{DoubtId, Impact, Kind, Operator};

/// What the latest check found.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    /// The plan's revision at the time.
    revision: Option<usize>,
    /// Each missing name, by its doubt.
    pub(super) missing: BTreeMap<DoubtId, Reference>,
    pub(super) unsure: Vec<Reference>,
    /// Those that exist, or that the plan creates.
    pub(super) sound: BTreeSet<String>,
}

/// The name in a question that is worded as the check words its own.
pub(super) fn name_asked_about(question: &str) -> Option<&str> {
    question.strip_prefix("Does `")?.strip_suffix("` exist?")
}

impl Inquiry {
    pub(super) fn ask_check(&mut self) -> Option<Wave> {
        if self.names.revision == Some(self.plan.revision()) {
            return None;
        }
        let query = Query::Check(Arc::clone(self.plan.body()));
        Some(self.look_up([query], Self::apply_check))
    }

    fn apply_check(&mut self, exchanges: Vec<Exchange>) {
        match wave::reply::<Vec<Reference>>(exchanges) {
            Ok(references) => {
                self.divide(&references);
                self.take_references(references);
            }
            Err(failure) => self.fail(format!("The plan could not be checked: {failure}")),
        }
    }

    fn take_references(&mut self, references: Vec<Reference>) {
        let mut names = Names { revision: Some(self.plan.revision()), ..Names::default() };
        let earlier: BTreeMap<String, DoubtId> = (self.ledger.iter())
            .filter_map(|entry| match &entry.raiser {
                Raiser::Check(name) => Some((name.clone(), entry.id)),
                _ => None,
            })
            .collect();
        let mut missing_at = HashMap::new();
        for reference in references {
            match (reference.status, Finding::of_absence(&reference)) {
                (Presence::Missing, _) if missing_at.contains_key(&reference.reference) => {}
                (Presence::Missing, Some(finding)) => {
                    missing_at.insert(reference.reference.clone(), reference.line);
                    let known = earlier.get(&reference.reference).copied();
                    let id = known.unwrap_or_else(|| self.enter_missing(&reference, finding));
                    names.missing.insert(id, reference);
                }
                (Presence::Missing | Presence::Unsure, _) => names.unsure.push(reference),
                (Presence::Found | Presence::Planned, _) => {
                    _ = names.sound.insert(reference.reference)
                }
            }
        }
        self.names = Arc::new(names);
        for (name, id) in earlier {
            self.review_correction(id, missing_at.get(&name).copied());
        }
    }

    fn enter_missing(&mut self, reference: &Reference, finding: Finding) -> DoubtId {
        let name = &reference.reference;
        let (doubt, claim) = (format!("Does `{name}` exist?"), claim_that_exists(name));
        let mut subject = Subject::new(Operator::Assumption, Kind::Code, &doubt, &claim);
        subject.impact = Some(Impact::High);
        subject.place = Place::at(self.plan.span_of_line(reference.line));
        subject.recommend = reference.suggestion.as_ref().map(|real| format!("Use `{real}`."));
        let options = ["It does not exist: correct the plan.", IT_EXISTS].map(String::from);
        subject.options = subject.recommend.iter().cloned().chain(options).collect();
        // It belongs to the coming pass, whose reply can bring the edit with it.
        let pass = self.passes.made + 1;
        let id = self.ledger.add(Raiser::Check(name.clone()), subject, pass, State::Gathering);
        self.ledger.take_claim(id);
        let event = if self.ledger.spend() { Event::Verified(finding) } else { Event::OverBudget };
        self.ledger.apply(id, event);
        id
    }

    /// Whether an edit really corrected a missing name is for the check to say, not the model.
    fn review_correction(&mut self, id: DoubtId, still_at_line: Option<usize>) {
        let entry = &self.ledger[id];
        // Only a decision can have this, and the user may know of a name that no search finds.
        if entry.trail.already.is_some() || is_vouched_for(entry) {
            return;
        }
        let event = match (entry.correction(), still_at_line) {
            (Some(Correction::Unread { .. } | Correction::Closed), Some(line)) => {
                Event::FellShort(format!(
                    "the edited plan still names it, first on line {line}; correct every mention"
                ))
            }
            (Some(Correction::Owed { .. } | Correction::Abandoned(_)), None)
                if entry.decision().is_none() =>
            {
                Event::Corrected
            }
            _ => return,
        };
        self.ledger.apply(id, event);
    }
}
