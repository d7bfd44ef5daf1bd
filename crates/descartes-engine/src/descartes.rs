//! The calls that front ends make.

use std::sync::Arc;

use descartes_core::{Brief, Verdict, limits};
use serde_json::Value;
use tokio::time::Instant;

use crate::caller::FrontEnd;
use crate::driver::{Drives, Services};
use crate::outcome::Call;
use crate::recheck::Subject;
use crate::run::{Run, Setup, Stored};
use crate::{Caller, DoubtRequest, Engine, Error, Outcome, RunId, Settings, TaskReply, places};

/// Starts, steps and reports runs. Clones share everything. Its calls need a Tokio runtime.
#[derive(Clone)]
pub struct Descartes {
    pub(crate) services: Arc<Services>,
    drives: Drives,
}

impl Descartes {
    /// Opens and indexes nothing: the store, the repository and connections wait for their first use.
    pub fn new(settings: Settings) -> Self {
        Self { services: Arc::new(Services::new(settings)), drives: Drives::default() }
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.services.settings
    }

    /// Starts a run, and drives it until it finishes, needs the caller's replies, or outlasts the
    /// caller's wait. In the last case it goes on in the background.
    ///
    /// # Errors
    /// Bad input, an engine that lacks a setting, a store that cannot be used, or cancellation.
    pub async fn doubt(&self, request: DoubtRequest, caller: &Caller) -> Result<Outcome, Error> {
        let (starter, deadline) = (caller.clone(), self.deadline(caller));
        let run =
            self.services.blocking(move |services| start(services, request, &starter)).await?;
        self.advance(run, Call::Doubt(caller.front_end), caller, deadline).await
    }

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
        let (front_end, deadline) = (caller.front_end, self.deadline(caller));
        let (id, call) = (run_id.clone(), Call::Step(front_end));
        match self
            .services
            .blocking(move |services| resume(services, &id, replies, front_end))
            .await?
        {
            Stored::Live(run) => self.advance(*run, call, caller, deadline).await,
            archived => Ok(archived.into_outcome(call)),
        }
    }

    /// The run as it stands, without driving it. Its questions count as returned, so
    /// [`answer`](Self::answer) may accept their recommendations.
    ///
    /// # Errors
    /// An unknown run, or a store that cannot be used.
    pub async fn report(&self, run_id: &RunId) -> Result<Outcome, Error> {
        let id = run_id.clone();
        self.services
            .blocking(move |Services { store, .. }| {
                let mut stored = Run::load(store, &id)?;
                if let Stored::Live(run) = &mut stored {
                    // A store that is full can still be read. Advice not noted is never accepted.
                    let _ = run.note_questions_shown(store);
                }
                Ok(stored.into_outcome(Call::Report))
            })
            .await
    }

    /// As [`report`](Self::report), for a caller that will not show the questions, such as one that
    /// wants [`Outcome::doubt_json`] or [`Outcome::plan_page_json`].
    ///
    /// # Errors
    /// As for `report`.
    pub async fn inspect(&self, run_id: &RunId) -> Result<Outcome, Error> {
        let id = run_id.clone();
        self.services
            .blocking(move |services| {
                Ok(Run::load(&services.store, &id)?.into_outcome(Call::Report))
            })
            .await
    }

    /// The verdict on a stored run. An unfinished run does not proceed, and nor does an approval that
    /// has gone stale: its receipts are first [rechecked](Self::recheck) against today's files.
    ///
    /// # Errors
    /// As for [`report`](Self::report).
    pub async fn verdict(&self, run_id: &RunId) -> Result<Verdict, Error> {
        let id = run_id.clone();
        self.services
            .blocking(move |services| {
                Subject::load(&services.store, &id)?.verdict(services, &services.store)
            })
            .await
    }

    /// The verdict on a result, or on the text of one. If its `run_id` names a stored run, that run
    /// decides, whatever the rest says. Other JSON must carry its whole `doubt_log`.
    ///
    /// # Errors
    /// A store that cannot be used. JSON of the wrong shape is no error: it does not proceed.
    pub async fn verdict_of(&self, result: &Value) -> Result<Verdict, Error> {
        let parsed = result.as_str().and_then(|text| serde_json::from_str(text).ok());
        let result = parsed.as_ref().unwrap_or(result);
        if let Some(Ok(run_id)) = result["run_id"].as_str().map(str::parse) {
            match self.verdict(&run_id).await {
                Err(Error::UnknownRun(_)) => {}
                stored => return stored,
            }
        }
        Ok(Verdict::of_json(result))
    }

    pub(crate) fn deadline(&self, caller: &Caller) -> Option<Instant> {
        // The rest of the wait is for building the result and sending it.
        let wait = self.settings().wait.mul_f32(0.95);
        (caller.front_end == FrontEnd::Mcp).then(|| Instant::now() + wait)
    }

    pub(crate) async fn advance(
        &self,
        run: Run,
        call: Call,
        caller: &Caller,
        deadline: Option<Instant>,
    ) -> Result<Outcome, Error> {
        let mut run = self.drives.follow(&self.services, run, caller, deadline).await?;
        self.services
            .blocking(move |services| {
                run.note_failure_shown(&services.store)?;
                if call.returns_report(run.is_finished()) {
                    run.note_questions_shown(&services.store)?;
                }
                Ok(run.outcome(call))
            })
            .await
    }
}

impl std::fmt::Debug for Descartes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Descartes").finish_non_exhaustive()
    }
}

fn start(services: &Services, request: DoubtRequest, caller: &Caller) -> Result<Run, Error> {
    let front_end = caller.front_end;
    let Services { settings, mask, store, .. } = services;
    if request.context.len() > limits::CONTEXT_BYTES {
        let size = request.context.len();
        let problem = format!("has {size} bytes and the limit is 32 MiB: pass only what matters");
        return Err(Error::invalid("context", problem));
    }
    let mut warnings = settings.warnings.clone();
    let root = places::run_root(settings, request.root.as_deref(), front_end)?;
    if root.is_none() {
        warnings.push("no repository was read: set DESCARTES_ROOT to the project's folder".into());
    }

    let mut plan_file = None;
    let brief = if let Some(path) = &request.plan_path {
        if !request.prompt.trim().is_empty() {
            warnings.push("`prompt` was not used, because `plan_path` names the plan".into());
        }
        let (file, plan) = places::read_plan(settings, path, root.as_deref(), front_end)?;
        plan_file = file;
        Brief::plan(mask.text(&plan))
    } else if request.prompt.len() > limits::PLAN_BYTES {
        return Err(descartes_core::BriefError::TooLarge(request.prompt.len()).into());
    } else if request.is_plan {
        Brief::plan(mask.text(&request.prompt))
    } else {
        Brief::prompt(mask.text(&request.prompt))
    };

    let engine = request.engine.unwrap_or_else(|| Engine::choose(settings, caller));
    // A run that could never take a step is refused before it is stored.
    services.models.seats(engine, settings, caller.sampler.clone())?;
    let brief = brief
        .engine(engine.name(), services.models.audience(engine, settings)?)
        .max_passes(request.max_passes)
        .max_depth(settings.max_depth)
        .budget(settings.doubt_budget);
    let brief = if root.is_some() { brief.with_memory() } else { brief };
    let setup = Setup { brief, engine, root, plan_file, warnings };
    Run::create(store, setup, &mask.text(&request.context))
}

fn resume(
    services: &Services,
    id: &RunId,
    replies: Vec<TaskReply>,
    front_end: FrontEnd,
) -> Result<Stored, Error> {
    let Services { settings, mask, store, .. } = services;
    let mut run = match Run::load(store, id)? {
        Stored::Live(run) => run,
        archived if replies.is_empty() => return Ok(archived),
        Stored::Archived(_) => return Err(Error::CannotResume(id.clone())),
    };
    if let Some(root) = &run.setup().root {
        places::confine("run_id", root, settings, front_end)?;
    }
    if replies.is_empty() {
        run.retry_shown_failure(store)?;
    } else {
        let masked = |reply: TaskReply| TaskReply { text: mask.reply(reply.text), ..reply };
        run.take_agent_replies(store, &replies.into_iter().map(masked).collect::<Vec<_>>())?;
    }
    Ok(Stored::Live(run))
}
