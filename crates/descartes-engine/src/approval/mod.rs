//! The one verdict. A report says whether its run approved a plan; this says whether that still holds.

mod lapses;
mod plan_file;

use std::path::Path;

use descartes_core::evidence::{Evidence, PlanFilter, Presence, Reference};
use descartes_core::{Lapse, Report, Verdict, without_marked_block};

pub(crate) use self::plan_file::is_approved_text;
use crate::plan_files::checked_text;
use crate::record::is_verifiable_in_record;
use crate::run::{RunSources, View};
use crate::services::Services;
use crate::{Error, RunId};

const STALE: &str = "The approval is stale: `doubt` the plan again.";
const NOT_HERE: &str = "The approval does not hold in this repository: `doubt` the plan here.";

/// Whether to go ahead today. Every call takes its `proceed` from here. Working it out blocks, and
/// fails only with the store.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub(crate) verdict: Verdict,
    /// Whether the run approved the plan, and that no longer holds.
    pub(crate) is_stale: bool,
}

impl Standing {
    /// A run or a record, against its own repository and plan files.
    pub(crate) fn of_run(services: &Services, run: &View) -> Result<Self, Error> {
        let mut verdict = run.report.verdict();
        if run.is_record() {
            let notes = verdict.note.into_iter().chain(caveats(run));
            verdict.note = notes.reduce(|all, more| format!("{all} {more}"));
        }
        // The first test that finds anything decides, and the cheapest goes first.
        Self::new(verdict, if run.is_record() { NOT_HERE } else { STALE }, || {
            let changes = plan_file::changes(&run.plan_paths, &run.original, &run.report);
            if !changes.is_empty() && run.objections().is_empty() {
                return Ok(changes);
            }
            let sources = run.sources(services, &[])?;
            let mut changes = Vec::from_iter(run.objections().iter().map(|&it| it.to_owned()));
            changes.extend(run.lapses_in(&sources, &services.store)?.iter().map(lapsed));
            or_newly_missing(changes, services, &run.report, &sources)
        })
    }

    /// A report that was made elsewhere, against `root`. Its `run`, if stored, keeps the `context`.
    pub(crate) fn from_elsewhere(
        services: &Services,
        report: &Report,
        run: Option<&RunId>,
        root: Option<&Path>,
    ) -> Result<Self, Error> {
        Self::new(report.verdict(), NOT_HERE, || {
            let sources = services.run_sources(run, root, &[])?;
            // A receipt whose source is not among these fails too.
            let changes = sources.lapses(&services.store, report)?.iter().map(lapsed).collect();
            or_newly_missing(changes, services, report, &sources)
        })
    }

    /// The report's verdict, unless that is an approval whose grounds have changed or are out of
    /// reach. Then `headline` is the first reason.
    fn new(
        mut verdict: Verdict,
        headline: &str,
        changes: impl FnOnce() -> Result<Vec<String>, Error>,
    ) -> Result<Self, Error> {
        if !verdict.proceed {
            return Ok(Self { verdict, is_stale: false });
        }
        verdict.blocking_questions = match changes() {
            Ok(changes) if changes.is_empty() => return Ok(Self { verdict, is_stale: false }),
            Ok(changes) => std::iter::once(headline.to_owned()).chain(changes).collect(),
            Err(error @ Error::Store(_)) => return Err(error),
            Err(cause) => {
                vec![format!("The approval may be stale, since it could not be rechecked: {cause}")]
            }
        };
        verdict.proceed = false;
        Ok(Self { verdict, is_stale: true })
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

/// With no `changes`, the receipts hold. Then each missing name that the run did not overturn is one.
fn or_newly_missing(
    mut changes: Vec<String>,
    services: &Services,
    report: &Report,
    sources: &RunSources,
) -> Result<Vec<String>, Error> {
    if !changes.is_empty() {
        return Ok(changes);
    }
    // With its block, a plan may be over the limit that it met without.
    let plan = checked_text(&without_marked_block(&report.plan))?;
    let findings = sources.latest(&services.store)?.check(&plan, &PlanFilter::new(&plan));
    let findings = findings.and_then(|findings| services.mask.keys_within(findings));
    for finding in &findings.map_err(|cause| Error::invalid("root", cause))? {
        if finding.status == Presence::Missing && report.overturn_of(finding).is_none() {
            let Reference { reference, line, why, .. } = finding;
            changes.push(format!("Missing: `{reference}`, on line {line} of the plan ({why})"));
        }
    }
    Ok(changes)
}
