//! `doubt`: starts a run.

use std::path::PathBuf;

use descartes_core::{Brief, limits};

use crate::outcome::Call;
use crate::plan_files::{GivenPlan, Reader};
use crate::run::{Run, Setup};
use crate::services::Services;
use crate::workspace::Workspace;
use crate::{Caller, Descartes, Engine, Error, Outcome};

/// What to doubt. Start from a constructor or [`Default`], and set the other fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DoubtRequest {
    /// A plan, or a task to draft one for. Not used when there is a `plan_path`.
    pub prompt: String,
    /// Takes `prompt` as the plan even if it has no list or headings.
    pub is_plan: bool,
    /// The plan's file, its folder, or an index of its parts.
    pub plan_path: Option<PathBuf>,
    /// More files or folders of the same plan, with or without a `plan_path`.
    pub plan_paths: Vec<PathBuf>,
    /// Evidence beyond the repository.
    pub context: String,
    /// The repository, in place of `DESCARTES_ROOT`.
    pub root: Option<PathBuf>,
    /// The ceiling on passes. Zero means 20, and so does any larger number.
    pub max_passes: u32,
    /// The engine, in place of `DESCARTES_ENGINE`.
    pub engine: Option<Engine>,
    /// Blocks on each part and related file that stays unaccounted for. So does `DESCARTES_STRICT`.
    pub strict: bool,
    /// Keeps the JSON of this run's `doubt`, `step` and `answer` to what their caller acts on.
    pub compact: bool,
}

impl DoubtRequest {
    /// A plan if `text` has two or more list items or headings, else a task to draft one for.
    pub fn prompt(text: impl Into<String>) -> Self {
        Self { prompt: text.into(), ..Self::default() }
    }

    /// A plan, whatever its form.
    pub fn plan(text: impl Into<String>) -> Self {
        Self { is_plan: true, ..Self::prompt(text) }
    }

    /// The plan in a file or a folder.
    pub fn plan_file(path: impl Into<PathBuf>) -> Self {
        Self { plan_path: Some(path.into()), ..Self::default() }
    }

    /// One plan in several files or folders.
    pub fn plan_files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { plan_paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Descartes {
    /// Starts a run, and drives it until it finishes, needs the caller's replies, or outlasts the
    /// caller's wait. In the last case it goes on in the background.
    ///
    /// # Errors
    /// Bad input, an engine that lacks a setting, a store that cannot be used, or cancellation.
    pub async fn doubt(&self, request: DoubtRequest, caller: &Caller) -> Result<Outcome, Error> {
        let (starter, deadline) = (caller.clone(), self.deadline(caller));
        let run = self.blocking(move |services| start(services, request, &starter)).await?;
        self.advance(run, Call::Doubt(caller.front_end), caller, deadline).await
    }
}

fn start(services: &Services, request: DoubtRequest, caller: &Caller) -> Result<Run, Error> {
    let reach = &caller.reach;
    let Services { settings, mask, store, .. } = services;
    if request.context.len() > limits::CONTEXT_BYTES {
        let size = request.context.len();
        let problem = format!("has {size} bytes and the limit is 32 MiB: pass only what matters");
        return Err(Error::invalid("context", problem));
    }
    let mut warnings = settings.warnings.clone();
    let workspace = Workspace::of_call(settings, request.root.as_deref(), reach)?;
    let (root, added) = workspace.map(|it| (it.root, it.added)).unzip();
    if root.is_none() {
        warnings.push("no repository was read: set DESCARTES_ROOT to the project's folder".into());
    }

    let named: Vec<_> = request.plan_path.into_iter().chain(request.plan_paths).collect();
    let is_plan = request.is_plan || !named.is_empty();
    if !named.is_empty() && !request.prompt.trim().is_empty() {
        warnings.push("`prompt` was not used, because `plan_path` names the plan".into());
    }
    let given =
        if named.is_empty() { GivenPlan::Text(request.prompt) } else { GivenPlan::Files(named) };
    let plan = Reader { settings, mask, root: root.as_deref(), reach }.take(given)?;
    warnings.extend(plan.warnings);
    let brief = if is_plan { Brief::plan(plan.text) } else { Brief::prompt(plan.text) };

    let engine = request.engine.unwrap_or_else(|| Engine::choose(settings, caller));
    let brief = brief
        .engine(engine.name(), services.audience(engine, caller)?)
        .max_passes(request.max_passes)
        .max_depth(settings.max_depth)
        .budget(settings.doubt_budget)
        .code_bytes(settings.code_bytes_for(engine));
    let brief = if root.is_some() { brief.with_memory() } else { brief };
    let brief = if request.strict || settings.strict { brief.strict() } else { brief };
    let repository = root.as_deref().map(|root| services.repository(root)).transpose()?;
    let (commit, is_compact) = (repository.and_then(|it| it.commit()), request.compact);
    let memory = root.as_deref().map(|root| store.memory_of(root)).transpose()?;
    let (added, plan_paths) = (added.unwrap_or_default(), plan.paths);
    let setup =
        Setup { brief, engine, root, added, memory, plan_paths, warnings, commit, is_compact };
    Run::create(store, setup, &mask.text(&request.context))
}
