//! When a run stops, and why.

use super::Inquiry;
use crate::Stop;
use crate::ledger::{Entry, Event};

#[derive(Clone, Debug)]
pub(super) struct Halt {
    /// `None` for a run that has no model.
    pub(super) stop: Option<Stop>,
    /// What could not be done, or which answers the plan does not follow, and why.
    pub(super) cause: String,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self { stop: Some(stop), cause: String::new() }
    }
}

impl Inquiry {
    /// Stops the run unless another pass is due. Returns whether it did.
    pub(super) fn stop_if_due(&mut self) -> bool {
        self.halt = self.reason_to_halt();
        if matches!(self.stop(), Some(Stop::Converged | Stop::Ceiling | Stop::Budget)) {
            for id in self.ledger.ids_where(Entry::owes_correction) {
                self.ledger.apply(id, Event::Abandoned("the run stopped first".into()));
            }
            if self.brief.is_strict {
                self.enter_gaps();
            }
        }
        self.halt.is_some()
    }

    fn reason_to_halt(&self) -> Option<Halt> {
        if !self.brief.has_model() {
            return Some(Halt { stop: None, cause: String::new() });
        }
        let (now, made) = (self.version(), self.passes.made);
        let at_ceiling = made >= self.brief.max_passes;
        let Some(read) = self.passes.read else { return at_ceiling.then(|| Stop::Ceiling.into()) };
        let is_new =
            |entry: &Entry| entry.is_unread() || (entry.pass >= made && entry.earns_pass());

        if now.decisions > read.decisions && !at_ceiling {
            None
        } else if self.is_over_budget() {
            Some(Stop::Budget.into())
        } else if now.edits > read.edits || self.ledger.iter().any(is_new) {
            at_ceiling.then(|| Stop::Ceiling.into())
        } else if let Some(cause) = self.unfollowed_answers() {
            Some(Halt { stop: Some(Stop::Unrevised), cause })
        } else {
            Some(Stop::Converged.into())
        }
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.ledger.iter().any(Entry::is_over_budget)
    }

    fn unfollowed_answers(&self) -> Option<String> {
        let faults = self.ledger.iter().filter_map(|entry| {
            Some(format!("the answer to doubt {} ({})", entry.id, entry.unfollowed()?))
        });
        let faults = faults.collect::<Vec<_>>().join(", nor ");
        let remedy = "The user may answer again, or accept the risk.";
        (!faults.is_empty())
            .then(|| format!("The plan was not revised to follow {faults}. {remedy}"))
    }

    pub(super) fn fail(&mut self, cause: String) {
        self.halt = Some(Halt { stop: Some(Stop::Failed), cause });
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        self.halt.as_ref()?.stop
    }
}
