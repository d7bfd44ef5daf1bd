//! Takes a stopped run up again: after a failure, or with more evidence.

use super::Inquiry;
use crate::ledger::{Entry, Event, Open, Raiser, State};
use crate::{Kind, Stop};

impl Inquiry {
    /// After [`Stop::Failed`], asks again for what failed. Returns whether there was such a stop.
    pub fn retry(&mut self) -> bool {
        if self.stop() != Some(Stop::Failed) {
            return false;
        }
        for id in self.ledger.ids_where(|it| matches!(it.state, State::Open(Open::Failed(_)))) {
            self.ledger.apply(id, Event::Queued);
        }
        self.go_on();
        true
    }

    /// Tells the run that the evidence has grown. Each `code` or `world` doubt that evidence left
    /// open is examined again, even after a stop. Returns whether there was any.
    pub fn look_again(&mut self) -> bool {
        // A repeat that brings its own verdict is about to be heard.
        let challenged = self.ledger.iter().filter_map(|entry| match entry.state {
            State::Challenging { earlier, .. } => Some(earlier),
            _ => None,
        });
        let challenged: Vec<_> = challenged.collect();
        let lacks_evidence = |entry: &Entry| {
            matches!(entry.state, State::Open(Open::ForUser(_) | Open::Weak(_) | Open::Failed(_)))
                && matches!(entry.subject.kind, Kind::Code | Kind::World)
                && entry.raiser == Raiser::Model
                && !challenged.contains(&entry.id)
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

    /// Takes a stopped run up again, with another try at the answers that the plan does not follow.
    pub(super) fn go_on(&mut self) {
        for id in self.ledger.ids_where(|entry| entry.unfollowed().is_some()) {
            let fault = self.ledger[id].unfollowed().unwrap_or_default().to_owned();
            self.ledger.apply(id, Event::Reopened(fault));
        }
        (self.halt, self.as_stored) = (None, None);
        self.advance();
    }
}
