//! The plan gate: what to do when an agent is about to show its plan to the user.
//!
//! The gate can send a plan back or speak to the user. It cannot approve: silence leaves that to the
//! user, as if there were no gate. It sends a plan back only once it has that on record, which is
//! what keeps an agent from going round for ever.

mod objection;
mod runs;

use std::path::{Path, PathBuf};
use std::time::Duration;

use descartes_core::evidence::Presence;

use self::objection::Objection;
use super::check::check;
use crate::plan_files::GivenPlan;
use crate::services::Services;
use crate::store::{Denial, Store};
use crate::types::caller::Reach;
use crate::types::fingerprint::Fingerprint;
use crate::types::words::one_line;
use crate::workspace::Workspace;
use crate::{CheckResult, Descartes, Error, Gate};

const MOST_DENIALS_IN_A_ROW: u32 = 3;

/// The user is waiting, and another process's write takes a few milliseconds.
const LOCK_PATIENCE: Duration = Duration::from_millis(200);

/// A plan at the gate. Start from [`Default`], and set what the host gave.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GateRequest {
    /// The plan. If it is blank, `plan_file` is read.
    pub plan: String,
    /// The file that holds it.
    pub plan_file: Option<PathBuf>,
    /// The agent's working folder. It tells the project, unless `DESCARTES_ROOT` or
    /// `CLAUDE_PROJECT_DIR` does, and which of the project's worktrees is meant.
    pub folder: Option<PathBuf>,
    /// The host's name for the conversation, within which denials in a row are counted.
    pub session: String,
}

/// What the host should do. Nothing here approves a plan. The texts hold no control characters but
/// line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GateDecision {
    /// Nothing: the plan goes to the user as usual.
    Silent,
    /// Send the plan back to the agent, for this reason.
    Deny(String),
    /// Let the plan go to the user, with this message for them.
    Tell(String),
}

impl Descartes {
    /// Decides on a plan, as far as `DESCARTES_GATE` asks. It sends no plan back twice, and at most
    /// three in a row. When it cannot check, it says so once, and so has no error to return.
    pub async fn gate(&self, request: GateRequest) -> GateDecision {
        if self.settings().gate == Gate::Off {
            return GateDecision::Silent;
        }
        let decided = self.blocking(move |services| {
            let services = &services.with_patience(LOCK_PATIENCE);
            let decided = check_plan(services, &request)
                .map_err(|cause| could_not_check(&cause))
                .and_then(|checked| decide(services, &request.session, &checked));
            Ok(decided.unwrap_or_else(|notice| {
                let subject = [&*request.session, &request.plan, &notice].join("\0");
                if services.store.is_new_notice(Fingerprint::of(&subject)) {
                    GateDecision::Tell(notice)
                } else {
                    GateDecision::Silent
                }
            }))
        });
        decided.await.unwrap_or_else(|cause| GateDecision::Tell(could_not_check(&cause)))
    }
}

fn check_plan(services: &Services, request: &GateRequest) -> Result<CheckResult, Error> {
    let Services { settings, store, .. } = services;
    // Other calls fall back on the launch folder and warn. Nobody would see the gate's warning.
    if let Some(warning) = settings.warnings.iter().find(|it| it.starts_with("DESCARTES_ROOT")) {
        return Err(Error::invalid("root", warning));
    }
    let mut workspace = Workspace::of_agent(settings, request.folder.as_deref())?;
    // Naming the file keeps it out of the evidence, but the text is what the user will see.
    let holds_plan = |file: &Path| {
        request.plan.trim().is_empty()
            || descartes_repo::read_text(file, request.plan.len())
                .is_ok_and(|text| text == request.plan)
    };
    let plan = match &request.plan_file {
        Some(file) if file.is_file() && holds_plan(file) => GivenPlan::Files(vec![file.clone()]),
        _ => GivenPlan::Text(request.plan.clone()),
    };
    let checked = check(services, plan.clone(), workspace.clone(), &Reach::Anywhere, false)?;
    // A client tells its added folders to the server and not to the hook. They may be out of date,
    // so they are read only to clear a missing name.
    if checked.count(Presence::Missing) == 0 {
        return Ok(checked);
    }
    let mut more = folders_of_newest_run(store, &workspace.root).unwrap_or_default();
    more.retain(|folder| !workspace.added.contains(folder));
    if more.is_empty() {
        return Ok(checked);
    }
    workspace.added.extend(more);
    check(services, plan, workspace, &Reach::Anywhere, false)
}

fn folders_of_newest_run(store: &Store, root: &Path) -> Option<Vec<PathBuf>> {
    store.added_folders(&store.runs_on(Some(root)).ok()?.first()?.run_id).ok()
}

/// Fails with the notice that the gate could not do its work.
fn decide(
    services: &Services,
    session: &str,
    checked: &CheckResult,
) -> Result<GateDecision, String> {
    let Services { settings, store, .. } = services;
    let mut objection = Objection::to_references(&runs::still_missing(services, checked));
    if objection.is_none() && settings.gate == Gate::Full {
        objection = Objection::to_verdict(services, checked).map_err(|it| could_not_check(&it))?;
    }
    let Some(objection) = objection else {
        // A streak that cannot be ended only lets a later plan by sooner.
        let _ = store.end_streak(session);
        return match checked.gaps.as_ref().filter(|_| checked.count(Presence::Unsure) > 0) {
            Some(gaps) => Err(format!(
                "Descartes could not check all of this plan's names, which is no approval. Not read: {}.",
                one_line(gaps, 600)
            )),
            None => Ok(GateDecision::Silent),
        };
    };
    let objection = objection.despite(checked.gaps.as_deref());
    let (plan, fault) = (Fingerprint::of_plan(&checked.plan), objection.fault());
    let let_by = |why: &str| {
        GateDecision::Tell(format!("Descartes {why}, so this plan is yours to judge. {fault}"))
    };
    match store.try_deny(session, &checked.root, plan, MOST_DENIALS_IN_A_ROW) {
        Ok(Denial::Recorded) => Ok(GateDecision::Deny(objection.for_agent())),
        Ok(Denial::Repeat) => Ok(let_by("sent the same plan back before")),
        Ok(Denial::TooMany) => Ok(let_by("has sent three plans back in a row")),
        Err(cause) => Err(format!("{}\nAs far as it got: {fault}", could_not_check(&cause))),
    }
}

fn could_not_check(cause: &impl std::fmt::Display) -> String {
    let cause = one_line(&cause.to_string(), 600);
    format!("Descartes could not check this plan, which is no approval: {cause}.")
}
