//! Judge: a model sees claims and evidence, but not the plan, which could persuade it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Inquiry;
use super::rounds::Reader;
use super::wave::Wave;
use crate::evidence::Passage;
use crate::ledger::{Entry, Event, Exhibits, Occasion, State};
use crate::panel::Ballot;
use crate::proposal::{Doubt, JudgeReply, Opinion};
use crate::source::PLAN;
use crate::task::{self, Body, Excerpt, Judge, Listed, Sight};
use crate::{DoubtId, Kind};

const DOUBTS_PER_TASK: usize = 8;
const ROUNDS: u8 = 2;
const MOST_KNOWN: usize = 10;

impl Inquiry {
    pub(super) fn ask_judge(&mut self) -> Option<Wave> {
        let waiting = self.ledger.iter().filter_map(|entry| match &entry.state {
            State::Judging(exhibits) => Some((entry, exhibits)),
            _ => None,
        });
        // The evidence for a `plan` doubt is the plan, so those are judged apart.
        let (of_plan, others): (Vec<_>, Vec<_>) =
            waiting.partition(|(entry, _)| entry.subject.kind == Kind::Plan);
        let batches = others.chunks(DOUBTS_PER_TASK).chain(of_plan.chunks(DOUBTS_PER_TASK));
        let latest = self.ledger.iter().rev().filter(|entry| entry.is_knowledge());
        let latest: Vec<_> = latest.take(MOST_KNOWN).collect();
        let mut readers = Vec::new();
        for body in batches.map(|batch| Arc::new(Body::Judge(self.judge_body(batch, &latest)))) {
            readers.extend((0..self.brief.seats()).map(|seat| Reader::new(seat, &body, None)));
        }
        self.begin_rounds(readers, ROUNDS, Self::apply_judge)
    }

    fn judge_body(&self, batch: &[(&Entry, &Exhibits)], latest: &[&Entry]) -> Judge {
        let is_for_agent = self.brief.is_for_agent();
        let passages: Vec<_> = batch
            .iter()
            .map(|(entry, exhibits)| (self.topic_of(entry).query(), &exhibits.passages[..]))
            .collect();
        let (mut evidence, evidence_left_out) =
            task::fit(&passages, task::EVIDENCE_CHARS, is_for_agent);
        let is_of_plan = batch.iter().all(|(entry, _)| entry.subject.kind == Kind::Plan);
        // A search finds one side of a contradiction, and the other may be in any words.
        if is_of_plan && !is_for_agent && self.plan.body().len() <= self.brief.code_bytes {
            evidence.retain(|excerpt| excerpt.source != PLAN);
            evidence.insert(0, Passage::new(PLAN, 1, &**self.plan.body()).into());
        }
        let mut counts: Vec<&str> =
            batch.iter().flat_map(|(_, it)| &it.counts).map(String::as_str).collect();
        counts.sort_unstable();
        counts.dedup();
        if !counts.is_empty() {
            let (source, text) = ("search".into(), counts.join("\n"));
            evidence.push(Excerpt { source, line: None, end_line: None, text });
        }

        // The answers in doubt come first, then the latest findings. An agent remembers its own.
        let parents = batch.iter().filter_map(|(entry, _)| entry.parent).map(|id| &self.ledger[id]);
        let mut known = BTreeMap::new();
        for entry in parents.filter(|entry| entry.is_knowledge()).chain(latest.iter().copied()) {
            if is_for_agent || known.len() == MOST_KNOWN {
                break;
            }
            known.insert(entry.id, Listed::knowledge(entry));
        }
        let doubts = batch.iter().map(|(entry, _)| Listed::to_judge(entry)).collect();
        let (known, sight) = (known.into_values().collect(), Sight::default());
        Judge { known, evidence, evidence_left_out, doubts, sight, is_of_plan }
    }

    fn apply_judge(&mut self, readers: Vec<Reader>) {
        let mut ballots = BTreeMap::<DoubtId, Vec<Ballot>>::new();
        for reader in readers {
            let (asked, failure) = (reader.body.doubt_ids(), reader.failure().cloned());
            let said = reader.into_reply();
            let mut cast = said.map(|reply| self.take_judgement(reply)).unwrap_or_default();
            // A judge that failed while it still wanted to see more has confirmed nothing.
            let refutes = |it: &Ballot| it.answer().is_some_and(|it| it.status == Opinion::Refuted);
            cast.retain(|_, ballot| failure.is_none() || refutes(ballot));
            let unanswered = failure.map_or(Ballot::Blank, Ballot::Failed);
            for id in asked {
                let ballot = cast.remove(&id).unwrap_or_else(|| unanswered.clone());
                ballots.entry(id).or_default().push(ballot);
            }
        }
        for (id, ballots) in ballots {
            self.ledger.apply(id, Event::Judged { ballots, is_early: false });
        }
    }

    /// Records a reply's follow-ups and edits, and returns its answers.
    fn take_judgement(&mut self, reply: JudgeReply) -> BTreeMap<DoubtId, Ballot> {
        let mut cast = BTreeMap::new();
        for mut answer in reply.answers.into_iter().flatten() {
            let Some(id) = answer.id else { continue };
            let follow_ups = std::mem::take(&mut answer.follow_ups);
            self.record_follow_ups(id, follow_ups);
            cast.insert(id, Ballot::Cast(answer));
        }
        self.keep_early_edits(reply.edits);
        cast
    }

    pub(super) fn record_follow_ups(&mut self, parent: DoubtId, follow_ups: Vec<Doubt>) {
        let (pass, has_account) = (self.ledger[parent].pass, self.passes.has_account);
        let occasion = Occasion { plan: &self.plan, pass, has_account };
        self.ledger.record(follow_ups, Some(parent), occasion);
    }
}
