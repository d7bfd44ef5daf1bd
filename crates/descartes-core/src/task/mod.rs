//! Work for a model: what it is shown, and how its reply is read.

mod body;
mod excerpt;
mod exhibits;
mod instructions;
mod listed;
mod raise;
mod schema;
mod sight;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

pub(crate) use body::{Body, FindingItem, Judge};
pub(crate) use excerpt::Excerpt;
pub(crate) use exhibits::{EVIDENCE_CHARS, fit};
pub(crate) use listed::Listed;
pub(crate) use raise::{
    CheckSummary, CheckedName, CorrectionItem, FileItem, PartItem, Raise, Remembered,
};
pub(crate) use sight::{Served, Sight};

use crate::proposal::{self, Ask, DraftReply, JudgeReply, PruneReply, RaiseReply, ReviseReply};
use crate::{DoubtId, ItemId, ReplyError, RequestId, limits, plan};

/// Each edit costs a pass over the plan, at every replay.
const MOST_EDITS: usize = 500;

/// Which step of the loop a [`Task`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TaskKind {
    /// Write a plan for a task.
    Draft,
    /// Doubt the plan.
    Raise,
    /// Doubt the doubts.
    Prune,
    /// Answer doubts from evidence.
    Judge,
    /// Edit the plan to follow the findings.
    Revise,
}

impl fmt::Display for TaskKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The two messages that put a [`Task`] to a chat model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// Instructions. They hold no outside text and rarely change, so providers can cache them.
    pub system: String,
    /// The task's data as one JSON object, in which outside text stays a string.
    pub user: String,
}

/// A request to a model. It serialises as `{id, instructions, kind, …}`, which explains itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub(crate) id: RequestId,
    pub(crate) seat: usize,
    pub(crate) is_for_agent: bool,
    pub(crate) body: Arc<Body>,
}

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

impl Task {
    /// The id under which the reply is handed back.
    pub fn id(&self) -> RequestId {
        self.id
    }

    /// Which step of the loop this is.
    pub fn kind(&self) -> TaskKind {
        match *self.body {
            Body::Draft { .. } => TaskKind::Draft,
            Body::Raise(_) => TaskKind::Raise,
            Body::Prune { .. } => TaskKind::Prune,
            Body::Judge(_) => TaskKind::Judge,
            Body::Revise { .. } => TaskKind::Revise,
        }
    }

    /// Which of [`Audience::Models`](crate::Audience::Models) is asked, from 0.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Whether it opens a pass that belongs to a reader who has had no hand in the plan or the run:
    /// any after the first, and the first too if an agent drafted the plan.
    pub fn wants_fresh_reader(&self) -> bool {
        matches!(&*self.body, Body::Raise(raise) if raise.fresh_reader)
    }

    /// The task as a chat prompt.
    pub fn prompt(&self) -> Prompt {
        Prompt { system: instructions::for_task(self), user: self.data() }
    }

    /// The same task with half as much code, for a model whose context cannot hold this one. Its
    /// reply is a reply to this task. `None` if there is too little code for that to help.
    pub fn with_less_code(&self) -> Option<Self> {
        let mut task = self.clone();
        Arc::make_mut(&mut task.body).sight_mut()?.halve().then_some(task)
    }

    pub(crate) fn data(&self) -> String {
        serde_json::to_string(&*self.body).expect("a task holds only strings, numbers and lists")
    }

    /// The JSON Schema of the reply, in the strict subset that providers have in common.
    pub fn schema(&self) -> serde_json::Value {
        schema::of(&self.body)
    }

    /// Checks a reply's shape without handing it in, so that a driver can ask again.
    ///
    /// # Errors
    /// [`ReplyError::Malformed`], naming the field.
    pub fn validate(&self, reply: &str) -> Result<(), ReplyError> {
        self.decode(reply).map(drop)
    }

    pub(crate) fn decode(&self, reply: &str) -> Result<Decoded, ReplyError> {
        let decoded = self.decode_shape(reply)?;
        let edits = match &decoded {
            Decoded::Raise(RaiseReply { edits, .. }) | Decoded::Judge(JudgeReply { edits, .. }) => {
                edits.len()
            }
            Decoded::Revise(reply) => reply.edits.as_ref().map_or(0, Vec::len),
            Decoded::Draft(_) | Decoded::Prune(_) => 0,
        };
        if edits > MOST_EDITS {
            let problem =
                format!("has {edits} edits, and the limit is {MOST_EDITS}; merge neighbours");
            return Err(ReplyError::malformed("reply.edits", problem));
        }
        Ok(decoded)
    }

    fn decode_shape(&self, reply: &str) -> Result<Decoded, ReplyError> {
        Ok(match &*self.body {
            Body::Draft { .. } => {
                let reply: DraftReply = proposal::decode(reply, &[])?;
                if reply.plan.0.len() > limits::PLAN_BYTES || plan::is_blank(&reply.plan.0) {
                    return Err(ReplyError::malformed(
                        "reply.plan",
                        "must be a plan of at most 1 MiB",
                    ));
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
                Decoded::Raise(reply)
            }
            Body::Prune { .. } => {
                let reply: PruneReply = proposal::decode(reply, &["drop"])?;
                check_ids(
                    "drop",
                    reply.drop.iter().map(|drop| Some(drop.id)),
                    self.body.doubt_ids(),
                )?;
                Decoded::Prune(reply)
            }
            Body::Judge(_) => {
                let reply: JudgeReply = proposal::decode(reply, &["answers"])?;
                if reply.answers.is_none() && reply.need.is_empty() {
                    return Err(ReplyError::malformed("reply", "missing field `answers`"));
                }
                self.check_need(&reply.need, reply.answers.as_deref())?;
                let ids = reply.answers.iter().flatten().map(|answer| answer.id);
                check_ids("answers", ids, self.body.doubt_ids())?;
                Decoded::Judge(reply)
            }
            Body::Revise { .. } => {
                let reply: ReviseReply = proposal::decode(reply, &[])?;
                if reply.edits.is_none() && reply.already.is_empty() && reply.exists.is_empty() {
                    return Err(ReplyError::malformed("reply", "missing field `edits`"));
                }
                check_ids(
                    "already",
                    reply.already.iter().map(|it| Some(it.id)),
                    self.body.doubt_ids(),
                )?;
                Decoded::Revise(reply)
            }
        })
    }

    /// A reply that only asks has not done its task, and must not pass for one that found nothing.
    fn check_need<T>(&self, need: &[Ask], beside: Option<&[T]>) -> Result<(), ReplyError> {
        if need.is_empty() || self.body.may_ask() || beside.is_some_and(|it| !it.is_empty()) {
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
    let doubts = reply.doubts.iter().flatten().map(|it| it.part).enumerate();
    let entries = reply.account.iter().flatten().map(|it| Some(it.id)).enumerate();
    let doubts = doubts.map(|(index, id)| (("doubts", index, "part"), id));
    for ((list, index, field), id) in
        doubts.chain(entries.map(|(at, id)| (("account", at, "id"), id)))
    {
        if let Some(id) = id.filter(|id| !known.contains(id)) {
            let field = format!("reply.{list}[{index}].{field}");
            return Err(ReplyError::malformed(field, ItemId::unknown(&id.to_string())));
        }
    }
    Ok(())
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Explained<'a> {
            id: RequestId,
            /// Before the data, which a reader may see cut short.
            instructions: String,
            #[serde(flatten)]
            body: &'a Body,
        }
        let instructions = instructions::for_task(self);
        Explained { id: self.id, body: &self.body, instructions }.serialize(serializer)
    }
}
