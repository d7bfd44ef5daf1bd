//! Holds back the replies to a batch until they can go as one list.

use std::collections::HashSet;

use rmcp::model::RequestId;
use serde_json::Value;

#[derive(Default)]
pub(super) struct Batch {
    pub(super) awaited: HashSet<RequestId>,
    pub(super) replies: Vec<Value>,
}

/// The batches that still lack a reply.
#[derive(Default)]
pub(super) struct Batches(Vec<Batch>);

impl Batch {
    /// JSON-RPC sends nothing in place of an empty list.
    fn into_replies(self) -> Option<Value> {
        (!self.replies.is_empty()).then(|| self.replies.into())
    }
}

impl Batches {
    /// Returns the batch's replies if it waits for none.
    pub(super) fn open(&mut self, batch: Batch) -> Option<Value> {
        if batch.awaited.is_empty() {
            return batch.into_replies();
        }
        self.0.push(batch);
        None
    }

    pub(super) fn is_awaiting(&self, id: &RequestId) -> bool {
        self.0.iter().any(|batch| batch.awaited.contains(id))
    }

    /// Ends the wait for `id`, and returns its batch's replies if that was the last.
    pub(super) fn settle(&mut self, id: &RequestId, reply: Option<Value>) -> Option<Value> {
        let at = self.0.iter().position(|batch| batch.awaited.contains(id))?;
        let mut batch = self.0.swap_remove(at);
        batch.awaited.remove(id);
        batch.replies.extend(reply);
        self.open(batch)
    }

    /// The replies that each batch has so far.
    pub(super) fn abandon(&mut self) -> Vec<Value> {
        self.0.drain(..).filter_map(Batch::into_replies).collect()
    }
}
