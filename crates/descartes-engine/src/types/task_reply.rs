//! What an agent hands to `step`.

use descartes_core::RequestId;
use serde_json::Value;

/// An agent's reply to one task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskReply {
    pub(crate) task: RequestId,
    pub(crate) text: String,
}

impl TaskReply {
    /// A reply to `task`: a JSON object, or the text of one.
    pub fn new(task: RequestId, reply: impl Into<Value>) -> Self {
        let text = match reply.into() {
            Value::String(text) => text,
            other => other.to_string(),
        };
        Self { task, text }
    }
}
