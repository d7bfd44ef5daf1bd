//! The HTTP layer that every provider shares: deadlines, retries and bounded concurrency.

mod endpoint;
mod limiter;
mod response;
mod stream;
mod transport;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};

pub use self::endpoint::{Endpoint, SettingNames};
use self::limiter::Limiter;
pub use self::response::Response;
use self::transport::Transport;
use crate::{BackendError, ErrorKind, Meter, lock};

/// The bounds on every call made through one [`Http`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// The deadline for one call: all its tries, and the pauses between them. Time spent queueing
    /// behind other calls does not count.
    pub timeout: Duration,
    /// The most requests in flight to one server; 0 counts as 1. A rate limit halves the number in
    /// use, and successes bring it back.
    pub concurrency: usize,
    /// How many more tries may follow a transient failure.
    pub retries: usize,
    /// The pause before the first retry. It doubles each time, and jitter adds up to as much again.
    pub retry_delay: Duration,
    /// The largest reply that is read.
    pub max_reply_bytes: usize,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(120),
            concurrency: 8,
            retries: 3,
            retry_delay: Duration::from_millis(500),
            max_reply_bytes: 4 << 20,
        }
    }
}

/// A pooled HTTP client. Clones share connections and limits.
///
/// Nothing is built or loaded until the first request.
#[derive(Debug, Clone)]
pub struct Http(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    policy: Policy,
    servers: Mutex<HashMap<String, Arc<Server>>>,
}

/// Kept for each origin, so that one provider's rate limit never slows another.
#[derive(Debug)]
struct Server {
    transport: Transport,
    limiter: Limiter,
}

impl Http {
    /// A client that keeps to `policy`.
    pub fn new(policy: Policy) -> Self {
        Self(Arc::new(Shared { policy, servers: Mutex::default() }))
    }

    /// Posts `body` as JSON, and returns what `read` makes of the response.
    ///
    /// `read` sees every response, whatever its status, since only it knows how its provider
    /// reports failure; [`Response::json`] is the usual start. The request is tried again after an
    /// error that is [`Unreachable`](ErrorKind::Unreachable), [`RateLimited`](ErrorKind::RateLimited)
    /// or [`Unavailable`](ErrorKind::Unavailable), unless an `x-should-retry` header says otherwise.
    /// It never is after [`Billing`](ErrorKind::Billing) or [`ContextOverflow`](ErrorKind::ContextOverflow).
    ///
    /// # Errors
    /// The last try's error, or [`TimedOut`](ErrorKind::TimedOut) at the deadline.
    pub async fn post<T>(
        &self,
        endpoint: &Endpoint,
        body: &Value,
        meter: &Meter,
        read: impl Fn(&Response<'_>) -> Result<T, BackendError>,
    ) -> Result<T, BackendError> {
        let policy = &self.0.policy;
        let server = self.server(endpoint);
        let client = server.transport.open(endpoint).await?;
        let mut pauses = ExponentialBuilder::new()
            .with_min_delay(policy.retry_delay)
            .with_max_times(policy.retries)
            .with_jitter()
            .build();
        let mut time_left = policy.timeout;
        let mut tries = 0_usize;

        loop {
            let slot = server.limiter.acquire().await;
            let started = Instant::now();
            tries += 1;
            meter.record_request(endpoint.host());
            let reply = transport::post(client, endpoint, body, policy.max_reply_bytes);
            let response = timeout(time_left, reply)
                .await
                .unwrap_or_else(|_| Err(timed_out(endpoint, policy.timeout)));
            time_left = time_left.saturating_sub(started.elapsed());

            let asked_pause = response.as_ref().ok().and_then(|it| it.retry_after);
            let advice = response.as_ref().ok().and_then(|it| it.should_retry);
            let error = match response.and_then(|response| read(&response)) {
                Ok(value) => {
                    slot.succeeded();
                    return Ok(value);
                }
                Err(error) => error,
            };
            if error.kind() == ErrorKind::RateLimited {
                slot.throttled();
            }
            drop(slot);

            let is_worth_retrying =
                !error.kind().is_lasting() && advice.unwrap_or(error.kind().is_transient());
            let Some(pause) = pauses.next().filter(|_| is_worth_retrying) else {
                return Err(after_tries(error, tries));
            };
            // The jittered pause comes on top, so that calls told the same time don't return as one.
            let pause = pause.saturating_add(asked_pause.unwrap_or_default());
            if pause >= time_left {
                let (wait, setting) = (pause.as_secs(), endpoint.settings.timeout);
                let note = format!("waiting {wait} s to try again would pass {setting}");
                return Err(error.with_note(&note));
            }
            time_left -= pause;
            sleep(pause).await;
        }
    }

    fn server(&self, endpoint: &Endpoint) -> Arc<Server> {
        let mut servers = lock(&self.0.servers);
        let server = servers.entry(endpoint.origin()).or_insert_with(|| {
            let limiter = Limiter::new(self.0.policy.concurrency);
            Arc::new(Server { transport: Transport::default(), limiter })
        });
        Arc::clone(server)
    }
}

fn timed_out(endpoint: &Endpoint, limit: Duration) -> BackendError {
    BackendError::new(
        ErrorKind::TimedOut,
        format!("{} gave no whole reply within {} s", endpoint.host(), limit.as_secs_f64()),
        format!("Check that the server is working, or raise {}", endpoint.settings.timeout),
    )
}

fn after_tries(error: BackendError, tries: usize) -> BackendError {
    if tries > 1 { error.with_note(&format!("tried {tries} times")) } else { error }
}
