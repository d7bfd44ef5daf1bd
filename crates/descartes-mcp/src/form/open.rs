//! Forms that a client is showing, on the revisions where the server sends them as requests.
//!
//! A person may take longer over a form than a call may last. So the form outlives its call: its
//! answers are recorded whenever they come, and a later call waits for it and shows no second one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use descartes_engine::{CancellationToken, RunId};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use serde_json::Value;

use crate::refusal::Refusal;

#[derive(Clone, Default)]
pub(crate) struct OpenForms(Arc<Mutex<HashMap<RunId, OpenForm>>>);

#[derive(Clone)]
pub(crate) struct OpenForm {
    /// The tool's result, once the form is back and its answers are in the run.
    pub(crate) result: Shared<BoxFuture<'static, Result<Value, Refusal>>>,
    /// Closes the form, or stops the requests that its answers led to.
    pub(crate) withdrawal: CancellationToken,
}

impl OpenForms {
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
            let (shown, forms, run) =
                (tokio::spawn(show(withdrawal.clone())), self.clone(), run.clone());
            let result = async move {
                let result = shown.await.unwrap_or_else(|_| Err(Refusal::of_bug()));
                forms.lock().remove(&run);
                result
            };
            let result = result.boxed().shared();
            // The entry must go even when no call is waiting.
            tokio::spawn(result.clone());
            OpenForm { result, withdrawal }
        };
        self.lock().entry(run.clone()).or_insert_with(open).clone()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RunId, OpenForm>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
