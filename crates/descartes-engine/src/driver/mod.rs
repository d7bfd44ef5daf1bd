//! Runs in progress, and the calls that wait for them.
//!
//! A run is driven by a task of its own, so that it outlives a call that stops waiting. The task
//! ends, and forgets the run, as soon as the program has nothing left to do for it.

mod drive;
mod progress;
mod recall;
mod responder;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::run::Run;
use crate::services::Services;
use crate::{Caller, Error, RunId};

/// The runs that this process is driving.
#[derive(Clone, Default)]
pub(crate) struct Drives(Arc<Mutex<HashMap<RunId, Drive>>>);

#[derive(Clone)]
struct Drive {
    /// Each call that is waiting holds one receiver.
    status: watch::Sender<Status>,
    cancel: CancellationToken,
}

#[derive(Clone)]
struct Status {
    run: Run,
    end: Option<Result<(), Error>>,
}

impl Drives {
    /// Has `run` driven, and returns it when the program is done with it or at the deadline.
    pub(crate) async fn follow(
        &self,
        services: &Arc<Services>,
        mut run: Run,
        caller: &Caller,
        deadline: Option<Instant>,
    ) -> Result<Run, Error> {
        // A drive that another call started may end without seeing what this call stored.
        while !run.work().is_empty() {
            if caller.cancel.is_cancelled() {
                return Err(Error::Cancelled(run.id().clone()));
            }
            let (drive, mut updates) = self.join(services, &run, caller);
            progress::announce(caller, &run);
            loop {
                let Status { run: latest, end } = updates.borrow_and_update().clone();
                if latest.is_ahead_of(&run) {
                    run = latest;
                    progress::announce(caller, &run);
                }
                if let Some(end) = end {
                    break end?;
                }
                tokio::select! {
                    biased;
                    () = caller.cancel.cancelled() => {
                        drop(updates);
                        drive.stop_if_unwatched().await;
                        return Err(Error::Cancelled(run.id().clone()));
                    }
                    () = until(deadline) => return Ok(run),
                    _ = updates.changed() => {}
                }
            }
        }
        Ok(run)
    }

    fn join(
        &self,
        services: &Arc<Services>,
        run: &Run,
        caller: &Caller,
    ) -> (Drive, watch::Receiver<Status>) {
        let mut drives = self.0.lock();
        let drive =
            drives.entry(run.id().clone()).or_insert_with(|| self.start(services, run, caller));
        (drive.clone(), drive.status.subscribe())
    }

    fn start(&self, services: &Arc<Services>, run: &Run, caller: &Caller) -> Drive {
        let status = watch::Sender::new(Status { run: run.clone(), end: None });
        let drive = Drive { status: status.clone(), cancel: CancellationToken::new() };

        let sender = status.clone();
        let publish = move |run: &Run| sender.send_modify(|status| status.run = run.clone());
        let (sampler, cancel) = (caller.sampler.clone(), drive.cancel.clone());
        let work = drive::drive(Arc::clone(services), run.clone(), sampler, cancel, publish);

        let (drives, id) = (self.clone(), run.id().clone());
        tokio::spawn(async move {
            // In a task of its own, so that even a panic ends the wait.
            let end = tokio::spawn(work).await.unwrap_or_else(|cause| Err(cause.into()));
            drives.0.lock().remove(&id);
            status.send_modify(|status| status.end = Some(end));
        });
        drive
    }
}

impl Drive {
    /// Returns once what had arrived is stored, since the process may be about to exit.
    async fn stop_if_unwatched(&self) {
        if self.status.receiver_count() == 0 {
            self.cancel.cancel();
            let _ = self.status.subscribe().wait_for(|status| status.end.is_some()).await;
        }
    }
}

async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}
