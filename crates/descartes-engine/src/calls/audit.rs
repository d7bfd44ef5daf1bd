//! `audit`: whether the build did what its plan says. It needs no model.

use std::path::{Path, PathBuf};

use descartes_core::{Lapse, Report, without_marked_block};
use descartes_plan::files;
use descartes_repo::{AuditError, AuditFinding, AuditStatus, LapseCause};
use serde::Serialize;

use super::records::view_in;
use crate::approval::is_approved_text;
use crate::plan_files::{GivenPlan, ReadPlan, Reader};
use crate::run::View;
use crate::services::Services;
use crate::types::caller::Reach;
use crate::workspace::{Workspace, confine, locate};
use crate::{Caller, Descartes, Error, Record, RunId};

const NO_CHANGE: &str = "nothing has changed since the base: it should be where the work began";
const NO_ORDER: &str = "the plan orders no change to a file or a name, so none could be looked for";

/// What to audit. Start from a constructor, and set the rest if need be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditRequest {
    plan: GivenPlan,
    base: String,
    /// The repository, in place of `DESCARTES_ROOT`.
    pub root: Option<PathBuf>,
    /// The run that doubted the plan: a stored run's id, or else the file of a record.
    pub run: Option<PathBuf>,
}

impl AuditRequest {
    /// The text of a plan, and the branch or commit that its build began from.
    pub fn plan(text: impl Into<String>, base: impl Into<String>) -> Self {
        Self { plan: GivenPlan::Text(text.into()), base: base.into(), root: None, run: None }
    }

    /// The same, for a plan in one or several files or folders.
    pub fn plan_files(
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
        base: impl Into<String>,
    ) -> Self {
        let plan = GivenPlan::Files(paths.into_iter().map(Into::into).collect());
        Self { plan, base: base.into(), root: None, run: None }
    }
}

/// What [`Descartes::audit`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditResult {
    /// Worst first (not built, unplanned, unsure, built), and then in the plan's order.
    pub findings: Vec<AuditFinding>,
    /// The commit that the work tree was compared with.
    pub base: String,
    /// How many files differ from it, less plans, records and secret files.
    pub changed_files: usize,
    /// The canonical path of the plan's file, if it has just one.
    pub plan_file: Option<PathBuf>,
    /// The repository.
    pub root: PathBuf,
    /// What the plan's run adds, if one was named.
    pub run: Option<AuditedRun>,
    /// What may have skewed the audit, and settings that were not used.
    pub warnings: Vec<String>,
}

/// The run that doubted an audited plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditedRun {
    /// Its id.
    pub run_id: RunId,
    /// Its report, whose `deferred` doubts are the plan's `[CHECK]` items.
    pub report: Report,
    /// Why it is no approval of this plan. Empty if it is one, whatever the build has changed since.
    pub objections: Vec<String>,
    /// Its receipts that no longer hold, those that the plan did not mean to change first.
    pub lapses: Vec<AuditedLapse>,
}

/// A receipt that no longer holds, and whose doing that is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AuditedLapse {
    /// The receipt, and what has changed.
    #[serde(flatten)]
    pub lapse: Lapse,
    /// Whether the plan meant that.
    pub cause: LapseCause,
}

impl AuditResult {
    /// What an audit does not show, which each format says.
    pub const LIMIT: &str = "An audit shows what was touched, not that it works: run the tests.";

    /// How many findings have this status. Only [`AuditStatus::NotBuilt`] fails an audit.
    pub fn count(&self, status: AuditStatus) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }
}

impl Descartes {
    /// Holds the work tree's change since the base against the plan. An MCP caller's paths are
    /// confined as for [`doubt`](Self::doubt).
    ///
    /// # Errors
    /// A plan that is empty, too large or out of reach; a base that is no commit; an unknown run, or
    /// a record that cannot be read.
    pub async fn audit(
        &self,
        request: AuditRequest,
        caller: &Caller,
    ) -> Result<AuditResult, Error> {
        let reach = caller.reach.clone();
        self.blocking(move |services| audit(services, request, &reach)).await
    }
}

fn audit(services: &Services, request: AuditRequest, reach: &Reach) -> Result<AuditResult, Error> {
    let Services { settings, mask, .. } = services;
    let Workspace { root, .. } = Workspace::required(settings, request.root.as_deref(), reach)?;
    let ReadPlan { text, paths, mut warnings } =
        Reader { settings, mask, root: Some(&root), reach }.take(request.plan)?;
    // It refuses the plans that a run would.
    descartes_core::Inquiry::new(descartes_core::Brief::plan(&*text))?;
    let plan = if paths.is_joined() { without_marked_block(&text) } else { text };

    let run = request.run.map(|named| named_run(services, &named, &root, reach)).transpose()?;
    let (mut lapses, mut receipts) = (Vec::new(), Vec::new());
    if let Some(run) = &run {
        lapses = run.lapses_in(&run.sources(services, paths.files())?, &services.store)?;
        let receipt = |of: &Lapse| run.report.receipts().find(|it| it.location() == of.location);
        receipts.extend(lapses.iter().filter_map(receipt));
    }

    let sources = services.sources(Some(&root), &[], String::new(), paths.files())?;
    let audited = sources.audit(&plan, request.base.trim(), &receipts).map_err(|cause| {
        let is_base = matches!(cause, AuditError::UnknownBase(_));
        Error::invalid(if is_base { "base" } else { "root" }, cause)
    })?;
    let mut findings =
        mask.keys_within(audited.findings).map_err(|cause| Error::invalid("root", cause))?;
    let files = if paths.is_joined() { files::split(&plan) } else { Vec::new() };
    for finding in &mut findings {
        if let Some((file, line)) = finding.line.and_then(|line| files::locate(&files, line)) {
            (finding.file, finding.line) = (Some(file.to_owned()), Some(line));
        }
    }
    if audited.changed_files == 0 {
        warnings.push(NO_CHANGE.into());
    }
    if findings.iter().all(|it| it.status == AuditStatus::Unplanned) {
        warnings.push(NO_ORDER.into());
    }

    let caused = lapses.into_iter().zip(audited.causes);
    let mut lapses = Vec::from_iter(caused.map(|(lapse, cause)| AuditedLapse { lapse, cause }));
    lapses.sort_by_key(|it| it.cause == LapseCause::Planned);
    let objections = run.as_ref().map(|run| objections(run, &plan)).unwrap_or_default();
    let run = run.map(|run| AuditedRun { run_id: run.id, report: run.report, objections, lapses });
    Ok(AuditResult {
        findings,
        base: audited.base,
        changed_files: audited.changed_files,
        plan_file: paths.single,
        root,
        run,
        warnings: settings.warnings.iter().cloned().chain(warnings).collect(),
    })
}

/// The run, as if it had been made on `root`. A stored run outranks a file of the same name.
fn named_run(services: &Services, named: &Path, root: &Path, reach: &Reach) -> Result<View, Error> {
    let file = locate(named, Some(root), &services.settings, reach);
    if let Ok(id) = named.to_string_lossy().parse() {
        match View::load(&services.store, &id) {
            Err(Error::UnknownRun(_)) if file.is_file() => {}
            stored => return Ok(View { root: Some(root.to_owned()), ..stored? }),
        }
    }
    let file = file.canonicalize().map_err(|cause| {
        let named = named.display();
        Error::invalid("run", format!("{named} is no run's id, and no readable record ({cause})"))
    })?;
    confine("run", &file, &services.settings, reach)?;
    view_in(services, Record::read(&file)?, Some(root))
}

fn objections(run: &View, plan: &str) -> Vec<String> {
    let mut objections = Vec::from_iter(run.objections().iter().map(|&it| it.to_owned()));
    objections.extend(run.report.verdict().blocking_questions);
    if !is_approved_text(plan, &run.report) {
        objections.push("The plan is not the one that the run arrived at: it has changed since, or lacks the corrections.".into());
    }
    objections
}
