//! Recall: what earlier runs found stands in for a judge or a reviser, where it still holds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Inquiry;
use super::wave::{self, Exchange, Wave};
use crate::digest::Digest;
use crate::evidence::Query;
use crate::ledger::{Correction, Entry, Event, Exhibits, Raiser, State, Weight};
use crate::memo::{self, Content, JudgedBy, Memo, PastCorrection};
use crate::proposal::Edit;
use crate::verify::{self, Finding};
use crate::{DoubtId, Kind, Status};

/// What the run has fetched from memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    pub(super) memos: BTreeMap<String, Memo>,
    has_opened: bool,
    /// The doubts whose memos are being looked up.
    looking_up: Vec<DoubtId>,
    /// Those whose memos have been.
    pub(super) looked_up: BTreeSet<DoubtId>,
    /// The doubts whose remembered finding has had its chance.
    tried: BTreeSet<DoubtId>,
    /// The findings that bear on the plan and hold today, by key; `None` until they are verified.
    pub(super) holding: Option<Vec<(String, Finding)>>,
    pub(super) has_carried: bool,
}

impl Memory {
    /// A key is dear to make, and most runs remember nothing.
    fn get(&self, key: impl FnOnce() -> String) -> Option<&Memo> {
        if self.memos.is_empty() { None } else { self.memos.get(&key()) }
    }
}

impl Inquiry {
    pub(super) fn ask_recall(&mut self) -> Option<Wave> {
        if !self.brief.has_memory {
            return None;
        }
        let mut queries = Vec::new();
        if !std::mem::replace(&mut self.memory.has_opened, true) {
            queries.push(Query::Decisions);
            if self.brief.looks_around {
                queries.push(Query::Findings(Arc::clone(&self.given)));
            }
        }
        let is_due = |it: &Entry| self.has_memos(it) && !self.memory.looked_up.contains(&it.id);
        let doubts = self.ledger.ids_where(is_due);
        let keys = doubts.iter().map(|&id| &self.ledger[id].subject).flat_map(|subject| {
            [memo::finding_key(&subject.claim), memo::decision_key(&subject.doubt, &subject.claim)]
        });
        if !doubts.is_empty() {
            queries.push(Query::Recall(keys.collect()));
        }
        self.memory.looking_up = doubts;
        (!queries.is_empty()).then(|| self.look_up(queries, Self::apply_recall))
    }

    fn has_memos(&self, entry: &Entry) -> bool {
        let is_raised = matches!(entry.raiser, Raiser::Model | Raiser::Check(_));
        if self.brief.looks_around {
            is_raised && entry.is_to_be_examined()
        } else {
            is_raised && entry.status().is_some() && entry.subject.kind != Kind::Plan
        }
    }

    fn apply_recall(&mut self, exchanges: Vec<Exchange>) {
        self.memory.looked_up.extend(self.memory.looking_up.drain(..));
        for reply in wave::replies::<Vec<Memo>>(exchanges) {
            match reply {
                Ok(memos) => {
                    self.memory.memos.extend(memos.into_iter().map(|it| (it.key.clone(), it)))
                }
                Err(failure) => self.warn(format!("Earlier findings could not be read: {failure}")),
            }
        }
    }

    pub(super) fn finding_memo(&self, entry: &Entry) -> Option<&Memo> {
        self.memory.get(|| memo::finding_key(&entry.subject.claim))
    }

    pub(super) fn decision_memo(&self, entry: &Entry) -> Option<&Memo> {
        self.memory.get(|| memo::decision_key(&entry.subject.doubt, &entry.subject.claim))
    }

    /// A small model's verdict must not stand in for a panel's.
    pub(super) fn is_own_verdict(&self, memo: &Memo) -> bool {
        memo.judge == Some(JudgedBy::of(&self.brief))
    }

    /// The doubts that are about to be searched for, with the verdict that this judge once gave.
    fn restorable(&self) -> Vec<(DoubtId, &Memo)> {
        let is_due = |entry: &&Entry| {
            matches!(entry.state, State::Gathering)
                && entry.subject.kind != Kind::Plan
                && !self.memory.tried.contains(&entry.id)
        };
        let remembered = self.ledger.iter().filter(is_due).filter_map(|entry| {
            let memo = self.finding_memo(entry).filter(|memo| self.is_own_verdict(memo))?;
            // A reader who now calls the claim false is not answered by an old confirmation.
            let is_contested = entry.trail.is_disputed && memo.status() == Status::Confirmed;
            (!memo.receipts().is_empty() && !is_contested).then_some((entry.id, memo))
        });
        let missing = self.names.missing.keys().copied();
        remembered
            .chain(missing.filter_map(|id| Some((id, self.untried_definition(id)?))))
            .collect()
    }

    /// Where an earlier run saw a missing name defined. No judge had a say in that, so any will do.
    pub(super) fn untried_definition(&self, id: DoubtId) -> Option<&Memo> {
        let memo = self.finding_memo(&self.ledger[id])?;
        let is_due = self.still_missing(id).is_some() && !self.memory.tried.contains(&id);
        (is_due && memo.status() == Status::Confirmed).then_some(memo)
    }

    pub(super) fn ask_restore(&mut self) -> Option<Wave> {
        let restorable = Some(self.restorable()).filter(|it| !it.is_empty())?;
        let receipts = restorable.into_iter().flat_map(|(_, memo)| memo.receipts());
        Some(self.fetch(receipts.filter_map(verify::need_again).collect(), Self::apply_restore))
    }

    fn apply_restore(&mut self, exchanges: Vec<Exchange>) {
        let fetched = self.fetched(exchanges);
        let memos: Vec<_> =
            self.restorable().into_iter().map(|(id, it)| (id, it.clone())).collect();
        let mut settled = Vec::new();
        for (id, memo) in memos {
            self.memory.tried.insert(id);
            if let Some(missing) = self.still_missing(id) {
                if let Some(finding) = fetched.restore_definition(missing, &memo) {
                    self.ledger.apply(id, Event::Overturned(finding));
                    self.ledger.trail_mut(id).is_recalled = true;
                }
            } else if let Some(finding) = fetched.restore(&memo)
                && let Content::Finding { follow_ups, .. } = memo.content
            {
                self.settle(id, finding);
                self.ledger.trail_mut(id).is_recalled = true;
                // An answer's own doubts come back with it, or an open one would be lost.
                self.record_follow_ups(id, follow_ups);
                settled.push(id);
            }
        }
        self.ledger.release_follow_ups(&settled);
    }

    /// Closes a doubt that this judge has already failed to settle from these same exhibits.
    pub(super) fn recall_unsettled(&mut self, id: DoubtId, exhibits: &Exhibits) -> bool {
        let entry = &self.ledger[id];
        if !self.brief.has_memory || entry.trail.tries > 0 || entry.subject.kind == Kind::Plan {
            return false;
        }
        let judges = (0..self.brief.seats()).map(|seat| self.brief.seat_name(seat));
        let passages =
            exhibits.passages.iter().flat_map(|it| [it.source.as_str(), it.text.as_str()]);
        let digest =
            Digest::of(judges.chain(passages).chain(exhibits.counts.iter().map(String::as_str)));
        let memo = self.finding_memo(entry).cloned();
        let trail = self.ledger.trail_mut(id);
        trail.first_exhibits = Some(digest);
        let Some(Memo { content, resolution, .. }) = memo else { return false };
        let Content::Unsettled { evidence, is_for_user, leads, .. } = content else { return false };
        if evidence == digest {
            (trail.last_word, trail.leads, trail.is_recalled) = (resolution, leads, true);
            self.ledger.apply(id, Event::Unsettled { is_for_user });
        }
        evidence == digest
    }

    /// Corrects this same plan as before, where that was for this same reason and it held.
    pub(super) fn recall_corrections(&mut self) {
        let is_untried = |entry: &Entry| {
            entry.correction() == Some(&Correction::OWED)
                && entry.pass <= self.passes.made
                && !self.edits.is_proposed_for(entry.id)
        };
        let mut edits = Vec::new();
        for id in self.ledger.ids_where(is_untried) {
            let entry = &self.ledger[id];
            let Some(past) = self.past_correction(entry).cloned() else { continue };
            let is_same_plan = self.first_plan == past.plan_before;
            let is_its_result = self.first_plan == past.plan_after;
            // Store format 1 has answers that closed with no edit and no quote. A run that began
            // under those rules keeps them, and any other asks for the edit.
            let is_grandfathered = !self.brief.looks_around && entry.decision().is_some();
            // A reader who has just refuted the claim does not agree that the plan can stay.
            let is_contested = entry.decision().is_none() && entry.weight != Weight::Carried;
            let needed_none = is_grandfathered || (past.already.is_some() && !is_contested);
            if is_same_plan && !past.edits.is_empty() {
                edits.extend(past.edits.into_iter().map(|edit| (edit, id)));
            } else if (needed_none && (is_same_plan || is_its_result))
                || (is_its_result && !past.edits.is_empty() && entry.decision().is_some())
            {
                self.ledger.apply(id, Event::Corrected);
                match past.already {
                    Some(quote) => self.ledger.trail_mut(id).already = Some(quote),
                    None => self.ledger.apply(id, Event::Read),
                }
            }
        }
        edits.sort();
        for (past, id) in edits {
            let edit =
                Edit { find: past.find, replace: past.replace, all: false, because: Vec::new() };
            self.edits.propose([edit], id);
        }
    }

    /// How an earlier run corrected the plan for this same finding or answer.
    pub(super) fn past_correction(&self, entry: &Entry) -> Option<&PastCorrection> {
        let memo = match entry.decision() {
            Some(decision) => {
                self.decision_memo(entry).filter(|it| it.resolution == decision.answer)
            }
            None => self.finding_memo(entry).filter(|it| it.status() == Status::Refuted),
        };
        memo?.correction.as_ref()
    }
}
