//! What the runs on a plan have to say to the gate.

use descartes_core::Status;
use descartes_core::evidence::{Presence, Reference};

use crate::run::View;
use crate::services::Services;
use crate::types::fingerprint::{Fingerprint, essence};
use crate::{CheckResult, Error, RunSummary};

/// The newest finished run of this plan in this repository, so that a later objection outranks an
/// approval. With none, it is the newest that is still going.
pub(super) fn deciding_run(
    services: &Services,
    checked: &CheckResult,
) -> Result<Option<RunSummary>, Error> {
    let mut runs = services.store.runs_of(Fingerprint::of_plan(&checked.plan))?;
    runs.retain(|run| run.root.as_ref().is_some_and(|root| root.starts_with(&checked.root)));
    Ok(runs.iter().find(|run| run.finished).or(runs.first()).cloned())
}

/// The missing names, less those that the deciding run overturned on grounds that still hold. A run
/// that cannot be read overturns nothing.
pub(super) fn still_missing<'a>(
    services: &Services,
    checked: &'a CheckResult,
) -> Vec<&'a Reference> {
    let missing = checked.findings.iter().filter(|it| it.status == Presence::Missing);
    let mut missing: Vec<_> = missing.collect();
    if !missing.is_empty() {
        let _ = remove_overturned(services, checked, &mut missing);
    }
    missing
}

fn remove_overturned(
    services: &Services,
    checked: &CheckResult,
    missing: &mut Vec<&Reference>,
) -> Result<(), Error> {
    let Some(run) = deciding_run(services, checked)?.filter(|run| run.finished) else {
        return Ok(());
    };
    let (run, plan) = (View::load(&services.store, &run.run_id)?, essence(&checked.plan));
    let (report, is_corrected) = (&run.report, essence(&run.report.plan) == plan);
    let is_its_plan = is_corrected || essence(&run.original) == plan;
    if !is_its_plan || missing.iter().all(|name| report.overturn_of(name).is_none()) {
        return Ok(());
    }

    let lapses = run.lapses_in(&run.sources(services, &[])?, &services.store)?;
    missing.retain(|name| {
        !report.overturn_of(name).is_some_and(|entry| match entry.status {
            Status::Confirmed => lapses.iter().all(|lapse| lapse.id != entry.id),
            // An answer that took an edit does not speak for the plan as it was.
            _ => is_corrected || report.edits.iter().all(|edit| !edit.because.contains(&entry.id)),
        })
    });
    Ok(())
}
