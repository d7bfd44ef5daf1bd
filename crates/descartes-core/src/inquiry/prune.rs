//! Prune: doubts the doubts.

use super::Inquiry;
use super::wave::{self, Exchange, Wave};
use crate::ledger::{Entry, State};
use crate::proposal::{Discard, PruneReply};
use crate::task::{Body, Listed};
use crate::{DoubtId, Impact, words};

const DOUBTS_PER_TASK: usize = 40;

pub(super) fn reason(given: String) -> String {
    if given.trim().is_empty() { "Dropped, with no reason given.".into() } else { given }
}

impl Inquiry {
    fn unpruned(&self) -> Vec<DoubtId> {
        self.ledger.ids_where(|entry| matches!(entry.state, State::Unpruned))
    }

    pub(super) fn ask_prune(&mut self) -> Option<Wave> {
        let ids = Some(self.unpruned()).filter(|ids| !ids.is_empty())?;
        let mut bodies = Vec::new();
        // An agent prunes inside its raise reply, so its wave is empty and passes at once.
        if !self.brief.is_for_agent() {
            let (raised, _) = self.reminders(|_| true);
            for batch in ids.chunks(DOUBTS_PER_TASK) {
                let doubts = batch.iter().map(|&id| Listed::to_prune(&self.ledger[id])).collect();
                let plan = self.plan.body().to_string();
                bodies.push(Body::Prune { plan, raised: raised.clone(), doubts });
            }
        }
        Some(self.ask_lead(bodies, Self::apply_prune))
    }

    fn apply_prune(&mut self, exchanges: Vec<Exchange>) {
        let mut drops = Vec::new();
        for reply in wave::replies::<PruneReply>(exchanges) {
            match reply {
                Ok(reply) => drops.extend(reply.drop),
                Err(failure) => {
                    self.warn(format!("Pruning failed, so every doubt was kept: {failure}"))
                }
            }
        }
        // Duplicates go last, so that each is compared with a doubt that is known to stay.
        drops.sort_by_key(|drop| drop.duplicate_of.is_some());
        for drop in drops {
            self.drop_doubt(drop);
        }
        let kept = self.ledger.without_repeats(self.unpruned());
        self.ledger.admit(kept);
    }

    fn drop_doubt(&mut self, Discard { id, why, duplicate_of }: Discard) {
        let entry = &self.ledger[id];
        if !matches!(entry.state, State::Unpruned) {
            return;
        }
        let twin = duplicate_of.and_then(|twin| self.ledger.get(twin));
        let twin = twin.filter(|twin| stands_for(twin, entry));
        let (impact, twin) = (entry.subject.impact, twin.map(|twin| twin.id));
        match twin {
            Some(twin) => {
                let kept = self.ledger.subject_mut(twin);
                kept.impact = kept.impact.max(impact);
                let why = format!("It repeats doubt {twin}. {}", why.trim());
                self.ledger.drop_unexamined(id, why.trim_end());
            }
            None if impact == Some(Impact::High) || duplicate_of.is_some() => {}
            None => self.ledger.drop_unexamined(id, reason(why)),
        }
    }
}

/// Whether examining `twin` answers `doubt` too. The more is at stake, the more alike they must be.
fn stands_for(twin: &Entry, doubt: &Entry) -> bool {
    let stays = twin.id != doubt.id && !matches!(twin.state, State::Pruned(_) | State::Held);
    // A reader who words a corrected claim anew says that the plan still relies on it.
    let is_corrected = twin.refutation().is_some() && twin.pass < doubt.pass;
    let (ours, theirs) = (words::terms(&doubt.subject.claim), words::terms(&twin.subject.claim));
    let shared = ours.intersection(&theirs).count();
    let is_close = twin.subject.kind == doubt.subject.kind
        && !matches!(twin.state, State::Deferred)
        && 3 * shared >= 2 * ours.len().max(theirs.len());
    stays && !is_corrected && shared > 0 && (is_close || doubt.subject.impact() < Impact::High)
}
