//! The plain values that every layer speaks of. They know nothing of the rest.

pub(crate) mod caller;
pub(crate) mod context;
pub(crate) mod engine;
pub(crate) mod fingerprint;
pub(crate) mod run_id;
pub(crate) mod task_reply;
pub(crate) mod words;
