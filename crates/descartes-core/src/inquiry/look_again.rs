//! Evidence that arrives after some doubts were left open for want of it.

use super::Inquiry;
use crate::Kind;
use crate::ledger::{Entry, Event, Open, Raiser, State};

impl Inquiry {
    /// Tells the run that the evidence has grown. Each `code` or `world` doubt that evidence left
    /// open is examined again, even after a stop. Returns whether there was any.
    pub fn look_again(&mut self) -> bool {
        let lacks_evidence = |entry: &Entry| {
            // A repeat that brings its own verdict is about to be heard.
            let is_repeat = |other: &Entry| matches!(other.state, State::Challenging { earlier, .. } if earlier == entry.id);
            matches!(entry.state, State::Open(Open::ForUser(_) | Open::Weak(_) | Open::Failed(_)))
                && matches!(entry.subject.kind, Kind::Code | Kind::World)
                && entry.raiser == Raiser::Model
                && !self.ledger.iter().any(is_repeat)
        };
        let ids = self.ledger.ids_where(lacks_evidence);
        if ids.is_empty() || !self.brief.has_model() {
            return false;
        }
        for id in ids {
            let trail = self.ledger.trail_mut(id);
            (trail.tries, trail.feedback) = (0, None);
            self.ledger.apply(id, Event::Queued);
        }
        self.go_on();
        true
    }
}
