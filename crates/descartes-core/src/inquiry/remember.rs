//! What a run leaves for later ones.

use super::Inquiry;
use crate::digest::Digest;
use crate::ledger::{Correction, Entry, Open, Raiser, State, Subject, is_telling};
use crate::memo::{self, Carry, Content, JudgedBy, Memo, PastCorrection, PastDecision, PastEdit};
use crate::plan::Plan;
use crate::text::squeeze;
use crate::verify::Finding;
use crate::{Decision, Kind, Status};

/// How many plans, and how many texts, one memo is tied to.
const MOST_TIES: usize = 16;

/// The plan as it was given, and as the run leaves it.
struct Versions {
    given: Plan,
    digest: Digest,
    squeezed: String,
    sampled_lines: Vec<Digest>,
}

impl Inquiry {
    /// The findings, open questions and decisions so far, to be stored for later runs on the same
    /// repository. A run whose [`Brief`](crate::Brief) has
    /// [`with_memory`](crate::Brief::with_memory) asks for them.
    pub fn memos(&self) -> Vec<Memo> {
        let given = Plan::new(&self.given);
        let versions = Versions {
            digest: self.plan.digest(),
            sampled_lines: memo::sample_lines(given.body()),
            given,
            squeezed: squeeze(self.plan.body()),
        };
        let mut memos = Vec::new();
        for entry in self.ledger.iter().filter(|entry| !matches!(entry.raiser, Raiser::Gap(_))) {
            // Stored any sooner, a memo would replace the one that the run is about to ask for.
            let has_looked = !self.brief.has_memory || self.memory.looked_up.contains(&entry.id);
            if has_looked && self.untried_definition(entry.id).is_none() {
                let is_examiner = || {
                    self.ledger.examiner(&entry.subject.claim).is_some_and(|it| it.id == entry.id)
                };
                memos.extend(self.memo_of_claim(entry, &versions).filter(|_| is_examiner()));
            }
            if let Some(decision) = entry.decision() {
                memos.push(self.memo_of_decision(entry, decision, &versions));
            }
        }
        memos
    }

    fn memo_of_claim(&self, entry: &Entry, versions: &Versions) -> Option<Memo> {
        let earlier = self.finding_memo(entry);
        let carry = self.carry_of(entry, earlier, versions);
        let (content, resolution) = match (entry.finding(), self.unsettled(entry)) {
            (Some(finding), _) if entry.subject.kind != Kind::Plan => {
                let (said, receipts) = (finding.said(), finding.receipts().to_vec());
                let children = entry.children.iter().map(|&id| &self.ledger[id].subject);
                let follow_ups = children.map(Subject::as_raised).collect();
                (Content::Finding { said, receipts, follow_ups }, finding.resolution().to_owned())
            }
            (_, Some(content)) if entry.decision().is_some() => {
                (content, entry.trail.last_word.clone())
            }
            (_, Some(content)) => (content, entry.resolution()),
            _ => match earlier.filter(|memo| memo.status() == Status::Refuted) {
                Some(refutation) => {
                    return Some(Memo { carry, is_recalled: true, ..refutation.clone() });
                }
                None if carry.is_some() => (Content::Question, entry.resolution()),
                None => return None,
            },
        };
        let has_verdict = matches!(content, Content::Finding { .. });
        Some(Memo {
            key: memo::finding_key(&entry.subject.claim),
            doubt: entry.subject.doubt.clone(),
            claim: entry.subject.claim.clone(),
            resolution,
            is_recalled: entry.trail.is_recalled && content != Content::Question,
            content,
            correction: self.correction_of(entry, versions).filter(|_| entry.decision().is_none()),
            carry,
            judge: has_verdict.then(|| JudgedBy::of(&self.brief)),
        })
    }

    fn memo_of_decision(&self, entry: &Entry, decision: &Decision, versions: &Versions) -> Memo {
        let subject = &entry.subject;
        Memo {
            key: memo::decision_key(&subject.doubt, &subject.claim),
            doubt: subject.doubt.clone(),
            claim: subject.claim.clone(),
            resolution: decision.answer.clone(),
            content: Content::Decision(Box::new(PastDecision {
                raised: subject.as_raised(),
                via: decision.via,
                accepts_risk: decision.accepts_risk,
                refutation: entry.refutation().map(Finding::digest),
                plans: [self.first_plan, versions.digest],
            })),
            correction: self.correction_of(entry, versions),
            carry: None,
            judge: None,
            is_recalled: entry.trail.is_decision_recalled,
        }
    }

    /// A failed request is worth another try, so it leaves no such memo.
    fn unsettled(&self, entry: &Entry) -> Option<Content> {
        let trail = &entry.trail;
        let was_judged = match &entry.state {
            State::Open(open) => !matches!(open, Open::Failed(_)),
            state => matches!(state, State::Decided { .. }),
        };
        let was_tried = trail.tries > 0 || trail.is_recalled;
        let evidence = trail.first_exhibits.filter(|_| was_judged && was_tried)?;
        Some(Content::Unsettled {
            evidence,
            is_for_user: entry.status() != Some(Status::Unknown),
            is_from_web: entry.subject.kind == Kind::World,
            leads: trail.leads.clone(),
        })
    }

    /// How the plan was corrected, once a later reader has let that stand.
    fn correction_of(&self, entry: &Entry, versions: &Versions) -> Option<PastCorrection> {
        let correction = entry.correction()?;
        let edits = self.edits.made_for(entry.id).map(|(order, edit)| PastEdit {
            order,
            find: edit.find.clone(),
            replace: edit.replace.clone(),
        });
        let (edits, already): (Vec<_>, _) = (edits.collect(), entry.trail.already.clone());
        match correction {
            Correction::Closed if !edits.is_empty() || already.is_some() => {
                let (plan_before, plan_after) = (self.first_plan, versions.digest);
                Some(PastCorrection { plan_before, plan_after, edits, already })
            }
            Correction::Abandoned(_) => None,
            _ if entry.trail.reopenings > 0 => None,
            _ => self.past_correction(entry).cloned(),
        }
    }

    /// The plans in which a refutation or a question stands: this run's, and those known before.
    fn carry_of(
        &self,
        entry: &Entry,
        earlier: Option<&Memo>,
        versions: &Versions,
    ) -> Option<Box<Carry>> {
        let is_refuted = entry.refutation().is_some();
        let is_false_anywhere = is_refuted && entry.subject.kind != Kind::Plan;
        let is_unreached = matches!(entry.state, State::Unexamined);
        let is_open = entry.waits_for_user()
            || is_unreached
            || (is_refuted && entry.correction().is_some_and(|it| *it != Correction::Closed));
        if entry.raiser != Raiser::Model || entry.status() == Some(Status::Confirmed) {
            return None;
        }
        let earlier = earlier.and_then(|memo| memo.carry.as_deref());
        let (mut plans, mut texts) =
            earlier.map(|it| (it.plans.clone(), it.texts.clone())).unwrap_or_default();
        if entry.status().is_none() && !is_unreached {
            return earlier.cloned().map(Box::new);
        }

        let own = [versions.digest, self.first_plan];
        plans.retain(|plan| !own.contains(plan));
        if is_open {
            plans.splice(0..0, own);
        } else if is_false_anywhere && self.edits.was_made_for(entry.id) {
            plans.insert(0, self.first_plan);
        }

        if is_open || is_false_anywhere {
            let mut own = entry.subject.place.texts.clone();
            if own.is_empty() && texts.is_empty() {
                let closest = versions.given.closest_sentence(&entry.subject.claim);
                let closest = closest.map(|span| versions.given.text(span));
                own.extend(closest.filter(|it| is_telling(it)).map(str::to_owned));
            }
            texts.retain(|text| !own.contains(text));
            texts.splice(0..0, own);
        } else if entry.decision().is_some() {
            texts.clear();
        }
        // Words that outlived a correction which held are not what was wrong.
        if is_refuted && entry.correction() == Some(&Correction::Closed) {
            texts.retain(|text| !versions.squeezed.contains(&squeeze(text)));
        }
        plans.dedup();
        plans.truncate(MOST_TIES);
        texts.truncate(MOST_TIES);
        let mut raised = entry.subject.as_raised();
        // The other plans may still have the words that this one has lost.
        raised.about = raised.about.or_else(|| earlier?.raised.about.clone());
        let lines = if is_refuted { Vec::new() } else { versions.sampled_lines.clone() };
        let unverified = entry.trail.unverified.clone();
        (!plans.is_empty() || !texts.is_empty())
            .then(|| Box::new(Carry { raised, plans, texts, lines, unverified }))
    }
}
