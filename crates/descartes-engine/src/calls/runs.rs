//! `runs`: the history of runs.

use std::path::Path;

use crate::approval::Standing;
use crate::run::View;
use crate::services::Services;
use crate::types::caller::Reach;
use crate::workspace::Workspace;
use crate::{Descartes, Error, RunId, RunSummary};

impl Descartes {
    /// The runs on a repository, newest first. A `root` of `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// A root that is no project's folder, or a store that cannot be used.
    pub async fn runs(&self, root: Option<&Path>) -> Result<Vec<RunSummary>, Error> {
        let root = root.map(Path::to_path_buf);
        self.blocking(move |services| {
            let workspace =
                Workspace::of_call(&services.settings, root.as_deref(), &Reach::Anywhere)?;
            let runs = services.store.runs_on(workspace.map(|it| it.root).as_deref())?;
            Ok(as_of_today(services, runs))
        })
        .await
    }

    /// The runs on every repository, newest first.
    ///
    /// # Errors
    /// A store that cannot be used.
    pub async fn all_runs(&self) -> Result<Vec<RunSummary>, Error> {
        self.blocking(|services| Ok(as_of_today(services, services.store.all_runs()?))).await
    }

    /// Deletes runs, all or none, with their contexts. What they added to memory stays.
    ///
    /// # Errors
    /// An unknown run, or a store that cannot be used.
    pub async fn delete_runs(&self, runs: &[RunId]) -> Result<(), Error> {
        let runs = runs.to_vec();
        self.blocking(move |services| match services.store.delete_runs(&runs)? {
            Some(unknown) => Err(Error::UnknownRun(unknown.to_string())),
            None => Ok(()),
        })
        .await
    }
}

/// The store knows only how each run ended.
fn as_of_today(services: &Services, mut runs: Vec<RunSummary>) -> Vec<RunSummary> {
    for summary in runs.iter_mut().filter(|summary| summary.proceed) {
        let run = View::load(&services.store, &summary.run_id);
        let standing = run.and_then(|run| Standing::of_run(services, &run));
        // A run that cannot be read approves nothing, but is listed so that it can be deleted.
        (summary.proceed, summary.stale) =
            standing.map_or((false, false), |it| (it.verdict.proceed, it.is_stale));
    }
    runs
}
