//! Reads a reply, and refuses one that does not fit its task.

use std::collections::BTreeSet;

use super::Body;
use crate::proposal::{
    self, Ask, DraftReply, Edit, JudgeReply, PruneReply, RaiseReply, ReviseReply,
};
use crate::{DoubtId, ItemId, ReplyError, limits, plan};

/// Each edit costs a pass over the plan, at every replay.
const MOST_EDITS: usize = 500;

/// A reply that has the shape of its task.
#[derive(Clone, Debug)]
pub(crate) enum Decoded {
    Draft(DraftReply),
    Raise(RaiseReply),
    Prune(PruneReply),
    Judge(JudgeReply),
    Revise(ReviseReply),
}

impl Decoded {
    pub(crate) fn need(&self) -> &[Ask] {
        match self {
            Self::Raise(RaiseReply { need, .. }) | Self::Judge(JudgeReply { need, .. }) => need,
            Self::Draft(_) | Self::Prune(_) | Self::Revise(_) => &[],
        }
    }
}

impl Body {
    pub(crate) fn decode(&self, reply: &str) -> Result<Decoded, ReplyError> {
        Ok(match self {
            Body::Draft { .. } => {
                let reply: DraftReply = proposal::decode(reply, &[])?;
                if reply.plan.0.len() > limits::PLAN_BYTES || plan::is_blank(&reply.plan.0) {
                    let problem = "must be a plan of at most 1 MiB";
                    return Err(ReplyError::malformed("reply.plan", problem));
                }
                Decoded::Draft(reply)
            }
            Body::Raise(raise) => {
                let reply: RaiseReply = proposal::decode(reply, &["doubts", "dropped"])?;
                let completes_account = raise.retry.is_some() && reply.account.is_some();
                if reply.doubts.is_none() && !completes_account && reply.need.is_empty() {
                    return Err(ReplyError::malformed("reply", "missing field `doubts`"));
                }
                self.check_need(&reply.need, reply.doubts.as_deref())?;
                check_parts(&reply, &raise.known_ids)?;
                check_edits(&reply.edits)?;
                Decoded::Raise(reply)
            }
            Body::Prune { .. } => {
                let reply: PruneReply = proposal::decode(reply, &["drop"])?;
                check_ids("drop", reply.drop.iter().map(|drop| Some(drop.id)), self.doubt_ids())?;
                Decoded::Prune(reply)
            }
            Body::Judge(_) => {
                let reply: JudgeReply = proposal::decode(reply, &["answers"])?;
                if reply.answers.is_none() && reply.need.is_empty() {
                    return Err(ReplyError::malformed("reply", "missing field `answers`"));
                }
                self.check_need(&reply.need, reply.answers.as_deref())?;
                let ids = reply.answers.iter().flatten().map(|answer| answer.id);
                check_ids("answers", ids, self.doubt_ids())?;
                check_edits(&reply.edits)?;
                Decoded::Judge(reply)
            }
            Body::Revise { .. } => {
                let reply: ReviseReply = proposal::decode(reply, &[])?;
                if reply.edits.is_none() && reply.already.is_empty() && reply.exists.is_empty() {
                    return Err(ReplyError::malformed("reply", "missing field `edits`"));
                }
                check_ids("already", reply.already.iter().map(|it| Some(it.id)), self.doubt_ids())?;
                check_edits(reply.edits.as_deref().unwrap_or_default())?;
                Decoded::Revise(reply)
            }
        })
    }

    /// A reply that only asks has not done its task, and must not pass for one that found nothing.
    fn check_need<T>(&self, need: &[Ask], beside: Option<&[T]>) -> Result<(), ReplyError> {
        if need.is_empty() || self.may_ask() || beside.is_some_and(|it| !it.is_empty()) {
            return Ok(());
        }
        let problem = "no round is left to ask in; do the task from what you have, and leave this \
                       empty. What you could not check is a doubt with no answer, or UNKNOWN";
        Err(ReplyError::malformed("reply.need", problem))
    }
}

/// Each item must name one of the task's doubts, and no two the same.
fn check_ids(
    list: &str,
    ids: impl Iterator<Item = Option<DoubtId>>,
    doubts: Vec<DoubtId>,
) -> Result<(), ReplyError> {
    let mut unused: BTreeSet<DoubtId> = doubts.iter().copied().collect();
    for (index, id) in ids.enumerate() {
        if !id.is_some_and(|id| unused.remove(&id)) {
            let allowed: Vec<String> = doubts.iter().map(DoubtId::to_string).collect();
            let problem =
                format!("must be one of this task's doubts ({}), each once", allowed.join(", "));
            return Err(ReplyError::malformed(format!("reply.{list}[{index}].id"), problem));
        }
    }
    Ok(())
}

/// Each account entry, and each doubt that names a part, must name one that the plan has.
fn check_parts(reply: &RaiseReply, known: &[ItemId]) -> Result<(), ReplyError> {
    let unknown =
        |field, id: ItemId| ReplyError::malformed(field, ItemId::unknown(&id.to_string()));
    for (index, doubt) in reply.doubts.iter().flatten().enumerate() {
        if let Some(id) = doubt.part.filter(|id| !known.contains(id)) {
            return Err(unknown(format!("reply.doubts[{index}].part"), id));
        }
    }
    for (index, entry) in reply.account.iter().flatten().enumerate() {
        if !known.contains(&entry.id) {
            return Err(unknown(format!("reply.account[{index}].id"), entry.id));
        }
    }
    Ok(())
}

fn check_edits(edits: &[Edit]) -> Result<(), ReplyError> {
    let count = edits.len();
    if count > MOST_EDITS {
        let problem = format!("has {count} edits, and the limit is {MOST_EDITS}; merge neighbours");
        return Err(ReplyError::malformed("reply.edits", problem));
    }
    Ok(())
}
