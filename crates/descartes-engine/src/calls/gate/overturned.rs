//! Which missing names a run on the plan has shown to exist.

use descartes_core::Status;
use descartes_core::evidence::{Presence, Reference};

use crate::run::Run;
use crate::services::Services;
use crate::store::Store;
use crate::types::fingerprint::{Fingerprint, essence};
use crate::{CheckResult, Error};

/// The missing names, less those that the newest finished run of this plan overturned on grounds
/// that still hold. A run that cannot be read overturns nothing.
pub(super) fn still_missing<'a>(
    services: &Services,
    store: &Store,
    checked: &'a CheckResult,
) -> Vec<&'a Reference> {
    let missing = checked.findings.iter().filter(|it| it.status == Presence::Missing);
    let missing: Vec<_> = missing.collect();
    if missing.is_empty() {
        return missing;
    }
    not_overturned(services, store, checked, missing.clone()).unwrap_or(missing)
}

fn not_overturned<'a>(
    services: &Services,
    store: &Store,
    checked: &CheckResult,
    mut missing: Vec<&'a Reference>,
) -> Result<Vec<&'a Reference>, Error> {
    let plan = essence(&checked.plan);
    let runs = store.runs_of(Fingerprint::of(&plan))?;
    let mut here =
        runs.iter().filter(|it| it.root.as_ref().is_some_and(|it| it.starts_with(&checked.root)));
    let Some(newest) = here.find(|run| run.finished) else { return Ok(missing) };
    let run = Run::load(store, &newest.run_id)?.into_view();
    let (report, is_corrected) = (&run.report, essence(&run.report.plan) == plan);
    let is_its_plan = is_corrected || essence(&run.original) == plan;
    if !is_its_plan || missing.iter().all(|name| report.overturn_of(name).is_none()) {
        return Ok(missing);
    }

    let sources =
        services.run_sources(store, Some(&run.id), run.root.as_deref(), run.plan_paths.files())?;
    let lapses = sources.lapses(store, report)?;
    missing.retain(|name| {
        !report.overturn_of(name).is_some_and(|entry| match entry.status {
            Status::Confirmed => lapses.iter().all(|lapse| lapse.id != entry.id),
            // An answer that took an edit does not speak for the plan as it was.
            _ => is_corrected || report.edits.iter().all(|edit| !edit.because.contains(&entry.id)),
        })
    });
    Ok(missing)
}
