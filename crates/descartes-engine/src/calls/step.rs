//! `step`: takes a run further.

use crate::outcome::Call;
use crate::run::{Run, Stored};
use crate::services::{Services, masked_reply};
use crate::types::caller::Reach;
use crate::{Caller, Descartes, Error, NamedContext, Outcome, RunId, TaskReply, workspace};

impl Descartes {
    /// Takes an agent's replies and drives the run on, as [`doubt`](Self::doubt) does. With no
    /// replies it waits for the run, resumes it, or tries again after it returned `stop: failed`.
    ///
    /// # Errors
    /// As for `doubt`. If any reply is malformed, stale or unknown, none is taken.
    pub async fn step(
        &self,
        run_id: &RunId,
        replies: Vec<TaskReply>,
        caller: &Caller,
    ) -> Result<Outcome, Error> {
        self.step_with_context(run_id, replies, Vec::new(), caller).await
    }

    /// As [`step`](Self::step), and adds `context` to the run's evidence, for these replies too.
    /// The `code` and `world` doubts that evidence left open are examined again.
    ///
    /// # Errors
    /// As for `step`. Nothing is taken if a name is unfit or has another text already, or if the
    /// run would have more than 16 added texts, or 8 MiB of them.
    pub async fn step_with_context(
        &self,
        run_id: &RunId,
        replies: Vec<TaskReply>,
        context: Vec<NamedContext>,
        caller: &Caller,
    ) -> Result<Outcome, Error> {
        let (front_end, deadline) = (caller.front_end, self.deadline(caller));
        let (id, call) = (run_id.clone(), Call::Step(front_end));
        let reach = caller.reach.clone();
        let taken = replies.iter().map(|reply| reply.task).collect();
        match self.blocking(move |services| resume(services, &id, replies, context, &reach)).await?
        {
            Stored::Live(run) => {
                Ok(Outcome { taken, ..self.advance(*run, call, caller, deadline).await? })
            }
            Stored::Archived(run) => {
                self.blocking(move |services| Outcome::new(services, call, *run)).await
            }
        }
    }
}

fn resume(
    services: &Services,
    id: &RunId,
    replies: Vec<TaskReply>,
    context: Vec<NamedContext>,
    reach: &Reach,
) -> Result<Stored, Error> {
    let Services { settings, mask, store, .. } = services;
    let mut run = match Run::load(store, id)? {
        Stored::Live(run) => run,
        archived if replies.is_empty() && context.is_empty() => return Ok(archived),
        Stored::Archived(_) => return Err(Error::CannotResume(id.clone())),
    };
    if let Some(root) = &run.setup().root {
        workspace::confine("run_id", root, settings, reach)?;
    }
    let masked =
        |it: TaskReply| TaskReply { text: masked_reply(services, run.setup(), &it.text), ..it };
    let replies: Vec<_> = replies.into_iter().map(masked).collect();
    if !replies.is_empty() || !context.is_empty() {
        run.take_from_caller(store, &replies, &NamedContext::masked(context, mask)?)?;
    }
    if replies.is_empty() {
        run.retry_shown_failure(store)?;
    }
    Ok(Stored::Live(run))
}
