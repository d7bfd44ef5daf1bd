//! Builds a run again from its snapshot.

use std::sync::Arc;

use serde_json::Value;

use super::draft::Drafting;
use super::snapshot::{Detail, InReport, listed};
use super::{Halt, Inquiry, Snapshot};
use crate::evidence::RelatedFile;
use crate::ledger::{
    Correction, ItemKind, Open, Place, Raiser, STILL_RELIED_ON, State, Statement, Subject,
};
use crate::plan::Plan;
use crate::proposal::Opinion;
use crate::verify::Finding;
use crate::{
    Account, Brief, BriefError, Decision, DoubtId, ItemId, Kind, LogEntry, Operator, Report,
    SetAside, Status, Via, text,
};

impl Inquiry {
    /// Goes on with a run whose replies no longer replay. Its doubts keep their ids, and the user's
    /// answers their doubts. A finished run keeps its report until it is answered or retried. An
    /// unfinished one asks again for what it was waiting for, and makes at least one more pass.
    ///
    /// # Errors
    /// If the brief could not have started a run, or the snapshot has lost a doubt.
    pub fn resume(brief: Brief, snapshot: &Snapshot) -> Result<Self, BriefError> {
        let (mut run, report) = (Self::idle(brief)?, &snapshot.report);
        if snapshot.is_drafted {
            run.plan = Plan::new(&report.plan);
            run.drafting = Drafting::Done;
            Arc::make_mut(&mut run.filter).add(run.plan.body());
            run.resume_coverage(report);
        }
        let mut doubts: Vec<_> = listed(report).collect();
        doubts.sort_by_key(|(id, ..)| *id);
        for (expected, (id, _, doubt)) in (1..).zip(doubts) {
            if id != DoubtId(expected) {
                return Err(BriefError::BrokenSnapshot);
            }
            run.resume_doubt(id, &doubt, snapshot);
        }
        let place = |text: &str| run.plan.find_first(text);
        run.edits.applied =
            report.edits.iter().map(|it| (it.clone(), place(&it.replace))).collect();
        let line = |line: Option<usize>| run.plan.span_of_line(line?);
        run.remarks.notes = report.notes.iter().map(|it| (it.clone(), line(it.line))).collect();
        run.warnings.clone_from(&report.warnings);
        (run.requests_issued, run.requests_void) =
            (snapshot.requests_issued, snapshot.requests_issued);

        run.passes.made = report.passes_used;
        run.passes.has_heard_model = report.engine == run.brief.engine;
        run.passes.read = report.converged.then(|| run.version());
        run.memory.has_carried = report.passes_used > 0 && snapshot.is_finished;
        if snapshot.is_finished {
            run.halt = Some(Halt { stop: report.stop, cause: report.note.clone() });
            let coverage = Some(&report.coverage).filter(|it| it.parts > 0).cloned();
            let coverage = coverage.unwrap_or_else(|| run.coverage());
            run.as_stored = Some(Arc::new(Report { coverage, ..report.clone() }));
        }
        run.advance();
        Ok(run)
    }

    fn resume_coverage(&mut self, report: &Report) {
        let coverage = &report.coverage;
        if coverage.by_part.is_empty() {
            self.divide(&[]);
        } else {
            let body = Arc::clone(self.plan.body());
            self.add_parts(|part, _| {
                let lines =
                    text::line_at(&body, part.range.start)..text::line_at(&body, part.range.end);
                coverage.by_part.iter().any(|it| it.line == lines.start || lines.contains(&it.line))
            });
        }
        let mut accounts: Vec<(ItemId, &Account)> = Vec::new();
        for part in &coverage.by_part {
            accounts.extend(self.part_at(part.line).map(|id| (id, &part.account)));
        }
        self.division.has_related = report.passes_used > 0;
        for (number, file) in (1..).zip(&coverage.related).filter(|_| report.passes_used > 0) {
            let kind = ItemKind::File(RelatedFile::new(&file.path, "found earlier", Vec::new()));
            self.ledger.add_item(ItemId::File(number), kind);
            accounts.push((ItemId::File(number), &file.account));
        }
        for (id, account) in accounts.into_iter().filter(|(_, account)| account.examined) {
            let why = account.why.clone().unwrap_or_default();
            let receipts = account.receipts.clone();
            self.ledger.account_for(id, Ok(Statement { why, receipts }));
        }
    }

    fn part_at(&self, line: usize) -> Option<ItemId> {
        let starts_before = |span| self.plan.line_of(span) <= line;
        Some(self.ledger.items().iter().rfind(|it| it.span().is_some_and(starts_before))?.id)
    }

    fn resume_doubt(&mut self, id: DoubtId, doubt: &InReport<'_>, snapshot: &Snapshot) {
        let detail = snapshot.details.get(&id);
        let bare = |it: &SetAside| {
            let kind = detail.map_or(Kind::Code, |detail| detail.raised.kind);
            Subject::new(Operator::Assumption, kind, &it.doubt, &it.claim)
        };
        let raiser = detail.map_or(Raiser::Model, |detail| detail.raiser.clone());
        let is_waiting = !snapshot.is_finished && !matches!(raiser, Raiser::Gap(_));
        let (mut subject, pass, state) = match *doubt {
            InReport::Logged(it) => (self.subject_of(it, detail), it.pass, state_of(it, snapshot)),
            InReport::Pruned(it) => (bare(it), 1, State::Pruned(it.why.clone())),
            InReport::Deferred(it) => (bare(it), 1, State::Deferred),
            InReport::Unexamined(it) if is_waiting => (bare(it), 1, State::Unpruned),
            InReport::Unexamined(it) => (bare(it), 1, State::Unexamined),
        };
        if let Some(Detail { raised, .. }) = detail.cloned() {
            (subject.why, subject.options) = (raised.why, raised.options);
            (subject.recommend, subject.terms) = (raised.recommend, raised.search);
        }
        if let Some(asked) = snapshot.report.questions.iter().find(|it| it.id == id) {
            (subject.options, subject.recommend) = (asked.options.clone(), asked.recommend.clone());
        }
        if let Raiser::Gap(item) = raiser {
            subject.place.item = Some(item);
        }

        self.ledger.add(raiser, subject, pass, state);
        if let Some(detail) = detail {
            let trail = self.ledger.trail_mut(id);
            (trail.is_disputed, trail.unverified) = (detail.is_disputed, detail.unverified.clone());
            (trail.is_reached, trail.reopenings) = (detail.is_reached, detail.reopenings);
            trail.already.clone_from(&detail.already);
            trail.terms.clone_from(&detail.raised.search);
        }
        if let InReport::Logged(logged) = doubt {
            self.ledger.take_claim(id);
            self.ledger.spend();
            let trail = self.ledger.trail_mut(id);
            trail.leads.clone_from(&logged.leads);
            (trail.is_recalled, trail.is_decision_recalled) =
                (logged.remembered, logged.remembered);
            if let Some(parent) = logged.parent.filter(|&parent| DoubtId(0) < parent && parent < id)
            {
                self.ledger.link(parent, id);
            }
        }
    }

    fn subject_of(&self, logged: &LogEntry, detail: Option<&Detail>) -> Subject {
        // The parts were numbered anew, from the plan as its edits have left it.
        let item =
            logged.part.as_deref().and_then(|id| match ItemId::try_from(Value::from(id)).ok()? {
                ItemId::Part(_) => self.part_at(logged.line?),
                file => Some(file),
            });
        let about = detail.and_then(|detail| detail.raised.about.as_deref());
        let shown = logged.line.and_then(|line| self.plan.span_of_line(line));
        Subject {
            impact: Some(logged.impact),
            breaks: logged.breaks.clone(),
            place: Place { shown, ..self.ledger.locate(about, item, &self.plan) },
            ..Subject::new(logged.operator, logged.kind, &logged.doubt, &logged.claim)
        }
    }
}

fn state_of(logged: &LogEntry, snapshot: &Snapshot) -> State {
    let (report, said) = (&snapshot.report, logged.resolution.clone());
    let mut known = report.knowledge_base.iter().filter(|it| it.claim == logged.claim);
    let evidence = known.find(|it| it.verdict == Status::Refuted).map_or(&said, |it| &it.evidence);
    let finding = |verdict, said: &str| Finding::as_recorded(verdict, said, &logged.receipts);
    let correction = match snapshot.details.get(&logged.id) {
        Some(detail) if detail.is_uncorrected => Correction::OWED,
        _ if report.converged => Correction::Closed,
        _ => Correction::Unread { tries: 1 },
    };
    let sides = report.questions.iter().find(|it| it.id == logged.id).map(|it| it.sides.clone());
    let settled = match logged.status {
        Status::Confirmed => finding(Opinion::Confirmed, &said).map(State::Confirmed),
        Status::Refuted => {
            finding(Opinion::Refuted, &said).map(|it| State::Refuted(it, correction))
        }
        Status::Answered => {
            let accepts_risk = logged.accepted_risk().is_some();
            let (id, via) = (logged.id, logged.via.unwrap_or(Via::Relayed));
            Some(State::Decided {
                decision: Decision { id, answer: said.clone(), via, accepts_risk },
                refutation: finding(Opinion::Refuted, "The evidence refutes it."),
                correction: if accepts_risk { Correction::Closed } else { correction },
            })
        }
        Status::NeedsHuman => match sides.filter(|sides| !sides.is_empty()) {
            Some(sides) => Some(State::Open(Open::Split(sides))),
            None if said.starts_with(STILL_RELIED_ON) => finding(Opinion::Refuted, evidence)
                .map(|it| State::Refuted(it, Correction::Abandoned("no edit answered it".into()))),
            None => None,
        },
        Status::Unknown if snapshot.is_finished => Some(State::Open(Open::Failed(said.clone()))),
        Status::Unknown => Some(State::Gathering),
    };
    settled.unwrap_or(State::Open(Open::ForUser(said)))
}
