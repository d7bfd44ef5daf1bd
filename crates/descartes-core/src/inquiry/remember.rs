//! What a run leaves for later ones.

use super::Inquiry;
use crate::ledger::{Entry, MendStage, Open, State, TRIES};
use crate::memo::{self, Digest, Matter, Memo, Mending, RememberedEdit, Ruling};
use crate::proposal::{Doubt, Filled, Opinion};
use crate::verify::Finding;
use crate::{Audience, Kind, Status};

impl Inquiry {
    /// The findings and decisions so far, to be stored for later runs on the same repository. A run
    /// whose [`Brief`](crate::Brief) has [`with_memory`](crate::Brief::with_memory) asks for them.
    pub fn memos(&self) -> Vec<Memo> {
        let plan_after = Digest::of([&**self.plan.body()]);
        let mut memos = Vec::new();
        for entry in self.ledger.iter().filter(|entry| entry.subject.kind != Kind::Plan) {
            let mending = self.mending(entry, plan_after);
            let memo = |key, resolution: &str, matter, mending, is_recalled| Memo {
                key,
                doubt: entry.subject.doubt.clone(),
                claim: entry.subject.claim.clone(),
                resolution: resolution.to_owned(),
                matter,
                mending,
                is_recalled,
            };
            let of_claim = |resolution: &str, matter, mending| {
                memo(
                    memo::finding_key(&entry.subject),
                    resolution,
                    matter,
                    mending,
                    entry.inquest.is_recalled,
                )
            };
            let unsettled =
                |resolution: &str| Some(of_claim(resolution, self.unsettled(entry)?, None));
            match &entry.state {
                State::Settled(finding) => memos.push(of_claim(
                    finding.resolution(),
                    self.finding(entry, finding),
                    mending,
                )),
                State::Open(Open::Failed(_)) => {}
                State::Open(_) => memos.extend(unsettled(&entry.resolution())),
                State::Answered(answer) => {
                    memos.extend(match &answer.refutation {
                        Some(finding) => {
                            Some(of_claim(finding.resolution(), self.finding(entry, finding), None))
                        }
                        None => unsettled(&entry.inquest.last_word),
                    });
                    let matter = Matter::Decision(Box::new(Ruling {
                        raised: as_raised(entry),
                        via: answer.via,
                        accepts_risk: answer.accepts_risk,
                        refutation: answer.refutation.as_ref().map(Digest::of_finding),
                        plans: [self.first_plan, plan_after],
                    }));
                    memos.push(memo(
                        memo::decision_key(&entry.subject),
                        &answer.text,
                        matter,
                        mending,
                        answer.is_recalled,
                    ));
                }
                _ => {}
            }
        }
        memos
    }

    fn finding(&self, entry: &Entry, finding: &Finding) -> Matter {
        let said = if finding.status() == Status::Confirmed {
            Opinion::Confirmed
        } else {
            Opinion::Refuted
        };
        let follow_ups =
            entry.children.iter().map(|&child| as_raised(&self.ledger[child])).collect();
        Matter::Finding { said, receipts: finding.receipts().to_vec(), follow_ups }
    }

    fn unsettled(&self, entry: &Entry) -> Option<Matter> {
        let inquest = &entry.inquest;
        let evidence =
            inquest.first_exhibits.filter(|_| inquest.tries > 0 || inquest.is_recalled)?;
        let is_for_user = entry.status() != Some(Status::Unknown);
        Some(Matter::Unsettled {
            evidence,
            is_for_user,
            is_from_web: entry.subject.kind == Kind::World,
            leads: inquest.leads.clone(),
        })
    }

    /// How the plan was mended, if that has run its course. A failed request is worth another try.
    fn mending(&self, entry: &Entry, plan_after: Digest) -> Option<Mending> {
        let is_over = match entry.mend.stage {
            MendStage::NothingOwed => {
                entry.mend.has_edit
                    || (entry.status() == Some(Status::Answered) && entry.mend.feedback.is_none())
            }
            MendStage::Owed => false,
            MendStage::GivenUp(_) => entry.mend.tries >= TRIES,
        };
        let own =
            self.edits.iter().enumerate().filter(|(_, edit)| edit.because.contains(&entry.id));
        let edits = own.map(|(order, it)| RememberedEdit {
            order,
            find: it.find.clone(),
            replace: it.replace.clone(),
        });
        (is_over && entry.warrants_edit() && self.brief.audience != Audience::Nobody)
            .then(|| Mending { plan_before: self.first_plan, plan_after, edits: edits.collect() })
    }
}

fn as_raised(entry: &Entry) -> Doubt {
    let subject = entry.subject.clone();
    Doubt {
        operator: subject.operator,
        kind: subject.kind,
        doubt: Filled(subject.doubt),
        claim: Filled(subject.claim),
        about: None,
        impact: subject.impact,
        why: subject.why,
        search: subject.terms,
        options: subject.options,
        recommend: subject.recommend,
        answer: None,
        key: None,
        follow_ups: Vec::new(),
    }
}
