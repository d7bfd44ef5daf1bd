//! Draft: turns a task into a plan, from what a search for the task finds.

use std::sync::Arc;

use super::Inquiry;
use super::wave::{self, Exchange, Wave};
use crate::evidence::{Gathered, Passage, Query, Realm, Topic};
use crate::ledger::Place;
use crate::plan::Plan;
use crate::proposal::DraftReply;
use crate::task::{self, Body};
use crate::text;

const SURVEY_PASSAGES: usize = 8;
const SURVEY_QUERY_CHARS: usize = 2000;
const SURVEY_CHARS: usize = 9000;

#[derive(Clone, Debug)]
pub(super) enum Drafting {
    Unsurveyed,
    Surveyed(Vec<Passage>),
    Done,
}

impl Inquiry {
    pub(super) fn ask_draft(&mut self) -> Option<Wave> {
        let query = text::clip(self.plan.body(), SURVEY_QUERY_CHARS).into_owned();
        match &self.drafting {
            Drafting::Unsurveyed => {
                let topic = Topic::new(Realm::Code, query, SURVEY_PASSAGES);
                Some(self.look_up([Query::Gather(topic)], Self::apply_survey))
            }
            Drafting::Surveyed(passages) => {
                let (evidence, _) =
                    task::fit(&[(query, passages)], SURVEY_CHARS, self.brief.is_for_agent());
                let body = Body::Draft { task: self.plan_to_show(), evidence };
                Some(self.ask_lead([body], Self::apply_draft))
            }
            Drafting::Done => None,
        }
    }

    fn apply_survey(&mut self, exchanges: Vec<Exchange>) {
        let gathered = wave::reply(exchanges).unwrap_or_else(|failure| {
            self.warn(format!("The plan was drafted without evidence: {failure}"));
            Gathered::default()
        });
        self.drafting = Drafting::Surveyed(gathered.passages);
    }

    fn apply_draft(&mut self, exchanges: Vec<Exchange>) {
        match wave::reply(exchanges) {
            Ok(DraftReply { plan }) => self.adopt_draft(&plan.0),
            // The next member of a panel takes over.
            Err(_) if self.failing_seats.len() < self.brief.seats() => {}
            Err(failure) => self.fail(format!("The plan could not be drafted: {failure}")),
        }
    }

    fn adopt_draft(&mut self, draft: &str) {
        self.plan = Plan::new(draft);
        (self.given, self.first_plan) = (draft.into(), self.plan.digest());
        self.drafting = Drafting::Done;
        Arc::make_mut(&mut self.filter).add(self.plan.body());
        // The template questions were anchored in the task's text.
        for id in self.ledger.ids_where(|_| true) {
            self.ledger.subject_mut(id).place = Place::default();
        }
    }
}
