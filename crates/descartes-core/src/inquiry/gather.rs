//! Gather: the program, not a model, finds the evidence for each doubt.

use std::collections::BTreeMap;

use super::Inquiry;
use super::wave::{Exchange, Purpose, Received, Wave};
use crate::evidence::{
    Corpus, Evidence, Gathered, Origin, Passage, PlanFilter, Query, Realm, Search, Topic,
};
use crate::ledger::{Entry, Exhibits, Open, State};
use crate::{DoubtId, Failure, Kind, Request, verify};

const PASSAGES_PER_DOUBT: usize = 4;
const PASSAGES_PER_AGENT_DOUBT: usize = 3;
const COUNTS_PER_DOUBT: usize = 3;

impl Inquiry {
    pub(super) fn topic_of(&self, entry: &Entry) -> Topic {
        let realm = if entry.subject.kind == Kind::World { Realm::World } else { Realm::Code };
        let limit =
            if self.brief.is_for_agent() { PASSAGES_PER_AGENT_DOUBT } else { PASSAGES_PER_DOUBT };
        let mut topic = Topic::new(realm, &entry.subject.doubt, limit);
        topic.claim.clone_from(&entry.subject.claim);
        topic.terms.clone_from(&entry.inquest.terms);
        topic
    }

    pub(super) fn ask_gather(&mut self) -> Option<Wave> {
        let (mut served, mut requests) = (Vec::new(), Vec::new());
        for id in self.ledger.ids_where(|entry| matches!(entry.state, State::Gathering)) {
            let topic = self.topic_of(&self.ledger[id]);
            if self.ledger[id].subject.kind == Kind::Plan {
                self.ledger[id].state = State::Judging(self.exhibits_from_plan(&topic));
                continue;
            }
            // A model that cannot search needs the counts in hand to show that something is absent.
            let literals = topic.terms.iter().filter(|term| {
                topic.realm == Realm::Code
                    && verify::is_literal(term)
                    && verify::can_show_absence(term)
            });
            let mut queries: Vec<Query> = literals
                .take(COUNTS_PER_DOUBT)
                .map(|term| Query::Count(Search::lines(term, None)))
                .collect();
            queries.push(Query::Gather(topic));
            for query in queries {
                served.push(id);
                requests.push(self.lookup(query));
            }
        }
        (!requests.is_empty()).then(|| Wave::new(Purpose::Gather(served), requests))
    }

    fn exhibits_from_plan(&self, topic: &Topic) -> Exhibits {
        let plan = Corpus::new().with(verify::PLAN, &**self.plan.body());
        let passages = plan.gather(topic, &PlanFilter::default()).unwrap_or_default().passages;
        Exhibits { passages, counts: Vec::new() }
    }

    pub(super) fn apply_gather(&mut self, served: Vec<DoubtId>, exchanges: Vec<Exchange>) {
        let mut counts = BTreeMap::<DoubtId, Vec<String>>::new();
        for (id, (request, reply)) in served.into_iter().zip(exchanges) {
            let Request::Evidence(lookup) = request else { continue };
            if !matches!(self.ledger[id].state, State::Gathering) {
                continue;
            }
            match (lookup.query, reply) {
                (Query::Count(search), Ok(Received::Counted(tally))) if tally.is_complete() => {
                    counts.entry(id).or_default().push(verify::searched_for(&search, &tally));
                }
                (Query::Gather(_), Ok(Received::Gathered(gathered))) => {
                    self.take_gathered(id, gathered, counts.remove(&id).unwrap_or_default());
                }
                (Query::Gather(_), Err(failure)) => self.gathering_failed(id, &failure),
                _ => {}
            }
        }
    }

    fn take_gathered(&mut self, id: DoubtId, gathered: Gathered, counts: Vec<String>) {
        let Gathered { passages, searched, warnings } = gathered;
        warnings.into_iter().for_each(|warning| self.warn(warning));
        self.keep_pages(&passages);

        let is_for_agent = self.brief.is_for_agent();
        let entry = &mut self.ledger[id];
        entry.inquest.searched = searched;
        let can_look_itself =
            is_for_agent && (entry.inquest.tries == 0 || entry.inquest.feedback.is_some());
        let is_worth_judging = !passages.is_empty()
            || match entry.subject.kind {
                Kind::World => can_look_itself,
                // Finding nothing can be the answer, which a count then proves.
                _ => !entry.inquest.searched.is_empty(),
            };
        let exhibits = Exhibits { passages, counts };
        if !is_worth_judging {
            self.ledger.leave_unsettled(id, false);
        } else if !self.recall_unsettled(id, &exhibits) {
            self.ledger[id].state = State::Judging(exhibits);
        }
    }

    pub(super) fn keep_pages(&mut self, passages: &[Passage]) {
        for passage in passages.iter().filter(|passage| Origin::of(&passage.source) == Origin::Web)
        {
            let page = self.pages.entry(passage.source.clone()).or_default();
            if !page.contains(&passage.text) {
                // The mark keeps a quote from running across two separate excerpts.
                page.push_str(if page.is_empty() { "" } else { "\n[…]\n" });
                page.push_str(&passage.text);
            }
        }
    }

    fn gathering_failed(&mut self, id: DoubtId, failure: &Failure) {
        let why = format!("The search for evidence failed: {failure}");
        self.warn(why.clone());
        self.ledger.close(id, State::Open(Open::Failed(why)));
    }
}
