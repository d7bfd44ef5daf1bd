//! The history of runs.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::caller::FrontEnd;
use crate::{Descartes, Error, RunId, places};

/// A run that has not changed for this many days is deleted when another starts. What it added to
/// its repository's memory stays.
pub const RUN_DAYS: u32 = 90;

/// One line of the history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The run.
    pub run_id: RunId,
    /// The first line of its plan or task. This is outside text.
    pub title: String,
    /// Its repository, if it had one.
    pub root: Option<PathBuf>,
    /// When it began, in UTC, as in `2026-01-31T09:30:00Z`.
    pub started: String,
    /// When it last changed, in the same form.
    pub updated: String,
    /// Whether it waits for neither a model nor the evidence.
    pub finished: bool,
    /// Its verdict when it finished. [`Descartes::verdict`] says whether that still holds.
    pub proceed: bool,
    /// How many doubts it left open; `None` until it is finished.
    pub open_doubts: Option<u32>,
}

impl Descartes {
    /// The runs on a repository, newest first. A `root` of `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// A root that is no project's folder, or a store that cannot be used.
    pub async fn runs(&self, root: Option<&Path>) -> Result<Vec<RunSummary>, Error> {
        let root = root.map(Path::to_path_buf);
        self.services
            .blocking(move |services| {
                let root =
                    places::run_root(&services.settings, root.as_deref(), FrontEnd::CommandLine)?;
                Ok(services.store.runs_on(root.as_deref())?)
            })
            .await
    }

    /// The runs on every repository, newest first.
    ///
    /// # Errors
    /// A store that cannot be used.
    pub async fn all_runs(&self) -> Result<Vec<RunSummary>, Error> {
        self.services.blocking(|services| Ok(services.store.all_runs()?)).await
    }

    /// Deletes runs, all or none, with their contexts. What they added to memory stays.
    ///
    /// # Errors
    /// An unknown run, or a store that cannot be used.
    pub async fn delete_runs(&self, runs: &[RunId]) -> Result<(), Error> {
        let runs = runs.to_vec();
        self.services
            .blocking(move |services| match services.store.delete_runs(&runs)? {
                Some(unknown) => Err(Error::UnknownRun(unknown.to_string())),
                None => Ok(()),
            })
            .await
    }
}
