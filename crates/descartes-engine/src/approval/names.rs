//! Whether what an approved plan names still exists.

use descartes_core::evidence::{Evidence, PlanFilter, Presence, Reference};
use descartes_core::{Report, without_marked_block};
use descartes_repo::Sources;

use crate::Error;
use crate::mask::Mask;
use crate::plan_files::checked_text;

/// A reason for each name in the corrected plan that is missing, unless the run overturned that.
/// The report's receipts must have been rechecked.
pub(super) fn newly_missing(
    report: &Report,
    sources: &Sources,
    mask: &Mask,
) -> Result<Vec<String>, Error> {
    // With its block, a plan may be over the limit that it met without.
    let plan = checked_text(&without_marked_block(&report.plan))?;
    let findings =
        sources.check(&plan, &PlanFilter::new(&plan)).and_then(|it| mask.keys_within(it));
    let findings = findings.map_err(|cause| Error::invalid("root", cause))?;

    let mut reasons = Vec::new();
    for finding in &findings {
        if finding.status == Presence::Missing && report.overturn_of(finding).is_none() {
            let Reference { reference, line, why, .. } = finding;
            reasons.push(format!("Missing: `{reference}`, on line {line} of the plan ({why})"));
        }
    }
    Ok(reasons)
}
