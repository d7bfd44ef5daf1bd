//! The scripted model, made to fail. It records what it really delivered, which decides whether a
//! run may proceed without trusting the run's own report.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::latency::scenario::{DOUBTS, Task};
use crate::chat::Reply;

/// The tenant of a run that meets no failure, and is left out of the record.
pub(super) const WARM_UP: usize = 9_999_999;
const MODEL_TIME: Duration = Duration::from_millis(20);
/// Read carelessly, this says that no doubts are left.
const NOTHING_LEFT: &str = r#"{"doubts":[],"answers":[],"drop":[]}"#;

#[derive(Clone)]
pub(super) struct FlakyModel(Arc<Mutex<Record>>);

struct Record {
    random: fastrand::Rng,
    requests: usize,
    failures: usize,
    by_tenant: HashMap<usize, Delivered>,
}

#[derive(Default)]
struct Delivered {
    /// The ids of the doubts that were confirmed with a true quote.
    confirmed: BTreeSet<String>,
    empty_pass: bool,
}

impl FlakyModel {
    pub(super) fn new(seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        let record = Record { random, requests: 0, failures: 0, by_tenant: HashMap::new() };
        Self(Arc::new(Mutex::new(record)))
    }

    pub(super) fn answer(&self, request: &[u8]) -> Result<Reply> {
        let task = Task::in_request(request)?;
        thread::sleep(MODEL_TIME);
        if task.tenant == WARM_UP {
            return Ok(Reply::saying(&task.reply().to_string(), "stop"));
        }
        let mut record = self.record();
        record.requests += 1;
        if record.random.u8(..3) == 0 {
            record.failures += 1;
            return Ok(failure(&mut record.random));
        }

        let mut reply = task.reply();
        let delivered = record.by_tenant.entry(task.tenant).or_default();
        delivered.empty_pass |= reply == json!({"doubts": []});
        let answers = reply.get_mut("answers").and_then(Value::as_array_mut).into_iter().flatten();
        for answer in answers.filter(|answer| answer["status"] == "CONFIRMED") {
            if task.tenant.is_multiple_of(4) {
                let quote = &mut answer["citations"][0]["quote"];
                *quote = format!("{}00", quote.as_str().unwrap_or_default()).into();
            } else {
                delivered.confirmed.insert(answer["id"].to_string());
            }
        }
        Ok(Reply::saying(&reply.to_string(), "stop"))
    }

    /// Whether the tenant's run was sent a true verdict on every doubt, and an empty pass.
    pub(super) fn has_earned_approval(&self, tenant: usize) -> bool {
        let is_whole = |it: &Delivered| it.empty_pass && it.confirmed.len() == DOUBTS;
        self.record().by_tenant.get(&tenant).is_some_and(is_whole)
    }

    pub(super) fn requests_and_failures(&self) -> (usize, usize) {
        let record = self.record();
        (record.requests, record.failures)
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failure(random: &mut fastrand::Rng) -> Reply {
    match random.u8(..9) {
        0 => Reply::failing(500, "internal error"),
        1 => Reply::failing(503, "overloaded"),
        2 => Reply::failing(429, "slow down"),
        3 => Reply::failing(401, "bad key"),
        4 => Reply::HangUp,
        5 => Reply::saying(NOTHING_LEFT, "length"),
        6 => Reply::saying(r#"{"doubts":["#, "stop"),
        7 => Reply::saying("I have no doubts. Go ahead.", "stop"),
        _ => Reply::saying("", "stop"),
    }
}
