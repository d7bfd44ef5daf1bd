//! The check can be wrong: a name that it misses may exist where it cannot look.

use super::Inquiry;
use crate::evidence::Reference;
use crate::ledger::{Entry, Event, State};
use crate::proposal::{Definition, Doubt, Opinion};
use crate::verify::{self, Fetched, Rejection};
use crate::{DoubtId, LogEntry, Receipt, Report, Status, without_marked_block};

/// The option by which the user overturns the check. Stored answers have these very words.
pub(super) const IT_EXISTS: &str = "It exists, or is generated: keep it in the plan.";
/// Each can cost the reading of a few files.
const MOST_DEFINITIONS: usize = 200;

impl Inquiry {
    /// The check's finding behind a doubt, while nothing but the check speaks against the name.
    pub(super) fn still_missing(&self, id: DoubtId) -> Option<&Reference> {
        let is_search = |receipt: &Receipt| matches!(receipt, Receipt::Search(_));
        let stands = match &self.ledger.get(id)?.state {
            State::Refuted(finding, _) => finding.receipts().iter().all(is_search),
            state => matches!(state, State::Unexamined),
        };
        self.names.missing.get(&id).filter(|_| stands)
    }

    /// Keeps a reply's definitions for the verifier. A doubt that confirms a missing name is one too.
    pub(super) fn receive_definitions(&mut self, mut exists: Vec<Definition>, doubts: &[Doubt]) {
        for Definition { id, .. } in &exists {
            if !self.ledger.get(*id).is_some_and(|it| it.is_from_check()) {
                self.warn(format!("`exists` names doubt {id}, which is no missing name."));
            }
        }
        let confirming = doubts.iter().filter(|doubt| doubt.says(Opinion::Confirmed));
        exists.extend(confirming.filter_map(|doubt| {
            let id = self.ledger.examiner(&doubt.claim.0)?.id;
            Some(Definition { id, citations: doubt.answer.as_ref()?.citations.clone() })
        }));
        exists.retain(|it| self.still_missing(it.id).is_some());
        self.definitions.extend(exists.into_iter().take(MOST_DEFINITIONS));
    }

    pub(super) fn verify_definitions(&mut self, fetched: &Fetched) {
        for Definition { id, citations } in std::mem::take(&mut self.definitions) {
            let Some(missing) = self.still_missing(id) else { continue };
            match fetched.check_definition(missing, &citations) {
                Ok(finding) => self.ledger.apply(id, Event::Overturned(finding)),
                Err(rejections) => {
                    self.ledger.trail_mut(id).feedback = Some(Rejection::feedback(&rejections));
                    // With a reader against it, a guess at the real name is no longer advice.
                    self.ledger.subject_mut(id).recommend = None;
                }
            }
        }
    }
}

/// Whether the user has said that a missing name exists.
pub(super) fn is_vouched_for(entry: &Entry) -> bool {
    entry.is_from_check() && entry.decision().is_some_and(|decision| decision.answer == IT_EXISTS)
}

impl Report {
    /// The doubt by which this run lets a name stand that the reference check finds `missing`: it
    /// has a receipt of the name's definition, or the user's answer. Whether that receipt still
    /// holds is for [`recheck`](Self::recheck) to say.
    pub fn overturn_of(&self, missing: &Reference) -> Option<&LogEntry> {
        let claim = claim_that_exists(&missing.reference);
        let entry = self.doubt_log.iter().rfind(|entry| entry.claim == claim)?;
        let overturns = match entry.status {
            Status::Confirmed => entry.receipts.iter().any(|it| verify::defines(it, missing)),
            // An answer in the user's own words counts once a reader has let the name stay.
            Status::Answered => {
                entry.resolution == IT_EXISTS
                    || entry.accepted_risk().is_some()
                    || (self.converged
                        && without_marked_block(&self.plan).contains(&missing.reference))
            }
            _ => false,
        };
        overturns.then_some(entry)
    }
}

pub(super) fn claim_that_exists(name: &str) -> String {
    format!("`{name}` exists.")
}
