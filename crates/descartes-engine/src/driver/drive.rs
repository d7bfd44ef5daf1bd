//! Sends each wave of a run's requests concurrently, and stores the replies as they arrive.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use descartes_backends::Reasoner;
use descartes_core::{Reply, RequestId};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::responder::Responder;
use crate::Error;
use crate::run::Run;
use crate::services::Services;

/// How often to look in on a run that another process is driving.
const POLL: Duration = Duration::from_millis(50);

/// Drives `run` until the program has nothing left to do for it, or until it is cancelled.
pub(super) async fn drive(
    services: Arc<Services>,
    mut run: Run,
    sampler: Option<Arc<dyn Reasoner>>,
    cancel: CancellationToken,
    publish: impl Fn(&Run),
) -> Result<(), Error> {
    let _lease = loop {
        let lease;
        // The log is read after the lease is taken, to see all that its last holder stored.
        (lease, run) = services
            .blocking(move |Services { store, .. }| {
                let lease = store.try_lease(run.id())?;
                run.catch_up(store)?;
                Ok((lease, run))
            })
            .await?;
        publish(&run);
        if run.work().is_empty() || cancel.is_cancelled() {
            return Ok(());
        }
        match lease {
            Some(lease) => break lease,
            None => tokio::time::sleep(POLL).await,
        }
    };

    let (shared, start) = (Arc::clone(&services), run.clone());
    let responder = Arc::new(services.blocking(|_| Responder::new(shared, start, sampler)).await?);
    let mut in_flight = JoinSet::new();
    let mut sent = HashSet::new();
    loop {
        let work = run.work();
        let is_over = work.is_empty() || cancel.is_cancelled();
        let replies = if is_over {
            in_flight.abort_all();
            // A request that ended before it could be stopped was paid for, so its reply is kept.
            let mut replies = Vec::new();
            while let Some(ended) = in_flight.join_next().await {
                replies.extend(ended.ok());
            }
            replies
        } else {
            for request in work.into_iter().filter(|request| sent.insert(request.id())) {
                let responder = Arc::clone(&responder);
                in_flight.spawn(async move { (request.id(), responder.answer(request).await) });
            }
            cancel.run_until_cancelled(arrivals(&mut in_flight)).await.unwrap_or(Ok(Vec::new()))?
        };

        let spent = responder.take_spending();
        run = services
            .blocking(move |services| {
                run.take_replies(&services.store, &replies, &spent)?;
                Ok(run)
            })
            .await?;
        publish(&run);
        if is_over {
            return Ok(());
        }
    }
}

/// Waits for a reply, and takes with it any others that have arrived, to store them in one write.
async fn arrivals(
    in_flight: &mut JoinSet<(RequestId, Reply)>,
) -> Result<Vec<(RequestId, Reply)>, Error> {
    let first = in_flight.join_next().await;
    let first = first.ok_or_else(|| Error::Interrupted("a request outlived its reply".into()))?;
    let others = std::iter::from_fn(|| in_flight.try_join_next());
    Ok(std::iter::once(first).chain(others).collect::<Result<_, _>>()?)
}
