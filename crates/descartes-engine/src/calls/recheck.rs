//! `recheck`: whether a stored run's receipts still hold. It reads files, and asks no service.

use std::path::Path;

use descartes_core::evidence::Origin;
use descartes_core::{Lapse, Receipt};
use serde::Serialize;

use super::records::view_in;
use crate::record::is_verifiable_in_record;
use crate::run::View;
use crate::services::Services;
use crate::types::caller::Reach;
use crate::workspace::Workspace;
use crate::{Descartes, Error, Record, RunId};

/// What [`Descartes::recheck`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recheck {
    /// The run.
    pub run_id: RunId,
    /// How many receipts were verified again, the lapsed ones included.
    pub checked: usize,
    /// How many rest on a web page, the plan or the `context`, and so were passed over.
    pub passed_over: usize,
    /// The receipts that no longer hold. Lines that only moved still do.
    pub lapses: Vec<Lapse>,
    /// Why a record does not count here, whatever its receipts show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objections: Vec<String>,
}

impl Recheck {
    /// Whether every receipt that was checked still holds, and nothing stands against its record.
    /// This is no verdict on the plan.
    pub fn holds(&self) -> bool {
        self.lapses.is_empty() && self.objections.is_empty()
    }
}

impl Descartes {
    /// Verifies a run's receipts against today's files. With no `run_id` it takes the run last
    /// started on `root`, for which `None` is `DESCARTES_ROOT`.
    ///
    /// # Errors
    /// No such run, a repository that is gone, or a store that cannot be used.
    pub async fn recheck(
        &self,
        run_id: Option<&RunId>,
        root: Option<&Path>,
    ) -> Result<Recheck, Error> {
        let (run_id, root) = (run_id.cloned(), root.map(Path::to_path_buf));
        self.blocking(move |services| {
            let id = run_id.map_or_else(|| latest(services, root.as_deref()), Ok)?;
            recheck(services, View::load(&services.store, &id)?)
        })
        .await
    }

    /// The same for a record, in `root`. It needs no store.
    ///
    /// # Errors
    /// No repository to hold it against.
    pub async fn recheck_record(
        &self,
        record: Record,
        root: Option<&Path>,
    ) -> Result<Recheck, Error> {
        let root = root.map(Path::to_path_buf);
        self.blocking(move |services| {
            recheck(services, view_in(services, record, root.as_deref())?)
        })
        .await
    }
}

fn latest(services: &Services, root: Option<&Path>) -> Result<RunId, Error> {
    let root = Workspace::of_call(&services.settings, root, &Reach::Anywhere)?.map(|it| it.root);
    let newest = services.store.runs_on(root.as_deref())?.into_iter().next();
    let problem = "this repository has no run yet: name one, or start one with `doubt`";
    newest.map(|run| run.run_id).ok_or_else(|| Error::invalid("run_id", problem))
}

fn recheck(services: &Services, run: View) -> Result<Recheck, Error> {
    let (checked, passed_over): (Vec<_>, Vec<_>) =
        run.report.receipts().partition(|receipt| rests_on_files(receipt, &run));
    let sources = run.sources(services, &[])?;
    Ok(Recheck {
        checked: checked.len(),
        passed_over: passed_over.len(),
        lapses: run.lapses_in(&sources, &services.store)?,
        objections: run.objections().iter().map(|&it| it.to_owned()).collect(),
        run_id: run.id,
    })
}

/// Only files can be read afresh. The stored copy of the `context` would always agree.
fn rests_on_files(receipt: &Receipt, run: &View) -> bool {
    match receipt {
        _ if run.is_record() => is_verifiable_in_record(receipt),
        Receipt::Quote(it) => !matches!(it.origin, Origin::Web | Origin::Plan | Origin::Context),
        Receipt::Search(it) => {
            run.root.is_some() && it.within.as_deref().map(Origin::of) != Some(Origin::Context)
        }
        _ => true,
    }
}
