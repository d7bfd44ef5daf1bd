//! The forms that ask the user a run's questions, and what is kept of them between calls.
//!
//! A person may take longer over a form than a call may last. So the form outlives its call: its
//! answers are recorded whenever they come, and a later call waits for it and shows no second one.

pub(crate) mod fields;

use std::collections::HashMap;
use std::sync::Arc;

use descartes_engine::{CancellationToken, NotTaken, RunId};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use serde_json::Value;

use crate::refusal::Refusal;

#[derive(Clone, Default)]
pub(crate) struct Forms {
    open: Arc<Mutex<HashMap<RunId, OpenForm>>>,
    /// What the user entered and was not taken, until a result has told the caller.
    untold: Arc<Mutex<HashMap<RunId, Vec<NotTaken>>>>,
}

#[derive(Clone)]
pub(crate) struct OpenForm {
    /// The tool's result, once the form is back and its answers are in the run.
    pub(crate) result: Shared<BoxFuture<'static, Result<Value, Refusal>>>,
    /// Closes the form, or stops the requests that its answers led to.
    pub(crate) withdrawal: CancellationToken,
}

impl Forms {
    /// The form that is open for `run`, or else a new one that `show` sees through to its end.
    pub(crate) fn get_or_show<F>(
        &self,
        run: &RunId,
        show: impl FnOnce(CancellationToken) -> F,
    ) -> OpenForm
    where
        F: Future<Output = Result<Value, Refusal>> + Send + 'static,
    {
        let open = || {
            let withdrawal = CancellationToken::new();
            let shown = tokio::spawn(show(withdrawal.clone()));
            let (open, run) = (Arc::clone(&self.open), run.clone());
            let result = async move {
                let result = shown.await.unwrap_or_else(|_| Err(Refusal::of_bug()));
                open.lock().remove(&run);
                result
            };
            let result = result.boxed().shared();
            // The entry must go even when no call is waiting.
            tokio::spawn(result.clone());
            OpenForm { result, withdrawal }
        };
        self.open.lock().entry(run.clone()).or_insert_with(open).clone()
    }

    pub(crate) fn keep_untold(&self, run: &RunId, not_taken: &[NotTaken]) {
        if !not_taken.is_empty() {
            self.untold.lock().entry(run.clone()).or_default().extend_from_slice(not_taken);
        }
    }

    pub(crate) fn has_untold(&self, run: &RunId) -> bool {
        self.untold.lock().contains_key(run)
    }

    /// Each thing is told once.
    pub(crate) fn take_untold(&self, run: &RunId) -> Vec<NotTaken> {
        self.untold.lock().remove(run).unwrap_or_default()
    }
}
