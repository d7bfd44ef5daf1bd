//! Revise: the plan changes by edits, each for a refuted claim or a user's answer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::wave::{self, Exchange, Purpose, Wave};
use super::{Halt, Inquiry};
use crate::ledger::{MendStage, State, TRIES};
use crate::proposal::Edit;
use crate::task::{Body, Decoded, FindingItem};
use crate::{AppliedEdit, Audience, DoubtId, text};

const FINDINGS_PER_TASK: usize = 12;
const FINDINGS_BYTES: usize = 20_000;
const SHOWN_CHARS: usize = 60;

/// A proposed edit whose `because` has been resolved to doubts.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub(super) find: String,
    pub(super) replace: String,
    pub(super) because: Vec<DoubtId>,
}

impl Inquiry {
    fn resolve(&self, Edit { find, replace, because }: Edit) -> Change {
        Change {
            find,
            replace,
            because: because.iter().filter_map(|name| self.ledger.named(name)).collect(),
        }
    }

    pub(super) fn keep_early_edits(&mut self, edits: Vec<Edit>) {
        // On a panel one member revises, and only after the vote.
        if self.brief.seats() == 1 {
            let changes: Vec<Change> = edits.into_iter().map(|edit| self.resolve(edit)).collect();
            self.early_edits.extend(changes);
        }
    }

    pub(super) fn ask_revise(&mut self) -> Option<Wave> {
        self.recall_mends();
        if self.brief.audience == Audience::Nobody {
            return None;
        }
        let early = std::mem::take(&mut self.early_edits);
        self.apply_changes(early, &[]);
        if let Some(check) = self.ask_check() {
            return Some(check);
        }
        let owed = self
            .ledger
            .iter()
            .filter(|it| it.mend.stage == MendStage::Owed && it.pass <= self.passes);
        let (mut findings, mut size) = (Vec::new(), 0);
        for entry in owed.take(FINDINGS_PER_TASK) {
            let finding =
                FindingItem::new(entry, entry.subject.anchor.map(|at| self.plan.line_of(at)));
            size += finding.size();
            if size > FINDINGS_BYTES && !findings.is_empty() {
                break;
            }
            findings.push(finding);
        }
        if findings.is_empty() {
            return None;
        }
        let body = Body::Revise { plan: self.plan_to_show(), findings };
        Some(Wave::new(Purpose::Revise, vec![self.task_for_lead(body)]))
    }

    pub(super) fn apply_revise(&mut self, exchanges: Vec<Exchange>) {
        for (task, reply) in wave::tasks(exchanges) {
            match reply {
                Ok(Decoded::Revise(reply)) => {
                    let changes = reply.edits.into_iter().map(|edit| self.resolve(edit)).collect();
                    self.apply_changes(changes, &task.doubt_ids());
                }
                Ok(_) => {}
                Err(failure) => {
                    self.warn(format!("Revising failed: {failure}"));
                    for id in task.doubt_ids() {
                        if matches!(self.ledger[id].state, State::Answered(_)) {
                            // The user has had their say, so there is nobody to send it to.
                            let cause = format!(
                                "The plan could not be revised to follow the answers: {failure}"
                            );
                            self.halt = Some(Halt::Failed(cause));
                        } else {
                            self.give_up_mend(id, format!("revising failed: {failure}"));
                        }
                    }
                }
            }
        }
    }

    /// Applies edits in order. It counts as one try for each doubt that was `asked` about or named.
    fn apply_changes(&mut self, changes: Vec<Change>, asked: &[DoubtId]) {
        let revision = self.plan.revision();
        let mut tried: BTreeMap<DoubtId, Option<String>> =
            asked.iter().map(|&id| (id, None)).collect();
        for Change { find, replace, because } in changes {
            let shown = text::one_line(&text::clip(
                if find.is_empty() { &replace } else { &find },
                SHOWN_CHARS,
            ));
            let causes = because.iter().map(|&id| self.ledger.examiner_of(id));
            let causes: BTreeSet<DoubtId> =
                causes.filter(|&id| self.ledger[id].warrants_edit()).collect();
            if causes.is_empty() {
                self.warn(format!("The edit of \"{shown}\" was not applied: `because` names no refuted or answered doubt."));
                continue;
            }
            match self.plan.edit(&find, &replace) {
                Ok((find, replace)) => {
                    for &id in &causes {
                        tried.entry(id).or_default();
                        self.ledger[id].mend.has_edit = true;
                    }
                    self.edits.push(AppliedEdit {
                        find,
                        replace,
                        because: causes.into_iter().collect(),
                    });
                }
                Err(error) => {
                    let fault = format!("the edit of \"{shown}\" was not applied: {error}");
                    tried.extend(causes.into_iter().map(|id| (id, Some(fault.clone()))));
                }
            }
        }
        if self.plan.revision() != revision {
            Arc::make_mut(&mut self.filter).add(self.plan.body());
        }
        for (id, fault) in tried {
            self.close_try(id, fault);
        }
    }

    fn close_try(&mut self, id: DoubtId, fault: Option<String>) {
        let entry = &mut self.ledger[id];
        entry.mend.tries = entry.mend.tries.saturating_add(1);
        let is_decision = matches!(entry.state, State::Answered(_));
        match fault {
            Some(fault) => self.mend_fell_short(id, fault),
            None if entry.mend.has_edit || is_decision => entry.mend.stage = MendStage::NothingOwed,
            None => self.mend_fell_short(id, "no edit named it in `because`".into()),
        }
    }

    /// Asks once more, with the reason, and after that gives up.
    pub(super) fn mend_fell_short(&mut self, id: DoubtId, fault: String) {
        let mend = &mut self.ledger[id].mend;
        // Edits that did apply may be the lesser part of the mend.
        mend.has_edit = false;
        if mend.tries < TRIES {
            (mend.stage, mend.feedback) = (MendStage::Owed, Some(fault));
        } else {
            self.give_up_mend(id, fault);
        }
    }

    /// A refuted claim that is left in the plan goes to the user. A decision is in the marked block.
    pub(super) fn give_up_mend(&mut self, id: DoubtId, why: String) {
        let entry = &mut self.ledger[id];
        if matches!(entry.state, State::Answered(_)) {
            entry.mend.stage = MendStage::NothingOwed;
            self.warn(format!("The plan may not fully follow doubt {id}: {why}"));
        } else {
            entry.mend.stage = MendStage::GivenUp(why);
        }
    }
}
