//! Prune: doubts the doubts.

use super::Inquiry;
use super::wave::{self, Exchange, Purpose, Wave};
use crate::ledger::{Raiser, State};
use crate::proposal::Drop;
use crate::task::{Body, Decoded, Listed};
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
        let mut requests = Vec::new();
        // An agent prunes inside its raise reply, so its wave is empty and passes at once.
        if !self.brief.is_for_agent() {
            let (raised, _) = self.reminders(|entry| !matches!(entry.raiser, Raiser::Floor));
            let raised: Vec<Listed> = raised.into_iter().map(Listed::reminder).collect();
            for batch in ids.chunks(DOUBTS_PER_TASK) {
                let doubts = batch.iter().map(|&id| Listed::to_prune(&self.ledger[id])).collect();
                let plan = self.plan.body().to_string();
                requests.push(self.task_for_lead(Body::Prune {
                    plan,
                    raised: raised.clone(),
                    doubts,
                }));
            }
        }
        Some(Wave::new(Purpose::Prune, requests))
    }

    pub(super) fn apply_prune(&mut self, exchanges: Vec<Exchange>) {
        let mut drops = Vec::new();
        for (_, reply) in wave::tasks(exchanges) {
            match reply {
                Ok(Decoded::Prune(reply)) => drops.extend(reply.drop),
                Ok(_) => {}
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
        self.ledger.admit(self.unpruned());
    }

    fn drop_doubt(&mut self, Drop { id, why, duplicate_of }: Drop) {
        let entry = &self.ledger[id];
        if !matches!(entry.state, State::Unpruned) {
            return;
        }
        let twin = duplicate_of.and_then(|twin| self.ledger.get(twin)).filter(|twin| {
            let stays = twin.id != id && !matches!(twin.state, State::Pruned(_) | State::Held);
            stays
                && !words::terms(&twin.subject.claim)
                    .is_disjoint(&words::terms(&entry.subject.claim))
        });
        let (impact, twin) = (entry.subject.impact, twin.map(|twin| twin.id));
        match twin {
            Some(twin) => {
                let kept = &mut self.ledger[twin].subject;
                kept.impact = kept.impact.max(impact);
                self.ledger.drop_unexamined(
                    id,
                    format!("It repeats doubt {twin}. {}", why.trim()).trim_end(),
                );
            }
            None if impact == Some(Impact::High) || duplicate_of.is_some() => {}
            None => self.ledger.drop_unexamined(id, reason(why)),
        }
    }
}
