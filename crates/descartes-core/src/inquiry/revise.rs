//! Revise: asks for the edits that refuted claims and the user's answers call for.

use super::Inquiry;
use super::wave::{self, Exchange, Wave};
use crate::ledger::Event;
use crate::proposal::ReviseReply;
use crate::task::{Body, FindingItem};
use crate::{DoubtId, Failure, Request};

const FINDINGS_PER_TASK: usize = 12;
const FINDINGS_BYTES: usize = 20_000;

impl Inquiry {
    pub(super) fn ask_revise(&mut self) -> Option<Wave> {
        self.recall_decisions();
        if !self.brief.has_model() {
            return None;
        }
        self.recall_corrections();
        self.apply_early_edits();
        if let Some(check) = self.ask_check() {
            return Some(check);
        }
        let owed =
            self.ledger.iter().filter(|it| it.owes_correction() && it.pass <= self.passes.made);
        let (mut findings, mut size) = (Vec::new(), 0);
        for entry in owed.take(FINDINGS_PER_TASK) {
            let line = entry.subject.place.shown.map(|span| self.plan.line_of(span));
            let finding = FindingItem::new(entry, line);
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
        Some(self.ask_lead([body], Self::apply_revise))
    }

    fn apply_revise(&mut self, exchanges: Vec<Exchange>) {
        let [(Request::Model(task), _)] = &exchanges[..] else { return };
        let asked = task.body.doubt_ids();
        match wave::reply::<ReviseReply>(exchanges) {
            Ok(mut reply) => {
                self.receive_definitions(std::mem::take(&mut reply.exists), &[]);
                self.apply_revision(reply, &asked);
            }
            Err(failure) => self.revising_failed(&asked, &failure),
        }
    }

    fn revising_failed(&mut self, asked: &[DoubtId], failure: &Failure) {
        self.warn(format!("Revising failed: {failure}"));
        for &id in asked {
            if self.ledger[id].decision().is_some() {
                // The user has had their say, so there is nobody to send it to.
                self.fail(format!(
                    "The plan could not be revised to follow the answers: {failure}"
                ));
            } else {
                self.ledger.apply(id, Event::Abandoned(format!("revising failed: {failure}")));
            }
        }
    }
}
