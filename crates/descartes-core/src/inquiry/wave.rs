//! A set of requests whose replies are applied together, in request order.

use super::Inquiry;
use crate::evidence::{Document, Gathered, Query, Reference, Related, Tally};
use crate::proposal::{DraftReply, JudgeReply, PruneReply, RaiseReply, ReviseReply};
use crate::task::Decoded;
use crate::{Failure, Memo, Reply, ReplyError, Request, RequestId};

/// A reply that fits its request.
#[derive(Clone, Debug)]
pub(super) enum Received {
    Model(Decoded),
    Evidence(Reply),
}

pub(super) type Exchange = (Request, Result<Received, Failure>);

/// What a step does with its replies, once all are in.
pub(super) type Apply = fn(&mut Inquiry, Vec<Exchange>);

#[derive(Clone, Debug)]
pub(super) struct Wave {
    /// With consecutive ids.
    requests: Vec<Request>,
    replies: Vec<Option<Result<Received, Failure>>>,
    unanswered: usize,
    apply: Apply,
}

impl Wave {
    pub(super) fn new(requests: Vec<Request>, apply: Apply) -> Self {
        Self { replies: vec![None; requests.len()], unanswered: requests.len(), requests, apply }
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &Request> {
        let paired = self.requests.iter().zip(&self.replies);
        paired.filter(|(_, reply)| reply.is_none()).map(|(request, _)| request)
    }

    pub(super) fn request(&self, id: RequestId) -> Option<&Request> {
        self.index_of_pending(id).map(|index| &self.requests[index])
    }

    fn index_of_pending(&self, id: RequestId) -> Option<usize> {
        let index = self.requests.binary_search_by_key(&id, Request::id).ok();
        index.filter(|&index| self.replies[index].is_none())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unanswered == 0
    }

    /// Takes the reply to a request that was issued at some time.
    pub(super) fn receive(&mut self, id: RequestId, reply: &Reply) -> Result<(), ReplyError> {
        let index = self.index_of_pending(id).ok_or(ReplyError::Stale(id))?;
        self.replies[index] = Some(match (&self.requests[index], reply) {
            (_, Reply::Failed(failure)) => Err(failure.clone()),
            (Request::Model(task), Reply::Model(text)) => {
                Ok(Received::Model(task.body.decode(text)?))
            }
            (Request::Evidence(lookup), _) if answers(reply, lookup.query()) => {
                Ok(Received::Evidence(reply.clone()))
            }
            _ => return Err(ReplyError::WrongKind(id)),
        });
        self.unanswered -= 1;
        Ok(())
    }

    pub(super) fn into_exchanges(self) -> (Apply, Vec<Exchange>) {
        (self.apply, self.requests.into_iter().zip(self.replies.into_iter().flatten()).collect())
    }
}

fn answers(reply: &Reply, query: &Query) -> bool {
    match query {
        Query::Check(_) => matches!(reply, Reply::Checked(_)),
        Query::Gather(_) | Query::NamedCode { .. } => matches!(reply, Reply::Gathered(_)),
        Query::Read(_) => matches!(reply, Reply::Read(_)),
        Query::Count(_) => matches!(reply, Reply::Counted(_)),
        Query::Recall(_) | Query::Decisions | Query::Findings(_) => {
            matches!(reply, Reply::Recalled(_))
        }
        Query::Related(_) => matches!(reply, Reply::Related(_)),
    }
}

/// What a step expects its requests to bring back.
pub(super) trait Expected: Sized {
    fn within(received: Received) -> Option<Self>;

    /// A wave takes no reply of another kind. Were one to get in, it would count as a failure.
    fn of(reply: Result<Received, Failure>) -> Result<Self, Failure> {
        Self::within(reply?).ok_or_else(|| Failure::new("the reply is to another kind of request"))
    }
}

macro_rules! expected {
    ($it:ident: $($kind:ty = $pattern:pat,)*) => {$(
        impl Expected for $kind {
            fn within(received: Received) -> Option<Self> {
                if let $pattern = received { Some($it) } else { None }
            }
        }
    )*};
}

expected! { it:
    Decoded = Received::Model(it),
    DraftReply = Received::Model(Decoded::Draft(it)),
    RaiseReply = Received::Model(Decoded::Raise(it)),
    PruneReply = Received::Model(Decoded::Prune(it)),
    JudgeReply = Received::Model(Decoded::Judge(it)),
    ReviseReply = Received::Model(Decoded::Revise(it)),
    Vec<Reference> = Received::Evidence(Reply::Checked(it)),
    Gathered = Received::Evidence(Reply::Gathered(it)),
    Document = Received::Evidence(Reply::Read(it)),
    Tally = Received::Evidence(Reply::Counted(it)),
    Vec<Memo> = Received::Evidence(Reply::Recalled(it)),
    Related = Received::Evidence(Reply::Related(it)),
}

/// The replies to a wave of like requests.
pub(super) fn replies<T: Expected>(
    exchanges: Vec<Exchange>,
) -> impl Iterator<Item = Result<T, Failure>> {
    exchanges.into_iter().map(|(_, reply)| T::of(reply))
}

/// The reply to a wave of one request.
pub(super) fn reply<T: Expected>(exchanges: Vec<Exchange>) -> Result<T, Failure> {
    replies(exchanges).next().expect("the step asked for one thing")
}
