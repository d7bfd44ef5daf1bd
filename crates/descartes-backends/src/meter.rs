//! The account of what a run sent and spent.

use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::lock;

/// Collects the account of one run. Clones write to the same account.
#[derive(Debug, Clone, Default)]
pub struct Meter(Arc<Mutex<Metered>>);

/// What a [`Meter`] recorded.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Metered {
    /// Requests attempted, counting retries and failures.
    pub requests: u64,
    /// Prompt tokens, as the providers counted them.
    pub input_tokens: u64,
    /// Answer and thinking tokens, as the providers counted them.
    pub output_tokens: u64,
    /// US dollars, if any provider stated a cost.
    pub cost: Option<f64>,
    /// The hosts that requests were addressed to, sorted, each once.
    pub sent_to: Vec<String>,
    /// What the user should know about calls that still gave an answer, sorted, each once.
    pub warnings: Vec<String>,
}

impl Meter {
    /// Counts one request to `host`. Call it before sending, so that a cancelled request counts.
    pub fn record_request(&self, host: &str) {
        let mut account = lock(&self.0);
        account.requests += 1;
        insert_sorted(&mut account.sent_to, host);
    }

    /// Adds the tokens of one reply.
    pub fn record_tokens(&self, input: u64, output: u64) {
        let mut account = lock(&self.0);
        account.input_tokens = account.input_tokens.saturating_add(input);
        account.output_tokens = account.output_tokens.saturating_add(output);
    }

    /// Adds the tokens of one reply from Anthropic, which counts cached prompt tokens apart.
    pub(crate) fn record_anthropic_usage(&self, usage: &Value) {
        let count = |field: &str| usage[field].as_u64().unwrap_or(0);
        let input = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
        let input = input.map(count).into_iter().fold(0, u64::saturating_add);
        self.record_tokens(input, count("output_tokens"));
    }

    /// Adds the cost of one reply. A negative or non-finite amount is ignored.
    pub fn record_cost(&self, dollars: f64) {
        if dollars.is_finite() && dollars >= 0.0 {
            let mut account = lock(&self.0);
            account.cost = Some((account.cost.unwrap_or(0.0) + dollars).min(f64::MAX));
        }
    }

    /// Adds a warning, unless it is already there.
    pub fn warn(&self, warning: impl AsRef<str>) {
        insert_sorted(&mut lock(&self.0).warnings, warning.as_ref());
    }

    /// Returns everything recorded since the last call, and starts again from nothing.
    pub fn take(&self) -> Metered {
        std::mem::take(&mut lock(&self.0))
    }
}

/// Sorting keeps the account independent of the order in which replies arrive.
fn insert_sorted(list: &mut Vec<String>, item: &str) {
    if let Err(index) = list.binary_search_by(|other| other.as_str().cmp(item)) {
        list.insert(index, item.to_owned());
    }
}
