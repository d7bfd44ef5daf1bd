//! Carries over the log of store format 1, whose replies say only the number of their request.
//!
//! The replies are given, in order, to the requests of today's loop that they fit. Today's loop goes
//! on in places where the old one gave up. There it reads today's files, and its tasks get a reply
//! that settles nothing. So whatever the old rules let slip ends up open, and never approved.

use std::collections::VecDeque;

use descartes_core::evidence::{Evidence, Query};
use descartes_core::{Decision, Inquiry, Reply, Request, RequestId, Task, TaskKind};
use serde_json::{Value, json};

use super::input::Input;

/// How many entries at the start of a log are in format 1.
pub(super) fn length(log: &[Option<Input>]) -> usize {
    let is_old = |input: &Option<Input>| {
        matches!(input, Some(Input::Reply { request: None, .. } | Input::Answers(_)))
    };
    log.iter().rposition(is_old).map_or(0, |last| last + 1)
}

/// Returns a warning for each answer that found no open doubt; `None` if an entry is damaged.
pub(super) fn replay(
    inquiry: &mut Inquiry,
    log: &[Option<Input>],
    today: &dyn Evidence,
) -> Option<Vec<String>> {
    let mut carrier = Carrier { inquiry, today, shift: 0 };
    let (mut replies, mut warnings) = (Vec::new(), Vec::new());
    for input in log {
        match input.as_ref()? {
            Input::Reply { id, reply, .. } => replies.push((*id, reply)),
            Input::Answers(decisions) => {
                carrier.give(std::mem::take(&mut replies));
                warnings.extend(carrier.decide(decisions));
            }
            Input::Retry => {
                carrier.give(std::mem::take(&mut replies));
                carrier.inquiry.retry();
            }
            _ => {}
        }
    }
    carrier.give(replies);
    Some(warnings)
}

struct Carrier<'a> {
    inquiry: &'a mut Inquiry,
    today: &'a dyn Evidence,
    /// How far today's request ids have run ahead of the logged ones.
    shift: i64,
}

impl Carrier<'_> {
    fn give(&mut self, mut replies: Vec<(RequestId, &Reply)>) {
        // They were logged as they arrived.
        replies.sort_by_key(|(id, _)| *id);
        let mut replies = VecDeque::from(replies);
        while let Some(&(logged, reply)) = replies.front() {
            let pending = self.inquiry.pending();
            // A count does not say what it counted, so it is matched only by its place in a run.
            let counted =
                replies.iter().take_while(|(_, it)| matches!(it, Reply::Counted(_))).count();
            let counts = pending.iter().take_while(|it| fits(it, reply)).count();
            if counts > 0 && counted > 0 && counts != counted {
                replies.drain(..counted);
                for request in &pending[..counts] {
                    self.fill_in(request);
                }
                continue;
            }
            let shift_of = |request: &Request| i64::from(request.id().0) - i64::from(logged.0);
            let candidates = if counted > 0 { &pending[..counts] } else { &pending[..] };
            let fitting = candidates.iter().filter(|request| fits(request, reply));
            if let Some(request) = fitting.min_by_key(|request| shift_of(request) != self.shift) {
                self.shift = shift_of(request);
                // It fits, so it is taken.
                let _ = self.inquiry.handle_reply(request.id(), reply);
            } else if pending.first().is_some_and(|request| self.fill_in(request)) {
                continue;
            }
            replies.pop_front();
        }
    }

    fn decide(&mut self, decisions: &[Decision]) -> Vec<String> {
        while self.inquiry.handle_decisions(decisions).is_err() {
            if !self.inquiry.pending().first().is_some_and(|request| self.fill_in(request)) {
                let one_by_one = decisions.chunks(1).filter_map(|decision| {
                    let error = self.inquiry.handle_decisions(decision).err()?;
                    let answer = &decision[0].answer;
                    Some(format!("the answer {answer:?} was not carried over: {error}"))
                });
                return one_by_one.collect();
            }
        }
        Vec::new()
    }

    /// Answers a request that the old loop never made. A pass or a draft is never made up.
    fn fill_in(&mut self, request: &Request) -> bool {
        let reply = match request {
            Request::Model(task) => undecided(task).map(|reply| Reply::Model(reply.to_string())),
            Request::Evidence(lookup) => Some(lookup.answer_from(self.today)),
        };
        reply.is_some_and(|reply| self.inquiry.handle_reply(request.id(), &reply).is_ok())
    }
}

fn undecided(task: &Task) -> Option<Value> {
    let unknown = |doubt: &Value| json!({"id": doubt["id"], "status": "UNKNOWN"});
    match task.kind() {
        TaskKind::Prune => Some(json!({"drop": []})),
        TaskKind::Revise => Some(json!({"edits": []})),
        TaskKind::Judge => Some(
            json!({"answers": Vec::from_iter(json!(task)["doubts"].as_array()?.iter().map(unknown))}),
        ),
        _ => None,
    }
}

fn fits(request: &Request, reply: &Reply) -> bool {
    match (request, reply) {
        (_, Reply::Failed(_)) => true,
        // The reply to a pass or a judge may carry edits too.
        (Request::Model(task), Reply::Model(text)) if task.kind() == TaskKind::Revise => {
            task.validate(text).is_ok()
                && !text.contains("\"doubts\":")
                && !text.contains("\"answers\":")
        }
        (Request::Model(task), Reply::Model(text)) => task.validate(text).is_ok(),
        (Request::Model(_), _) => false,
        (Request::Evidence(lookup), reply) => match (lookup.query(), reply) {
            // A source may have been cited by another spelling of its path.
            (Query::Read(source), Reply::Read(document)) => {
                let file_name = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_lowercase);
                file_name(source) == file_name(&document.source)
            }
            (Query::Check(_), Reply::Checked(_))
            | (Query::Gather(_), Reply::Gathered(_))
            | (Query::Count(_), Reply::Counted(_))
            | (Query::Recall(_) | Query::Decisions, Reply::Recalled(_)) => true,
            _ => false,
        },
    }
}
