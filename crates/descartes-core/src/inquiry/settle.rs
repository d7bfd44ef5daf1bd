//! Verify: fetches what the answers cite, and settles the doubts whose citations hold.

use std::collections::BTreeSet;

use super::Inquiry;
use super::wave::{Apply, Exchange, Expected, Wave};
use crate::evidence::{Document, Origin, Passage, Query, Tally};
use crate::ledger::{Entry, Event, State, TRIES};
use crate::panel::{self, Ballot, Outcome, Unsettled};
use crate::proposal::{Answer, Opinion};
use crate::source::is_url;
use crate::verify::{self, Fetched, Finding, Need, Rejection};
use crate::{DoubtId, Kind, Receipt, Request, Status};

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
        let waiting: Vec<_> = self.ledger.iter().filter_map(answers_of).collect();
        let definitions = self.definitions.iter().map(|it| &it.citations[..]);
        let mut others = self.remarks.unverified().chain(definitions).peekable();
        if waiting.is_empty() && others.peek().is_none() {
            return None;
        }
        let verdicts = waiting.into_iter().flatten().filter(|answer| answer.status.is_verdict());
        let citations = verdicts.map(|it| &it.citations[..]).chain(others);
        Some(self.fetch(citations.flat_map(verify::needs).collect(), Self::apply_verify))
    }

    pub(super) fn fetch(&mut self, needs: BTreeSet<Need>, apply: Apply) -> Wave {
        self.look_up(needs.into_iter().map(Query::from), apply)
    }

    fn apply_verify(&mut self, exchanges: Vec<Exchange>) {
        let fetched = self.fetched(exchanges);
        self.verify_remarks(&fetched);
        self.verify_definitions(&fetched);
        let (mut heard, mut challenges) = (BTreeSet::new(), Vec::new());
        for id in self.ledger.ids_where(|entry| answers_of(entry).is_some()) {
            match self.ledger[id].state.clone() {
                State::Proposed { ballots, is_early } => {
                    self.count_ballots(id, &ballots, is_early, &fetched);
                    heard.insert(id);
                }
                State::Challenging { earlier, answer } => challenges.push((id, earlier, answer)),
                _ => {}
            }
        }
        for (id, earlier, answer) in challenges {
            self.hear_challenge(id, earlier, answer, &fetched);
            heard.insert(earlier);
        }
        heard.retain(|&id| self.ledger[id].finding().is_some());
        self.ledger.release_follow_ups(&Vec::from_iter(heard));
    }

    pub(super) fn fetched(&mut self, exchanges: Vec<Exchange>) -> Fetched {
        let mut fetched = Fetched::for_plan(self.plan.body(), &self.given);
        for (request, reply) in exchanges {
            let Request::Evidence(lookup) = request else { continue };
            match lookup.query {
                Query::Read(source) => match Document::of(reply) {
                    // A search outside the run may have returned another part of a page.
                    Ok(page) if is_url(&source) => {
                        self.keep_pages(&[Passage::new(source, 1, page.text)]);
                    }
                    document => fetched.add_text(source, document, &self.filter),
                },
                Query::Count(search) => fetched.add_tally(search, Tally::of(reply)),
                _ => {}
            }
        }
        for (url, text) in &self.pages {
            fetched.add_text(url.clone(), Ok(Document::new(url, text)), &self.filter);
        }
        fetched
    }

    fn count_ballots(
        &mut self,
        id: DoubtId,
        ballots: &[Ballot],
        is_early: bool,
        fetched: &Fetched,
    ) {
        let subject = &self.ledger[id].subject;
        let outcome = panel::vote(ballots, &self.brief, |answer| {
            fetched.check(&subject.claim, subject.kind, answer)
        });
        let answers = || ballots.iter().filter_map(Ballot::answer);
        let trail = self.ledger.trail_mut(id);
        trail.is_disputed |= answers().any(|answer| answer.status == Opinion::Refuted);
        for url in answers().flat_map(verify::cited_urls).filter(|url| fetched.text(url).is_err()) {
            if trail.leads.len() < MOST_LEADS && !trail.leads.iter().any(|it| it == url) {
                trail.leads.push(url.to_owned());
            }
        }
        match outcome {
            Outcome::Settled(finding) => self.settle(id, finding),
            Outcome::Split(sides) => {
                trail.tries += 1;
                self.ledger.apply(id, Event::Split(sides));
            }
            Outcome::Failed(causes) => self.fail_doubt(id, format!("Judging failed: {causes}")),
            Outcome::Skipped => {
                trail.tries = trail.tries.saturating_add(1);
                trail.feedback = Some("The last reply did not answer this doubt.".into());
                if trail.tries < TRIES {
                    self.ledger.apply(id, Event::Queued);
                } else {
                    self.fail_doubt(id, "Judging failed: the replies left this doubt out".into());
                }
            }
            Outcome::Unsettled(unsettled) => self.try_again_or_close(id, unsettled, is_early),
        }
    }

    pub(super) fn settle(&mut self, id: DoubtId, finding: Finding) {
        let quotes_plan =
            |it: &Receipt| matches!(it, Receipt::Quote(it) if it.origin == Origin::Plan);
        // Whatever its label, what the code alone refutes is a fact about the code.
        if self.ledger[id].subject.kind == Kind::Plan && !finding.receipts().iter().any(quotes_plan)
        {
            self.ledger.subject_mut(id).kind = Kind::Code;
        }
        let trail = self.ledger.trail_mut(id);
        trail.leads.clear();
        trail.is_recalled = false;
        self.ledger.apply(id, Event::Verified(finding));
    }

    /// Leaves a doubt open for a failed request, so that a retry takes it up again.
    pub(super) fn fail_doubt(&mut self, id: DoubtId, why: String) {
        self.warn(why.clone());
        self.ledger.apply(id, Event::Failed(why));
    }

    fn try_again_or_close(&mut self, id: DoubtId, unsettled: Unsettled, is_early: bool) {
        let Unsettled { resolution, rejections, search, is_for_user } = unsettled;
        let has_new_terms = self.ledger.add_terms(id, search);
        let (is_for_agent, kind) = (self.brief.is_for_agent(), self.ledger[id].subject.kind);
        // An agent has read the repository, but not the web. A model has seen only some of the one.
        let answered_blind =
            is_early && kind != Kind::Plan && (!is_for_agent || kind == Kind::World);
        let can_be_put_right = rejections.iter().any(|it| !matches!(it, Rejection::UnreadPage(_)));
        let trail = self.ledger.trail_mut(id);
        trail.tries = trail.tries.saturating_add(u8::from(is_for_agent || !is_early));
        trail.last_word = resolution;
        trail.feedback = can_be_put_right.then(|| Rejection::feedback(&rejections));

        let earns_try =
            !rejections.is_empty() || (!is_for_user && (has_new_terms || answered_blind));
        let may_try = trail.tries < TRIES && (kind != Kind::Test || trail.is_disputed);
        let event =
            if earns_try && may_try { Event::Queued } else { Event::Unsettled { is_for_user } };
        let event = if self.ledger.charge(id) { event } else { Event::OverBudget };
        self.ledger.apply(id, event);
    }

    /// A repeat settles an open claim, and overturns a confirmation with evidence that it lacked.
    /// Any other refutation that might hold is examined as a doubt of its own.
    fn hear_challenge(&mut self, id: DoubtId, earlier: DoubtId, answer: Answer, fetched: &Fetched) {
        let earlier =
            self.ledger.examiner(&self.ledger[id].subject.claim).map_or(earlier, |it| it.id);
        let (target, refutes) = (&self.ledger[earlier], answer.status == Opinion::Refuted);
        let kind = if refutes { self.ledger[id].subject.kind } else { target.subject.kind };
        let checked = fetched.check(&target.subject.claim, kind, &answer);
        let is_confirmed = target.status() == Some(Status::Confirmed);
        let settles = |finding: &Finding| match &target.state {
            State::Confirmed(old) => {
                refutes && finding.receipts().iter().any(|it| !old.receipts().contains(it))
            }
            State::Open(_) => target.subject.kind != Kind::User,
            State::Gathering | State::Judging(_) | State::Proposed { .. } => refutes,
            _ => false,
        };
        let stands_alone = refutes
            && target.refutation().is_none()
            && (target.status().is_none() || is_confirmed || checked.is_ok());
        match checked {
            Ok(finding) if settles(&finding) => {
                self.settle(earlier, finding);
                self.ledger.hand_over(id, earlier);
                let why = format!("It repeats doubt {earlier}, which its evidence settled.");
                self.ledger.apply(id, Event::Merged(why));
            }
            _ if stands_alone => {
                self.ledger.take_claim(id);
                self.ledger.trail_mut(id).early = Some(answer);
                self.ledger.admit(vec![id]);
            }
            _ => self.ledger.merge(id, earlier),
        }
    }
}
