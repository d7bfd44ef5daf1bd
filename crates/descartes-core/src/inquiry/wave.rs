//! A set of requests whose replies are applied together, in request order.

use crate::evidence::{Document, Gathered, Query, Reference, Tally};
use crate::task::Decoded;
use crate::{DoubtId, Failure, Memo, Reply, ReplyError, Request, RequestId, Task};

/// What a wave is for.
#[derive(Clone, Debug)]
pub(super) enum Purpose {
    Survey,
    Draft,
    Check,
    Raise,
    Prune,
    /// The doubt that each lookup serves.
    Gather(Vec<DoubtId>),
    Judge,
    Verify,
    Recall,
    Restore,
    Revise,
}

/// A reply that fits its request.
#[derive(Clone, Debug)]
pub(super) enum Received {
    Model(Decoded),
    Checked(Vec<Reference>),
    Gathered(Gathered),
    Read(Document),
    Counted(Tally),
    Recalled(Vec<Memo>),
}

pub(super) type Exchange = (Request, Result<Received, Failure>);

#[derive(Clone, Debug)]
pub(super) struct Wave {
    pub(super) purpose: Purpose,
    /// With consecutive ids.
    requests: Vec<Request>,
    replies: Vec<Option<Result<Received, Failure>>>,
    unanswered: usize,
}

impl Wave {
    pub(super) fn new(purpose: Purpose, requests: Vec<Request>) -> Self {
        Self { purpose, replies: vec![None; requests.len()], unanswered: requests.len(), requests }
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &Request> {
        let paired = self.requests.iter().zip(&self.replies);
        paired.filter(|(_, reply)| reply.is_none()).map(|(request, _)| request)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unanswered == 0
    }

    /// Takes the reply to a request that was issued at some time.
    pub(super) fn receive(&mut self, id: RequestId, reply: &Reply) -> Result<(), ReplyError> {
        let index = self.requests.binary_search_by_key(&id, Request::id).ok();
        let index =
            index.filter(|&index| self.replies[index].is_none()).ok_or(ReplyError::Stale(id))?;
        self.replies[index] = Some(match (&self.requests[index], reply) {
            (_, Reply::Failed(failure)) => Err(failure.clone()),
            (Request::Model(task), Reply::Model(text)) => Ok(Received::Model(task.decode(text)?)),
            (Request::Model(_), _) => return Err(ReplyError::WrongKind(id)),
            (Request::Evidence(lookup), reply) => Ok(match (lookup.query(), reply.clone()) {
                (Query::Check(_), Reply::Checked(references)) => Received::Checked(references),
                (Query::Gather(_), Reply::Gathered(gathered)) => Received::Gathered(gathered),
                (Query::Read(_), Reply::Read(document)) => Received::Read(document),
                (Query::Count(_), Reply::Counted(tally)) => Received::Counted(tally),
                (Query::Recall(_) | Query::Decisions, Reply::Recalled(memos)) => {
                    Received::Recalled(memos)
                }
                _ => return Err(ReplyError::WrongKind(id)),
            }),
        });
        self.unanswered -= 1;
        Ok(())
    }

    pub(super) fn into_exchanges(self) -> (Purpose, Vec<Exchange>) {
        (self.purpose, self.requests.into_iter().zip(self.replies.into_iter().flatten()).collect())
    }
}

/// The exchanges of a wave of tasks.
pub(super) fn tasks(
    exchanges: Vec<Exchange>,
) -> impl Iterator<Item = (Task, Result<Decoded, Failure>)> {
    exchanges.into_iter().filter_map(|exchange| match exchange {
        (Request::Model(task), Ok(Received::Model(decoded))) => Some((task, Ok(decoded))),
        (Request::Model(task), Err(failure)) => Some((task, Err(failure))),
        _ => None,
    })
}
