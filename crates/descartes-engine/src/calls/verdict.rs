//! `verdict`: whether to build a plan.

use std::path::Path;

use descartes_core::{Report, Verdict};
use descartes_repo::worktrees_of;
use serde_json::Value;

use crate::approval::Standing;
use crate::run::View;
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
        self.blocking(move |services| verdict_on(services, &result)).await
    }
}

fn verdict_on(services: &Services, result: &Value) -> Result<Verdict, Error> {
    let here = services.settings.root.as_deref();
    let from_elsewhere = |report: &Report, run: Option<&RunId>| {
        Ok(Standing::from_elsewhere(services, report, run, here)?.verdict)
    };
    let Some(run) = named_run(services, result)? else {
        return Report::from_result(result).map_or_else(Ok, |report| from_elsewhere(&report, None));
    };
    let verdict = Standing::of_run(services, &run)?.verdict;
    if verdict.proceed && here.is_some_and(|here| !was_made_in(&run, here)) {
        return from_elsewhere(&run.report, Some(&run.id));
    }
    Ok(verdict)
}

fn named_run(services: &Services, result: &Value) -> Result<Option<View>, Error> {
    let Some(Ok(id)) = result["run_id"].as_str().map(str::parse) else { return Ok(None) };
    match View::load(&services.store, &id) {
        Err(Error::UnknownRun(_)) => Ok(None),
        run => run.map(Some),
    }
}

fn was_made_in(run: &View, here: &Path) -> bool {
    let overlaps = |root: &Path, here: &Path| root.starts_with(here) || here.starts_with(root);
    run.root.as_deref().is_some_and(|root| {
        overlaps(root, here) || worktrees_of(here).iter().any(|copy| overlaps(root, copy))
    })
}
