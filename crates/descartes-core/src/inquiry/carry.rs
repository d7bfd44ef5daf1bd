//! A run starts where the last one on its plan ended: with its refutations and open questions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::check::name_asked_about;
use super::wave::{Exchange, Wave};
use super::{Inquiry, templates};
use crate::ledger::{Event, Raiser, State, Subject};
use crate::memo::{GivenPlan, Memo};
use crate::plan::Mark;
use crate::proposal::Doubt;
use crate::task::Remembered;
use crate::text::{self, normalise};
use crate::{DoubtId, Kind, Operator, Status, limits, verify};

/// Each costs a read or a search before the first pass can start.
const MOST_VERIFIED: usize = 32;
pub(super) const MOST_SHOWN: usize = 10;
const SHOWN_CHARS: usize = 240;

impl Inquiry {
    fn bearing_findings(&self) -> Vec<&Memo> {
        if self.memory.memos.is_empty() {
            return Vec::new();
        }
        let mut memos = GivenPlan::new(&self.given).bearing(self.memory.memos.values());
        memos.retain(|memo| !memo.receipts().is_empty() && !is_from_check(memo));
        memos.truncate(MOST_VERIFIED);
        memos
    }

    /// Fetches what the findings that bear on the plan rest on, to see which still hold.
    pub(super) fn ask_remind(&mut self) -> Option<Wave> {
        if !self.brief.looks_around || self.memory.holding.is_some() {
            return None;
        }
        let receipts = self.bearing_findings().into_iter().flat_map(Memo::receipts);
        Some(self.fetch(receipts.filter_map(verify::need_again).collect(), Self::apply_remind))
    }

    fn apply_remind(&mut self, exchanges: Vec<Exchange>) {
        let fetched = self.fetched(exchanges);
        let holds = |memo: &Memo| Some((memo.key.clone(), fetched.restore(memo)?));
        self.memory.holding = Some(self.bearing_findings().into_iter().filter_map(holds).collect());
    }

    pub(super) fn remembered(&self) -> Vec<Remembered> {
        let shown = self.memory.holding.iter().flatten().filter_map(|(key, finding)| {
            Some(Remembered {
                claim: short(&self.memory.memos.get(key)?.claim),
                status: finding.status(),
                resolution: short(finding.resolution()),
                source: short(&finding.source()),
            })
        });
        shown.take(MOST_SHOWN).collect()
    }

    /// The questions that will be carried over, for a reader who may now be able to settle them.
    pub(super) fn open_questions(&self) -> Vec<String> {
        if !self.has_yet_to_carry() {
            return Vec::new();
        }
        let plan = GivenPlan::new(&self.given);
        let memos = self.carried_memos(&plan).filter(|memo| memo.status().is_open());
        let questions: Vec<&str> = memos.map(Memo::doubt).take(MOST_SHOWN).collect();
        let mut asked: BTreeSet<_> = questions.iter().copied().map(Mark::gist).collect();
        let lines = self.open_lines(&plan).into_iter().filter(|it| asked.insert(Mark::gist(it)));
        questions.into_iter().chain(lines).take(MOST_SHOWN).map(short).collect()
    }

    fn carried_memos(&self, plan: &GivenPlan<'_>) -> impl Iterator<Item = &Memo> {
        self.memory.memos.values().filter(|it| plan.carries(it) && !is_from_check(it))
    }

    /// The block's `OPEN` lines, less those that the program would ask again for itself.
    fn open_lines<'a>(&self, given: &GivenPlan<'a>) -> Vec<&'a str> {
        if given.open.is_empty() {
            return Vec::new();
        }
        let (body, names) = (given.plan.body(), &self.names);
        let templates = templates::questions(body, limits::QUESTIONS);
        let templates: Vec<_> = templates.iter().map(|it| Mark::gist(&it.question)).collect();
        let missing: BTreeSet<_> = names.missing.values().map(|it| &*it.reference).collect();
        let is_for_check = |name: &str| {
            missing.contains(name) || names.sound.contains(name) || !self.plan.body().contains(name)
        };
        let is_asked_anyway = |line: &str| {
            name_asked_about(line).is_some_and(is_for_check)
                || templates.contains(&Mark::gist(line))
        };
        given.open.iter().copied().filter(|line| !is_asked_anyway(line)).collect()
    }

    pub(super) fn has_yet_to_carry(&self) -> bool {
        self.brief.looks_around && !self.memory.has_carried
    }

    /// The first reader has its say first, so that what it raises again is raised only once.
    pub(super) fn ask_carry(&mut self) -> Option<Wave> {
        let has_been_read = self.passes.made > 0 || !self.brief.has_model();
        (self.has_yet_to_carry() && has_been_read).then(|| Wave::new(Vec::new(), Self::apply_carry))
    }

    fn apply_carry(&mut self, _: Vec<Exchange>) {
        self.memory.has_carried = true;
        let given = Arc::clone(&self.given);
        let plan = GivenPlan::new(&given);
        let mut ids = self.carry_memos(&plan);
        self.carry_open_lines(&plan, &mut ids);
        if !self.brief.has_model() {
            for id in ids {
                self.ledger.apply(id, Event::Unsettled { is_for_user: true });
            }
        } else {
            self.ledger.admit(ids);
        }
        self.carry_checks(&plan);
    }

    fn carry_memos(&mut self, plan: &GivenPlan<'_>) -> Vec<DoubtId> {
        let asked = self.ledger.iter().filter(|entry| entry.is_to_be_examined());
        let asked: BTreeSet<_> = asked.map(|entry| normalise(&entry.subject.doubt)).collect();
        let is_taken_up = |memo: &Memo| match self.ledger.examiner(&memo.claim) {
            // A confirmation talks away neither the user's choice nor this judge's own refutation.
            Some(entry) if entry.status() == Some(Status::Confirmed) => {
                let holds = self.memory.holding.iter().flatten().any(|(key, _)| *key == memo.key);
                memo.raised().kind != Kind::User && !(holds && self.is_own_verdict(memo))
            }
            Some(entry) if entry.is_to_be_examined() => true,
            _ => memo.status().is_open() && asked.contains(&normalise(&memo.doubt)),
        };
        let memos: Vec<Memo> =
            self.carried_memos(plan).filter(|it| !is_taken_up(it)).cloned().collect();
        let mut ids = Vec::new();
        for memo in memos {
            let id = self.ledger.record_carried(memo.raised(), &self.plan);
            let found = plan.text_of(&memo).and_then(|text| self.plan.find_first(text));
            let place = &mut self.ledger.subject_mut(id).place;
            place.shown = place.shown.or(found);
            if let Some(unverified) = memo.carry.and_then(|carry| carry.unverified) {
                let subject = self.ledger.subject_mut(id);
                if !subject.options.contains(&unverified.option) {
                    subject.options.push(unverified.option.clone());
                }
                self.ledger.trail_mut(id).unverified = Some(unverified);
            }
            ids.push(id);
        }
        ids
    }

    fn carry_open_lines(&mut self, plan: &GivenPlan<'_>, carried: &mut Vec<DoubtId>) {
        let asked = self.ledger.iter().filter(|it| it.is_to_be_examined());
        let asked = asked.chain(carried.iter().map(|&id| &self.ledger[id]));
        let mut asked: BTreeSet<_> = asked.map(|entry| Mark::gist(&entry.subject.doubt)).collect();
        for line in self.open_lines(plan).into_iter().filter(|line| asked.insert(Mark::gist(line)))
        {
            let gist = Mark::gist(line);
            let decided = self.decisions().find(|(memo, _)| Mark::gist(&memo.doubt) == gist);
            let doubt = decided.map(|(memo, _)| memo.raised()).unwrap_or_else(|| Doubt {
                why: Some("An earlier run left this open.".into()),
                ..Doubt::new(Operator::Assumption, Kind::User, line, line)
            });
            carried.push(self.ledger.record_carried(doubt, &self.plan));
        }
    }

    /// These use no budget, since running out of it would make them block.
    fn carry_checks(&mut self, plan: &GivenPlan<'_>) {
        let known = self.ledger.iter().filter(|it| it.got_past_pruning());
        let mut known: BTreeSet<_> = known.map(|entry| Mark::gist(&entry.subject.claim)).collect();
        for &claim in plan.checks.iter().filter(|claim| known.insert(Mark::gist(claim))) {
            let subject = Subject::new(Operator::Falsify, Kind::Test, claim, claim);
            let id = self.ledger.add(Raiser::Model, subject, 1, State::Deferred);
            self.ledger.take_claim(id);
        }
    }
}

/// The check asks again for itself, so its memos carry nothing.
fn is_from_check(memo: &Memo) -> bool {
    memo.carry.is_none() && name_asked_about(&memo.doubt).is_some()
}

pub(super) fn short(text: &str) -> String {
    text::clip(text, SHOWN_CHARS).into_owned()
}
