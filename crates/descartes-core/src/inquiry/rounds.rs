//! Rounds: a model that has no tools asks to see more, and gets its task again with the results.
//!
//! The ledger hears nothing until every reader of the wave has had its last word.

use std::sync::Arc;

use super::Inquiry;
use super::serve::{self, reply_to};
use super::wave::{Exchange, Expected, Received, Wave};
use crate::Failure;
use crate::evidence::{Gathered, Query};
use crate::proposal::{Ask, RaiseReply};
use crate::task::{Body, Decoded, Excerpt};

/// What a step does with its readers, once each has had its last word.
type Conclude = fn(&mut Inquiry, Vec<Reader>);

#[derive(Clone, Debug)]
pub(super) struct Rounds {
    readers: Vec<Reader>,
    conclude: Conclude,
}

/// One seat at one task.
#[derive(Clone, Debug)]
pub(super) struct Reader {
    pub(super) seat: usize,
    pub(super) body: Arc<Body>,
    stage: Stage,
    /// All that it has said so far.
    said: Option<Decoded>,
}

#[derive(Clone, Debug)]
enum Stage {
    /// It waits for the code that this text names.
    AwaitingCode(Arc<str>),
    /// Its task is to be put to it.
    Due,
    Asking(Vec<Ask>),
    Done,
    Failed(Failure),
}

impl Reader {
    /// One that is first shown the code that `named_in` names, if there is such a text.
    pub(super) fn new(seat: usize, body: &Arc<Body>, named_in: Option<Arc<str>>) -> Self {
        let stage = named_in.map_or(Stage::Due, Stage::AwaitingCode);
        Self { seat, body: Arc::clone(body), stage, said: None }
    }

    fn hear(&mut self, reply: Decoded) -> Vec<Ask> {
        let need = reply.need().to_vec();
        match (&mut self.said, reply) {
            (Some(Decoded::Raise(said)), Decoded::Raise(later)) => said.absorb(later),
            (Some(Decoded::Judge(said)), Decoded::Judge(later)) => said.absorb(later),
            (said, reply) => *said = Some(reply),
        }
        need
    }

    pub(super) fn failure(&self) -> Option<&Failure> {
        if let Stage::Failed(failure) = &self.stage { Some(failure) } else { None }
    }

    /// All that it said. One that failed may have said something before.
    pub(super) fn into_reply<T: Expected>(self) -> Option<T> {
        T::within(Received::Model(self.said?))
    }
}

impl Inquiry {
    pub(super) fn begin_rounds(
        &mut self,
        mut readers: Vec<Reader>,
        rounds: u8,
        conclude: Conclude,
    ) -> Option<Wave> {
        if !self.brief.is_for_agent() {
            let sights =
                readers.iter_mut().filter_map(|it| Arc::make_mut(&mut it.body).sight_mut());
            sights.for_each(|sight| sight.rounds_left = Some(rounds));
        }
        self.rounds = (!readers.is_empty()).then_some(Rounds { readers, conclude });
        self.ask_round()
    }

    /// Looks up what any reader waits for, or else puts their tasks to them.
    pub(super) fn ask_round(&mut self) -> Option<Wave> {
        let readers = &self.rounds.as_ref()?.readers;
        let wanted: Vec<_> = readers.iter().filter_map(|it| self.queries_of(it)).collect();
        if wanted.is_empty() {
            let due = readers.iter().filter(|it| matches!(it.stage, Stage::Due));
            let due: Vec<_> = due.map(|it| (it.seat, Arc::clone(&it.body))).collect();
            let tasks = due.into_iter().map(|(seat, body)| self.task(seat, body)).collect();
            return Some(Wave::new(tasks, Self::apply_round));
        }
        let mut queries = Vec::new();
        for query in wanted.into_iter().flatten() {
            if !queries.contains(&query) {
                queries.push(query);
            }
        }
        Some(self.look_up(queries, Self::apply_look))
    }

    fn queries_of(&self, reader: &Reader) -> Option<Vec<Query>> {
        match &reader.stage {
            Stage::AwaitingCode(text) => Some(vec![self.named_code(text)]),
            Stage::Asking(asks) => Some(serve::queries(asks)),
            Stage::Due | Stage::Done | Stage::Failed(_) => None,
        }
    }

    fn named_code(&self, text: &Arc<str>) -> Query {
        Query::NamedCode { plan: Arc::clone(text), most_bytes: self.brief.code_bytes }
    }

    fn apply_look(&mut self, looked: Vec<Exchange>) {
        let Some(mut rounds) = self.rounds.take() else { return };
        for Reader { body, stage, said, .. } in &mut rounds.readers {
            if !matches!(stage, Stage::AwaitingCode(_) | Stage::Asking(_)) {
                continue;
            }
            let may_read_plan = body.is_about_plan();
            let Some(sight) = Arc::make_mut(body).sight_mut() else { continue };
            match std::mem::replace(stage, Stage::Due) {
                Stage::AwaitingCode(text) => sight.code = self.code_in(&text, &looked),
                Stage::Asking(asks) => {
                    // Half of what is left, so that the last round has room too.
                    let room = self.brief.code_bytes.saturating_sub(sight.asked_bytes() / 2);
                    sight.asked.extend(self.serve(asks, &looked, room, may_read_plan));
                    sight.rounds_left = sight.rounds_left.map(|left| left.saturating_sub(1));
                    if let Some(Decoded::Raise(said)) = said {
                        sight.keep(said.doubts.as_deref().unwrap_or_default());
                    }
                }
                Stage::Due | Stage::Done | Stage::Failed(_) => {}
            }
        }
        self.rounds = Some(rounds);
    }

    fn code_in(&mut self, text: &Arc<str>, looked: &[Exchange]) -> Vec<Excerpt> {
        let gathered = reply_to(&self.named_code(text), looked).unwrap_or_else(|failure| {
            self.warn(format!("The code that the plan names could not be shown: {failure}"));
            Gathered::default()
        });
        gathered.warnings.into_iter().for_each(|warning| self.warn(warning));
        let mut code = gathered.passages.into_iter().map(Excerpt::from).collect();
        Excerpt::fit_all(&mut code, self.brief.code_bytes);
        code
    }

    fn apply_round(&mut self, exchanges: Vec<Exchange>) {
        let Some(mut rounds) = self.rounds.take() else { return };
        let due = rounds.readers.iter_mut().filter(|it| matches!(it.stage, Stage::Due));
        for (reader, (_, reply)) in due.zip(exchanges) {
            reader.stage = match Decoded::of(reply).map(|reply| reader.hear(reply)) {
                Err(failure) => {
                    // It wanted to see more before it was done, so it has vouched for nothing.
                    if let Some(Decoded::Raise(RaiseReply { account: Some(entries), .. })) =
                        &mut reader.said
                    {
                        entries.clear();
                    }
                    Stage::Failed(failure)
                }
                Ok(need) if need.is_empty() => Stage::Done,
                Ok(need) if reader.body.may_ask() => Stage::Asking(need),
                Ok(_) => {
                    self.warn("A reader wanted to see more code than its rounds allow.".into());
                    Stage::Done
                }
            };
        }
        if rounds.readers.iter().any(|it| matches!(it.stage, Stage::Asking(_))) {
            self.rounds = Some(rounds);
        } else {
            (rounds.conclude)(self, rounds.readers);
        }
    }
}
