//! The one verdict. A report says whether its run approved a plan; this says whether that still holds.

mod lapses;
mod names;
mod plan_file;

use std::path::Path;

use descartes_core::{Lapse, Report, Verdict};

pub(crate) use self::plan_file::is_approved_text;
use crate::record::is_verifiable_in_record;
use crate::run::View;
use crate::services::Services;
use crate::store::Store;
use crate::{Error, RunId};

const STALE: &str = "The approval is stale: `doubt` the plan again.";
const NOT_HERE: &str = "The approval does not hold in this repository: `doubt` the plan here.";

/// A report, and what its approval is held against.
pub(crate) struct Approval<'a> {
    report: &'a Report,
    /// The stored run, which keeps the `context`.
    run: Option<&'a RunId>,
    root: Option<&'a Path>,
    /// The run, if it was made on `root` or is a record opened there.
    own: Option<&'a View>,
    /// The first reason, if it does not hold.
    headline: &'static str,
}

/// Whether to go ahead today.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub(crate) verdict: Verdict,
    /// Whether the run approved the plan, and that no longer holds.
    pub(crate) is_stale: bool,
}

impl<'a> Approval<'a> {
    /// A run or a record, against its own repository and plan files.
    pub(crate) fn of_run(run: &'a View) -> Self {
        let headline = if run.is_record() { NOT_HERE } else { STALE };
        Self {
            report: &run.report,
            run: Some(&run.id),
            root: run.root.as_deref(),
            own: Some(run),
            headline,
        }
    }

    /// A report that was made elsewhere, against `root`.
    pub(crate) fn from_elsewhere(
        report: &'a Report,
        run: Option<&'a RunId>,
        root: Option<&'a Path>,
    ) -> Self {
        Self { report, run, root, own: None, headline: NOT_HERE }
    }

    /// The report's verdict, unless that is an approval whose grounds have changed or are out of
    /// reach. Every call takes its `proceed` from here. It blocks, and fails only with the store.
    pub(crate) fn standing(&self, services: &Services, store: &Store) -> Result<Standing, Error> {
        let mut verdict = self.report.verdict();
        let caveats = self.own.filter(|run| run.is_record()).map(caveats).unwrap_or_default();
        verdict.note =
            verdict.note.into_iter().chain(caveats).reduce(|all, more| format!("{all} {more}"));
        if !verdict.proceed {
            return Ok(Standing { verdict, is_stale: false });
        }
        verdict.blocking_questions = match self.changes(services, store) {
            Ok(changes) if changes.is_empty() => return Ok(Standing { verdict, is_stale: false }),
            Ok(changes) => std::iter::once(self.headline.to_owned()).chain(changes).collect(),
            Err(error @ Error::Store(_)) => return Err(error),
            Err(cause) => {
                vec![format!("The approval may be stale, since it could not be rechecked: {cause}")]
            }
        };
        verdict.proceed = false;
        Ok(Standing { verdict, is_stale: true })
    }

    /// What has changed, by the first test that finds anything. The cheapest goes first.
    fn changes(&self, services: &Services, store: &Store) -> Result<Vec<String>, Error> {
        let (sources, lapses) = match self.own {
            Some(run) => {
                let changes = plan_file::changes(&run.plan_paths, &run.original, self.report);
                if !changes.is_empty() && run.objections().is_empty() {
                    return Ok(changes);
                }
                let sources = run.sources(services, store, &[])?;
                let lapses = run.lapses_in(&sources, store)?;
                (sources, lapses)
            }
            None => {
                let sources = services.run_sources(store, self.run, self.root, &[])?;
                // A receipt whose source is not among these fails too.
                let lapses = sources.lapses(store, self.report)?;
                (sources, lapses)
            }
        };
        let objections = self.own.into_iter().flat_map(View::objections).map(|&it| it.to_owned());
        let changes = Vec::from_iter(objections.chain(lapses.iter().map(lapsed)));
        if !changes.is_empty() {
            return Ok(changes);
        }
        names::newly_missing(self.report, &sources.latest(store)?, &services.mask)
    }
}

/// What a verdict on a record could not take into account.
fn caveats(record: &View) -> Vec<String> {
    let mut caveats = Vec::new();
    if !record.plan_paths.files().iter().any(|file| file.is_file()) {
        caveats.push("The plan's file is not where the record has it, so this verdict is only on the record's own copy.".into());
    }
    let on_trust = record.report.receipts().filter(|it| !is_verifiable_in_record(it)).count();
    if on_trust > 0 {
        caveats.push(format!("Of its {} receipts, {on_trust} came from the web, the plan or a context, and were not verified again.", record.report.receipts().count()));
    }
    caveats
}

fn lapsed(Lapse { claim, location, why, .. }: &Lapse) -> String {
    format!("Stale: {claim} ({location}: {why})")
}
