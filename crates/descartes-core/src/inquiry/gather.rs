//! Gather: the program, not a model, finds the evidence for each doubt.

use std::collections::BTreeMap;

use super::Inquiry;
use super::wave::{Exchange, Expected, Wave};
use crate::evidence::{
    Corpus, Evidence, Gathered, Passage, PlanFilter, Query, Realm, Search, Tally, Topic,
};
use crate::ledger::{Entry, Event, Exhibits, State};
use crate::source::{PLAN, is_url};
use crate::{DoubtId, Kind, Request, verify};

const PASSAGES_PER_DOUBT: usize = 4;
const PASSAGES_PER_AGENT_DOUBT: usize = 3;
const COUNTS_PER_DOUBT: usize = 3;
const NEARBY_LINES: usize = 3;

impl Inquiry {
    pub(super) fn topic_of(&self, entry: &Entry) -> Topic {
        let realm = if entry.subject.kind == Kind::World { Realm::World } else { Realm::Code };
        let limit =
            if self.brief.is_for_agent() { PASSAGES_PER_AGENT_DOUBT } else { PASSAGES_PER_DOUBT };
        let mut topic = Topic::new(realm, &entry.subject.doubt, limit);
        topic.claim.clone_from(&entry.subject.claim);
        topic.terms.clone_from(&entry.trail.terms);
        topic
    }

    pub(super) fn ask_gather(&mut self) -> Option<Wave> {
        let mut queries = Vec::new();
        for id in self.ledger.ids_where(|entry| matches!(entry.state, State::Gathering)) {
            let topic = self.topic_of(&self.ledger[id]);
            let Entry { subject, trail, .. } = &self.ledger[id];
            // Only a second try, or a dispute, suggests that the label is wrong and code decides.
            if subject.kind == Kind::Plan && trail.tries == 0 && !trail.is_disputed {
                let passages = self.passages_of_plan(&self.ledger[id]);
                self.ledger.apply(id, Event::Gathered(Exhibits { passages, counts: Vec::new() }));
                continue;
            }
            // A model that cannot search needs the counts in hand to show that something is absent.
            let literals = topic.terms.iter().filter(|term| {
                topic.realm == Realm::Code
                    && verify::is_literal(term)
                    && verify::can_show_absence(term)
            });
            let counts = literals.take(COUNTS_PER_DOUBT).map(|term| Search::lines(term, None));
            queries.extend(counts.map(Query::Count));
            queries.push(Query::Gather(topic));
            self.gathering_for.resize(queries.len(), id);
        }
        (!queries.is_empty()).then(|| self.look_up(queries, Self::apply_gather))
    }

    /// The lines that a doubt points at, and then those that share its words.
    fn passages_of_plan(&self, entry: &Entry) -> Vec<Passage> {
        let body = self.plan.body();
        let pointed_at = entry.subject.place.shown.map(|span| {
            let first = self.plan.line_of(span).saturating_sub(NEARBY_LINES).max(1);
            let count = self.plan.text(span).lines().count() + 2 * NEARBY_LINES;
            let lines: Vec<&str> = body.lines().skip(first - 1).take(count).collect();
            Passage::new(PLAN, first, lines.join("\n"))
        });
        let plan = Corpus::new().with(PLAN, &**body);
        let found = plan.gather(&self.topic_of(entry), &PlanFilter::default()).unwrap_or_default();
        pointed_at.into_iter().chain(found.passages).collect()
    }

    fn apply_gather(&mut self, exchanges: Vec<Exchange>) {
        let mut counts = BTreeMap::<DoubtId, Vec<String>>::new();
        for (id, (request, reply)) in
            std::mem::take(&mut self.gathering_for).into_iter().zip(exchanges)
        {
            let Request::Evidence(lookup) = request else { continue };
            if !matches!(self.ledger[id].state, State::Gathering) {
                continue;
            }
            if let Query::Count(search) = lookup.query {
                let tally = Tally::of(reply).ok().filter(Tally::is_complete);
                let said = tally.map(|tally| verify::searched_for(&search, &tally));
                counts.entry(id).or_default().extend(said);
                continue;
            }
            match Gathered::of(reply) {
                Ok(found) => self.take_gathered(id, found, counts.remove(&id).unwrap_or_default()),
                Err(failure) => {
                    self.fail_doubt(id, format!("The search for evidence failed: {failure}"))
                }
            }
        }
    }

    fn take_gathered(&mut self, id: DoubtId, gathered: Gathered, counts: Vec<String>) {
        let Gathered { mut passages, searched, warnings } = gathered;
        warnings.into_iter().for_each(|warning| self.warn(warning));
        self.keep_pages(&passages);

        let is_for_agent = self.brief.is_for_agent();
        self.ledger.trail_mut(id).searched = searched;
        let entry = &self.ledger[id];
        if entry.subject.kind == Kind::Plan {
            passages.splice(0..0, self.passages_of_plan(entry));
        }
        let can_look_itself =
            is_for_agent && (entry.trail.tries == 0 || entry.trail.feedback.is_some());
        let is_worth_judging = !passages.is_empty()
            || match entry.subject.kind {
                Kind::World => can_look_itself,
                // Finding nothing can be the answer, which a count then proves.
                _ => !entry.trail.searched.is_empty(),
            };
        let exhibits = Exhibits { passages, counts };
        if !is_worth_judging {
            self.ledger.apply(id, Event::Unsettled { is_for_user: false });
        } else if !self.recall_unsettled(id, &exhibits) {
            self.ledger.apply(id, Event::Gathered(exhibits));
        }
    }

    pub(super) fn keep_pages(&mut self, passages: &[Passage]) {
        for passage in passages.iter().filter(|passage| is_url(&passage.source)) {
            let page = self.pages.entry(passage.source.clone()).or_default();
            if !page.contains(&passage.text) {
                // The mark keeps a quote from running across two separate excerpts.
                page.push_str(if page.is_empty() { "" } else { "\n[…]\n" });
                page.push_str(&passage.text);
            }
        }
    }
}
