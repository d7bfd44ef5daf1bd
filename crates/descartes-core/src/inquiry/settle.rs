//! Verify: fetches what the answers cite, and settles the doubts whose citations hold.

use std::collections::BTreeSet;

use super::Inquiry;
use super::wave::{Exchange, Purpose, Received, Wave};
use crate::evidence::{Document, Origin, Passage, PlanFilter, Query};
use crate::ledger::{Entry, Mend, Open, Raiser, State, TRIES};
use crate::panel::{self, Ballot, Outcome, Unsettled};
use crate::proposal::{Answer, Opinion};
use crate::verify::{self, Checked, Dossier, Finding, Need, Rejection};
use crate::{DoubtId, Kind, Request, Status};

const MOST_REASONS: usize = 3;
const MOST_LEADS: usize = 4;

/// The answers of a doubt that waits for the verifier.
fn answers_of(entry: &Entry) -> Option<Vec<&Answer>> {
    match &entry.state {
        State::Proposed { ballots, .. } => {
            Some(ballots.iter().filter_map(Ballot::answer).collect())
        }
        State::Challenging { answer, .. } => Some(vec![answer]),
        _ => None,
    }
}

impl Inquiry {
    pub(super) fn ask_verify(&mut self) -> Option<Wave> {
        let mut waiting = self.ledger.iter().filter_map(answers_of).peekable();
        waiting.peek()?;
        let needs: BTreeSet<Need> = waiting.flatten().flat_map(verify::needs).collect();
        let requests = needs.into_iter().map(|need| self.lookup(need.into())).collect();
        Some(Wave::new(Purpose::Verify, requests))
    }

    pub(super) fn apply_verify(&mut self, exchanges: Vec<Exchange>) {
        let dossier = self.dossier(exchanges);
        let mut settled = Vec::new();
        let mut challenges = Vec::new();
        for id in self.ledger.ids_where(|entry| answers_of(entry).is_some()) {
            match self.ledger[id].state.clone() {
                State::Proposed { ballots, is_early } => {
                    self.count_ballots(id, &ballots, is_early, &dossier);
                    settled
                        .extend(matches!(self.ledger[id].state, State::Settled(_)).then_some(id));
                }
                State::Challenging { earlier, answer } => challenges.push((id, earlier, answer)),
                _ => {}
            }
        }
        for (id, earlier, answer) in challenges {
            if self.hear_challenge(id, earlier, answer, &dossier) && !settled.contains(&earlier) {
                settled.push(earlier);
            }
        }
        self.ledger.release_follow_ups(&settled);
    }

    pub(super) fn dossier(&mut self, exchanges: Vec<Exchange>) -> Dossier {
        let mut dossier = Dossier::default();
        for (request, reply) in exchanges {
            let Request::Evidence(lookup) = request else { continue };
            match (lookup.query, reply) {
                // A search outside the run may have returned another part of a page.
                (Query::Read(url), Ok(Received::Read(page))) if Origin::of(&url) == Origin::Web => {
                    self.keep_pages(&[Passage::new(url, 1, page.text)]);
                }
                (Query::Read(name), Ok(Received::Read(text))) => {
                    dossier.add_text(name, Ok(text), &self.filter)
                }
                (Query::Read(name), Err(failure)) => {
                    dossier.add_text(name, Err(failure), &self.filter)
                }
                (Query::Count(search), Ok(Received::Counted(tally))) => {
                    dossier.add_tally(search, Ok(tally))
                }
                (Query::Count(search), Err(failure)) => dossier.add_tally(search, Err(failure)),
                _ => {}
            }
        }
        for (url, text) in &self.pages {
            dossier.add_text(url.clone(), Ok(Document::new(url, text)), &self.filter);
        }
        let plan = Document::new(verify::PLAN, &**self.plan.body());
        dossier.add_text(verify::PLAN.into(), Ok(plan), &PlanFilter::default());
        dossier
    }

    fn count_ballots(
        &mut self,
        id: DoubtId,
        ballots: &[Ballot],
        is_early: bool,
        dossier: &Dossier,
    ) {
        let subject = &self.ledger[id].subject;
        let outcome = panel::vote(ballots, &self.brief, |answer| {
            dossier.check(&subject.claim, subject.kind, answer)
        });
        let inquest = &mut self.ledger[id].inquest;
        for url in ballots.iter().filter_map(Ballot::answer).flat_map(verify::cited_urls) {
            if dossier.text(url).is_err()
                && inquest.leads.len() < MOST_LEADS
                && !inquest.leads.iter().any(|it| it == url)
            {
                inquest.leads.push(url.to_owned());
            }
        }
        match outcome {
            Outcome::Settled(finding) => self.settle(id, finding),
            Outcome::Split(sides) => {
                inquest.tries += 1;
                self.ledger.close(id, State::Open(Open::Split(sides)));
            }
            Outcome::Failed(causes) => self.judging_failed(id, &causes),
            Outcome::Skipped => {
                inquest.tries += 1;
                inquest.feedback = Some("The last reply did not answer this doubt.".into());
                if inquest.tries < TRIES {
                    self.ledger[id].state = State::Gathering;
                } else {
                    self.judging_failed(id, "the replies left this doubt out");
                }
            }
            Outcome::Unsettled(unsettled) => self.try_again_or_close(id, unsettled, is_early),
        }
    }

    pub(super) fn settle(&mut self, id: DoubtId, finding: Finding) {
        let entry = &mut self.ledger[id];
        entry.mend =
            if finding.status() == Status::Refuted { Mend::owed() } else { Mend::default() };
        entry.inquest.leads.clear();
        entry.inquest.is_recalled = false;
        entry.state = State::Settled(finding);
    }

    fn judging_failed(&mut self, id: DoubtId, cause: &str) {
        let why = format!("Judging failed: {cause}");
        self.warn(why.clone());
        self.ledger.close(id, State::Open(Open::Failed(why)));
    }

    fn try_again_or_close(&mut self, id: DoubtId, unsettled: Unsettled, is_early: bool) {
        let Unsettled { resolution, rejections, search, is_for_user } = unsettled;
        let has_new_terms = self.ledger.add_terms(id, search);
        let is_for_agent = self.brief.is_for_agent();
        let entry = &mut self.ledger[id];
        let kind = entry.subject.kind;
        // An agent has read the repository, but not the web; a model that raises has read neither.
        let answered_blind =
            is_early && kind != Kind::Plan && (!is_for_agent || kind == Kind::World);
        entry.inquest.tries += u8::from(is_for_agent || !is_early);
        entry.inquest.last_word = resolution;

        let can_be_put_right = rejections.iter().any(|it| !matches!(it, Rejection::UnreadPage(_)));
        let reasons: Vec<String> =
            rejections.iter().take(MOST_REASONS).map(ToString::to_string).collect();
        entry.inquest.feedback =
            can_be_put_right.then(|| format!("Not accepted: {}.", reasons.join("; ")));
        let earns_try =
            !rejections.is_empty() || (!is_for_user && (has_new_terms || answered_blind));
        if earns_try && entry.inquest.tries < TRIES && kind != Kind::Test {
            entry.state = State::Gathering;
        } else {
            self.ledger.leave_unsettled(id, is_for_user);
        }
    }

    /// A repeated claim changes its verdict only on evidence that the first answer did not have.
    /// Returns whether it did.
    fn hear_challenge(
        &mut self,
        id: DoubtId,
        earlier: DoubtId,
        answer: Answer,
        dossier: &Dossier,
    ) -> bool {
        let target = &self.ledger[earlier];
        let is_new = |finding: &Finding| match &target.state {
            State::Settled(old) => {
                let has_new_receipt =
                    finding.receipts().iter().any(|it| !old.receipts().contains(it));
                old.status() != finding.status()
                    && has_new_receipt
                    && matches!(target.raiser, Raiser::Model)
            }
            State::Open(_) => target.subject.kind != Kind::User,
            _ => false,
        };
        match dossier.check(&target.subject.claim, target.subject.kind, &answer) {
            Checked::Verified(finding) if is_new(&finding) => {
                self.settle(earlier, finding);
                self.ledger.hand_over_follow_ups(id, earlier);
                self.ledger
                    .prune(id, format!("It repeats doubt {earlier}, which its evidence settled."));
                return true;
            }
            // A mistyped quote must not leave a contested claim approved, so it gets its second try.
            Checked::Rejected(_)
                if target.status() == Some(Status::Confirmed)
                    && answer.status == Opinion::Refuted =>
            {
                self.ledger[id].inquest.early = Some(answer);
                self.ledger.admit(vec![id]);
            }
            _ => self.ledger.prune(id, format!("It repeats doubt {earlier}.")),
        }
        false
    }
}
