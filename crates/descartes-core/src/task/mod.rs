//! Work for a model.

mod body;
mod decode;
mod excerpt;
mod instructions;
mod listed;
mod raise;
mod schema;
mod sight;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

pub(crate) use body::{Body, FindingItem, Judge};
pub(crate) use decode::Decoded;
pub(crate) use excerpt::{EVIDENCE_CHARS, Excerpt, fit};
pub(crate) use listed::Listed;
pub(crate) use raise::{
    CheckSummary, CheckedName, CorrectionItem, FileItem, PartItem, Raise, Remembered,
};
pub(crate) use sight::{Served, Sight};

use crate::{ReplyError, RequestId};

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
        self.body.decode(reply).map(drop)
    }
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
