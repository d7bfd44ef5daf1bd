//! What passes between an inquiry and its driver.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::digest::Digest;
use crate::evidence::{Document, Evidence, Gathered, Lookup, Query, Reference, Related, Tally};
use crate::{Failure, Memo, RequestId, Task};

/// Something that an inquiry is waiting for. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Work for a model.
    Model(Task),
    /// Work for an evidence source.
    Evidence(Lookup),
}

impl Request {
    /// The id under which the reply is handed back.
    pub fn id(&self) -> RequestId {
        match self {
            Self::Model(task) => task.id(),
            Self::Evidence(lookup) => lookup.id(),
        }
    }

    /// A hash of what is asked, apart from the wording of the instructions. Stored with a reply, it
    /// shows on replay whether this id still names the same request.
    pub fn digest(&self) -> u64 {
        let Digest(hash) = match self {
            Self::Model(task) => Digest::of([task.data()]),
            Self::Evidence(lookup) => match lookup.query() {
                Query::Check(plan) => Digest::of(["check", plan]),
                Query::Gather(topic) => Digest::of(["gather", &topic.query()]),
                Query::Read(source) => Digest::of(["read", source]),
                Query::Count(search) => Digest::of(["count", &json!(search).to_string()]),
                Query::Recall(keys) => Digest::of(["recall", &keys.join("\0")]),
                Query::Decisions => Digest::of(["decisions"]),
                Query::Related(plan) => Digest::of(["related", plan]),
                Query::Findings(plan) => Digest::of(["findings", plan]),
                Query::NamedCode { plan, .. } => Digest::of(["named code", plan]),
            },
        };
        hash
    }
}

/// The reply to a [`Request`]. It holds no verdict, so it is safe to store and replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// A model's text: one JSON object, bare or in a code fence.
    Model(String),
    /// What the plan names, and whether each exists.
    Checked(Vec<Reference>),
    /// Passages that bear on a doubt.
    Gathered(Gathered),
    /// The text of a cited source.
    Read(Document),
    /// The result of a literal search.
    Counted(Tally),
    /// What earlier runs left.
    Recalled(Vec<Memo>),
    /// Files that the plan never mentions, and may have to change.
    Related(Related),
    /// The request failed for good. Any request takes this.
    Failed(Failure),
}

impl Lookup {
    /// Puts the query to `evidence`. A failure is a reply too.
    pub fn answer_from(&self, evidence: &(impl Evidence + ?Sized)) -> Reply {
        match &self.query {
            Query::Check(plan) => evidence.check(plan, &self.filter).map(Reply::Checked),
            Query::Gather(topic) => evidence.gather(topic, &self.filter).map(Reply::Gathered),
            Query::Read(source) => evidence.read(source).map(Reply::Read),
            Query::Count(search) => evidence.count(search, &self.filter).map(Reply::Counted),
            Query::Recall(keys) => evidence.recall(keys).map(Reply::Recalled),
            Query::Decisions => evidence.decisions().map(Reply::Recalled),
            Query::Related(plan) => evidence.related(plan, &self.filter).map(Reply::Related),
            Query::Findings(plan) => evidence.findings(plan).map(Reply::Recalled),
            Query::NamedCode { plan, most_bytes } => {
                evidence.named_code(plan, *most_bytes, &self.filter).map(Reply::Gathered)
            }
        }
        .unwrap_or_else(Reply::Failed)
    }
}
