//! `verdict`: whether to build a plan.

use std::path::Path;

use descartes_core::{Report, Verdict};
use descartes_repo::worktrees_of;
use serde_json::Value;

use crate::approval::Approval;
use crate::run::{Run, View};
use crate::services::Services;
use crate::{Descartes, Error, Record, RunId};

impl Descartes {
    /// The verdict on a stored run. An unfinished run does not proceed, and nor does an approval that
    /// has gone stale: its plan's file holds another plan, a receipt [fails](Self::recheck), or a
    /// name in the plan has gone missing.
    ///
    /// # Errors
    /// As for [`report`](Self::report).
    pub async fn verdict(&self, run_id: &RunId) -> Result<Verdict, Error> {
        Ok(self.inspect(run_id).await?.verdict())
    }

    /// The verdict on a result, or on the text of one. If its `run_id` names a stored run, that run
    /// decides, whatever the rest says. Other JSON must carry its plan and its whole `doubt_log`.
    /// An approval from another store or repository counts only if its receipts and the names in
    /// its plan hold in `DESCARTES_ROOT`. A [`Record`] is [opened](Self::open_record) there.
    ///
    /// # Errors
    /// A store that cannot be used, or a damaged record. Other JSON of the wrong shape is no error: it does not proceed.
    pub async fn verdict_of(&self, result: &Value) -> Result<Verdict, Error> {
        let parsed = result.as_str().and_then(|text| serde_json::from_str(text).ok());
        let result = parsed.unwrap_or_else(|| result.clone());
        if Record::is_claimed_by(&result) {
            return Ok(self.open_record(result.try_into()?, None).await?.verdict());
        }
        self.services
            .blocking(move |services| match named_run(services, &result)? {
                Some(run) => of_stored_run(services, &run),
                None => of_outside_result(services, &result),
            })
            .await
    }
}

fn named_run(services: &Services, result: &Value) -> Result<Option<View>, Error> {
    let Some(Ok(id)) = result["run_id"].as_str().map(str::parse) else { return Ok(None) };
    match Run::load(&services.store, &id) {
        Err(Error::UnknownRun(_)) => Ok(None),
        stored => Ok(Some(stored?.into_view())),
    }
}

fn of_stored_run(services: &Services, run: &View) -> Result<Verdict, Error> {
    let verdict = Approval::of_run(run).standing(services, &services.store)?.verdict;
    match services.settings.root.as_deref() {
        Some(here) if verdict.proceed && !was_made_in(run, here) => {
            let approval = Approval::from_elsewhere(&run.report, Some(&run.id), Some(here));
            Ok(approval.standing(services, &services.store)?.verdict)
        }
        _ => Ok(verdict),
    }
}

fn was_made_in(run: &View, here: &Path) -> bool {
    let overlaps = |root: &Path, here: &Path| root.starts_with(here) || here.starts_with(root);
    run.root.as_deref().is_some_and(|root| {
        overlaps(root, here) || worktrees_of(here).iter().any(|copy| overlaps(root, copy))
    })
}

fn of_outside_result(services: &Services, result: &Value) -> Result<Verdict, Error> {
    let report = match Report::from_result(result) {
        Ok(report) => report,
        Err(refusal) => return Ok(refusal),
    };
    let approval = Approval::from_elsewhere(&report, None, services.settings.root.as_deref());
    Ok(approval.standing(services, &services.store)?.verdict)
}
