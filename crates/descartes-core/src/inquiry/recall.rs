//! Recall: what earlier runs found stands in for a judge or a reviser, where it still holds.

use std::collections::{BTreeMap, BTreeSet};

use super::Inquiry;
use super::revise::Change;
use super::wave::{Exchange, Purpose, Received, Wave};
use crate::evidence::Query;
use crate::ledger::{Entry, Exhibits, MendStage, Raiser, State};
use crate::memo::{self, Digest, Matter, Memo, Mending, RememberedEdit};
use crate::verify;
use crate::{Audience, DoubtId, Kind, Receipt};

/// What the run has fetched from memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    pub(super) memos: BTreeMap<String, Memo>,
    has_asked_decisions: bool,
    asked: BTreeSet<DoubtId>,
    /// The doubts whose remembered finding has had its chance.
    tried: BTreeSet<DoubtId>,
}

impl Inquiry {
    pub(super) fn ask_recall(&mut self) -> Option<Wave> {
        if !self.brief.has_memory {
            return None;
        }
        let mut queries = Vec::new();
        if !std::mem::replace(&mut self.memory.has_asked_decisions, true) {
            queries.push(Query::Decisions);
        }
        let mut keys = Vec::new();
        for entry in
            self.ledger.iter().filter(|it| it.status().is_some() && it.subject.kind != Kind::Plan)
        {
            if !matches!(entry.raiser, Raiser::Floor) && self.memory.asked.insert(entry.id) {
                keys.extend([
                    memo::finding_key(&entry.subject),
                    memo::decision_key(&entry.subject),
                ]);
            }
        }
        queries.extend((!keys.is_empty()).then_some(Query::Recall(keys)));
        let requests: Vec<_> = queries.into_iter().map(|query| self.lookup(query)).collect();
        (!requests.is_empty()).then(|| Wave::new(Purpose::Recall, requests))
    }

    pub(super) fn apply_recall(&mut self, exchanges: Vec<Exchange>) {
        for (_, reply) in exchanges {
            match reply {
                Ok(Received::Recalled(memos)) => {
                    self.memory
                        .memos
                        .extend(memos.into_iter().map(|memo| (memo.key.clone(), memo)));
                }
                Ok(_) => {}
                Err(failure) => self.warn(format!("Earlier findings could not be read: {failure}")),
            }
        }
    }

    fn memo_of(&self, entry: &Entry) -> Option<&Memo> {
        let key = if matches!(entry.state, State::Answered(_)) {
            memo::decision_key
        } else {
            memo::finding_key
        };
        self.memory.memos.get(&key(&entry.subject)).filter(|_| entry.subject.kind != Kind::Plan)
    }

    /// The doubts that are about to be searched for, with the receipts that once settled them.
    fn restorable(&self) -> Vec<(DoubtId, &[Receipt])> {
        let is_due = |entry: &&Entry| {
            matches!(entry.state, State::Gathering) && !self.memory.tried.contains(&entry.id)
        };
        let remembered = self.ledger.iter().filter(is_due).filter_map(|entry| {
            match &self.memo_of(entry)?.matter {
                Matter::Finding { receipts, .. } => Some((entry.id, &receipts[..])),
                _ => None,
            }
        });
        if self.memory.memos.is_empty() { Vec::new() } else { remembered.collect() }
    }

    pub(super) fn ask_restore(&mut self) -> Option<Wave> {
        let restorable = Some(self.restorable()).filter(|it| !it.is_empty())?;
        let receipts = restorable.into_iter().flat_map(|(_, receipts)| receipts);
        let needs: BTreeSet<_> = receipts.filter_map(verify::need_again).collect();
        Some(Wave::new(
            Purpose::Restore,
            needs.into_iter().map(|need| self.lookup(need.into())).collect(),
        ))
    }

    pub(super) fn apply_restore(&mut self, exchanges: Vec<Exchange>) {
        let dossier = self.dossier(exchanges);
        let ids: Vec<DoubtId> = self.restorable().into_iter().map(|(id, _)| id).collect();
        let mut settled = Vec::new();
        for id in ids {
            self.memory.tried.insert(id);
            if let Some(Memo {
                matter: Matter::Finding { said, receipts, follow_ups },
                resolution,
                ..
            }) = self.memo_of(&self.ledger[id]).cloned()
                && let Some(finding) = dossier.restore(said, &resolution, &receipts)
            {
                self.settle(id, finding);
                self.ledger[id].inquest.is_recalled = true;
                // An answer's own doubts come back with it, or an open one would be lost.
                self.ledger.record(follow_ups, Some(id), self.ledger[id].pass, &self.plan);
                settled.push(id);
            }
        }
        self.ledger.release_follow_ups(&settled);
    }

    /// Closes a doubt that this judge has already failed to settle from these same exhibits.
    pub(super) fn recall_unsettled(&mut self, id: DoubtId, exhibits: &Exhibits) -> bool {
        let entry = &self.ledger[id];
        if !self.brief.has_memory || entry.inquest.tries > 0 {
            return false;
        }
        let judges = (0..self.brief.seats()).map(|seat| self.brief.seat_name(seat));
        let passages =
            exhibits.passages.iter().flat_map(|it| [it.source.as_str(), it.text.as_str()]);
        let digest =
            Digest::of(judges.chain(passages).chain(exhibits.counts.iter().map(String::as_str)));
        let memo = self.memo_of(entry).cloned();
        let inquest = &mut self.ledger[id].inquest;
        inquest.first_exhibits = Some(digest);
        match memo {
            Some(Memo {
                matter: Matter::Unsettled { evidence, is_for_user, leads, .. },
                resolution,
                ..
            }) if evidence == digest => {
                (inquest.last_word, inquest.leads, inquest.is_recalled) = (resolution, leads, true);
                self.ledger.leave_unsettled(id, is_for_user);
                true
            }
            _ => false,
        }
    }

    /// Answers from memory what would go to the user, and proposes the edits that were made before.
    pub(super) fn recall_mends(&mut self) {
        if self.memory.memos.is_empty() {
            return;
        }
        // With a model on its way, the template questions are about to go.
        let stays = |entry: &Entry| {
            !matches!(entry.raiser, Raiser::Floor) || self.brief.audience == Audience::Nobody
        };
        for id in self.ledger.ids_where(|entry| {
            stays(entry) && (entry.waits_for_user() || entry.refutation().is_some())
        }) {
            self.recall_decision(id);
        }
        let mut edits = BTreeMap::<RememberedEdit, Vec<DoubtId>>::new();
        let is_untried = |it: &Entry| {
            it.mend.stage == MendStage::Owed && it.mend.tries == 0 && it.pass <= self.passes
        };
        for id in self.ledger.ids_where(is_untried) {
            for edit in self.recall_mend(id) {
                edits.entry(edit).or_default().push(id);
            }
        }
        let changes = edits.into_iter().map(|(RememberedEdit { find, replace, .. }, because)| {
            Change { find, replace, because }
        });
        self.early_edits.extend(changes);
    }

    /// The edits that mended this same plan for this same reason. Ends the mend if none are due.
    fn recall_mend(&mut self, id: DoubtId) -> Vec<RememberedEdit> {
        let entry = &self.ledger[id];
        let memo = self.memo_of(entry).filter(|memo| match &entry.state {
            State::Answered(answer) => answer.text == memo.resolution,
            _ => Some(memo.status()) == entry.status(),
        });
        let has_fresh_edit = self.early_edits.iter().any(|change| change.because.contains(&id));
        let Some(Mending { plan_before, plan_after, edits }) =
            memo.and_then(|it| it.mending.clone())
        else {
            return Vec::new();
        };
        let is_decision = matches!(entry.state, State::Answered(_));
        let is_same_plan = self.first_plan == plan_before;
        if has_fresh_edit {
            return Vec::new();
        } else if is_same_plan && !edits.is_empty() {
            return edits;
        } else if is_decision && (is_same_plan || self.first_plan == plan_after) {
            self.ledger[id].mend.stage = MendStage::NothingOwed;
        } else if is_same_plan {
            self.give_up_mend(id, "no edit answered it in an earlier run".into());
        }
        Vec::new()
    }
}
